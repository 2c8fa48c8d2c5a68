//! Which slots of a column may have changed, and the indexes that catch up with them when asked.
//!
//! An index is brought up to date by its first reader, and is then shared without a lock until
//! something that has the column exclusively declares it out of date.

use super::{Column, UntypedColumn};
use crate::storage::mask::{Mask, split};
use crate::storage::presence::Presence;
use crate::storage::value::Stored;
use std::any::Any;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

/// How many sorts of index a column can have.
const INDEXES: usize = 2;

/// Data that is derived from a column.
pub(crate) trait Index: Default + Any + Send + Sync {
    /// Its place among the sorts of index.
    const SORT: usize;
}

type AnyIndex = Box<dyn Any + Send + Sync>;

/// A set of slots, whose cost follows the pages that it has members on.
#[derive(Default)]
pub(crate) struct Touched {
    /// By page.
    masks: Vec<Mask>,
    /// Those whose masks are not empty, in no order.
    pages: Vec<u32>,
}

impl Touched {
    fn add(&mut self, page: u32, places: Mask) {
        if places == Mask::EMPTY {
            return;
        }
        let mask = self.open(page);
        *mask = mask.or(places);
    }

    /// The mask of `page`, which is about to get a place.
    #[inline(always)]
    fn open(&mut self, page: u32) -> &mut Mask {
        if self.masks.len() <= page as usize {
            self.masks.resize(page as usize + 1, Mask::EMPTY);
        }
        let mask = &mut self.masks[page as usize];
        if *mask == Mask::EMPTY {
            self.pages.push(page);
        }
        mask
    }

    fn add_all(&mut self, presence: &Presence) {
        presence.pages().iter().for_each(|&page| self.add(page, presence.mask(page)));
    }

    pub(crate) fn pages(&self) -> impl Iterator<Item = (u32, Mask)> {
        self.pages.iter().map(|&page| (page, self.masks[page as usize]))
    }

    fn clear(&mut self) {
        self.pages.drain(..).for_each(|page| self.masks[page as usize] = Mask::EMPTY);
    }
}

#[derive(Default)]
struct Notes {
    /// What the others have yet to be told of.
    fresh: Touched,
    /// For each index, and then for the snapshot, what it has yet to catch up with, if it has been built.
    pending: [Option<Touched>; INDEXES + 1],
    outdated: [Option<AnyIndex>; INDEXES],
}

impl Notes {
    fn pass_on(&mut self) {
        for pending in self.pending.iter_mut().flatten() {
            self.fresh.pages().for_each(|(page, places)| pending.add(page, places));
        }
        self.fresh.clear();
    }
}

#[derive(Default)]
pub(super) struct Tracking {
    notes: Mutex<Notes>,
    current: [OnceLock<AnyIndex>; INDEXES],
    /// Whether a turn that writes the column is under way. Unsafe code relies on it.
    is_lent: bool,
    /// The values as they were when a System that writes them last began a turn.
    snapshot: Option<UntypedColumn>,
}

impl Tracking {
    /// A panic leaves them sound: the index that it has cut short is dropped, and is built anew.
    fn lock(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Declares the indexes out of date.
    fn outdate(&mut self) -> &mut Notes {
        let notes = self.notes.get_mut().unwrap_or_else(PoisonError::into_inner);
        for (outdated, current) in notes.outdated.iter_mut().zip(&mut self.current) {
            if let Some(index) = current.take() {
                *outdated = Some(index);
            }
        }
        notes
    }

    /// As `outdate`, for a change between turns. Returns where to note it, if anything has been derived.
    #[inline(always)]
    fn note_change(&mut self) -> Option<&mut Touched> {
        let notes = self.notes.get_mut().unwrap_or_else(PoisonError::into_inner);
        notes.pending.iter().any(Option::is_some).then(|| &mut self.outdate().fresh)
    }

    #[inline(never)]
    fn touch(&mut self, slot: u32) {
        if let Some(fresh) = self.note_change() {
            let (page, place) = split(slot);
            fresh.open(page).set(place);
        }
    }
}

impl UntypedColumn {
    /// Notes that the value of `slot` may change, come or go.
    #[inline(always)]
    pub(super) fn touch(&mut self, slot: u32) {
        if let Some(tracking) = &mut self.tracking {
            tracking.touch(slot);
        }
    }

    pub(super) fn touch_page(&mut self, page: u32, places: Mask) {
        if let Some(fresh) = self.tracking.as_deref_mut().and_then(Tracking::note_change) {
            fresh.add(page, places);
        }
    }

    pub(super) fn touch_all(&mut self) {
        if let Some(fresh) = self.tracking.as_deref_mut().and_then(Tracking::note_change) {
            fresh.add_all(&self.presence);
        }
    }

    /// Notes that values are being lent for writing. That takes effect with `end_lending`, which may
    /// also come first if nothing looks anything up in between.
    pub(in crate::storage) fn note_lent(&self, page: u32, places: Mask) {
        if let Some(tracking) = &self.tracking {
            tracking.lock().fresh.add(page, places);
        }
    }

