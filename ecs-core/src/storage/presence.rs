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
}

impl Presence {
    /// How many slots have a value.
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub(crate) fn pages(&self) -> &[u32] {
        &self.pages
    }

    /// The first cell of `page`'s block, and its mask.
    #[inline(always)]
    pub(crate) fn block(&self, page: u32) -> Option<(usize, &Mask)> {
        let block = *self.table.get(page as usize)? as usize;
        let mask = self.masks.get(block)?;
        Some((block * PAGE, mask))
    }

    #[inline(always)]
    pub(super) fn block_mut(&mut self, page: u32) -> Option<(usize, &mut Mask, &mut usize)> {
        let block = *self.table.get(page as usize)? as usize;
        let mask = self.masks.get_mut(block)?;
        Some((block * PAGE, mask, &mut self.len))
    }

    #[inline(always)]
    pub(crate) fn mask(&self, page: u32) -> Mask {
        match self.block(page) {
            Some((_, mask)) => *mask,
            None => Mask::EMPTY,
        }
    }

    /// The cell that holds `slot`'s value.
    #[inline(always)]
    pub(crate) fn cell(&self, slot: u32) -> Option<usize> {
        let (page, place) = split(slot);
        let (first, mask) = self.block(page)?;
        if mask.has(place) { Some(first + place) } else { None }
    }

    #[inline(always)]
    pub(crate) fn has(&self, slot: u32) -> bool {
        self.cell(slot).is_some()
    }

    /// The slots that have a value, ascending.
    pub(crate) fn slots(&self) -> impl Iterator<Item = u32> {
        let of = |page| self.mask(page).places().map(move |place| slot_at(page, place));
        self.pages.iter().copied().flat_map(of)
    }

    /// Marks `slot` as empty, and returns the cell that held its value.
    #[inline(always)]
    pub(super) fn vacate(&mut self, slot: u32) -> Option<usize> {
        let (page, place) = split(slot);
        let (first, mask, len) = self.block_mut(page)?;
        if !mask.has(place) {
            return None;
        }
        mask.clear(place);
        *len -= 1;
        Some(first + place)
    }

    /// Gives `page`, which has none, the next block.
    pub(super) fn add_block(&mut self, page: u32) {
        if self.table.len() <= page as usize {
            self.table.resize(page as usize + 1, NO_BLOCK);
        }
        self.masks.push(Mask::EMPTY);
        self.table[page as usize] = self.masks.len() as u32 - 1;
        self.pages.insert(self.pages.partition_point(|&other| other < page), page);
    }

    /// Becomes equal to `source`, in the memory that it has.
    pub(super) fn copy(&mut self, source: &Self) {
        let Self { table, masks, pages, len } = source;
        self.table.clone_from(table);
        self.masks.clone_from(masks);
        self.pages.clone_from(pages);
        self.len = *len;
    }

    pub(super) fn blocks(&self) -> usize {
        self.masks.len()
    }
}
