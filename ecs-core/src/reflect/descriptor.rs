//! What can be done with the values of one type, and how a macro finds that out.
#![allow(missing_docs, reason = "this is hidden, for generated code")]

use super::serde_calls::{Copying, Reading, Writing};
use crate::base::data::Data;
use crate::engine::declaration::{Declaration, Declared, Start};
use crate::engine::hooks::Extension;
use crate::engine::registry::Registry;
use crate::engine::wiring::Wiring;
use crate::logic::marked::Marked;
use crate::storage::value::{Stored, ValueRef, ValueType};
use std::fmt;
use std::marker::PhantomData;

/// A type's name and role, and its functions. Each function checks the type of what it is given.
#[derive(Clone, Copy)]
pub struct Descriptor {
    /// It has how to clone the type.
    pub(crate) declaration: Declaration,
    pub(crate) writing: Option<Writing>,
    pub(crate) reading: Option<Reading>,
    pub(crate) copying: Option<Copying>,
    pub(crate) debug: Option<Debugging>,
}

pub type Debugging = fn(ValueRef<'_>, &mut fmt::Formatter<'_>) -> fmt::Result;

/// As a method of the type, this is compiled with its own module.
trait Debugged: fmt::Debug + Sized + 'static {
    fn debug_erased(value: ValueRef<'_>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        value.get::<Self>().fmt(f)
    }
}

impl<T: fmt::Debug + 'static> Debugged for T {}

/// Implemented by the macro on each stored type that is not generic.
pub trait Reflect {
    fn descriptor() -> &'static Descriptor;
}

/// The answers of [`Ask`] for one type.
pub struct Abilities {
    /// `COPY`, `CLONE` and `VALUE`.
    pub values: [Option<ValueType>; 3],
    pub default: Option<Start>,
    pub writing: Option<Writing>,
    pub reading: Option<Reading>,
    pub copying: Option<Copying>,
    pub debug: Option<Debugging>,
}

/// Stands in for a type that is not `Send` and `Sync`, and that no world can therefore list.
struct Unlistable;

impl Stored for Unlistable {
    const BOXED: bool = false;
}

impl Descriptor {
    pub const fn new<T: Marked>(can: Abilities, wiring: fn() -> &'static Wiring) -> Self {
        let value = match can.values {
            [Some(value), ..] | [_, Some(value), _] | [.., Some(value)] => value,
            _ => ValueType::of::<Unlistable>(),
        };
        let declaration = Declaration::new::<T>(value, can.default, wiring);
        let Abilities { writing, reading, copying, debug, .. } = can;
        Self { declaration, writing, reading, copying, debug }
    }

    /// `value`, which is of this type, as data, if it can be written so.
    #[cfg_attr(not(feature = "serde"), allow(unused_variables))]
    pub(crate) fn data(&self, value: ValueRef<'_>) -> Option<Data> {
        #[cfg(feature = "serde")]
        return super::tree::Tree::of((self.writing?.view)(value)).ok().map(|it| it.into_data());
        #[cfg(not(feature = "serde"))]
        None
    }
}

/// Asks what can be done with a `T`, in the manner of a [`Probe`](crate::check::probe::Probe).
pub struct Ask<T: ?Sized>(PhantomData<T>);

/// The answers for a type without the trait in question.
pub trait Unable {
    const DESCRIPTOR: Option<fn() -> &'static Descriptor> = None;
    const VALUE: Option<ValueType> = None;
    const CLONE: Option<ValueType> = None;
    const COPY: Option<ValueType> = None;
    const DEFAULT: Option<Start> = None;
    const WRITING: Option<Writing> = None;
    const READING: Option<Reading> = None;
    const COPYING: Option<Copying> = None;
    const DEBUG: Option<Debugging> = None;
}

impl<T: ?Sized> Unable for Ask<T> {}

impl<T: Reflect> Ask<T> {
    pub const DESCRIPTOR: Option<fn() -> &'static Descriptor> = Some(T::descriptor);
}

impl<T: Marked + Send + Sync> Ask<T> {
    pub const VALUE: Option<ValueType> = Some(ValueType::of::<T>());
}

impl<T: Marked + Send + Sync + Clone> Ask<T> {
    pub const CLONE: Option<ValueType> = Some(ValueType::cloneable::<T>());
}

impl<T: Marked + Send + Sync + Copy> Ask<T> {
    pub const COPY: Option<ValueType> = Some(ValueType::copyable::<T>());
}

impl<T: Marked + fmt::Debug> Ask<T> {
    pub const DEBUG: Option<Debugging> = Some(T::debug_erased);
}

impl<T: Marked + Default> Ask<T> {
    pub const DEFAULT: Option<Start> = Some(T::push_default);
}

/// The descriptor of each type of a world, by index.
pub(crate) struct Descriptors(pub(crate) Vec<&'static Descriptor>);

impl Extension for Descriptors {}

pub(crate) fn descriptors(registry: &Registry) -> &[&'static Descriptor] {
    &registry.extension::<Descriptors>().expect("each registry is given them").0
}
