//! Checksums and saves.
//!
//! A save is a serde document: a [`ledger`] of plain data, which is all that the library itself
//! keeps, and the values of each type under its stable name. The book specifies it. It is kept for
//! ever, so it holds no index, discriminant or size that belongs to today's code.
#![allow(missing_docs, reason = "some of this is hidden, for generated code")]

pub(crate) mod api;
mod compact;
pub(crate) mod compare;
pub(crate) mod error;
mod file;
mod ledger;
pub(crate) mod migration;
mod read;
mod restore;
mod text;
mod write;

/// The version of the format that is written. Every earlier one can be read.
const FORMAT: u32 = 1;

/// The fields of the document, in the order in which they must come.
const FIELDS: [&str; 4] = ["format", "game_version", "state", "types"];

/// The places where a type can have values.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Section {
    /// The one value of a resource or System.
    Value,
    Entities,
    /// Those of the waiting requests, in their order.
    Queued,
    /// The events of the running timers, in their order.
    Timed,
    /// Output events, each with its target.
    Outputs,
}

impl Section {
    const ALL: [Self; 5] = [Self::Value, Self::Entities, Self::Queued, Self::Timed, Self::Outputs];

    fn name(self) -> &'static str {
        match self {
            Self::Value => "value",
            Self::Entities => "entities",
            Self::Queued => "queued",
            Self::Timed => "timed",
            Self::Outputs => "outputs",
        }
    }
}
