//! Cutting a column's pages at any slot, so that a pass can be run piece by piece.

use super::mask::{Mask, PAGE, slot_at, split};
use std::ops::Range;

/// The same places on each of some pages.
#[derive(Clone, Copy)]
pub(crate) struct Stretch<'a> {
    pub(crate) pages: &'a [u32],
    pub(crate) places: &'a Mask,
}

/// Calls `visit` with stretches that cover the `slots` of the ascending `pages`, in order, and each
/// once. Leaves in `pages` those that have later slots.
pub(crate) fn cover(pages: &mut &[u32], slots: Range<u32>, mut visit: impl FnMut(&Stretch<'_>)) {
    let (mut from, (last, end)) = (slots.start, split(slots.end));
    if pages.first().is_some_and(|&page| page < split(from).0) {
        *pages = &pages[pages.partition_point(|&page| page < split(from).0)..];
    }
    while let Some(&page) = pages.first() {
        from = from.max(slot_at(page, 0));
        if from >= slots.end {
            return;
        }
        let start = split(from).1;
        if page == last {
            return visit(&Stretch { pages: &[page], places: &Mask::run(start, end - start) });
        }
        let count = match start {
            0 => pages.iter().take_while(|&&page| page < last).count(),
            _ => 1,
        };
        let places = if start == 0 { Mask::FULL } else { Mask::run(start, PAGE - start) };
        visit(&Stretch { pages: &pages[..count], places: &places });
        *pages = &pages[count..];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn consecutive_ranges_cover_each_slot_once() {
        let all = [1, 2, 3, 7, 8];
        let cuts = [0, 100, 256, 257, 300, 511, 512, 1000, 1024, 1800, 2100, 2304, u32::MAX];
        let slots_in = |pages: &mut &[u32], slots| {
            let mut found = Vec::new();
            cover(pages, slots, |Stretch { pages, places }| {
                for &page in *pages {
                    found.extend(places.places().map(|place| slot_at(page, place)));
                }
            });
            found
        };
        for (at, &start) in cuts.iter().enumerate() {
            for &middle in &cuts[at..] {
                let mut pages = &all[..];
                for range in [start..middle, middle..u32::MAX] {
                    let wanted = |slot: &u32| range.contains(slot) && all.contains(&(slot / 256));
                    let expected: Vec<_> = (0..3000).filter(wanted).collect();
                    assert_eq!(slots_in(&mut pages, range), expected);
                }
            }
        }
    }
}
