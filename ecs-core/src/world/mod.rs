//! The world: what `#[world]` generates code against, and the methods that the host calls.

pub(crate) mod api;
pub(crate) mod blueprint;
pub(crate) mod bundle;
pub(crate) mod drain;
pub(crate) mod query;
pub(crate) mod registry;
pub(crate) mod schema;
pub(crate) mod state;
pub(crate) mod trial;
pub(crate) mod wiring;
