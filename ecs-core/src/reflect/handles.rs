//! serde for the library's types that users keep in their own.

use crate::base::entity::Entity;
use crate::base::hash::{Map, name_key};
use crate::base::random::Random;
use crate::mail::timers::Timer;
use serde::de::{self, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

/// Written as in `12v1` in a readable format, and as [`to_bits`](Entity::to_bits) in others.
impl Serialize for Entity {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(self)
        } else {
            serializer.serialize_u64(self.to_bits())
        }
    }
}

impl<'de> Deserialize<'de> for Entity {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // serde calls every format readable inside `flatten` and `untagged`, so both forms can come.
        match deserializer.is_human_readable() {
            true => deserializer.deserialize_any(EntityVisitor),
            false => deserializer.deserialize_u64(EntityVisitor),
        }
        .map(copy_of_entity)
    }
}

/// What is expected where a handle is read.
pub(super) const AN_ENTITY: &str = "an entity, such as \"12v1\"";

struct EntityVisitor;

impl Visitor<'_> for EntityVisitor {
    type Value = Entity;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(AN_ENTITY)
    }

    fn visit_u64<E: de::Error>(self, bits: u64) -> Result<Entity, E> {
        Entity::from_bits(bits).ok_or_else(|| E::invalid_value(Unexpected::Unsigned(bits), &self))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Entity, E> {
        let entity = parse_entity(text).or_else(|| stand_in(text));
        entity.ok_or_else(|| E::invalid_value(Unexpected::Str(text), &self))
    }
}

thread_local! {
    /// While it is set, any text reads as an entity, and is noted here.
    static PATHS: RefCell<Option<Vec<String>>> = const { RefCell::new(None) };
}

/// A handle that is never alive, and stands for the entity at `path`.
pub(crate) fn standing_for(path: &str) -> Entity {
    Entity::new(u32::MAX - 1, (name_key(path) >> 33) as u32)
}

fn stand_in(path: &str) -> Option<Entity> {
    PATHS.with_borrow_mut(|paths| paths.as_mut().map(|paths| paths.push(path.to_owned())))?;
    Some(standing_for(path))
}

/// Runs `read`, in which an entity may be given by a path, and lists those paths.
pub(crate) fn with_paths<T>(read: impl FnOnce() -> T) -> (T, Vec<String>) {
    struct Stop;

    impl Drop for Stop {
        fn drop(&mut self) {
            PATHS.set(None);
        }
    }

    let _stop = Stop;
    PATHS.set(Some(Vec::new()));
    (read(), PATHS.take().unwrap_or_default())
}

/// The handles of the copies of some entities and timers.
#[derive(Default)]
pub(crate) struct Copies {
    pub(crate) entities: Map<Entity, Entity>,
    pub(crate) timers: Map<Timer, Timer>,
    /// Whether any other handle stays as it is, rather than become dead.
    pub(crate) keeps_others: bool,
}

thread_local! {
    /// While it is set, each handle that is read goes through it.
    static COPIES: RefCell<Option<Rc<Copies>>> = const { RefCell::new(None) };
}

impl Copies {
    pub(crate) fn entity(&self, old: Entity) -> Entity {
        let other = if self.keeps_others { old } else { Entity::DEAD };
        self.entities.get(&old).copied().unwrap_or(other)
    }

    fn timer(&self, old: Timer) -> Timer {
        self.timers.get(&old).copied().unwrap_or(if self.keeps_others { old } else { Timer::DEAD })
    }

    /// Runs `read`, in which each handle is read as that of its copy.
    pub(crate) fn apply<T>(self: &Rc<Self>, read: impl FnOnce() -> T) -> T {
        struct Restore(Option<Rc<Copies>>);

        impl Drop for Restore {
            fn drop(&mut self) {
                COPIES.set(self.0.take());
            }
        }

        let _restore = Restore(COPIES.replace(Some(Rc::clone(self))));
        read()
    }
}

fn copy_of_entity(old: Entity) -> Entity {
    COPIES.with_borrow(|copies| copies.as_ref().map_or(old, |copies| copies.entity(old)))
}

fn copy_of_timer(old: Timer) -> Timer {
    COPIES.with_borrow(|copies| copies.as_ref().map_or(old, |copies| copies.timer(old)))
}

/// The entity that is written as `text`.
pub(crate) fn parse_entity(text: &str) -> Option<Entity> {
    let (slot, version) = text.split_once('v')?;
    let generation = version.parse::<u32>().ok()?.checked_sub(1)?.checked_mul(2)?;
    Some(Entity::new(slot.parse().ok()?, generation))
}

/// Written as a pair of numbers.
impl Serialize for Timer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Timer {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Deserialize::deserialize(deserializer).map(Self).map(copy_of_timer)
    }
}

/// Written as the seed from which [`Random::new`] goes on with the same stream.
impl Serialize for Random {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u64(self.0)
    }
}

impl<'de> Deserialize<'de> for Random {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        u64::deserialize(deserializer).map(Self::new)
    }
}
