#![doc = include_str!("../docs/crate.md")]

mod check;
#[cfg(feature = "definitions")]
pub mod definitions;
mod entity;
mod error;
mod hash;
mod logic;
mod marked;
mod persist;
mod random;
mod roles;
mod run;
#[cfg(feature = "serde")]
mod save;
#[cfg(feature = "scripts")]
mod scripts;
mod storage;
mod tuples;
mod world;

#[cfg(feature = "scripts")]
pub use ecs_macros::scripts;
pub use ecs_macros::{attribute, behavior, event, group, prefab, resource, system, world};
pub use entity::Entity;
pub use error::{Error, Result, Runaway, RunawayLink};
pub use logic::builtin::{Attached, Changed, DetachReason, Detached};
pub use logic::cx::Cx;
pub use logic::guarded::Guarded;
pub use logic::views::{View, ViewMut, join, maybe, without};
pub use logic::{Guard, Intercept, Me, On, Update, Verdict};
pub use random::Random;
pub use roles::{
    Attribute, Behavior, Component, Event, GameEvent, LocalEvent, Logic, PlainAttribute, Prefab,
    Resource, System,
};
pub use run::dropped::{DropReason, Dropped};
pub use run::limits::Limits;
pub use run::timers::Timer;
#[cfg(feature = "serde")]
pub use save::{
    api::{Load, Save},
    compare::Difference,
    error::{SaveError, SaveErrorKind},
    migration::{Migrate, Migration},
};
#[cfg(feature = "scripts")]
pub use scripts::{ScriptError, Scripting};
pub use storage::hierarchy::Children;
pub use world::api::World;
pub use world::blueprint::{Blueprint, BlueprintEntry, Role};
pub use world::bundle::{Insert, Spawn};
pub use world::drain::Drain;
pub use world::query::{Disjoint, Iter, With, Without};
pub use world::schema::{Listed, Output, ScheduleOf};
pub use world::trial::{Requests, Trial};

/// The macros, and the traits and types that most game code names.
///
/// It also brings in the methods of [`World`], `Save`, `Load`, `Definitions` and `Scripting` without
/// a name, so they still work beside a `World` or a `Load` of your own. To write a bound on one of
/// the last four, import it.
pub mod prelude {
    #[cfg(feature = "scripts")]
    pub use crate::Scripting as _;
    // A named import would be hidden by a type of the same name, and its methods with it.
    pub use crate::World as _;
    #[cfg(feature = "definitions")]
    pub use crate::definitions::{Definition, Definitions as _};
    pub use crate::{
        Attached, Changed, Cx, DetachReason, Detached, Entity, Guard, Intercept, Listed, Me, On,
        Update, Verdict, With, Without, World, join, maybe, without,
    };
    #[cfg(feature = "serde")]
    pub use crate::{Load as _, Save as _};
    #[cfg(feature = "scripts")]
    pub use ecs_macros::scripts;
    pub use ecs_macros::{attribute, behavior, event, group, prefab, resource, system, world};
    // These exist only to say, when derived, which macro to use instead.
    #[doc(hidden)]
    pub use ecs_macros::{Attribute, Behavior, Component, Event, Prefab, Resource, System};
}

/// What generated code uses. It is not public API and may change in any version, but safe code
/// cannot cause undefined behaviour through it.
#[doc(hidden)]
pub mod __private {
    pub use crate::__bundle_of_one as bundle_of_one;
    pub use crate::__if_definitions as if_definitions;
    pub use crate::__with_serde as with_serde;
    pub use crate::check::probe::{Holds, Otherwise, OtherwiseSized, Probe};
    pub use crate::check::rules;
    pub use crate::check::sets::{
        Added, Alone, B0, B1, Beside, End, Fits, Is, OnEntity, OnWorld, Passed, Purpose, Set,
        Supplied,
    };
    pub use crate::hash::name_key;
    pub use crate::logic::declared::{
        Despawns, HasEntity, InsertedBy, Inserts, Intercepts, IsGuarded, Parents, PeekedBy,
        PeeksAt, PostedBy, Posts, SpawnedBy, Spawns, Standalone, Subscribes,
    };
    pub use crate::logic::views::Peek;
    pub use crate::marked::{
        Checked, Facts, Hooks, Known, Marked, Mut, Part, Plain, Single, Sort, Viewed, ViewedMut,
    };
    pub use crate::persist::snapshot::{Copier, NoCopier, Snapshot, clone, clone_from};
    pub use crate::persist::{Ask, Persist, checks as persist_checks};
    pub use crate::run::access::{
        Assemble, ItemsOf, MayRead, MayWrite, Peeks, Reads, ReadsAll, Writes, WritesAll,
    };
    pub use crate::run::build::is_plain;
    pub use crate::run::ports::{Env, Port, Stager};
    #[cfg(feature = "serde")]
    pub use crate::save::{
        migration::{NoMigration, Versioned},
        read::{Keeper, Loaded, NoReader, Reader, deserialize},
        write::{NoWriter, Saved, Writer, serialize},
    };
    #[cfg(feature = "scripts")]
    pub use crate::scripts::{
        exposed::{Exposes, Exposure},
        stored::{ScriptGameEvent, ScriptRequest, Scripted},
    };
    pub use crate::world::api::force_path;
    pub use crate::world::bundle::{Bundle, Inspect, Sink, Starts, kind_of};
    pub use crate::world::registry::Registry;
    pub use crate::world::schema::{Columns, Family, Schema, Table};
    pub use crate::world::state::State;
    pub use crate::world::wiring::{Audible, Member, Queued, Spawnable, Updater, Wired, make};
    pub use ecs_macros::__resume as resume;
    #[cfg(feature = "serde")]
    pub use serde;
    pub use std::sync::OnceLock;
}

/// Keeps its input only if this crate has the feature. The macros' own feature does not tell: one
/// build of them also serves a build script, whose `ecs-core` has features of its own.
#[cfg(feature = "definitions")]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_definitions {
    ($($code:tt)*) => { $($code)* };
}

#[cfg(not(feature = "definitions"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_definitions {
    ($($code:tt)*) => {};
}
