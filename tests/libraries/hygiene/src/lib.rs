//! The macros in awkward surroundings. This is a library, since some lints skip test binaries.
#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, clippy::pedantic)]
#![deny(unreachable_pub, unused_qualifications, unused_results, unused_lifetimes)]
#![deny(single_use_lifetimes, trivial_casts, missing_debug_implementations)]

#[macro_use]
mod game;

pub mod cfgs;
pub mod fields;
pub mod forbidding;
pub mod generics;
pub mod names;
pub mod surroundings;
