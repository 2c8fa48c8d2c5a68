//! Where requests, timers and output events wait. The layout of each is private to this layer.

mod fifo;
mod marks;
pub(crate) mod outputs;
pub(crate) mod queue;
pub(crate) mod request;
pub(crate) mod terms;
pub(crate) mod timers;
