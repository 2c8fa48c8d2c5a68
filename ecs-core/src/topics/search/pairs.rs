//! All the pairs that are close.

use super::Scope;
use super::grid::{First, Grid};
use crate::base::entity::Entity;
use crate::logic::outbox::Outbox;
use crate::logic::searchable::{PagePoints, Points};
use crate::storage::mask::{Mask, PAGE};
use crate::storage::presence::Presence;
use crate::storage::slot_set::leave_out;
use crate::storage::slots::Slots;
use std::fmt;
use std::iter::FusedIterator;

/// Calls `visit` with the enabled entities of `side` that have a point, a page at a time.
#[inline(always)]
fn each_page(
    scope: &Scope<'_>,
    Points(fill): Points,
    side: &Presence,
    mut visit: impl FnMut(u32, Mask, &PagePoints),
) {
    let mut points = [[0.0; PAGE]; 3];
    for &page in side.pages() {
        let mut places = side.mask(page).and(scope.values.presence().mask(page));
        leave_out(scope.entities.off.pages(), page, &mut places);
        if places != Mask::EMPTY {
            fill(scope.values, page, places, &mut points);
            visit(page, places, &points);
        }
    }
}

/// The pairs between two `sides`, or else among all.
pub(super) fn find<'a>(
    scope: Scope<'a>,
    outbox: &'a Outbox,
    points: Points,
    sides: Option<[&Presence; 2]>,
    distance: f32,
) -> Pairs<'a> {
    let spare = outbox.spare.take().and_then(|spare| spare.downcast().ok());
    let mut grid: Box<Grid> = spare.unwrap_or_default();
    let [first, second] = sides.unwrap_or([scope.values.presence(); 2]);
    let (small, large, first) = match sides {
        None => (first, second, First::Lower),
        Some(_) if first.len() <= second.len() => (first, second, First::Seeker),
        Some(_) => (second, first, First::Filed),
    };
    grid.begin(distance);
    each_page(&scope, points, small, |page, places, points| grid.add_seekers(page, places, points));
    scope.entities.isa.run(
        #[inline(always)]
        || {
            if first == First::Lower {
                grid.file_seekers();
            } else {
                grid.mark();
                each_page(
                    &scope,
                    points,
                    large,
                    #[inline(always)]
                    |page, places, points| grid.file(page, places, points),
                );
            }
            grid.finish(first);
        },
    );
    Pairs { grid: Some(grid), done: 0, slots: &scope.entities.slots, outbox }
}

/// An iterator over pairs of entities that are close to each other. It holds them all.
#[must_use = "iterators are lazy"]
pub struct Pairs<'a> {
    /// It goes back to the outbox at the end.
    grid: Option<Box<Grid>>,
    done: usize,
    slots: &'a Slots,
    outbox: &'a Outbox,
}

impl Pairs<'_> {
    #[inline]
    fn left(&self) -> &[u64] {
        self.grid.as_ref().map_or(&[], |grid| &grid.found[self.done..])
    }
}

impl Iterator for Pairs<'_> {
    type Item = (Entity, Entity);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let pair = *self.left().first()?;
        self.done += 1;
        Some((self.slots.entity((pair >> 32) as u32), self.slots.entity(pair as u32)))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left().len(), Some(self.left().len()))
    }
}

impl ExactSizeIterator for Pairs<'_> {}
impl FusedIterator for Pairs<'_> {}

impl Drop for Pairs<'_> {
    fn drop(&mut self) {
        self.outbox.spare.set(self.grid.take().map(|grid| grid as _));
    }
}

impl fmt::Debug for Pairs<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pairs").field("left", &self.len()).finish_non_exhaustive()
    }
}
