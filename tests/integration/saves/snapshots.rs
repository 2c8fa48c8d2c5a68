//! `clone` and `clone_from`: transient types, panics and reuse of memory.

use ecs_core::prelude::*;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

#[attribute]
#[derive(Clone, Copy, Debug, PartialEq)]
struct Place(i32);

/// Counts its living copies, and panics when cloned if it is `fragile`.
#[attribute]
#[derive(Debug)]
struct Bag {
    items: Vec<u8>,
    fragile: bool,
    token: Arc<()>,
}

impl Clone for Bag {
    fn clone(&self) -> Self {
        assert!(!self.fragile, "this bag cannot be cloned");
        Self { items: self.items.clone(), fragile: false, token: self.token.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        assert!(!source.fragile, "this bag cannot be cloned");
        self.items.clone_from(&source.items);
        self.token.clone_from(&source.token);
    }
}

#[attribute]
#[derive(Debug, PartialEq)]
struct Texture(u8);

#[resource]
#[derive(Default)]
struct Atlas(u8);

#[event(game)]
struct Beep;

#[event]
#[derive(Clone)]
struct Push(i32);

#[behavior(writes = Place, on = Push)]
#[derive(Clone)]
struct Slide;

impl On<Push> for Slide {
    fn on(&mut self, push: &Push, me: Me<Self>, _: &mut Cx<Self>) {
        me.place.0 = me.place.0 * 10 + push.0;
    }
}

#[behavior(reads = (Texture, Place), on = Push)]
struct Draw;

impl On<Push> for Draw {
    fn on(&mut self, _: &Push, _: Me<Self>, _: &mut Cx<Self>) {}
}

#[prefab]
struct Sprite(Texture, Place, Draw, Slide);

#[behavior(on = Attached, spawns = Sprite, posts = (Beep, Push))]
#[derive(Clone)]
struct Hatch;

impl On<Attached> for Hatch {
    fn on(&mut self, _: &Attached, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.post_after(1.0, Beep);
        let sprite = cx.spawn(Sprite(Texture(1), Place(4), Draw, Slide));
        cx.post(Beep);
        cx.send(sprite, Push(2));
    }
}

#[world(
    attributes = (Place, Bag, Texture),
    resources = Atlas,
    events = Push,
    outputs = Beep,
    schedule = (Slide, Draw, Hatch),
    transient = (Texture, Atlas, Beep, Draw),
)]
#[derive(Clone)]
struct Game;

fn bag(token: &Arc<()>, fragile: bool) -> Bag {
    Bag { items: vec![7; 100], fragile, token: token.clone() }
}

#[test]
fn a_clone_lacks_only_the_transient_types() {
    let mut game = Game::new();
    game.resource_mut::<Atlas>().0 = 9;
    let entity = game.spawn((Place(0), Texture(3), Draw, Slide));
    game.send_after(1.0, entity, Push(3));
    game.post_after(1.0, Beep);
    game.flush().unwrap();
    game.send(entity, Push(1));
    game.spawn(Hatch);
    game.send(entity, Push(2));

    let mut copy = game.clone();
    assert_eq!(copy.resource::<Atlas>().0, 0);
    for (world, beeps, textures) in [(&mut game, 3, 2), (&mut copy, 0, 0)] {
        world.tick(1.0).unwrap();
        let mut places: Vec<_> = world.query::<&Place>().map(|place| place.0).collect();
        places.sort();
        assert_eq!(places, [42, 123]);
        assert_eq!(world.drain::<Beep>().count(), beeps);
        assert_eq!(world.query::<&Texture>().count(), textures);
        assert_eq!(world.get::<Draw>(entity).is_some(), textures != 0);
    }
}

#[test]
fn a_rollback_keeps_the_transient_values_of_entities_that_stay() {
    let mut game = Game::new();
    let (stays, loses_place) = (game.spawn(Place(1)), game.spawn(()));
    let snapshot = game.clone();
    game.resource_mut::<Atlas>().0 = 9;
    game.insert(stays, (Texture(1), Draw)).unwrap();
    game.insert(loses_place, (Place(2), Texture(2), Draw)).unwrap();
    let goes = game.spawn((Place(3), Texture(3), Draw));
    game.post_after(1.0, Beep);
    game.flush().unwrap();

    game.clone_from(&snapshot);
    assert_eq!(game.resource::<Atlas>().0, 9);
    assert!(game.get::<Draw>(stays).is_some() && game.get::<Draw>(loses_place).is_none());
    assert_eq!(game.query::<&Texture>().map(|texture| texture.0).collect::<Vec<_>>(), [1, 2]);
    assert!(!game.contains(goes));
    game.tick(2.0).unwrap();
    assert_eq!(game.drain::<Beep>().count(), 0);
    game.despawn(stays);
    assert_eq!(game.query::<&Texture>().count(), 1);
}

#[test]
fn a_despawn_finds_values_in_blocks_that_a_rollback_left_behind() {
    let token = Arc::new(());
    let mut game = Game::new();
    let entity = game.spawn(Place(1));
    let snapshot = game.clone();
    game.insert(entity, bag(&token, false)).unwrap();
    game.clone_from(&snapshot);
    assert_eq!(Arc::strong_count(&token), 1);
    game.insert(entity, bag(&token, false)).unwrap();
    game.despawn(entity);
    assert_eq!(Arc::strong_count(&token), 1);
}

#[test]
fn clone_from_reuses_the_memory_of_columns_and_values() {
    let token = Arc::new(());
    let mut game = Game::new();
    let entities = game.spawn_batch((0..1000).map(|at| (Place(at), bag(&token, false))));
    let mut copy = game.clone();
    let addresses = |world: &Game| {
        let place = std::ptr::from_ref(world.get::<Place>(entities[700]).unwrap());
        (place, world.get::<Bag>(entities[700]).unwrap().items.as_ptr())
    };
    let before = addresses(&copy);
    game.modify(entities[700], |bag: &mut Bag| bag.items[0] = 1);
    game.modify(entities[700], |place: &mut Place| place.0 = -1);
    copy.clone_from(&game);
    assert_eq!(addresses(&copy), before);
    assert_eq!(copy.get::<Bag>(entities[700]).unwrap().items[..2], [1, 7]);
    assert_eq!(copy.get::<Place>(entities[700]), Some(&Place(-1)));
}

#[test]
fn a_panic_in_a_clone_leaves_an_empty_world_that_works() {
    let token = Arc::new(());
    let (mut source, mut target) = (Game::new(), Game::new());
    let entities =
        source.spawn_batch((0..600).map(|at| (Place(at), bag(&token, at == 300), Slide)));
    source.set_parent(entities[1], entities[0]).unwrap();
    source.send_after(1.0, entities[0], Push(1));
    source.flush().unwrap();
    source.spawn(Hatch);
    target.spawn_batch((0..900).map(|at| (Place(at), bag(&token, false), Texture(0), Draw)));

    assert!(catch_unwind(AssertUnwindSafe(|| drop(source.clone()))).is_err());
    assert!(catch_unwind(AssertUnwindSafe(|| target.clone_from(&source))).is_err());
    assert_eq!((target.len(), target.query::<&Place>().count()), (0, 0));
    assert_eq!(Arc::strong_count(&token), 601);

    let entity = target.spawn((Place(1), bag(&token, false), Slide));
    target.send_after(1.0, entity, Push(5));
    target.tick(2.0).unwrap();
    assert_eq!((target.get::<Place>(entity), target.parent(entity)), (Some(&Place(15)), None));
    drop((source, target));
    assert_eq!(Arc::strong_count(&token), 1);
}
