//! Each step is the reader's `main.rs` at the end of one page, and loads the modules written so far.
#![allow(clippy::duplicate_mod, reason = "each step stands for a crate of its own")]

// With `path`, a step's own `mod` lines look in this directory, as those of a `main.rs` would.
#[path = "step1.rs"]
mod step1;
#[path = "step2.rs"]
mod step2;
#[path = "step3.rs"]
mod step3;
#[path = "step4.rs"]
mod step4;
#[path = "step5.rs"]
#[allow(dead_code, reason = "its `main` needs a terminal")]
mod step5;
