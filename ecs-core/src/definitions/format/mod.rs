//! Definition files, as far as they can be understood without a world's types.
//!
//! `ecs-macros` compiles this folder too, through a link, to check embedded files. So nothing here
//! names the rest of either crate.

pub(crate) mod file;
pub(crate) mod folder;
pub(crate) mod node;
pub(crate) mod outline;
pub(crate) mod problem;
pub(crate) mod resolve;
mod ron;
mod toml;

/// The limits on input. The book lists them.
pub(crate) mod limit {
    pub(crate) const FILE_BYTES: usize = 4 << 20;
    pub(crate) const FOLDER_BYTES: usize = 64 << 20;
    /// Files and folders of any kind, since each has to be looked at.
    pub(crate) const FOLDER_ENTRIES: usize = 200_000;
    pub(crate) const NESTING: usize = 64;
    pub(crate) const NAME_CHARS: usize = 128;
    /// The definitions that one entity inherits from, directly or not.
    pub(crate) const ANCESTORS: usize = 64;
    pub(crate) const CHILD_DEPTH: usize = 24;
    /// The entities of one definition, its own included.
    pub(crate) const ENTITIES: usize = 10_000;
    /// The weight of all definitions, once inheritance and children are written out.
    pub(crate) const VALUES: usize = 5_000_000;
    /// The problems that one load lists.
    pub(crate) const PROBLEMS: usize = 200;
}
