//! The ways to borrow from columns, slot by slot. Passes, queries and joins are all built of these.
#![allow(unsafe_code)]

use super::column::{CellPtr, Column};
use super::mask::{Mask, PAGE, slot_at, split};
use super::presence::{Finder, Presence};
use super::slots::Slots;
use super::value::Stored;
use crate::base::entity::Entity;
use crate::base::tuples::{copy, for_tuples};

/// Stands for slot 0, where a world keeps the value of a resource or System.
pub(crate) const SOLE: Entity = Entity::new(0, 1);

/// Keeps other crates from implementing a trait whose answers unsafe code trusts. Never export it.
///
/// It does not stop an impl for a reference to a local type. So a trait that relies on it is either
/// not exported, or has items that cannot be written outside this crate.
pub trait Sealed {}

impl<T> Sealed for Shared<'_, T> {}
impl<T> Sealed for Unique<'_, T> {}
impl<T> Sealed for Peeked<'_, T> {}
impl<S> Sealed for Optional<S> {}
impl<const PRESENT: bool> Sealed for Filter<'_, PRESENT> {}
impl Sealed for Handles<'_> {}
impl Sealed for () {}
// The pieces of queries and joins.
impl Sealed for Entity {}
impl<T> Sealed for &T {}
impl<T> Sealed for &mut T {}
impl<T> Sealed for Option<T> {}

/// Something that gives an item for some slots.
///
/// Making a source borrows nothing. Whoever takes items from it must hold *the right to them*: for
/// as long as an item lives, nothing else writes what it reads, or touches what it writes.
pub trait Source<'a>: Copy + Sealed {
    type Item;
    /// What is worked out once for a page.
    type Page: Copy;

    /// Of the columns that a slot must be in, the one with the fewest pages.
    #[inline]
    fn narrowest(&self) -> Option<&'a Presence> {
        None
    }

    /// Calls `visit` with the start and size of each column that the source writes, and from then
    /// on reaches that column through the pointer that `visit` leaves.
    ///
    /// # Safety
    /// `visit` leaves the same address, valid for the whole column.
    #[inline(always)]
    unsafe fn rebase(&mut self, _visit: &mut impl FnMut(&mut *mut u8, usize)) {}

    /// Prepares for `page`, and takes the places without an item out of `mask`.
    fn page(&self, page: u32, mask: &mut Mask) -> Self::Page;

    /// # Safety
    /// `place` was left in the mask by the call that gave `page`, and the caller has the right to
    /// the item.
    unsafe fn item(&self, page: &Self::Page, place: usize) -> Self::Item;

    /// The item of one live entity.
    ///
    /// # Safety
    /// The caller has the right to the item.
    unsafe fn one(&self, entity: Entity) -> Option<Self::Item>;
}

/// Shared references into a column.
pub struct Shared<'a, T>(pub(crate) &'a Column<T>);
copy!([T] Shared<'_, T>);

/// Takes the places that `column` lacks out of `mask`, and returns the first cell of `page`.
#[inline]
fn block<T: Stored>(
    column: &Column<T>,
    start: CellPtr<T>,
    page: u32,
    mask: &mut Mask,
) -> CellPtr<T> {
    let Some((first, present)) = column.presence().block(page) else {
        std::hint::cold_path();
        *mask = Mask::EMPTY;
        return start;
    };
    *mask = mask.and(present);
    // SAFETY: `first` starts a block of this column.
    unsafe { start.add(first) }
}

impl<'a, T: Stored> Source<'a> for Shared<'a, T> {
    type Item = &'a T;
    type Page = CellPtr<T>;

    #[inline]
    fn narrowest(&self) -> Option<&'a Presence> {
        Some(self.0.presence())
    }

    #[inline]
    fn page(&self, page: u32, mask: &mut Mask) -> CellPtr<T> {
        block(self.0, self.0.start(), page, mask)
    }

    #[inline(always)]
    unsafe fn item(&self, page: &CellPtr<T>, place: usize) -> &'a T {
        // SAFETY: `place` is in the block's mask, and the caller has the right to it.
        unsafe { &*page.add(place).value() }
    }

    #[inline]
    unsafe fn one(&self, entity: Entity) -> Option<&'a T> {
        self.0.get(entity.slot())
    }
}

