//! The programs that the book sets beside `tests/book/coming_from.rs`.
#![cfg(feature = "peers")]

mod bevy;
mod hecs;
