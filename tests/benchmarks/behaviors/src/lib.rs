//! The benchmarks' own source for vectors, Attributes and Behaviors, compiled as a library. A
//! world that uses these shows what it costs to keep Behaviors in another crate.

#[path = "../../src/ours/motion.rs"]
pub mod motion;
#[path = "../../src/vec3.rs"]
mod vec3;

pub use vec3::Vec3;
