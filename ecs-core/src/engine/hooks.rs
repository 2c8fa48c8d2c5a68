//! The ways in which a further topic, such as scripts, enters the engine.
//!
//! A topic keeps its state in ordinary listed types where it can, so that clones, checksums and saves
//! cover it unasked. When a world's registry is built, the topic's [`Install`] runs. That may take
//! over what happens to those types, through the hooks of their entries, and may add an
//! [`Extension`] for what concerns the whole world. A world pays only for what was installed.

use super::registry::Registry;
use super::state::State;
pub(crate) use super::turn::Heard;
use crate::base::dropped::{Dropped, Unmet};
use crate::base::entity::Entity;
use crate::base::error::RunawayLink;
use crate::storage::type_map::TypeMap;
use std::any::Any;
use std::borrow::Cow;

/// Runs once all types have been entered, and before the schedules are. It is given the index of
/// the type that brought it.
#[derive(Clone, Copy)]
pub struct Install(pub(crate) fn(&mut Registry, u32));

/// Puts the first waiting value of a type on a live entity, in place of storing it.
pub(crate) type PlaceHook = fn(&mut State, Entity);

/// Runs in a type's place in a schedule, with the salt of its random streams.
pub(crate) type StepHook = fn(&mut State, u64);

/// Hears the first waiting event of a type, which it leaves where it is.
pub(crate) type EventHook = Box<dyn Fn(&mut State, Option<Entity>) -> Heard + Send + Sync>;

/// Something on an entity, unknown to the engine, that requires an Attribute.
pub(crate) struct Requirer {
    /// The listed type that it is counted under.
    pub(crate) index: u32,
    pub(crate) name: Cow<'static, str>,
}

/// What a topic adds to every world of one type. [`Registry::extension`] finds it again.
pub(crate) trait Extension: Any + Send + Sync {
    /// Adds what it keeps for a new world, outside that world's state.
    fn start(&self, _data: &mut TypeMap) {}

    /// Gives a world the content of the one that it is a copy of, or that loads it.
    fn share_content(&self, _into: &mut TypeMap, _from: &TypeMap) {}

    /// What keeps `attribute` on `entity`. It is asked about the types whose entries say so.
    fn requirer(&self, _state: &State, _entity: Entity, _attribute: u32) -> Option<Requirer> {
        None
    }

    /// Checks a spawn or an apply of `parts`, whose values are the first of their types.
    fn check_build(&self, _state: &mut State, _on: Entity, _parts: &[u32]) -> Result<(), Unmet> {
        Ok(())
    }

    /// Checks and mends a world that has just been read from a save.
    fn admit_loaded(&self, _state: &mut State) -> Result<(), String> {
        Ok(())
    }

    /// Puts its own names in the links of a chain that has just been cut.
    fn name_links(&self, _state: &State, links: Vec<RunawayLink>) -> Vec<RunawayLink> {
        links
    }

    /// The requests that it has dropped itself.
    fn dropped(&self, _state: &State) -> Vec<Dropped> {
        Vec::new()
    }

    fn clear_dropped(&self, _state: &mut State) {}
}
