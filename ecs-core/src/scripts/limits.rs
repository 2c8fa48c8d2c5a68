//! What one script, and one call of it, may use. The book states each of these.
//!
//! They are counts, and the same in every build, so a call that meets one does so on every peer.

/// Steps of the interpreter in one call.
pub(super) const OPERATIONS: u64 = 100_000;
/// Script functions that are running at once.
pub(super) const CALL_DEPTH: usize = 16;
/// Nesting of blocks and expressions in the source.
pub(super) const SOURCE_DEPTH: usize = 48;
/// Variables that are alive at once.
pub(super) const VARIABLES: usize = 256;
/// Functions in one file.
pub(super) const FUNCTIONS: usize = 256;
/// Array items, and map entries, in one value.
pub(super) const ITEMS: usize = 10_000;
/// Bytes of text in one value.
pub(super) const TEXT: usize = 65_536;
/// Nesting of arrays and maps in a value.
pub(super) const VALUE_DEPTH: usize = 16;
/// Requests from one call.
pub(super) const REQUESTS: usize = 1_000;
/// Calls in a row that may run out of operations before the rest of that step or event is skipped.
/// Without it, an endless loop on every entity would hold the game up for minutes.
pub(super) const STALLS: u32 = 16;
