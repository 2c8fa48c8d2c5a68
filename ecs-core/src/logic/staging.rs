//! Taking a prefab apart into the queue. A world does not list its prefabs, so they wait as parts.
#![allow(missing_docs, reason = "this is hidden, for generated code")]

use super::marked::Marked;
use super::outbox::{Outlet, PrefabPort};
use super::roles::{Component, Prefab};
use crate::base::entity::Entity;
use crate::base::hash::name_key;
use crate::base::tuples::for_tuples;
use crate::mail::queue::RequestQueue;
use crate::mail::request::Origin;
use crate::mail::terms::{Part, StateOutline, Terms};
use std::any::TypeId;

/// Types, in order.
pub enum TypeList {
    One(TypeId),
    All(&'static [TypeList]),
    /// The parts of a state, with its machine and what it requires.
    State(&'static TypeList, TypeId, &'static [TypeId]),
}

impl TypeList {
    pub(crate) fn flatten(&self) -> Vec<TypeId> {
        match self {
            Self::One(id) => vec![*id],
            Self::All(all) => all.iter().flat_map(Self::flatten).collect(),
            Self::State(parts, ..) => parts.flatten(),
        }
    }

    /// Adds its states to `found`, each after those that it nests.
    pub(crate) fn states(&self, index_of: &dyn Fn(TypeId) -> u32, found: &mut Vec<StateOutline>) {
        let listed =
            |types: &[TypeId]| types.iter().map(|&ty| Part::Listed(index_of(ty))).collect();
        match *self {
            Self::One(_) => {}
            Self::All(all) => all.iter().for_each(|list| list.states(index_of, found)),
            Self::State(parts, machine, requires) => {
                parts.states(index_of, found);
                let machine = Part::Listed(index_of(machine));
                found.push(StateOutline {
                    machine,
                    parts: listed(&parts.flatten()),
                    requires: listed(requires),
                });
            }
        }
    }
}

/// What can be a field of a prefab.
pub trait Stage: Sized {
    /// The type of each value that `stage` gives.
    const TYPES: TypeList;
    fn stage(self, stager: &mut Stager<'_>);
}

impl<T: Component> Stage for T {
    const TYPES: TypeList = TypeList::One(TypeId::of::<T>());

    #[inline]
    fn stage(self, stager: &mut Stager<'_>) {
        let index = stager.next_index();
        stager.queue.new_values(index).push(self);
    }
}

macro_rules! tuple_stage {
    ($($ty:ident $name:ident $at:tt),*) => {
        #[allow(unused_variables)]
        impl<$($ty: Stage),*> Stage for ($($ty,)*) {
            const TYPES: TypeList = TypeList::All(&[$($ty::TYPES),*]);

            #[inline]
            fn stage(self, stager: &mut Stager<'_>) {
                $(self.$at.stage(stager);)*
            }
        }
    };
}
tuple_stage!();
for_tuples!(tuple_stage);

/// Takes the values of a prefab.
pub struct Stager<'a> {
    queue: &'a mut RequestQueue,
    /// The indices of those still to come.
    parts: &'a [u32],
}

impl Stager<'_> {
    #[inline]
    fn next_index(&mut self) -> u32 {
        *self.parts.split_off_first().expect("a prefab gives the values that it lists")
    }
}

/// Whose request a spawn or an apply is, and where it goes.
#[derive(Clone, Copy)]
pub struct SpawnRequest<'a> {
    pub(crate) outlet: Outlet<'a>,
    /// The entity to apply to, or `None` to spawn.
    pub(crate) target: Option<Entity>,
    pub(crate) origin: Origin,
    pub(crate) terms: &'a Terms,
}

impl SpawnRequest<'_> {
    /// The target, or else a new handle of the kind `kind`.
    #[inline(always)]
    pub(crate) fn entity(&self, kind: u64) -> Entity {
        let Outlet { entities, outbox, .. } = self.outlet;
        let reserve = || entities.slots.entity(outbox.allocator.borrow_mut().reserve(kind));
        self.target.unwrap_or_else(reserve)
    }

    /// Makes the request for the prefab of `port`, and returns its entity. A new one is of the kind `kind`.
    fn submit(&self, kind: u64, port: &PrefabPort) -> Entity {
        let (entity, mut queue) = (self.entity(kind), self.outlet.outbox.queue.borrow_mut());
        if self.terms.is_empty() {
            queue.push_recipe(port.recipe, self.target.is_some(), entity, self.origin);
        } else {
            let start = queue.start_build(&port.parts);
            queue.finish_build(start, self.target.is_some(), entity, self.origin, self.terms);
        }
        entity
    }
}

/// What can stand under `spawns`.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a prefab")]
pub trait Buildable: Marked {
    const TYPES: TypeList;

    /// Requests that it be spawned or applied. `port` has the indices of `TYPES`.
    fn request(self, port: &PrefabPort, request: SpawnRequest<'_>) -> Entity;
}

impl<P: Prefab + Stage> Buildable for P {
    const TYPES: TypeList = <P as Stage>::TYPES;

    fn request(self, port: &PrefabPort, request: SpawnRequest<'_>) -> Entity {
        let parts = &*port.parts;
        self.stage(&mut Stager { queue: &mut request.outlet.outbox.queue.borrow_mut(), parts });
        request.submit(const { kind_of::<P>() }, port)
    }
}

/// [`Buildable::request`], for code that knows no more of `P` than that it is marked.
pub(crate) struct StageFn<P>(pub(crate) fn(P, &PrefabPort, SpawnRequest<'_>) -> Entity);

/// What a type adds to the key of a kind, or a prefab's whole key. Saves hold these keys.
pub const fn kind_of<T: Marked>() -> u64 {
    name_key(T::FACTS.stable_name)
}
