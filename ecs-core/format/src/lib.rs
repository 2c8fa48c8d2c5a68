//! Text decoding, RON, and definition files as far as they can be understood without a world's types.
//!
//! `ecs-core` reads them at run time and `ecs-macros` at build time, both through this crate. It is
//! not public API, and may change in any version.
#![allow(missing_docs, reason = "only `ecs-core` and `ecs-macros` use it")]

#[cfg(feature = "definitions")]
pub mod file;
#[cfg(feature = "definitions")]
pub mod folder;
pub mod hints;
#[cfg(feature = "definitions")]
pub mod node;
pub mod number;
#[cfg(feature = "definitions")]
pub mod outline;
#[cfg(feature = "definitions")]
pub mod problem;
#[cfg(feature = "definitions")]
pub mod resolve;
pub mod ron;
pub mod text;
#[cfg(feature = "definitions")]
mod toml;

/// The limits on input. The book lists them.
pub mod limit {
    pub const FILE_BYTES: usize = 4 << 20;
    pub const FOLDER_BYTES: usize = 64 << 20;
    /// Files and folders of any kind, since each has to be looked at.
    pub const FOLDER_ENTRIES: usize = 200_000;
    pub const NESTING: usize = 64;
    pub const NAME_CHARS: usize = 128;
    /// The definitions that one entity inherits from, directly or not.
    pub const ANCESTORS: usize = 64;
    pub const CHILD_DEPTH: usize = 24;
    /// The entities of one definition, its own included.
    pub const ENTITIES: usize = 10_000;
    /// The weight of all definitions, once inheritance and children are written out.
    pub const VALUES: usize = 5_000_000;
    /// The problems that one load lists.
    pub const PROBLEMS: usize = 200;
}
