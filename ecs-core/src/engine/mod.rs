//! How a world runs: its table of types, steps, and the carrying out of requests.
//!
//! Only `access`, `turn`, `wiring` and `declaration` are generic, over one type and what it declared.
//! The rest is compiled once, here, and knows types by their indices. Further topics enter through
//! [`hooks`].

pub(crate) mod access;
pub(crate) mod build;
pub(crate) mod cascade;
pub(crate) mod declaration;
pub(crate) mod deliver;
pub(crate) mod despawn;
pub(crate) mod drops;
pub(crate) mod hooks;
mod last_change;
pub(crate) mod limits;
mod loops;
pub(crate) mod notices;
pub(crate) mod observer;
pub(crate) mod participant;
#[cfg(feature = "parallel")]
mod pool;
pub(crate) mod registry;
pub(crate) mod reshape;
pub(crate) mod schedule;
pub(crate) mod schema;
pub(crate) mod shrink;
pub(crate) mod state;
#[cfg(feature = "parallel")]
mod threads;
mod trace;
mod turn;
pub(crate) mod wiring;
pub(crate) mod wording;
