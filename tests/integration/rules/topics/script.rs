//! What both sides of the comparison share: the choices of a program, and the lines of its log.

use crate::support::{Dice, mix};
use ecs_core::Entity;
use serde::{Deserialize, Serialize};

/// Attributes in the order listed, then the schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Who {
    Mood,
    Job,
    Load,
    Tool,
    Walker,
    Agent,
    Watcher,
    Digger,
    Pacer,
    Host,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rel {
    One,
    Many,
    Sole,
    Pair,
    Wed,
    Web,
    In,
    Needs,
}

impl Rel {
    pub const ALL: [Self; 8] = [
        Self::One,
        Self::Many,
        Self::Sole,
        Self::Pair,
        Self::Wed,
        Self::Web,
        Self::In,
        Self::Needs,
    ];
}

/// A prefab.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kit {
    Calm,
    Busy,
    Carry,
    Stroll,
    Spade,
    Unit,
}

/// An entity, or `None` for the one that this call spawned last.
pub type Aim = Option<Entity>;

#[derive(Clone, Copy, Debug)]
pub enum Act {
    Send(Aim),
    Horn,
    Spawn(Option<Aim>, Mind),
    Despawn(Aim),
    SetParent(Aim, Option<Aim>),
    Switch(Aim, bool),
    Apply(Aim, Kit, Mind),
    InsertLoad(Aim),
    Remove(Aim, Who),
    Link(Rel, Aim, Aim, u64),
    Unlink(Rel, Aim, Option<Aim>),
    Timer { aim: Aim, delay: f32, repeats: bool, is_bound: bool },
    Cancel,
}

/// What decides an agent's acts. It has fuel for only a few between two updates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mind {
    pub key: u64,
    pub fuel: u8,
}

impl Mind {
    pub fn plan(&mut self, own: Entity, roster: &[Entity]) -> Vec<Act> {
        let Some(fuel) = self.fuel.checked_sub(1) else { return Vec::new() };
        let mut dice = Dice(self.key);
        let acts = (0..dice.below(3)).map(|_| act(&mut dice, own, roster)).collect();
        *self = Self { key: dice.roll(), fuel };
        acts
    }
}

/// Seconds that are unlike any others, so that no two timers end together.
pub fn delay(key: u64) -> f32 {
    0.7 + (mix(key, 3) % 1_000_003) as f32 / 250_007.0
}

pub fn act(dice: &mut Dice, own: Entity, roster: &[Entity]) -> Act {
    let mut aim = || match dice.below(12) {
        0 => None,
        1..5 => Some(own),
        _ => Some(dice.pick(roster)),
    };
    let (a, b) = (aim(), aim());
    let (mind, flag) = (Mind { key: mix(dice.roll(), 5), fuel: 3 }, dice.below(2) == 0);
    let rel =
        if dice.below(3) == 0 { dice.pick(&[Rel::In, Rel::Needs]) } else { dice.pick(&Rel::ALL) };
    match dice.below(48) {
        0..2 => Act::Send(a),
        2 => Act::Horn,
        3..7 => Act::Spawn(flag.then_some(a), mind),
        7..9 => Act::Despawn(a),
        9..13 => Act::SetParent(a, (dice.below(4) != 0).then_some(b)),
        13..18 => Act::Switch(a, dice.below(3) != 0),
        18..25 => {
            use Kit::*;
            Act::Apply(a, dice.pick(&[Calm, Calm, Busy, Busy, Carry, Stroll, Spade, Unit]), mind)
        }
        25 => Act::InsertLoad(a),
        26..29 => Act::Remove(a, dice.pick(&[Who::Mood, Who::Job, Who::Load, Who::Tool])),
        29..41 => Act::Link(rel, a, b, mind.key % 100),
        41..43 => Act::Unlink(rel, a, flag.then_some(b)),
        43..47 => Act::Timer {
            aim: a,
            delay: delay(mind.key),
            repeats: dice.below(3) == 0,
            is_bound: flag,
        },
        _ => Act::Cancel,
    }
}

pub fn line(who: Who, what: &str, entity: Option<Entity>) -> String {
    format!("{who:?} {what} at {entity:?}")
}

/// What an agent logs on a `Ping`.
pub fn ping(remaining: Option<f32>) -> String {
    format!("Ping {:?}", remaining.map(|seconds| (seconds * 10.0) as u32))
}
