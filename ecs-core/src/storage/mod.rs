//! Where entities and their values are kept.
//!
//! An entity is a *slot*. Slots come in *pages* of 256, and each page belongs to one *kind* of
//! entity. A type's *column* has a *block* of 256 cells for each page on which the type is used,
//! and a mask that tells which of them hold a value. Entities never move.

pub(crate) mod allocator;
pub(crate) mod by_value;
pub(crate) mod clock;
pub(crate) mod column;
pub(crate) mod entities;
pub(crate) mod hierarchy;
pub(crate) mod lanes;
pub(crate) mod mask;
pub(crate) mod presence;
pub(crate) mod slot_set;
pub(crate) mod slots;
pub(crate) mod source;
pub(crate) mod stretch;
pub(crate) mod sweep;
pub(crate) mod type_map;
pub(crate) mod value;
pub(crate) mod values;