    /// Begins a turn that writes the column. That of a System `needs_snapshot`, if the type is `Clone`.
    pub(crate) fn begin_lending(&mut self, needs_snapshot: bool) {
        let Some(tracking) = &mut self.tracking else { return };
        tracking.is_lent = true;
        let notes = tracking.notes.get_mut().unwrap_or_else(PoisonError::into_inner);
        notes.pass_on();
        if !(needs_snapshot && self.ty.can_clone()) {
            return;
        }
        // If a clone panics, the next turn starts from nothing.
        let mut pending = notes.pending[INDEXES].take().unwrap_or_default();
        let mut snapshot = tracking.snapshot.take().unwrap_or_else(|| {
            pending.add_all(&self.presence);
            Self::untracked(self.ty)
        });
        pending.pages().for_each(|(page, places)| snapshot.copy_places(self, page, places));
        pending.clear();
        let tracking = self.tracking.as_mut().expect("checked above");
        tracking.lock().pending[INDEXES] = Some(pending);
        tracking.snapshot = Some(snapshot);
    }

    pub(crate) fn end_lending(&mut self) {
        if let Some(tracking) = &mut self.tracking {
            tracking.is_lent = false;
            tracking.outdate();
        }
    }
}

/// A tracked column as one reader sees it: with the values from before that reader's turn.
#[derive(Clone, Copy)]
pub struct Searched<'a> {
    tracking: &'a Tracking,
    /// Nothing writes them during `'a`, except at the slots that `shadow` has.
    values: &'a UntypedColumn,
    shadow: Option<&'a UntypedColumn>,
    /// Whether the reader's turn writes the column, so that what is noted meanwhile has to wait.
    is_written: bool,
}

const TRACKED: &str = "only an `indexed` or `spatial` Attribute is searched";

impl<'a> Searched<'a> {
    /// For a reader that could `get` any value of `column`.
    #[inline]
    pub(crate) fn unwritten(column: &'a UntypedColumn) -> Self {
        let tracking = column.tracking.as_deref().expect(TRACKED);
        Self { tracking, values: column, shadow: None, is_written: false }
    }

    /// For a turn that writes `column` only where it has been copied to its shadow.
    #[inline]
    pub(crate) fn shadowed(column: &'a UntypedColumn) -> Self {
        Self { shadow: column.shadow.as_deref(), is_written: true, ..Self::unwritten(column) }
    }

    /// For a System, which writes `column` only between `begin_lending` and `end_lending`.
    #[inline]
    pub(crate) fn viewed(column: &'a UntypedColumn) -> Self {
        let searched = Self::unwritten(column);
        if !searched.tracking.is_lent {
            return searched;
        }
        let snapshot = searched.tracking.snapshot.as_ref();
        let values = snapshot.expect("only a System writes and searches a type that is `Clone`");
        Self { values, is_written: true, ..searched }
    }

    #[inline]
    pub(crate) fn presence(self) -> &'a Presence {
        &self.values.presence
    }

    /// Panics unless its type is `T`.
    #[inline(always)]
    pub(crate) fn get<T: Stored>(self, slot: u32) -> Option<&'a T> {
        let copied = self.shadow.and_then(|shadow| shadow.typed().get(slot));
        copied.or_else(|| self.values.typed().get(slot))
    }

    /// Calls `visit` with each value at `places` of `page`, in no order. Panics unless its type is `T`.
    #[inline(always)]
    pub(crate) fn for_each_at<T: Stored>(
        self,
        page: u32,
        places: Mask,
        mut visit: impl FnMut(usize, &T),
    ) {
        let copied = self.shadow.map_or(Mask::EMPTY, |shadow| shadow.presence.mask(page));
        let live = (self.values, places.and(copied.not()));
        for (column, places) in [live].into_iter().chain(self.shadow.map(|it| (it, places))) {
            Column::for_each_at(column.typed(), page, places, &mut visit);
        }
    }

    /// The index `I`. If it is behind, `catch_up` is first given it, with the slots that have changed.
    #[inline]
    pub(crate) fn index<I: Index>(self, catch_up: impl FnOnce(&mut I, &Touched)) -> &'a I {
        let index = self.tracking.current[I::SORT].get_or_init(|| {
            let mut notes = self.tracking.lock();
            if !self.is_written {
                notes.pass_on();
            }
            let Notes { pending, outdated, .. } = &mut *notes;
            let pending = pending[I::SORT].get_or_insert_default();
            let mut index = outdated[I::SORT].take().unwrap_or_else(|| {
                pending.add_all(self.presence());
                Box::new(I::default())
            });
            catch_up(index.downcast_mut().expect(OWN_PLACE), pending);
            pending.clear();
            index
        });
        index.downcast_ref().expect(OWN_PLACE)
    }
}

const OWN_PLACE: &str = "each sort of index has a place of its own";
