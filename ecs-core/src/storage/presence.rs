//! Which slots have a value in a column, and in which cell.

use super::mask::{Mask, PAGE, WORDS, slot_at, split};

/// In `table`, a page without a block. Its cells are past the end of any `bits`.
const NO_BLOCK: u32 = slot_at(u32::MAX, 0);

/// So many are not worth tidying.
const FEW_BLOCKS: usize = 4;

/// The index of a column. Each page has a block of its own, so no two slots share a cell.
#[derive(Default)]
pub struct Presence {
    /// The first cell of each page's block.
    table: Vec<u32>,
    /// A bit for each cell, which is set if the cell holds a value.
    bits: Vec<u64>,
    /// The pages that have a block, ascending, which makes slot order the order of every pass.
    pages: Vec<u32>,
    len: usize,
    /// How many values and blocks there were when the empty blocks were last given up.
    closed_up: (usize, usize),
}

/// As much of a [`Presence`] as finds cells. A loop of look-ups that holds one loads its addresses once.
#[derive(Clone, Copy, Default)]
pub(super) struct Finder<'a> {
    table: &'a [u32],
    bits: &'a [u64],
}

impl Finder<'_> {
    /// The cell that holds `slot`'s value.
    #[inline(always)]
    pub(super) fn cell(self, slot: u32) -> Option<usize> {
        let (page, place) = split(slot);
        let cell = *self.table.get(page as usize)? as usize + place;
        (self.bits.get(cell / 64)? >> (slot % 64) & 1 != 0).then_some(cell)
    }
}