/// Exclusive references into a column.
pub struct Unique<'a, T> {
    pub(crate) column: &'a Column<T>,
    /// The column's first cell.
    start: CellPtr<T>,
}
copy!([T] Unique<'_, T>);

impl<'a, T: Stored> Unique<'a, T> {
    #[inline]
    pub(crate) fn new(column: &'a Column<T>) -> Self {
        Self { column, start: column.start() }
    }
}

impl<'a, T: Stored> Source<'a> for Unique<'a, T> {
    type Item = &'a mut T;
    type Page = CellPtr<T>;

    #[inline]
    fn narrowest(&self) -> Option<&'a Presence> {
        Some(self.column.presence())
    }

    #[inline(always)]
    unsafe fn rebase(&mut self, visit: &mut impl FnMut(&mut *mut u8, usize)) {
        if !T::BOXED && size_of::<T>() != 0 {
            let mut start = self.start.0.cast();
            visit(&mut start, self.column.presence().cells() * size_of::<T>());
            self.start.0 = start.cast();
        }
    }

    #[inline]
    fn page(&self, page: u32, mask: &mut Mask) -> CellPtr<T> {
        let cells = block(self.column, self.start, page, mask);
        if T::TRACKED {
            self.column.untyped().note_lent(page, *mask);
        }
        cells
    }

    #[inline(always)]
    unsafe fn item(&self, page: &CellPtr<T>, place: usize) -> &'a mut T {
        // SAFETY: `place` is in the block's mask, and the caller has the right to it.
        unsafe { &mut *page.add(place).value() }
    }

    #[inline]
    unsafe fn one(&self, entity: Entity) -> Option<&'a mut T> {
        let cell = self.column.presence().cell(entity.slot())?;
        if T::TRACKED {
            let (page, place) = split(entity.slot());
            self.column.untyped().note_lent(page, Mask::only(place));
        }
        // SAFETY: the cell is marked, and the caller has the right to it.
        Some(unsafe { &mut *self.start.add(cell).value() })
    }
}

/// Shared references that come from the column's shadow where it has a value.
pub struct Peeked<'a, T> {
    pub(crate) column: &'a Column<T>,
    shadow: Option<&'a Column<T>>,
    /// The ways to the cells of the shadow, if there is one, and of the column.
    cells: [(Finder<'a>, CellPtr<T>); 2],
}
copy!([T] Peeked<'_, T>);

impl<'a, T: Stored> Peeked<'a, T> {
    #[inline(always)]
    pub(crate) fn new(column: &'a Column<T>, shadow: Option<&'a Column<T>>) -> Self {
        let live = (column.presence().finder(), column.start());
        let copies = match shadow {
            Some(shadow) => (shadow.presence().finder(), shadow.start()),
            None => (Finder::default(), live.1),
        };
        Self { column, shadow, cells: [copies, live] }
    }
}

impl<'a, T: Stored> Source<'a> for Peeked<'a, T> {
    type Item = &'a T;
    type Page = (CellPtr<T>, CellPtr<T>, Mask);

    #[inline]
    fn narrowest(&self) -> Option<&'a Presence> {
        Some(self.column.presence())
    }

    #[inline]
    fn page(&self, page: u32, mask: &mut Mask) -> Self::Page {
        let live = Shared(self.column).page(page, mask);
        let mut copied = *mask;
        match self.shadow {
            Some(shadow) => (live, Shared(shadow).page(page, &mut copied), copied),
            None => (live, live, Mask::EMPTY),
        }
    }

    #[inline(always)]
    unsafe fn item(&self, (live, copies, copied): &Self::Page, place: usize) -> &'a T {
        let block = if copied.has(place) { copies } else { live };
        // SAFETY: `place` is in the mask of the chosen block, and the caller has the right to it.
        unsafe { &*block.add(place).value() }
    }

    #[inline(always)]
    unsafe fn one(&self, entity: Entity) -> Option<&'a T> {
        let [copies, live] = self.cells;
        let (cell, start) = match copies.0.cell(entity.slot()) {
            Some(cell) => (cell, copies.1),
            None => (live.0.cell(entity.slot())?, live.1),
        };
        // SAFETY: the cell is marked in the column that has `start`, and the caller has the right to it.
        Some(unsafe { &*start.add(cell).value() })
    }
}

/// Gives `None` where `S` has no item.
#[derive(Clone, Copy)]
pub struct Optional<S>(pub(crate) S);

