//! All that the engine needs to know about one type, whatever world lists it.
#![allow(missing_docs, reason = "this is hidden, for generated code")]

use super::wiring::{TypeName, Wiring};
use crate::base::entity::Entity;
use crate::base::facts::Sort;
use crate::logic::cx::Cx;
use crate::logic::guarded::write;
use crate::logic::marked::{Marked, constrain};
use crate::logic::outbox::Outlet;
use crate::logic::searchable::{Keys, Points};
use crate::storage::value::{ValueMut, ValueType};
use crate::storage::values::Values;

/// Pushes the value that a resource or System starts with.
pub type Start = fn(&mut Values);

#[derive(Clone, Copy)]
pub(crate) struct Declaration {
    pub(super) name: TypeName,
    pub(crate) sort: Sort,
    pub(crate) value: ValueType,
    /// For an Attribute that is guarded, watched or indexed.
    pub(crate) guard: Option<GuardCalls>,
    pub(super) is_watched: bool,
    pub(super) start: Option<Start>,
    pub(super) points: Option<Points>,
    pub(super) keys: Option<Keys>,
    pub(super) wiring: fn() -> &'static Wiring,
}

#[derive(Clone, Copy)]
pub(crate) struct GuardCalls {
    pub(crate) constrain: fn(ValueMut<'_>),
    /// Writes the first waiting value of the type over that of the entity.
    pub(super) overwrite: fn(ValueMut<'_>, Outlet<'_>, Entity),
}

/// The functions of a [`Declaration`]. As methods of the type, they are compiled with its own module.
pub(crate) trait Declared: Marked {
    fn constrain_erased(value: ValueMut<'_>) {
        constrain(value.get::<Self>());
    }

    fn overwrite_erased(current: ValueMut<'_>, outlet: Outlet<'_>, entity: Entity) {
        let new: Self = outlet.outbox.queue.borrow_mut().first_values(outlet.sender).pop();
        let mut cx = Cx::new(outlet, None, None, Some(entity));
        write(current.get(), &mut cx, |current, _| *current = new);
    }

    fn push_unit(values: &mut Values) {
        if let Some(make) = Self::UNIT {
            values.push(make());
        }
    }

    fn push_default(values: &mut Values)
    where
        Self: Default,
    {
        values.push(Self::default());
    }
}

impl<T: Marked> Declared for T {}

impl Declaration {
    pub(crate) const fn new<T: Marked>(
        value: ValueType,
        default: Option<Start>,
        wiring: fn() -> &'static Wiring,
    ) -> Self {
        let guard = GuardCalls { constrain: T::constrain_erased, overwrite: T::overwrite_erased };
        Self {
            name: TypeName::of::<T>(),
            sort: T::FACTS.sort,
            value,
            guard: if T::HOOKS.copy.is_some() { Some(guard) } else { None },
            is_watched: T::HOOKS.equal.is_some(),
            start: match default {
                _ if !T::FACTS.sort.is_single() => None,
                None if T::UNIT.is_some() => Some(T::push_unit),
                default => default,
            },
            points: T::HOOKS.points,
            keys: T::HOOKS.keys,
            wiring,
        }
    }
}
