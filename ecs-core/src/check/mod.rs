//! The compile-time checks. Each fails under `cargo check`, which evaluates only trait bounds and
//! constants that are not generic.
#![allow(missing_docs, reason = "most of this is hidden, for generated code")]

pub(crate) mod bundles;
pub mod derives;
#[cfg(doctest)]
mod forgeries;
pub(crate) mod probe;
pub mod rules;
