//! Whatever JSON brings back unchanged, both formats do, wherever it is stored. Anything else comes
//! back unchanged too, or is refused when saving.

use crate::shapes::Shape;
use crate::support::Dice;
use ecs_core::SaveErrorKind;
use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

macro_rules! holders {
    ($(#[$mark:meta] $name:ident)*) => {$(
        #[$mark]
        #[derive(Clone, PartialEq, Serialize, Deserialize)]
        struct $name(Shape);
    )*};
}

holders! {
    #[attribute(watched)] Held
    #[resource] Shared
    #[event] Sent
    #[behavior(on = (Changed<Held>, Sent), posts = Sent)] Relay
}

impl On<Changed<Held>> for Relay {
    fn on(&mut self, change: &Changed<Held>, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.post(Sent(change.before.0.clone()));
    }
}

impl On<Sent> for Relay {
    fn on(&mut self, _: &Sent, _: Me<Self>, _: &mut Cx<Self>) {}
}

#[world(attributes = Held, resources = Shared, outputs = Sent, schedule = Relay)]
#[derive(Serialize, Deserialize)]
struct Game;

/// A world with `shape` in a resource, a Behavior, an Attribute, an output, a timer, a waiting event
/// and a waiting `Changed`.
fn stored(shape: &Shape) -> (Game, Entity) {
    let mut game = Game::with(Shared(shape.clone()));
    let (holder, changing) = (
        game.spawn((Held(shape.clone()), Relay(shape.clone()))),
        game.spawn((Held(shape.clone()), Relay(Shape::None))),
    );
    game.send(holder, Sent(shape.clone()));
    game.send_after(1.0, holder, Sent(shape.clone()));
    game.flush().unwrap();
    game.send(holder, Sent(shape.clone()));
    game.modify(changing, |held: &mut Held| held.0 = Shape::List(vec![shape.clone()]));
    (game, holder)
}

/// The shapes in each of those places.
fn found(mut game: Game, holder: Entity) -> Vec<Shape> {
    game.tick(1.0).unwrap();
    let mut all: Vec<_> = game.drain::<Sent>().map(|(_, sent)| sent.0).collect();
    all.push(game.resource::<Shared>().0.clone());
    all.push(game.get::<Held>(holder).unwrap().0.clone());
    all.push(game.get::<Relay>(holder).unwrap().0.clone());
    all
}

#[test]
fn what_json_keeps_is_kept_and_nothing_else_is_changed() {
    let (mut kept, mut beyond_json, mut refused) = (0, 0, 0);
    for seed in 0..250 {
        let shape = Shape::new(&mut Dice(seed), 1 + seed as u32 % 4);
        let (game, holder) = stored(&shape);
        for save in [game.to_bytes(), game.to_text().map(String::into_bytes)] {
            let save = match save {
                Ok(save) => save,
                Err(error) => {
                    assert!(!shape.survives_json(), "seed {seed}: {shape:?}: {error}");
                    assert_eq!(error.kind(), SaveErrorKind::Unsaveable);
                    refused += 1;
                    continue;
                }
            };
            let mut loaded = Game::with(Shared(Shape::None));
            loaded.load_bytes(save).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
            assert_eq!(loaded.checksum(), game.checksum(), "seed {seed}: {shape:?}");
            assert_eq!(found(loaded, holder), vec![shape.clone(); 7], "seed {seed}");
            *if shape.survives_json() { &mut kept } else { &mut beyond_json } += 1;
        }
    }
    assert!(kept > 350 && beyond_json > 5 && refused > 5, "{kept}, {beyond_json}, {refused}");
}

/// The release 62cad14 wrote this file, and could not read it.
#[test]
fn tagged_enums_in_an_old_readable_save_load() {
    let mut game = Game::with(Shared(Shape::None));
    game.load_bytes(include_str!("fixtures/format-1-tagged.ron")).unwrap();
    let found: Vec<_> = game.query::<&Held>().map(|held| held.0.clone()).collect();
    let written = (0..60).map(|seed| Shape::new(&mut Dice(seed), 2)).filter(Shape::survives_json);
    let written = written.filter(|shape| ron::to_string(shape).is_ok());
    assert_eq!(found, written.collect::<Vec<_>>());
}
