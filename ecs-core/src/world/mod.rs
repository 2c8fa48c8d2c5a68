//! The world as the host meets it: its typed methods, and what is built on the whole engine.

pub(crate) mod api;
pub(crate) mod blueprint;
pub(crate) mod bundle;
pub(crate) mod listing;
pub mod nameable;
pub(crate) mod query;
pub(crate) mod snapshot;
pub(crate) mod spawn;
pub(crate) mod trial;
