//! What each piece of logic does when it is called: the part that the world and the interpreter
//! share. It knows nothing of when calls happen or how requests are carried out.

use crate::support::{Dice, mix};
use ecs_core::Entity;

/// An event's payload. Whatever it sets off has less `fuel`, so every program ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Note {
    pub key: u64,
    pub fuel: u8,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Signal {
    /// Local, with interceptors and handlers of every sort. An output.
    Ping,
    /// Local, with one subscriber, which makes requests.
    Tap,
    /// Local, with one subscriber, which makes none.
    Poke,
    /// Local, heard only by the guarded Attribute.
    Heal,
    /// Local, posted by the guard and heard only by the System.
    Low,
    /// Local, heard by nobody.
    Mute,
    /// Game-level, with interceptors and handlers of every sort.
    Horn,
    /// Game-level, with one subscriber.
    Bell,
}

/// The prefabs. Only the first two can be spawned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kit {
    Hero,
    Drone,
    /// `Shield`, which requires `Armor`.
    Ward,
    /// `Mark` and `Actor`, which requires `Hp`.
    Rage,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stat {
    Hp,
    Armor,
    Mark,
}

#[derive(Clone, Copy, Debug)]
pub enum Aim {
    At(Entity),
    /// The entity that this call last spawned, or else `Entity::DEAD`.
    Newborn,
}

#[derive(Clone, Copy, Debug)]
pub enum Act {
    Send(Signal, Aim, Note),
    Insert(Stat, Aim, Note),
    Remove(Stat, Aim),
    Despawn(Aim),
    Spawn(Kit, Note),
    Apply(Kit, Aim, Note),
    Detach,
    /// A write to the own `Hp`.
    Hurt(i32),
}

impl Aim {
    pub fn or(self, newborn: Entity) -> Entity {
        if let Self::At(entity) = self { entity } else { newborn }
    }
}

pub fn hp_of(note: Note) -> i32 {
    (note.key % 8) as i32 * 20 - 20
}

/// Takes `note` into `state`, and chooses what to do about it.
pub fn plan(state: &mut u64, note: Note, own: Option<Entity>, roster: &[Entity]) -> Vec<Act> {
    *state = mix(*state, note.key);
    let Some(fuel) = note.fuel.checked_sub(1) else { return Vec::new() };
    let (mut dice, mut acts) = (Dice(*state), Vec::new());
    for _ in 0..dice.below(4) {
        let (choice, variant) = (dice.below(40), dice.below(12));
        let stat = [Stat::Hp, Stat::Armor, Stat::Mark][variant % 3];
        // Runs of one sort of request are what bulk delivery looks for.
        for _ in 0..dice.pick(&[1, 1, 1, 1, 3]) {
            let note = Note { key: dice.roll(), fuel };
            let aim = match (dice.below(8), own) {
                (0..3, Some(own)) => Aim::At(own),
                (3, _) => Aim::Newborn,
                _ => Aim::At(dice.pick(roster)),
            };
            acts.push(match choice {
                0..5 => Act::Send(Signal::Ping, aim, note),
                5..11 => Act::Send(Signal::Tap, aim, note),
                11..14 => Act::Send(Signal::Poke, aim, note),
                14..16 => Act::Send(Signal::Heal, aim, note),
                16 => Act::Send(Signal::Mute, aim, note),
                17 if variant < 3 => {
                    Act::Send(Signal::Horn, aim, Note { fuel: fuel.min(1), ..note })
                }
                17 | 18 => Act::Send(Signal::Bell, aim, note),
                19..23 => Act::Insert(stat, aim, note),
                23..25 => Act::Remove(stat, aim),
                25..27 => Act::Despawn(aim),
                27..30 => Act::Spawn([Kit::Hero, Kit::Drone][variant % 2], note),
                30..35 => Act::Apply(
                    [Kit::Hero, Kit::Drone, Kit::Ward, Kit::Rage][variant % 4],
                    aim,
                    note,
                ),
                35 => Act::Detach,
                _ => Act::Hurt(variant as i32 * 10 - 30),
            });
        }
    }
    acts
}

/// Changes `note` as an interceptor, and says whether to cancel it.
pub fn meddle(state: u64, note: &mut Note) -> bool {
    note.key = mix(note.key, state);
    note.key.is_multiple_of(5)
}

/// One line of the handler log.
pub fn line(who: &str, what: impl std::fmt::Debug, entity: Option<Entity>) -> String {
    format!("{who} {what:?} {entity:?}")
}
