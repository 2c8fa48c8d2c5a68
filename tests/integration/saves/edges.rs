//! Values at the edges of what can be saved.

use ecs_core::SaveErrorKind;
use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

#[attribute]
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Nest(Vec<Nest>);

impl Nest {
    fn new(depth: usize) -> Self {
        (1..depth).fold(Self(Vec::new()), |inner, _| Self(vec![inner]))
    }
}

/// Without recursion, so that only the library is tested.
impl Drop for Nest {
    fn drop(&mut self) {
        while let Some(mut inner) = self.0.pop() {
            self.0.append(&mut inner.0);
        }
    }
}

#[attribute]
#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged)]
enum Amount {
    Real(f32),
    Whole(u8),
}

#[event]
#[derive(Clone, Serialize, Deserialize)]
struct Doom;

#[world(attributes = (Nest, Amount), outputs = Doom)]
#[derive(Serialize, Deserialize)]
struct Game;

fn holding(nest: Nest) -> Game {
    let mut game = Game::new();
    game.spawn(nest);
    game
}

#[test]
fn a_value_as_deep_as_json_reads_is_saved() {
    let game = holding(Nest::new(127));
    for save in [game.to_bytes().unwrap(), game.to_text().unwrap().into()] {
        let mut loaded = Game::new();
        loaded.load_bytes(save).unwrap();
        assert_eq!(loaded.difference(&game), None);
    }
}

#[test]
fn a_far_deeper_value_has_a_checksum_and_is_refused_by_a_save() {
    let [ours, same, other] = [30_000, 30_000, 30_001].map(|depth| holding(Nest::new(depth)));
    assert_eq!(ours.checksum(), same.checksum());
    assert_ne!(ours.checksum(), other.checksum());
    assert!(ours.difference(&other).is_some());
    for error in [ours.to_bytes().unwrap_err(), ours.to_text().unwrap_err()] {
        assert!(error.to_string().contains("`Nest` cannot be saved"), "{error}");
    }
}

#[test]
fn a_value_that_would_load_as_another_is_refused() {
    let mut game = Game::new();
    game.spawn(Amount::Real(1.0));
    game.to_bytes().unwrap();
    game.spawn(Amount::Whole(1));
    for error in [game.to_bytes().unwrap_err(), game.to_text().unwrap_err()] {
        assert_eq!(error.kind(), SaveErrorKind::Unsaveable);
        assert!(error.to_string().contains("`Amount` cannot be saved"), "{error}");
    }
}

#[test]
fn an_endless_timer_survives_json_and_both_formats() {
    let mut game = Game::new();
    let target = game.spawn(());
    game.send_after(f32::INFINITY, target, Doom);
    for _ in 0..2 {
        let json: Game = serde_json::from_str(&serde_json::to_string(&game).unwrap()).unwrap();
        assert_eq!(json.difference(&game), None);
        for save in [game.to_bytes().unwrap(), game.to_text().unwrap().into()] {
            let mut loaded = Game::new();
            loaded.load_bytes(save).unwrap();
            assert_eq!(loaded.difference(&game), None);
        }
        game.tick(1.0).unwrap();
    }
}
