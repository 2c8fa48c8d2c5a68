//! Which slots have a value in a column, and in which cell.

use super::mask::{Mask, PAGE, slot_at, split};

/// In `table`, a page without a block.
const NO_BLOCK: u32 = u32::MAX;

/// The index of a column. Each page has a block of its own, so no two slots share a cell.
#[derive(Default)]
pub struct Presence {
    /// The block of each page.
    table: Vec<u32>,
    /// The occupied cells of each block.
    masks: Vec<Mask>,
    /// The pages that have a block, ascending, which makes slot order the order of every pass.
    pages: Vec<u32>,
    len: usize,
    /// One more than the page that was last changed, and its block. Spawns come in runs on a page,
    /// and this shortens the chain of loads before each of their stores.
    recent: (u32, u32),
}

impl Presence {
    /// How many slots have a value.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(crate) fn pages(&self) -> &[u32] {
        &self.pages
    }

    /// How many of `pages` are before `page`.
    pub(crate) fn pages_before(&self, page: u32) -> usize {
        self.pages.partition_point(|&other| other < page)
    }

    /// The first cell of `page`'s block, and its mask.
    #[inline]
    pub(crate) fn block(&self, page: u32) -> Option<(usize, &Mask)> {
        let block = *self.table.get(page as usize)? as usize;
        let mask = self.masks.get(block)?;
        Some((block * PAGE, mask))
    }

    /// The block of `page`, for a change that is likely to be followed by others on that page.
    #[inline]
    pub(super) fn revisit(&mut self, page: u32) -> Option<usize> {
        if self.recent.0 != page + 1 {
            self.recent = (page + 1, (self.block(page)?.0 / PAGE) as u32);
        }
        Some(self.recent.1 as usize)
    }

    /// Marks a cell of `block` as occupied or empty. Returns whether that is a change.
    #[inline]
    pub(super) fn mark(&mut self, block: usize, place: usize, occupied: bool) -> bool {
        let mask = &mut self.masks[block];
        if mask.has(place) == occupied {
            return false;
        }
        mask.flip(place);
        self.len = if occupied { self.len + 1 } else { self.len - 1 };
        true
    }

    /// Marks the `cells` of `block` as occupied.
    pub(super) fn mark_all(&mut self, block: usize, cells: Mask) {
        let mask = &mut self.masks[block];
        self.len += cells.and(mask.not()).count();
        *mask = mask.not().and(cells.not()).not();
    }

    #[inline]
    pub(crate) fn mask(&self, page: u32) -> Mask {
        match self.block(page) {
            Some((_, mask)) => *mask,
            None => Mask::EMPTY,
        }
    }

    /// The cell that holds `slot`'s value.
    #[inline]
    pub(crate) fn cell(&self, slot: u32) -> Option<usize> {
        let (page, place) = split(slot);
        let (first, mask) = self.block(page)?;
        if mask.has(place) { Some(first + place) } else { None }
    }

    #[inline]
    pub(crate) fn has(&self, slot: u32) -> bool {
        self.cell(slot).is_some()
    }

    /// The slots that have a value, ascending.
    pub(crate) fn slots(&self) -> impl Iterator<Item = u32> {
        let of = |page| self.mask(page).places().map(move |place| slot_at(page, place));
        self.pages.iter().copied().flat_map(of)
    }

    /// Marks `slot` as empty, and returns the cell that held its value.
    #[inline]
    pub(super) fn vacate(&mut self, slot: u32) -> Option<usize> {
        let (page, place) = split(slot);
        let first = self.block(page)?.0;
        self.mark(first / PAGE, place, false).then_some(first + place)
    }

    /// Gives `page`, which has none, the next block.
    pub(super) fn add_block(&mut self, page: u32) -> usize {
        if self.table.len() <= page as usize {
            self.table.resize(page as usize + 1, NO_BLOCK);
        }
        self.masks.push(Mask::EMPTY);
        self.table[page as usize] = self.masks.len() as u32 - 1;
        self.pages.insert(self.pages_before(page), page);
        self.masks.len() - 1
    }

    /// Becomes equal to `source`, in the memory that it has.
    pub(super) fn copy(&mut self, source: &Self) {
        let Self { table, masks, pages, len, recent } = source;
        self.table.clone_from(table);
        self.masks.clone_from(masks);
        self.pages.clone_from(pages);
        (self.len, self.recent) = (*len, *recent);
    }

    #[inline]
    pub(super) fn blocks(&self) -> usize {
        self.masks.len()
    }
}
