//! Which slots have a value in a column, and in which cell.

use super::mask::{Mask, PAGE, WORDS, slot_at, split};

/// The cells of a short block, which serves a page whose values are all in its first places. Kinds with
/// few entities are like that, and a world may have thousands.
const SHORT: usize = 16;

/// So many are not worth tidying.
pub(crate) const FEW_BLOCKS: usize = 4;

/// The way to a page's block: what to add, wrapping, to a slot's word and to a slot.
#[derive(Clone, Copy, PartialEq)]
struct Way {
    to_word: u32,
    to_cell: u32,
}

impl Way {
    /// That of a page without a block. It leads past the end of any `bits`.
    const NONE: Self = Self { to_word: 1 << 30, to_cell: 0 };

    fn new(page: u32, block: usize, first: usize) -> Self {
        let slot = slot_at(page, 0);
        let to_word = ((block * WORDS) as u32).wrapping_sub(slot / 64);
        Self { to_word, to_cell: (first as u32).wrapping_sub(slot) }
    }

    #[inline(always)]
    fn word(self, slot: u32) -> usize {
        self.to_word.wrapping_add(slot / 64) as usize
    }

    #[inline(always)]
    fn cell(self, slot: u32) -> usize {
        self.to_cell.wrapping_add(slot) as usize
    }
}

#[derive(Clone, Copy, PartialEq)]
struct Block {
    page: u32,
    /// How many cells it has.
    room: u32,
}

/// Where a block is.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    /// Where its bits start.
    pub(super) word: usize,
    /// Its first cell, and how many it has.
    pub(super) first: usize,
    pub(super) room: usize,
}

/// The index of a column. Each page has a block of its own, so no two slots share a cell.
///
/// Invariant, which those who mark places must keep: none is past the room of its block.
#[derive(Default)]
pub struct Presence {
    /// By page.
    table: Vec<Way>,
    /// In the order of their cells, which leave no gaps. One that its page has outgrown has no marks.
    blocks: Vec<Block>,
    /// For each block, a bit for each place of a page, which is set if that has a value.
    bits: Vec<u64>,
    /// The pages that have a block, ascending, which makes slot order the order of every pass.
    pages: Vec<u32>,
    cells: usize,
    len: usize,
    /// Whether the last block is its page's first. Only that is cut short, so that none goes to and fro.
    is_last_new: bool,
    /// How many values and pages there were when the empty blocks were last given up.
    closed_up: (usize, usize),
}

/// As much of a [`Presence`] as finds cells. A loop of look-ups that holds one loads its addresses once.
#[derive(Clone, Copy, Default)]
pub(super) struct Finder<'a> {
    table: &'a [Way],
    bits: &'a [u64],
}

impl Finder<'_> {
    /// The cell that holds `slot`'s value.
    #[inline(always)]
    pub(super) fn cell(self, slot: u32) -> Option<usize> {
        let way = *self.table.get(split(slot).0 as usize)?;
        (self.bits.get(way.word(slot))? >> (slot % 64) & 1 != 0).then_some(way.cell(slot))
    }
}

