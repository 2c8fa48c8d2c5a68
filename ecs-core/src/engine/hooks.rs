//! The ways in which a further topic, such as scripts, enters the engine.
//!
//! A topic keeps its state in ordinary listed types where it can, so that clones, checksums and saves
//! cover it unasked. When a world's registry is built, the topic's [`Install`] runs. That may take
//! over what happens to those types, through the hooks of their entries, and may add an
//! [`Extension`] for what concerns the whole world. A world pays only for what was installed.

use super::registry::Registry;
use super::state::State;
pub(crate) use super::turn::Heard;
use crate::base::data::Data;
use crate::base::dropped::{Dropped, Refusal, Unmet};
use crate::base::entity::Entity;
use crate::base::error::RunawayLink;
use crate::base::facts::Sort;
use crate::logic::builtin::DetachReason;
use crate::mail::request::Request;
use crate::mail::terms::{Part, Terms};
use crate::storage::type_map::TypeMap;
use crate::storage::value::ValueRef;
use crate::storage::values::Values;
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

/// What extensions know of one entity, for people.
#[derive(Default)]
pub(crate) struct Description {
    /// The listed types that only carry what is described here.
    pub(crate) carriers: Vec<u32>,
    /// Its foreign parts: the name of each, whether it is a Behavior, and its fields.
    pub(crate) parts: Vec<(String, bool, Data)>,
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

    /// Whether it has a `check_build`.
    fn checks_builds(&self) -> bool {
        false
    }

    /// Checks a spawn or an apply of `parts`, whose values are the first of their types. It is for an
    /// extension's own types, which no prefab can hold, so the spawn of a prefab may skip it.
    fn check_build(&self, _state: &mut State, _on: Entity, _parts: &[u32]) -> Result<(), Unmet> {
        Ok(())
    }

    /// Whether an apply of `parts`, whose values are the first of their types, makes children.
    fn brings_children(&self, _state: &mut State, _parts: &[u32]) -> bool {
        false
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

    /// The name of what a spawn or an apply of `parts` on `entity` was to build. Its values are the
    /// first of their types.
    fn name_build(
        &self,
        _: &mut State,
        _: Entity,
        _parts: &[u32],
        _applies: bool,
    ) -> Option<&'static str> {
        None
    }

    /// Adds what it knows of the live `entity`.
    fn describe(&self, _: &State, _: Entity, _: &mut Description) {}

    /// The name and the fields of the foreign event that `event` carries, if it carries one.
    fn describe_event(&self, _: &State, _event: ValueRef<'_>) -> Option<(String, Data)> {
        None
    }

    /// Carries out a request that has been taken from the queue, if it is of its own. Its target, if
    /// any, is alive. This may make the world [hooked](State::is_hooked).
    fn carry_out(&self, _: &mut State, _: &Request) -> Option<Result<(), Refusal>> {
        None
    }

    /// About how many bytes of the state it keeps.
    fn weight(&self, _: &State) -> usize {
        0
    }

    /// Gives back the memory that it does not need.
    fn shrink_to_fit(&self, _: &mut State) {}

    /// Its way with parts that are not listed types, if it has any.
    fn foreign_parts(&self) -> Option<&dyn ForeignParts> {
        None
    }

    /// Its way with definitions, if it has any.
    fn content(&self) -> Option<&dyn Content> {
        None
    }

    // The hooks from here on are called only in a hooked world.

    /// Makes what it keeps of the state equal to that of `from`, without the transient types.
    fn copy_state(&self, _into: &mut State, _from: &State) {}

    /// Forgets what it keeps about entities, which are all about to be freed.
    fn clear_state(&self, _: &mut State) {}

    /// Runs when no request waits any more, also after a panic has dropped them.
    fn settle(&self, _: &mut State) {}

    /// Runs before `parts`, which have been checked, go on the live `entity`. It may add to what is
    /// `leaving` that entity in the same request.
    fn begin_build(
        &self,
        _: &mut State,
        _: Entity,
        _parts: &[u32],
        _: &Terms,
        _leaving: &mut Vec<Part>,
    ) {
    }

    /// Runs once they are there, and have heard of it.
    fn end_build(&self, _: &mut State, _: Entity, _: &Terms) {}

    /// Adds to `leaving` what goes from the live `entity` if `part` does.
    fn companions(&self, _: &State, _: Entity, _part: Part, _leaving: &mut Vec<Part>) {}

    /// Runs once a part of the live `entity` has heard that it is removed or replaced.
    fn departed(&self, _: &mut State, _: Entity, _: Part, _: DetachReason) {}

    /// Runs once the live `entity` has got or lost a parent.
    fn reparented(&self, _: &mut State, _: Entity) {}

    /// Adds to `tied` the entities, other than children, that die with the live `entity`.
    fn ties(&self, _: &State, _: Entity, _tied: &mut Vec<Entity>) {}

    /// Whether the live `entity` is among the `ties` of `holder`.
    fn is_tied(&self, _: &State, _: Entity, _holder: Entity) -> bool {
        false
    }

    /// Runs just before the entities of one despawn are taken apart. No handler may run.
    fn dismantling(&self, _: &mut State, _: &[Entity]) {}

    /// Runs once they are gone.
    fn despawned(&self, _: &mut State) {}
}

/// The definitions that an extension has loaded.
pub(crate) trait Content {
    /// The listed type that only carries what it knows of an entity.
    fn carrier(&self) -> u32;

    /// A hash of the files of the world that has `data` from its extensions.
    fn checksum(&self, data: &TypeMap) -> u64;

    /// What can be spawned, by name, each with the Attributes that it has to be given.
    fn list(&self, state: &State) -> Vec<(&'static str, Vec<u32>)>;

    /// What the live `entity` was spawned from.
    fn definition_of(&self, state: &State, entity: Entity) -> Option<&'static str>;

    /// Spawns `name` with one value of each of some Attributes and Behaviors, or changes nothing.
    fn spawn(
        &self,
        state: &mut State,
        name: &str,
        given: Vec<(u32, Values)>,
    ) -> Result<Entity, String>;
}

/// Attributes and Behaviors that an extension keeps, each known by the hash of its name.
pub(crate) trait ForeignParts {
    /// Those of the live `entity`.
    fn on(&self, state: &State, entity: Entity) -> Vec<u64>;

    /// What a Behavior requires, or `None` for an Attribute.
    fn needs(&self, state: &State, key: u64) -> Option<Vec<Part>>;

    /// Tells a Behavior of the live `entity` that it is being removed.
    fn detach(&self, state: &mut State, entity: Entity, key: u64);

    /// Takes a part off the live `entity`.
    fn discard(&self, state: &mut State, entity: Entity, key: u64);

    /// The listed types that only carry its parts and its events, that of the parts first.
    fn carriers(&self) -> [u32; 3];

    /// Each part and event that is loaded, with its defaults.
    fn types(&self, state: &State) -> Vec<(String, Sort, Data)>;

    /// The fields of the part `name` of the live `entity`.
    fn get(&self, state: &State, entity: Entity, name: &str) -> Option<Data>;

    /// Writes them, through any guard, or changes nothing.
    fn set(&self, state: &mut State, entity: Entity, name: &str, to: &Data) -> Result<(), String>;

    /// Queues its event `name` as the host, for a target just if it is local.
    fn send(
        &self,
        state: &mut State,
        to: Option<Entity>,
        name: &str,
        fields: &Data,
    ) -> Result<(), String>;

    /// What has failed since they were loaded, in words.
    fn failures(&self, state: &State) -> Vec<String>;
}
