//! Checksums and saves.
//!
//! A save is a serde document: a [`ledger`] of plain data, which is all that the library itself
//! keeps, and the values of each type under its stable name. The book specifies it. It is kept for
//! ever, so it holds no index, discriminant or size that belongs to today's code.
#![allow(missing_docs, reason = "some of this is hidden, for generated code")]

pub(crate) mod api;
pub(crate) mod checksum;
mod compact;
pub(crate) mod compare;
mod encoding;
pub(crate) mod error;
pub(crate) mod export;
mod file;
pub(crate) mod ignored;
mod ledger;
pub(crate) mod migration;
mod parcel;
mod plain;
mod proof;
mod read;
pub(crate) mod replay;
mod restore;
mod text;
mod topics;
mod trail;
mod write;

use crate::base::facts::Sort;

/// The version of the format that is written. Every earlier one can be read.
const FORMAT: u32 = 1;

/// The fields of the document, in the order in which they must come.
const FIELDS: [&str; 4] = ["format", "game_version", "state", "types"];

/// The key that says, before the sections of a type, that its values are in the [`plain`] style.
const PLAIN: &str = "plain";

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
    /// The links of a relation, each with its source and target, in the order made.
    Links,
}

impl Section {
    const ALL: [Self; 6] =
        [Self::Value, Self::Entities, Self::Queued, Self::Timed, Self::Outputs, Self::Links];

    /// Whether a type of `sort` can have it.
    fn suits(self, sort: Sort) -> bool {
        match self {
            Self::Value => sort.is_single(),
            Self::Entities => sort.is_component(),
            Self::Queued => !sort.is_single(),
            Self::Timed | Self::Outputs => sort.is_event(),
            Self::Links => sort == Sort::Relation,
        }
    }

    const fn name(self) -> &'static str {
        match self {
            Self::Value => "value",
            Self::Entities => "entities",
            Self::Queued => "queued",
            Self::Timed => "timed",
            Self::Outputs => "outputs",
            Self::Links => "links",
        }
    }
}