/// The cells that a block needs for `places`.
fn room_for(places: [u64; WORDS]) -> usize {
    if Mask(places).last() < SHORT { SHORT } else { PAGE }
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
        let (way, slot) = (*self.table.get(page as usize)?, slot_at(page, 0));
        let word = way.word(slot);
        Some((way.cell(slot), Mask(*self.bits.get(word..word + WORDS)?.as_array()?)))
    }

    #[inline]
    pub(super) fn extent(&self, page: u32) -> Option<Extent> {
        let (way, slot) = (*self.table.get(page as usize)?, slot_at(page, 0));
        let (word, first) = (way.word(slot), way.cell(slot));
        Some(Extent { word, first, room: self.blocks.get(word / WORDS)?.room as usize })
    }

    #[inline]
    pub(crate) fn mask(&self, page: u32) -> Mask {
        self.block(page).map_or(Mask::EMPTY, |(_, mask)| mask)
    }

    /// The cell that is `slot`'s, if it has one. Otherwise this is of no use.
    #[inline(always)]
    pub(super) fn cell_for(&self, slot: u32) -> Option<usize> {
        Some(self.table.get(split(slot).0 as usize)?.cell(slot))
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

    fn room(&self, word: usize) -> usize {
        self.blocks[word / WORDS].room as usize
    }

    /// Marks `place` as occupied in the block whose bits start at `word`.
    #[inline(always)]
    pub(super) fn occupy(&mut self, word: usize, place: usize) {
        debug_assert!(place < self.room(word));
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
        debug_assert!(places.last() < self.room(word));
        self.bits[word..word + WORDS].iter_mut().zip(places.0).for_each(|(own, new)| *own |= new);
        self.len += count;
    }

    /// Marks `slot` as empty, and returns the cell that held its value.
    #[inline]
    pub(super) fn vacate(&mut self, slot: u32) -> Option<usize> {
        let way = *self.table.get(split(slot).0 as usize)?;
        let (word, bit) = (self.bits.get_mut(way.word(slot))?, 1 << (slot % 64));
        if *word & bit == 0 {
            return None;
        }
        *word ^= bit;
        self.len -= 1;
        Some(way.cell(slot))
    }

    /// Marks just `places` as occupied in the block whose bits start at `word`.
    pub(super) fn replace_block(&mut self, word: usize, places: Mask) {
        debug_assert!(places.last() < self.room(word));
        let bits = self.bits[word..].first_chunk_mut().expect("the block is there");
        self.len = self.len + places.count() - Mask(std::mem::replace(bits, places.0)).count();
    }

    /// Marks every slot as empty.
    pub(super) fn vacate_all(&mut self) {
        self.bits.fill(0);
        self.len = 0;
    }

    /// Makes room for the index of `cells` in all, if they are in whole blocks.
    pub(super) fn reserve(&mut self, cells: usize) {
        let more = cells.saturating_sub(self.cells) / PAGE;
        self.blocks.reserve(more);
        self.bits.reserve(more * WORDS);
        self.pages.reserve(more);
        self.table.reserve((cells / PAGE).saturating_sub(self.table.len()));
    }

    /// Cuts the last block short, if it is new and its values allow that.
    pub(super) fn cut_last_short(&mut self) {
        if let (Some(last), Some(&places)) = (self.blocks.last_mut(), self.bits.last_chunk())
            && std::mem::take(&mut self.is_last_new)
        {
            self.cells -= PAGE - room_for(places);
            last.room = room_for(places) as u32;
        }
    }

    /// Gives `page` a whole block after the last, and takes the marks of any that it had there.
    pub(super) fn add_block(&mut self, page: u32) -> Extent {
        let new = Extent { word: self.bits.len(), first: self.cells, room: PAGE };
        assert!(new.first <= u32::MAX as usize - PAGE, "a column outgrew the slots");
        let old = self.extent(page);
        self.bits.extend([0; WORDS]);
        self.blocks.push(Block { page, room: PAGE as u32 });
        (self.cells, self.is_last_new) = (new.first + PAGE, old.is_none());
        if let Some(old) = old {
            (0..WORDS).for_each(|at| self.bits.swap(old.word + at, new.word + at));
        } else if self.table.len() <= page as usize {
            self.table.resize(page as usize + 1, Way::NONE);
            self.pages.push(page);
        } else {
            self.pages.insert(self.pages.partition_point(|&other| other < page), page);
        }
        self.table[page as usize] = Way::new(page, new.word / WORDS, new.first);
        new
    }

    /// Whether so many blocks may be empty that it pays to look for them. It is worked out from counts that
    /// are kept anyway, since noting each block that empties made a removal a third slower.
    #[inline(always)]
    pub(crate) fn is_littered(&self) -> bool {
        let (pages, (len_then, pages_then)) = (self.pages.len(), self.closed_up);
        pages > FEW_BLOCKS
            && self.len < self.cells / 2
            && (2 * self.len < len_then || 2 * pages > 3 * pages_then)
    }

    /// Gives up the empty blocks, cuts short those that can be, and moves the rest together. Calls
    /// `relocate` with the first cell of each that moves, before and after, and its new room.
    pub(super) fn close_up(&mut self, mut relocate: impl FnMut(usize, usize, usize)) {
        let Self { table, blocks, bits, pages, .. } = self;
        let (masks, _) = bits.as_chunks_mut::<WORDS>();
        let (mut kept, mut from, mut to) = (0, 0, 0);
        for at in 0..blocks.len() {
            let (Block { page, room }, places) = (blocks[at], masks[at]);
            // A block that was outgrown comes before its successor, which sets the way again.
            table[page as usize] = Way::NONE;
            if places != [0; WORDS] {
                let needed = room_for(places);
                if from != to {
                    relocate(from, to, needed);
                }
                table[page as usize] = Way::new(page, kept, to);
                (blocks[kept], masks[kept]) = (Block { page, room: needed as u32 }, places);
                (kept, to) = (kept + 1, to + needed);
            }
            from += room as usize;
        }
        blocks.truncate(kept);
        bits.truncate(kept * WORDS);
        pages.retain(|&page| table[page as usize] != Way::NONE);
        table.truncate(pages.last().map_or(0, |&page| page as usize + 1));
        (self.cells, self.is_last_new, self.closed_up) = (to, false, (self.len, kept));
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.table.shrink_to_fit();
        self.blocks.shrink_to_fit();
        self.bits.shrink_to_fit();
        self.pages.shrink_to_fit();
    }

    /// Becomes equal to `source`, in the memory that it has.
    pub(super) fn copy(&mut self, source: &Self) {
        let Self { table, blocks, bits, pages, cells, len, is_last_new, closed_up } = source;
        // The other two follow from the blocks, which seldom change between snapshots.
        if !self.blocks.iter().eq(blocks) {
            self.blocks.clone_from(blocks);
            self.table.clone_from(table);
            self.pages.clone_from(pages);
        }
        self.bits.clone_from(bits);
        (self.cells, self.len) = (*cells, *len);
        (self.is_last_new, self.closed_up) = (*is_last_new, *closed_up);
    }

    /// How many cells its blocks have.
    #[inline]
    pub(super) fn cells(&self) -> usize {
        self.cells
    }

    /// The first cell and the mask of each block, in the order of their cells.
    #[inline]
    pub(super) fn each_block(&self) -> impl Iterator<Item = (usize, Mask)> {
        self.blocks.iter().zip(self.bits.as_chunks().0).scan(0, |next, (block, &places)| {
            Some((std::mem::replace(next, *next + block.room as usize), Mask(places)))
        })
    }

    /// How many cells it would have, were it closed up.
    pub(super) fn cells_in_use(&self) -> usize {
        let (masks, _) = self.bits.as_chunks();
        masks.iter().filter(|&&places| places != [0; WORDS]).map(|&places| room_for(places)).sum()
    }

    /// About how many bytes it takes.
    pub(super) fn weight(&self) -> usize {
        size_of_val(&*self.table) + self.blocks.len() * (size_of::<(Block, u32)>() + PAGE / 8)
    }
}
