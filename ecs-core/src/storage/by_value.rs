//! The index of an `indexed` Attribute: who has each value.

use super::column::Column;
use super::column::tracking::{Index, Searched, Touched};
use super::mask::slot_at;
use super::slots::Slots;
use super::value::{Stored, ValueType};
use crate::base::entity::Entity;
use crate::base::hash::Map;
use smallvec::SmallVec;
use std::collections::{BTreeSet, btree_set};
use std::hash::Hash;

/// A list of more than this would take too long to keep in order.
const MOST_LISTED: usize = 1024;

/// The entities that have one value, in slot order.
enum Holders {
    List(SmallVec<[Entity; 2]>),
    #[allow(clippy::box_collection, reason = "it keeps the map small, and is rare")]
    Set(Box<BTreeSet<Entity>>),
}

impl Holders {
    fn add(&mut self, entity: Entity) {
        match self {
            Self::List(list) if list.len() < MOST_LISTED => {
                list.insert(list.partition_point(|&other| other < entity), entity);
            }
            Self::List(list) => {
                let mut set = Box::<BTreeSet<_>>::default();
                set.extend(list.iter().copied().chain([entity]));
                *self = Self::Set(set);
            }
            Self::Set(set) => drop(set.insert(entity)),
        }
    }

    /// Returns whether none is left.
    fn remove(&mut self, entity: Entity) -> bool {
        match self {
            Self::List(list) => {
                list.remove(list.partition_point(|&other| other < entity));
                list.is_empty()
            }
            Self::Set(set) => set.remove(&entity) && set.is_empty(),
        }
    }
}

/// Entities in slot order.
#[derive(Clone, Default)]
pub(crate) struct Holding<'a>(std::slice::Iter<'a, Entity>, Option<btree_set::Iter<'a, Entity>>);

impl Iterator for Holding<'_> {
    type Item = Entity;

    #[inline]
    fn next(&mut self) -> Option<Entity> {
        self.0.next().or_else(|| self.1.as_mut()?.next()).copied()
    }
}

/// What a slot has been filed as.
struct Filed<T>(Entity, T);

impl<T: Stored> Stored for Filed<T> {
    const BOXED: bool = T::BOXED;
}

struct ByValue<T> {
    holders: Map<T, Holders>,
    filed: Column<Filed<T>>,
}

impl<T: Stored + Send + Sync> Default for ByValue<T> {
    fn default() -> Self {
        Self { holders: Map::default(), filed: Column::new(const { &ValueType::of::<Filed<T>>() }) }
    }
}

impl<T: Stored + Send + Sync> Index for ByValue<T> {
    const SORT: usize = 0;
}

impl<T: Stored + Clone + Eq + Hash + Send + Sync> ByValue<T> {
    #[inline(never)]
    fn catch_up(&mut self, values: Searched<'_>, slots: &Slots, touched: &Touched) {
        for (page, places) in touched.pages() {
            for slot in places.places().map(|place| slot_at(page, place)) {
                let now = values.get::<T>(slot).map(|value| (slots.entity(slot), value));
                if now == self.filed.get(slot).map(|Filed(entity, value)| (*entity, value)) {
                    continue;
                }
                if let Some(Filed(entity, old)) = self.filed.remove(slot)
                    && self.holders.get_mut(&old).is_some_and(|holders| holders.remove(entity))
                {
                    self.holders.remove(&old);
                }
                if let Some((entity, value)) = now {
                    self.filed.insert(slot, Filed(entity, value.clone()), || ());
                    let holders = self.holders.entry(value.clone());
                    holders.or_insert_with(|| Holders::List(SmallVec::new())).add(entity);
                }
            }
        }
    }
}

/// The entities whose value is `wanted`.
#[inline]
pub(crate) fn holding<'a, T>(values: Searched<'a>, slots: &Slots, wanted: &T) -> Holding<'a>
where
    T: Stored + Clone + Eq + Hash + Send + Sync,
{
    let index =
        values.index(|index: &mut ByValue<T>, touched| index.catch_up(values, slots, touched));
    match index.holders.get(wanted) {
        None => Holding::default(),
        Some(Holders::List(list)) => Holding(list.iter(), None),
        Some(Holders::Set(set)) => Holding([].iter(), Some(set.iter())),
    }
}
