//! What the book lists as beyond the compiler's sight. If one of these stops compiling, the book is
//! out of date.

use ecs_core::prelude::*;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};

#[behavior]
struct Chase;

impl Chase {
    const SPEED: u32 = 3;
}

// ANCHOR: body
static SHARED: AtomicU32 = AtomicU32::new(0);

#[behavior]
struct Flee;

impl Update for Flee {
    fn update(&mut self, _: Me<Self>, _: &mut Cx<Self>) {
        SHARED.fetch_add(Chase::SPEED, Ordering::Relaxed);
    }
}
// ANCHOR_END: body

// ANCHOR: unmarked
struct Smuggler(Chase, Mutex<u32>);

#[attribute]
struct Cargo(Smuggler);
// ANCHOR_END: unmarked

// ANCHOR: generic
#[attribute]
struct Slot<T>(T);

type Hidden = Slot<Chase>;

#[world(attributes = (Cargo, Hidden, Slot<Mutex<u32>>), schedule = Flee)]
struct Game;
// ANCHOR_END: generic

type Long = (u8, u8, u8, Chase);

#[attribute]
struct Aliased(Long);

type Pairs = (u8, (Chase, u8));

#[attribute]
#[expect(dead_code, reason = "it only has to compile")]
struct Others(Pairs, for<'a> fn(&'a Chase, &'a u8) -> &'a u8);

#[test]
fn these_get_past_the_checks() {
    let mut game = Game::new();
    let cargo = Cargo(Smuggler(Chase, Mutex::new(1)));
    let entity = game.spawn((cargo, Slot(Chase), Slot(Mutex::new(2_u32)), Flee));
    game.tick(1.0).unwrap();
    assert_eq!(SHARED.load(Ordering::Relaxed), 3);
    let Cargo(Smuggler(Chase, lock)) = game.get(entity).unwrap();
    assert_eq!(*lock.lock().unwrap(), 1);
    let Aliased((.., Chase)) = Aliased((0, 0, 0, Chase));
}
