//! One descriptor for each type, which serves the engine, clones, saves, definitions and scripts.
//!
//! The macro on a type makes its descriptor, so the functions in it are compiled once, in the type's
//! own crate, and for no world in particular. Only an instance of a generic type is described by the
//! world that lists it.

#[cfg(feature = "serde")]
pub(crate) mod data;
pub(crate) mod descriptor;
#[cfg(feature = "serde")]
pub(crate) mod digest;
#[cfg(feature = "serde")]
pub(crate) mod guesses;
#[cfg(feature = "serde")]
pub(crate) mod handles;
#[cfg(feature = "serde")]
pub(crate) mod problem;
#[cfg(feature = "serde")]
pub(crate) mod reader;
#[cfg(feature = "serde")]
pub(crate) mod serde_calls;
#[cfg(feature = "serde")]
pub(crate) mod stack;
#[cfg(feature = "serde")]
pub(crate) mod stand_in;
#[cfg(feature = "serde")]
pub(crate) mod tree;

/// Without the feature no type has either.
#[cfg(not(feature = "serde"))]
pub(crate) mod serde_calls {
    #[derive(Clone, Copy)]
    pub enum Writing {}
    #[derive(Clone, Copy)]
    pub enum Reading {}
    #[derive(Clone, Copy)]
    pub enum Copying {}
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
