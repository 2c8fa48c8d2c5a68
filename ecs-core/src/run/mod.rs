//! How a world runs: steps, the request queue, and event delivery.

pub(crate) mod access;
pub(crate) mod build;
pub(crate) mod cascade;
pub(crate) mod deliver;
pub(crate) mod dropped;
pub(crate) mod limits;
pub(crate) mod mail;
pub(crate) mod ports;
pub(crate) mod request;
pub(crate) mod schedule;
mod spawn;
#[cfg(feature = "parallel")]
pub(crate) mod threads;
pub(crate) mod timers;
pub(crate) mod trace;
pub(crate) mod turn;
