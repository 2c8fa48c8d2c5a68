//! The code that the book quotes for working with other engines. Each module stands alone.

pub mod bevy;
pub mod rapier;
pub mod transforms;
