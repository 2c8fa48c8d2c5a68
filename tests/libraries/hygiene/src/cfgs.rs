//! `cfg` on items, fields, variants and list entries. `Missing` exists nowhere.

use ecs_core::prelude::*;

#[cfg(false)]
#[attribute]
struct Above(Missing);

#[behavior(reads = Missing)]
#[cfg(false)]
struct Below;

/// Marked through `cfg_attr`.
#[cfg_attr(true, attribute)]
#[derive(Debug)]
pub struct Count {
    #[cfg(false)]
    gone: std::rc::Rc<Missing>,
    /// How many steps have run.
    #[cfg(true)]
    pub steps: u32,
}

/// With a variant that is left out.
#[event]
#[derive(Debug)]
pub enum Signal {
    #[cfg(false)]
    Gone(Missing),
    /// With a field that is left out.
    Kept(#[cfg(false)] Missing, u8),
}

/// With a lock that is allowed through `cfg_attr`.
#[resource]
#[derive(Debug)]
pub struct Shared(#[cfg_attr(true, unchecked)] pub std::sync::Mutex<u8>);

/// With entries, and a whole key, that are left out.
#[behavior(
    reads = (#[cfg(false)] Missing),
    writes = (#[cfg(true)] Count, #[cfg(not(true))] Missing),
    #[cfg(false)] on = (Missing, Missing),
    #[cfg(true)] despawns,
)]
#[derive(Debug)]
pub struct Step;

impl Update for Step {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        me.count.steps += 1;
        if me.count.steps == 2 {
            cx.despawn(cx.entity());
        }
    }
}

/// The fields after one that is left out move up.
#[prefab]
#[derive(Debug)]
pub struct Walker(#[cfg(false)] Missing, pub Count, #[cfg(true)] pub Step);

/// With an entry that is left out.
#[group(attributes = (Count, #[cfg(false)] Missing), schedule = Step)]
#[derive(Debug)]
pub struct Walking;

/// With a group and a schedule that are left out.
#[world(
    events = #[cfg(true)] Signal,
    schedule = (#[cfg(false)] ..Missing, #[cfg(true)] ..Walking),
    schedules = (#[cfg(false)] Missing: (Missing)),
)]
#[derive(Debug)]
pub struct Game;

#[test]
fn only_what_is_enabled_counts() {
    let mut game = Game::new();
    let walker = game.spawn(Walker(Count { steps: 0 }, Step));
    game.tick(1.0).unwrap();
    assert_eq!(game.get::<Count>(walker).unwrap().steps, 1);
    game.tick(1.0).unwrap();
    assert!(game.is_empty());
}
