//! Attributes and Behaviors that are not compiled in, but come from other files of the same load.

use super::error::SpawnError;
use super::input::Input;
use super::library::{Plan, Plans};
use super::part::{PlannedPart, Tuned};
use crate::base::entity::Entity;
use crate::engine::hooks::Extension;
use crate::engine::registry::Registry;
use crate::engine::state::State;
use crate::world::blueprint::Role;
use ecs_format::file::File;
use ecs_format::problem::{Place, Problems};
use std::any::Any;
use std::sync::Arc;

/// What the checks of a load know about a type.
pub(crate) struct TypeOutline {
    pub(crate) name: String,
    pub(crate) role: Role,
    /// Where a file declares it.
    pub(crate) place: Option<Place>,
    /// The Attributes that a Behavior cannot be attached without.
    pub(crate) requires: Vec<String>,
    /// What a Behavior declares under each key of `outline::USES`.
    pub(crate) uses: [Vec<String>; 8],
}

/// How a topic that has types of its own enters definition files. One listed type, its *carrier*,
/// holds all its parts of an entity. Those of several definitions add up, so a reload leaves the
/// carrier to it.
pub(crate) trait ScriptCompiler: Send + Sync {
    fn carrier(&self) -> u32;

    /// Compiles a load's scripts, each of which comes with its number among the load's files. They
    /// are added to `earlier`, which is its own work.
    fn compile(
        &self,
        registry: &Registry,
        earlier: Option<&dyn Foreign>,
        files: &[(u32, &File)],
        problems: &mut Problems,
    ) -> Arc<dyn Foreign>;

    /// Checks its Behaviors in `plan`, which comes with the types `given`.
    fn check_plan(
        &self,
        state: &State,
        plan: &Plan,
        target: Option<Entity>,
        given: &[u32],
    ) -> Result<(), SpawnError>;

    /// The first thing that an edit does to an entity that was spawned from `old`.
    fn shed(&self, state: &mut State, entity: Entity, old: &Plan, new: &Plan) -> Tuned;

    /// The last thing that it does to one that was made from `keys`, the one that it was spawned as
    /// first.
    fn retune(
        &self,
        state: &mut State,
        entity: Entity,
        keys: &[u64],
        old: &Plans,
        new: &Plans,
    ) -> Tuned;
}

/// Where a world's registry has its compiler.
pub(crate) struct Installed(pub(crate) Box<dyn ScriptCompiler>);

impl Extension for Installed {}

pub(crate) fn script_compiler(registry: &Registry) -> Option<&dyn ScriptCompiler> {
    registry.extension::<Installed>().map(|installed| &*installed.0)
}

/// The types that one load's scripts declare, with those of the loads that it adds to.
pub(crate) trait Foreign: Any + Send + Sync {
    /// The types that this load has added.
    fn catalog(&self) -> Vec<TypeOutline>;

    /// The values of listed types that carry one entity's foreign `parts`, which are given by their
    /// names. It is not called for an entity that has none.
    fn build(&self, parts: &[(&str, Input<'_>)]) -> Vec<PlannedPart>;

    /// The definitions that those scripts name, for the load to check.
    fn mentions(&self) -> Vec<(Place, String)>;

    /// Runs once the whole load is known to be sound, before living entities are updated. Returns the
    /// names of the types that are new or edited.
    fn install(&self, state: &mut State) -> Vec<String>;
}
