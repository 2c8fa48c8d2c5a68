//! Lints that are forbidden, which generated code may neither set off nor allow.
#![forbid(deprecated, dead_code, unused_imports, unused_macros, non_local_definitions)]

use ecs_core::prelude::*;

const SLOTS: usize = 2;

/// A type with a constant argument.
#[derive(Debug)]
pub struct Slots<const N: usize>(pub [u8; N]);

/// An Attribute in which a name may be a type's or a constant's.
#[attribute]
#[derive(Debug)]
pub struct Bag(pub Slots<SLOTS>);

/// A Behavior.
#[behavior(writes = Bag)]
#[derive(Debug)]
pub struct Fill;

impl Update for Fill {
    fn update(&mut self, me: Me<Self>, _: &mut Cx<Self>) {
        me.bag.0.0[0] += 1;
    }
}

#[group(attributes = Bag, schedule = Fill)]
#[derive(Debug)]
struct Carrying;

/// A world.
#[world(schedule = ..Carrying)]
#[derive(Debug)]
pub struct Game;

#[test]
fn it_runs() {
    let mut game = Game::new();
    let porter = game.spawn((Bag(Slots([0; SLOTS])), Fill));
    game.tick(1.0).unwrap();
    assert_eq!(game.get::<Bag>(porter).map(|bag| bag.0.0), Some([1, 0]));
}
