//! A world's whole state as a value: copies, checksums and saves.
#![allow(missing_docs, reason = "most of this is hidden, for generated code")]

pub mod checks;
#[cfg(feature = "serde")]
mod handles;
pub(crate) mod snapshot;

use crate::world::schema::Schema;
use std::marker::PhantomData;

/// Implemented for a world that derives `Clone`, `Serialize` or `Deserialize`.
pub trait Persist: Schema {
    /// The indices of the types under `transient`.
    const TRANSIENT: &'static [u32];
}

/// Asks what the world `W` can do with `T`, in the manner of `Probe`.
pub struct Ask<W, T>(PhantomData<(W, T)>);

/// Whether the type `index` is left out. A Behavior goes with an Attribute that it requires: the
/// compiler demands that, but cannot tell the instances of a generic Attribute apart.
#[inline]
pub(crate) fn is_transient<W: Persist>(index: u32) -> bool {
    let listed = |index: &u32| W::TRANSIENT.contains(index);
    !W::TRANSIENT.is_empty()
        && (listed(&index) || W::__registry().entry(index).requires.iter().any(listed))
}

/// Expands to its input, which needs the `serde` feature.
#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_serde {
    ($($items:tt)*) => { $($items)* };
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_serde {
    ($($items:tt)*) => {
        ::core::compile_error!(
            "a world can derive `Serialize` and `Deserialize` only with the `serde` feature of \
             `ecs-core`; add `features = [\"serde\"]` to that dependency"
        );
    };
}