impl Presence {
    /// How many slots have a value. Memory safety does not rest on it.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(crate) fn pages(&self) -> &[u32] {
        &self.pages
    }

    /// Those of the pages that have any value.
    pub(super) fn pages_in_use(&self) -> impl Iterator<Item = u32> {
        self.pages.iter().copied().filter(|&page| self.mask(page) != Mask::EMPTY)
    }

    /// The first cell of `page`'s block, and its mask.
    #[inline]
    pub(crate) fn block(&self, page: u32) -> Option<(usize, Mask)> {
        let first = *self.table.get(page as usize)? as usize;
        let word = first / 64;
        Some((first, Mask(*self.bits.get(word..word + WORDS)?.as_array()?)))
    }

    #[inline]
    pub(crate) fn mask(&self, page: u32) -> Mask {
        self.block(page).map_or(Mask::EMPTY, |(_, mask)| mask)
    }

    /// The cell that is or would be `slot`'s. It is out of range if the page has no block.
    #[inline(always)]
    pub(super) fn cell_for(&self, slot: u32) -> Option<usize> {
        let (page, place) = split(slot);
        Some(*self.table.get(page as usize)? as usize + place)
    }

    /// The cell that holds `slot`'s value.
    #[inline]
    pub(crate) fn cell(&self, slot: u32) -> Option<usize> {
        self.finder().cell(slot)
    }

    #[inline(always)]
    pub(super) fn finder(&self) -> Finder<'_> {
        Finder { table: &self.table, bits: &self.bits }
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

    /// Marks `place` as occupied in the block whose bits start at `word`.
    #[inline(always)]
    pub(super) fn occupy(&mut self, word: usize, place: usize) {
        self.bits[word + place / 64] |= 1 << (place % 64);
        self.len += 1;
    }

    /// Whether `place` is occupied in the block whose bits start at `word`.
    #[inline(always)]
    pub(super) fn is_occupied(&self, word: usize, place: usize) -> bool {
        self.bits[word + place / 64] & 1 << (place % 64) != 0
    }

    /// Marks the `places`, which number `count`, as occupied in the block whose bits start at `word`.
    #[inline]
    pub(super) fn occupy_all(&mut self, word: usize, places: Mask, count: usize) {
        self.bits[word..word + WORDS].iter_mut().zip(places.0).for_each(|(own, new)| *own |= new);
        self.len += count;
    }

    /// Marks `slot` as empty, and returns the cell that held its value.
    #[inline]
    pub(super) fn vacate(&mut self, slot: u32) -> Option<usize> {
        let cell = self.cell_for(slot)?;
        let (word, bit) = (self.bits.get_mut(cell / 64)?, 1 << (slot % 64));
        if *word & bit == 0 {
            return None;
        }
        *word ^= bit;
        self.len -= 1;
        Some(cell)
    }

    /// Marks just `places` as occupied in the block whose bits start at `word`.
    pub(super) fn replace_block(&mut self, word: usize, places: Mask) {
        let bits = self.bits[word..].first_chunk_mut().expect("the block is there");
        self.len = self.len + places.count() - Mask(std::mem::replace(bits, places.0)).count();
    }

    /// Marks every slot as empty.
    pub(super) fn vacate_all(&mut self) {
        self.bits.fill(0);
        self.len = 0;
    }

    /// Makes room for `blocks` in all.
    pub(super) fn reserve(&mut self, blocks: usize) {
        let more = blocks.saturating_sub(self.blocks());
        self.bits.reserve_exact(more * WORDS);
        self.pages.reserve_exact(more);
        self.table.reserve(blocks.saturating_sub(self.table.len()));
    }

    /// Gives `page`, which has none, the next block, and returns its first cell.
    pub(super) fn add_block(&mut self, page: u32) -> usize {
        let first = self.blocks() * PAGE;
        assert!(first < NO_BLOCK as usize, "a column outgrew the slots");
        if self.table.len() <= page as usize {
            self.table.resize(page as usize + 1, NO_BLOCK);
            self.pages.push(page);
        } else {
            self.pages.insert(self.pages.partition_point(|&other| other < page), page);
        }
        self.bits.extend([0; WORDS]);
        self.table[page as usize] = first as u32;
        first
    }

    /// Whether so many blocks may be empty that it pays to look for them. It is worked out from counts that
    /// are kept anyway, since noting each block that empties made a removal a third slower.
    #[inline(always)]
    pub(crate) fn is_littered(&self) -> bool {
        let (blocks, (len_then, blocks_then)) = (self.pages.len(), self.closed_up);
        blocks > FEW_BLOCKS
            && self.len < blocks * (PAGE / 2)
            && (2 * self.len < len_then || 2 * blocks > 3 * blocks_then)
    }

    /// Gives up the empty blocks, and moves the last ones into their places. Calls `relocate` with the
    /// first cells of each such block, before and after.
    pub(super) fn close_up(&mut self, mut relocate: impl FnMut(usize, usize)) {
        let Self { table, bits, pages, .. } = self;
        let (blocks, _) = bits.as_chunks_mut::<WORDS>();
        pages.retain(|&page| {
            let first = &mut table[page as usize];
            if blocks[*first as usize / PAGE] == [0; WORDS] {
                *first = NO_BLOCK;
            }
            *first != NO_BLOCK
        });
        let mut hole = 0;
        for &page in &*pages {
            let block = table[page as usize] as usize / PAGE;
            if block >= pages.len() {
                hole += blocks[hole..].iter().take_while(|&&bits| bits != [0; WORDS]).count();
                (blocks[hole], table[page as usize]) = (blocks[block], (hole * PAGE) as u32);
                relocate(block * PAGE, hole * PAGE);
            }
        }
        bits.truncate(pages.len() * WORDS);
        table.truncate(pages.last().map_or(0, |&page| page as usize + 1));
        self.closed_up = (self.len, pages.len());
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.table.shrink_to_fit();
        self.bits.shrink_to_fit();
        self.pages.shrink_to_fit();
    }

    /// Becomes equal to `source`, in the memory that it has.
    pub(super) fn copy(&mut self, source: &Self) {
        let Self { table, bits, pages, len, closed_up } = source;
        self.table.clone_from(table);
        self.bits.clone_from(bits);
        self.pages.clone_from(pages);
        (self.len, self.closed_up) = (*len, *closed_up);
    }

    #[inline]
    pub(super) fn blocks(&self) -> usize {
        self.bits.len() / WORDS
    }
}
