//! Plain values that every other layer uses.

pub(crate) mod data;
pub(crate) mod dropped;
pub(crate) mod entity;
pub(crate) mod error;
pub(crate) mod facts;
pub(crate) mod hash;
pub(crate) mod order;
pub(crate) mod random;
pub(crate) mod sets;
pub(crate) mod stopwatch;
pub(crate) mod tuples;