impl<'a, S: Source<'a>> Source<'a> for Optional<S> {
    type Item = Option<S::Item>;
    type Page = (S::Page, Mask);

    #[inline(always)]
    unsafe fn rebase(&mut self, visit: &mut impl FnMut(&mut *mut u8, usize)) {
        // SAFETY: the caller's promise.
        unsafe { self.0.rebase(visit) }
    }

    #[inline]
    fn page(&self, page: u32, mask: &mut Mask) -> Self::Page {
        let mut present = *mask;
        (self.0.page(page, &mut present), present)
    }

    #[inline(always)]
    unsafe fn item(&self, (page, present): &Self::Page, place: usize) -> Self::Item {
        // SAFETY: `S` left `place` in `present`, and the caller has the right to the item.
        if present.has(place) { Some(unsafe { self.0.item(page, place) }) } else { None }
    }

    #[inline]
    unsafe fn one(&self, entity: Entity) -> Option<Self::Item> {
        // SAFETY: the caller's promise.
        Some(unsafe { self.0.one(entity) })
    }
}

/// Keeps the slots that are in a column, or those that are not.
#[derive(Clone, Copy)]
pub struct Filter<'a, const PRESENT: bool>(pub(crate) &'a Presence);

impl<'a, const PRESENT: bool> Source<'a> for Filter<'a, PRESENT> {
    type Item = ();
    type Page = ();

    #[inline]
    fn narrowest(&self) -> Option<&'a Presence> {
        PRESENT.then_some(self.0)
    }

    #[inline]
    fn page(&self, page: u32, mask: &mut Mask) {
        let present = self.0.mask(page);
        *mask = mask.and(if PRESENT { present } else { present.not() });
    }

    #[inline(always)]
    unsafe fn item(&self, (): &(), _: usize) {}

    #[inline]
    unsafe fn one(&self, entity: Entity) -> Option<()> {
        (self.0.has(entity.slot()) == PRESENT).then_some(())
    }
}

/// The handle of each slot.
#[derive(Clone, Copy)]
pub struct Handles<'a>(pub(crate) &'a Slots);

impl Handles<'_> {
    #[inline(always)]
    pub(crate) fn at((page, generations): (u32, &[u32; PAGE]), place: usize) -> Entity {
        // A bounds check would stay in loops that never use the handle, and stop their vectorising.
        Entity::new(slot_at(page, place), generations[place & (PAGE - 1)])
    }
}

impl<'a> Source<'a> for Handles<'a> {
    type Item = Entity;
    type Page = (u32, &'a [u32; PAGE]);

    #[inline]
    fn page(&self, page: u32, _: &mut Mask) -> Self::Page {
        (page, self.0.page(page))
    }

    #[inline(always)]
    unsafe fn item(&self, page: &Self::Page, place: usize) -> Entity {
        Self::at(*page, place)
    }

    #[inline]
    unsafe fn one(&self, entity: Entity) -> Option<Entity> {
        Some(entity)
    }
}

impl Source<'_> for () {
    type Item = ();
    type Page = ();

    #[inline]
    fn page(&self, _: u32, _: &mut Mask) {}

    #[inline(always)]
    unsafe fn item(&self, (): &(), _: usize) {}

    #[inline]
    unsafe fn one(&self, _: Entity) -> Option<()> {
        Some(())
    }
}

#[inline]
fn narrower<'a>(a: Option<&'a Presence>, b: Option<&'a Presence>) -> Option<&'a Presence> {
    match (a, b) {
        (Some(a), Some(b)) if b.pages().len() < a.pages().len() => Some(b),
        (None, b) => b,
        (a, _) => a,
    }
}

macro_rules! tuple_source {
    ($($ty:ident $name:ident $at:tt),*) => {
        impl<$($ty),*> Sealed for ($($ty,)*) {}

        impl<'a, $($ty: Source<'a>),*> Source<'a> for ($($ty,)*) {
            type Item = ($($ty::Item,)*);
            type Page = ($($ty::Page,)*);

            #[inline]
            fn narrowest(&self) -> Option<&'a Presence> {
                let best = None;
                $(let best = narrower(best, self.$at.narrowest());)*
                best
            }

            #[inline(always)]
            unsafe fn rebase(&mut self, visit: &mut impl FnMut(&mut *mut u8, usize)) {
                // SAFETY: the caller's promise.
                unsafe { $(self.$at.rebase(visit);)* }
            }

            #[inline(always)]
            fn page(&self, page: u32, mask: &mut Mask) -> Self::Page {
                ($(self.$at.page(page, mask),)*)
            }

            #[inline(always)]
            unsafe fn item(&self, page: &Self::Page, place: usize) -> Self::Item {
                // SAFETY: every member left `place` in the mask; the rest is the caller's promise.
                unsafe { ($(self.$at.item(&page.$at, place),)*) }
            }

            #[inline]
            unsafe fn one(&self, entity: Entity) -> Option<Self::Item> {
                // SAFETY: the caller's promise.
                unsafe { Some(($(self.$at.one(entity)?,)*)) }
            }
        }
    };
}
for_tuples!(tuple_source);
