//! The index of a `spatial` Attribute: a few trees, each for eight times the points of the one before.
//!
//! A point that moves a little stays in its leaf. One that is new, or has jumped, goes to a loose leaf.
//! When that is full, it is merged into the smallest tree with room, so a few changes never cost a
//! whole rebuild.

use super::tree::{Item, LEAF, Leaf, Tree};
use super::{Point, Scope, is_finite};
use crate::logic::searchable::{PagePoints, Points};
use crate::storage::column::Column;
use crate::storage::column::tracking::{Index, Searched, Touched};
use crate::storage::mask::{PAGE, slot_at};
use crate::storage::value::{Stored, ValueType};

/// Where the point of a slot is.
#[derive(Clone, Copy)]
struct Home {
    /// The number of its tree, or [`LOOSE`].
    tree: u32,
    place: u32,
}

const LOOSE: u32 = u32::MAX;

impl Stored for Home {
    const BOXED: bool = false;
}

pub(super) struct Forest {
    pub(super) trees: Vec<Tree>,
    pub(super) loose: Leaf,
    /// How many of its places have been used.
    pub(super) loose_used: usize,
    /// Whether no point has had a `z` but 0.
    pub(super) is_flat: bool,
    homes: Column<Home>,
    /// While it catches up, the points that have no home.
    homeless: Vec<Item>,
    page: Box<PagePoints>,
}

impl Default for Forest {
    fn default() -> Self {
        Self {
            trees: Vec::new(),
            loose: Leaf::EMPTY,
            loose_used: 0,
            is_flat: true,
            homes: Column::new(const { &ValueType::of::<Home>() }),
            homeless: Vec::new(),
            page: Box::new([[0.0; PAGE]; 3]),
        }
    }
}

impl Index for Forest {
    const SORT: usize = 1;
}

/// How many points the tree `number` takes.
fn room(number: usize) -> u64 {
    (LEAF as u64) << (3 * number + 3)
}

impl Forest {
    #[inline]
    pub(super) fn of<'a>(scope: &Scope<'a>, points: Points) -> &'a Self {
        let values = scope.values;
        values.index(|forest: &mut Self, touched| forest.catch_up(values, points, touched))
    }

    /// A step goes in slot order, and an entity mostly asks about the place where it is. Without this,
    /// a look-up in a large world spends half its time waiting for its leaves.
    #[inline(always)]
    pub(super) fn prefetch_after(&self, slot: u32) {
        if let Some(home) = self.homes.get(slot.wrapping_add(2))
            && let Some(tree) = self.trees.get(home.tree as usize)
        {
            tree.prefetch(home.place as usize, self.is_flat);
        }
    }

    #[inline(never)]
    fn catch_up(&mut self, values: Searched<'_>, Points(points): Points, touched: &Touched) {
        let count: usize = touched.pages().map(|(_, places)| places.count()).sum();
        let is_bulk = count > values.presence().len() / 8;
        for (page, places) in touched.pages() {
            let present = places.and(values.presence().mask(page));
            points(values, page, present, &mut self.page);
            for place in places.places() {
                let point = std::array::from_fn(|axis| self.page[axis][place % PAGE]);
                let point = Some(point).filter(|&point| present.has(place) && is_finite(point));
                self.is_flat &= point.is_none_or(|[.., z]| z == 0.0);
                self.update(slot_at(page, place), point, !is_bulk);
            }
        }
        let mut worn_out = None;
        for (number, tree) in self.trees.iter_mut().enumerate() {
            worn_out = if tree.is_worn_out(is_bulk) { Some(number) } else { worn_out };
        }
        if worn_out.is_some() || self.loose_used + self.homeless.len() > LEAF {
            return self.merge(worn_out.unwrap_or(0));
        }
        for Item { point, slot } in self.homeless.drain(..) {
            self.loose.set(self.loose_used, point);
            self.loose.slots[self.loose_used] = slot;
            self.homes.insert(slot, Home { tree: LOOSE, place: self.loose_used as u32 }, || ());
            self.loose_used += 1;
        }
    }

    #[inline(always)]
    fn update(&mut self, slot: u32, point: Option<Point>, grow: bool) {
        if let Some(&Home { tree, place }) = self.homes.get(slot) {
            let place = place as usize;
            match (self.trees.get_mut(tree as usize), point) {
                (None, Some(point)) => return self.loose.set(place, point),
                (None, None) => self.loose.set(place, [f32::NAN; 3]),
                (Some(tree), _) => match point.is_some_and(|it| tree.shift(place, it, grow)) {
                    true => return,
                    false => tree.remove(place),
                },
            }
            self.homes.remove(slot);
        }
        self.homeless.extend(point.map(|point| Item { point, slot }));
    }

    /// Builds one tree of the homeless, the loose leaf, the trees up to `last`, and as many more as it
    /// takes to find one with room.
    fn merge(&mut self, last: usize) {
        self.homeless.extend(self.loose.items());
        (self.loose, self.loose_used) = (Leaf::EMPTY, 0);
        let mut number = 0;
        while number <= last || self.homeless.len() as u64 > room(number - 1) {
            self.trees.resize_with(self.trees.len().max(number + 1), Tree::default);
            self.homeless.extend(self.trees[number].items());
            self.trees[number].clear();
            number += 1;
        }
        let number = (0..number).find(|&it| self.homeless.len() as u64 <= room(it)).unwrap_or(0);
        self.trees[number].build(&mut self.homeless);
        for (place, item) in (0..).zip(self.homeless.drain(..)) {
            self.homes.insert(item.slot, Home { tree: number as u32, place }, || ());
        }
    }
}
