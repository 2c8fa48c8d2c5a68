#![doc = include_str!("../docs/crate.md")]
// The core offers the later layers what they need, whether or not they are built.
#![cfg_attr(not(feature = "scripts"), allow(dead_code))]

// The layers. Each imports only those above it, and never through the names that are exported here.
mod base;

mod storage;

mod mail;

mod logic;

mod engine;

mod check;

mod reflect;

mod world;

mod topics;

#[cfg(feature = "serde")]
mod save;

pub mod host;

#[cfg(feature = "serde")]
pub mod timeline;

#[cfg(feature = "definitions")]
pub mod definitions;

#[cfg(feature = "scripts")]
mod scripts;

pub use base::dropped::{DropReason, Dropped, LastDropped};
pub use base::entity::Entity;
pub use base::error::{Error, Result, Runaway, RunawayLink};
pub use base::random::Random;
#[cfg(feature = "scripts")]
pub use ecs_macros::scripts;
pub use ecs_macros::{attribute, behavior, event, group, prefab, resource, system, world};
pub use engine::limits::Limits;
pub use engine::schema::{Listed, Output, ScheduleOf};
pub use logic::builtin::{Attached, Changed, DetachReason, Detached};
pub use logic::cx::Cx;
pub use logic::guarded::Guarded;
#[doc(hidden)]
pub use logic::guarded::use_modify_or_set;
pub use logic::iter::{Iter, With, Without};
pub use logic::roles::{
    Attribute, Behavior, Component, Event, GameEvent, LocalEvent, Logic, PlainAttribute, Prefab,
    Resource, System,
};
pub use logic::views::{View, ViewMut, join, maybe, without};
pub use logic::{Guard, Intercept, Me, On, Update, Verdict};
pub use mail::outputs::Drain;
pub use mail::timers::Timer;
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
pub use topics::{lifecycle, relations, search, timers};
pub use world::api::World;
pub use world::blueprint::{Blueprint, BlueprintEntry, Role};
pub use world::bundle::{Insert, Spawn};
pub use world::nameable as queries;
pub use world::query::Disjoint;
pub use world::trial::{Requests, Trial};

/// More about loading saves than [`Load`] tells.
#[cfg(feature = "serde")]
pub mod saves {
    pub use crate::save::checksum::QuickChecksum;
    pub use crate::save::ignored::{IgnoredField, LoadReporting};
    pub use crate::save::migration::Converted;
}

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
    pub use crate::base::facts::{Facts, Known, PartFacts, Sort};
    pub use crate::base::hash::name_key;
    pub use crate::base::sets::{B0, B1, End, Set};
    pub use crate::check::bundles::{
        Added, Alone, Beside, Fits, Is, OnEntity, OnWorld, Passed, Purpose, Supplied,
    };
    pub use crate::check::probe::{Holds, Otherwise, OtherwiseSized, Probe};
    pub use crate::check::{derives, rules};
    pub use crate::engine::access::{
        Assemble, ItemsOf, MayRead, MayWrite, Peeks, Reads, ReadsAll, Writes, WritesAll,
    };
    pub use crate::engine::hooks::Install;
    pub use crate::engine::registry::Registry;
    pub use crate::engine::schema::{
        Audible, Member, Queued, Schema, TypedState, Wired, column_type,
    };
    pub use crate::engine::wiring::{Port, PrefabUse, Signature, Updates, Wiring};
    pub use crate::logic::declared::{
        Despawns, Disables, HasEntity, InsertedBy, Inserts, Intercepts, IsGuarded, Links, Parents,
        PeekedBy, PeeksAt, PostedBy, Posts, SpawnedBy, Spawns, Standalone, Subscribes,
    };
    pub use crate::logic::marked::{Checked, Hooks, Marked, Mut, Plain, Single, Viewed, ViewedMut};
    pub use crate::logic::searchable::{Entry, Indexed, IsSpatial, Sees};
    pub use crate::logic::staging::{Stage, Stager, TypeList, kind_of};
    pub use crate::logic::views::Peek;
    pub use crate::reflect::descriptor::{Abilities, Ask, Descriptor, Reflect, Unable};
    #[cfg(feature = "serde")]
    pub use crate::save::{
        api::{Loaded, Saved, deserialize, serialize},
        migration::{AskMigrate, NoMigration, Versioned},
    };
    #[cfg(feature = "scripts")]
    pub use crate::scripts::{
        exposure::{ExposedIn, Exposes, Exposure, Offered},
        stored::{ScriptGameEvent, ScriptRequest, Scripted},
    };
    pub use crate::topics::INSTALL as TOPICS;
    pub use crate::topics::relations::{Relation, linking::Flagged, table::RelationFlags};
    pub use crate::world::api::force_path;
    pub use crate::world::bundle::{Bundle, Inspect, Sink, Spawnable, Starts, is_plain};
    pub use crate::world::listing::{RegistryCell, TypeListing, WorldListing, needs};
    pub use crate::world::snapshot::{clone, clone_from};
    pub use ecs_macros::{__replace as replace, __resume as resume};
    #[cfg(feature = "serde")]
    pub use serde;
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

#[cfg(doctest)]
#[doc = include_str!("../../ecs-macros/docs/attribute.md")]
#[doc = include_str!("../../ecs-macros/docs/resource.md")]
#[doc = include_str!("../../ecs-macros/docs/relation.md")]
#[doc = include_str!("../../ecs-macros/docs/event.md")]
#[doc = include_str!("../../ecs-macros/docs/behavior.md")]
#[doc = include_str!("../../ecs-macros/docs/system.md")]
#[doc = include_str!("../../ecs-macros/docs/prefab.md")]
#[doc = include_str!("../../ecs-macros/docs/world.md")]
#[doc = include_str!("../../ecs-macros/docs/group.md")]
struct ExamplesOfMacros;
