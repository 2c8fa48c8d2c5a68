//! Reading RON.
//!
//! The `ron` crate's own tree has neither places nor the names of variants, and its deserializer gives
//! those names only to a visitor whose type it knows. Definitions and saves need them always.

mod lexer;
#[cfg(feature = "definitions")]
pub(crate) mod tree;

pub use lexer::{Lexer, SyntaxError, Token};
