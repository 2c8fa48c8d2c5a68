//! One value of a definition.

use super::image::{Order, image, image_in, merge, replace_handles, same};
use super::input::{Input, Mode, Reading};
use super::sets::Sets;
use crate::base::entity::Entity;
use crate::engine::build;
use crate::engine::state::State;
use crate::mail::queue::RequestQueue;
use crate::reflect::descriptor::Descriptor;
use crate::reflect::digest::digest;
use crate::reflect::serde_calls::{self, Copying, Writing};
use crate::reflect::tree::Tree;
use crate::storage::value::{ValueRef, ValueType};
use crate::storage::values::Values;
use ecs_format::node::Node;
use serde::de::{DeserializeSeed, Deserializer};
use std::sync::OnceLock;

/// A value of one listed type, ready to be copied onto entities.
pub(crate) struct PlannedPart {
    pub(crate) index: u32,
    /// Just the one.
    value: Values,
    /// The value as an entity starts with it: after its guard. A reload compares and merges these.
    image: Node,
    /// `None` for a foreign carrier.
    ty: Option<FileType>,
    /// The sets in the value, and its image with those in their settled order. Only a reload asks.
    settled: OnceLock<(Sets, Node)>,
    /// The way for a copy into its column, if it can go there as it is.
    copying: Option<Copying>,
}

/// What an edit did to one entity. The greatest of its parts' results counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Tuned {
    Untouched,
    Updated,
    Refused,
}

/// What files need of a type: it is an Attribute or a Behavior that has `Clone` and serde's traits.
#[derive(Clone, Copy)]
pub(crate) struct FileType {
    descriptor: &'static Descriptor,
    writing: Writing,
    reading: serde_calls::Reading,
}

impl FileType {
    pub(crate) fn of(descriptor: &'static Descriptor) -> Option<Self> {
        Self::of_any_sort(descriptor).filter(|_| descriptor.declaration.sort.is_component())
    }

    pub(super) fn of_any_sort(descriptor: &'static Descriptor) -> Option<Self> {
        let Descriptor { declaration, writing, reading, .. } = descriptor;
        let suits = declaration.value.can_clone();
        Some(Self { descriptor, writing: (*writing)?, reading: (*reading)? }).filter(|_| suits)
    }

    fn value_type(self) -> &'static ValueType {
        &self.descriptor.declaration.value
    }

    /// The part that `input` describes, unless it has a mistake. The type's index is `index`.
    pub(crate) fn read(self, index: u32, input: Input<'_>) -> Option<PlannedPart> {
        let (value, guard) = (input.clone().read_with(self)?, self.descriptor.declaration.guard);
        let mut constrained = Values::new(self.value_type());
        constrained.copy(&value);
        guard.inspect(|guard| (guard.constrain)(constrained.last_mut()));
        let image = image((self.writing.view)(constrained.last(1))).map_err(|fault| {
            input.complain_at(input.place(), format!("the value cannot be serialized: {fault}"));
        });
        let copying = self.descriptor.copying.filter(|_| guard.is_none());
        let (ty, settled) = (Some(self), OnceLock::new());
        Some(PlannedPart { index, value, image: image.ok()?, ty, settled, copying })
    }

    /// The value whose image is `image`.
    fn read_image(self, image: &Node) -> Option<Values> {
        Reading::new(Mode::Trusted).input(&[image]).read_with(self)
    }

    /// The hash of the last of `values`.
    pub(super) fn digest(self, values: &Values) -> u64 {
        digest(&(self.writing.view)(values.last(1)))
    }

    fn tree(self, value: ValueRef<'_>) -> Option<Tree> {
        Tree::of((self.writing.view)(value)).ok()
    }
}

impl<'de> DeserializeSeed<'de> for FileType {
    type Value = Values;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Values, D::Error> {
        let mut value = Values::new(self.value_type());
        self.reading.read(from, &mut value).map(|()| value)
    }
}

impl PlannedPart {
    /// The part of a foreign carrier, which has its own way onto an entity. Two with the same `image`
    /// count as the same.
    pub(crate) fn carrier(index: u32, value: Values, image: Node) -> Self {
        Self { index, value, image, ty: None, settled: OnceLock::new(), copying: None }
    }

    #[inline(always)]
    pub(crate) fn value(&self) -> ValueRef<'_> {
        self.value.get(0).expect("a part has its value")
    }

    /// Puts a copy on the live `entity`.
    #[inline(never)]
    pub(crate) fn put(&self, state: &mut State, entity: Entity) {
        state.queue().first_values(self.index).push_clone(self.value());
        build::place(state, self.index, entity);
    }

    /// As `put`, for a live entity that lacks the type.
    #[inline(always)]
    pub(crate) fn put_new(&self, state: &mut State, entity: Entity) {
        let Some(Copying(copy)) = self.copying else { return self.put(state, entity) };
        if copy(&mut state.columns[self.index as usize], entity.slot(), &self.value) {
            state.entities.slots.note_type(entity.slot(), self.index);
        }
    }

    /// Gives a copy to a request that is being made.
    #[inline(always)]
    pub(crate) fn stage(&self, queue: &mut RequestQueue) {
        queue.new_values(self.index).push_clone(self.value());
    }

    /// Puts the second of each pair of `handles` in place of the first, in the last of `values`.
    pub(super) fn replace_handles(&self, values: &mut Values, handles: &[(Entity, Entity)]) {
        let Some((ty, tree)) = self.ty.and_then(|ty| Some((ty, ty.tree(values.last(1))?))) else {
            return;
        };
        let mut image = image_in(&tree, Order::AsItIs);
        if replace_handles(&mut image, handles)
            && let Some(mut replaced) = ty.read_image(&image)
        {
            values.last_mut().swap(replaced.last_mut());
        }
    }

    fn settled(&self) -> &(Sets, Node) {
        self.settled.get_or_init(|| {
            let round_trip = |image: &Node| self.ty?.tree(self.ty?.read_image(image)?.last(1));
            let Some(tree) = round_trip(&self.image) else {
                return (Sets::default(), self.image.clone());
            };
            let sets = Sets::of(&tree, &round_trip);
            // Without sets, nothing has to go through the type and back.
            let image = if sets.is_empty() {
                self.image.clone()
            } else {
                image_in(&tree, Order::Settled(&sets))
            };
            (sets, image)
        })
    }

    /// Whether the part that it replaces has the same value.
    pub(crate) fn is_same(&self, old: &Self) -> bool {
        self.index == old.index
            && (same(&self.image, &old.image) || same(&self.settled().1, &old.settled().1))
    }

    /// Brings the live `entity`, which has this type, from the value of `old` to this one.
    pub(crate) fn retune(&self, old: &Self, state: &mut State, entity: Entity) -> Tuned {
        let ty = self.ty.expect("a file has given the type a value");
        let live = state.columns[self.index as usize].get(entity.slot());
        let Some(live) = live.and_then(|live| ty.tree(live)) else { return Tuned::Refused };
        if self.is_same(old) {
            return Tuned::Untouched;
        }
        let ((old_sets, old), (new_sets, new)) = (old.settled(), self.settled());
        let mut live = image_in(&live, Order::Settled(&old_sets.with(new_sets)));
        if !merge(old, new, &mut live) {
            return Tuned::Untouched;
        }
        let Some(mut value) = ty.read_image(&live) else { return Tuned::Refused };
        state.queue().first_values(self.index).take_last(&mut value);
        build::place(state, self.index, entity);
        Tuned::Updated
    }
}
