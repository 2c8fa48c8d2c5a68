//! Attempts to cause undefined behaviour from safe code, by writing by hand what the macros write.
//! Each ends in a panic or a harmless result. They say most under `tests/scripts/sanitize.sh`.
//!
//! The attempts that fail to build are in `ecs-core/src/check/forgeries.rs`.
#![forbid(unsafe_code)]

mod bundles;
mod iterators;
mod logic;
mod worlds;

use ecs_core::prelude::*;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// On the heap, so that a stray read or drop shows.
#[attribute]
#[derive(Clone, Debug, PartialEq)]
struct Text(String);

#[attribute]
#[derive(Clone, Copy, Debug, PartialEq)]
struct Number(u64);

fn text(text: &str) -> Text {
    Text(text.to_owned())
}

/// The message of the panic that `attempt` must end in.
#[track_caller]
fn refusal<R>(attempt: impl FnOnce() -> R) -> String {
    let panic = catch_unwind(AssertUnwindSafe(attempt)).err().expect("the attempt got through");
    let literal = panic.downcast_ref::<&str>().map(|&message| message.to_owned());
    literal.unwrap_or_else(|| *panic.downcast().unwrap())
}
