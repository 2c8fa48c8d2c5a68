//! The handle through which a guarded or watched Attribute is written.

use super::cx::Cx;
use super::marked::{Marked, constrain};
use super::outbox::Outlet;
use crate::base::entity::Entity;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

/// Write access to an Attribute that is `guarded`, `watched` or `indexed`.
///
/// It dereferences to `&T`. A write goes through [`modify`](Self::modify) or [`set`](Self::set),
/// and is followed by the guard's `constrain`, its `notify`, and [`Changed<T>`](crate::Changed).
///
/// Leave the last parameter out: it only puts that advice into the compiler's error for an
/// assignment.
pub struct Guarded<'a, T: Marked, Advice = <() as Advises>::Advice> {
    value: &'a mut T,
    entity: Entity,
    outlet: Outlet<'a>,
    advice: PhantomData<Advice>,
}

/// The error for an assignment through `Deref` cannot be reworded, but it spells out the type.
#[allow(non_camel_case_types, reason = "it is read as a sentence")]
pub enum use_modify_or_set {}

/// rustc leaves out an argument that equals its default, unless the default is a projection.
pub trait Advises {
    type Advice;
}

impl Advises for () {
    type Advice = use_modify_or_set;
}

impl<'a, T: Marked> Guarded<'a, T> {
    #[inline(always)]
    pub(crate) fn new(value: &'a mut T, (entity, outlet): (Entity, Outlet<'a>)) -> Self {
        Self { value, entity, outlet, advice: PhantomData }
    }

    /// Changes the value with `change`, and returns what `change` returns.
    #[inline(always)]
    pub fn modify<R>(&mut self, change: impl FnOnce(&mut T) -> R) -> R {
        let mut cx = Cx::new(self.outlet, None, None, Some(self.entity));
        write(self.value, &mut cx, |value, _| change(value))
    }

    /// Replaces the value.
    #[inline(always)]
    pub fn set(&mut self, value: T) {
        self.modify(|current| *current = value);
    }
}

/// Runs `change` as one write to `value`, with whatever hooks `T` has.
#[inline(always)]
pub(crate) fn write<'a, T: Marked, R>(
    value: &mut T,
    cx: &mut Cx<'a, T>,
    change: impl FnOnce(&mut T, &mut Cx<'a, T>) -> R,
) -> R {
    // In a `const`, so that even an unoptimised build has none of the rest for a plain type.
    if const { T::HOOKS.copy.is_none() || T::HOOKS.notify.is_none() && T::HOOKS.equal.is_none() } {
        return change(value, cx);
    }
    let copy = T::HOOKS.copy.expect("checked above");
    let before = copy(value);
    let result = change(value, cx);
    constrain(value);
    if let Some(notify) = T::HOOKS.notify {
        notify(value, &before, cx);
    }
    if T::HOOKS.equal.is_some_and(|equal| !equal(value, &before)) {
        cx.announce(before, copy(value));
    }
    result
}

impl<T: Marked> Deref for Guarded<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        self.value
    }
}

impl<T: Marked + fmt::Debug> fmt::Debug for Guarded<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}
