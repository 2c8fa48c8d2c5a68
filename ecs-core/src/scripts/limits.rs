//! What one script, and one call of it, may use. The book states each of these.
//!
//! They are counts, and the same in every build, so a call that meets one does so on every peer.

/// Steps of the interpreter in one call.
pub(super) const OPERATIONS: u64 = 100_000;
/// Units of work on large values in one call.
pub(super) const WORK: u64 = 2_000_000;
/// The entities in one result of `others` or `children`.
pub(super) const ROWS: usize = 65_536;
/// What a call may use besides for each row of the longest such result.
pub(super) const OPERATIONS_PER_ROW: u64 = 50;
pub(super) const WORK_PER_ROW: u64 = 100;
/// Operations and work of one script in one tick.
pub(super) const PER_TICK: u64 = 10_000_000;
/// What of each `update` does not count towards that, and what each call of a handler counts besides.
pub(super) const FREE_IN_UPDATE: u64 = 100;
pub(super) const HANDLER_CALL: u64 = 30;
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
/// Calls in a row that may run out of operations or work before the rest of that tick's are skipped.
pub(super) const STALLS: u32 = 16;
