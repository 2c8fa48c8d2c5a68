//! The ends of timers, the earliest first.
//!
//! A heap of many thousands misses the cache at each of its levels. So past a few hundred, an end waits
//! unsorted with the others of its slice of time, and is sorted with them when that slice begins.

use crate::base::hash::Map;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The bits of a time, the order among equal ones, and the number of the timer.
pub(super) type End = (u64, u64, u32);

const SLICES_PER_SECOND: f64 = 64.0;
/// The heap takes any end while it has fewer than this.
const SMALL_HEAP: usize = 256;
const CHUNK: usize = 8;
const NO_CHUNK: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Chunk {
    ends: [End; CHUNK],
    len: u32,
    /// The next of its slice, or of the spare ones.
    next: u32,
}

pub(super) struct Agenda {
    heap: BinaryHeap<Reverse<End>>,
    /// Ends of the slices that have begun, the earliest last.
    sorted: Vec<End>,
    /// The last slice that has begun.
    horizon: u64,
    /// The later slices that have ends, and the first chunk of each.
    slices: BinaryHeap<Reverse<u64>>,
    firsts: Map<u64, u32>,
    chunks: Vec<Chunk>,
    spare: u32,
    len: usize,
}

fn slice_of(time: f64) -> u64 {
    (time * SLICES_PER_SECOND) as u64
}

impl Agenda {
    pub(super) fn new() -> Self {
        let (heap, sorted, slices, firsts, chunks) = Default::default();
        Self { heap, sorted, horizon: 0, slices, firsts, chunks, spare: NO_CHUNK, len: 0 }
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(super) fn push(&mut self, end: End) {
        self.len += 1;
        let slice = slice_of(f64::from_bits(end.0));
        if self.heap.len() < SMALL_HEAP || slice <= self.horizon {
            return self.heap.push(Reverse(end));
        }
        let first = self.firsts.entry(slice).or_insert_with(|| {
            self.slices.push(Reverse(slice));
            NO_CHUNK
        });
        if let Some(chunk) =
            self.chunks.get_mut(*first as usize).filter(|it| (it.len as usize) < CHUNK)
        {
            chunk.ends[chunk.len as usize] = end;
            chunk.len += 1;
            return;
        }
        let chunk = Chunk { ends: [end; CHUNK], len: 1, next: *first };
        if let Some(spare) = self.chunks.get_mut(self.spare as usize) {
            *first = std::mem::replace(&mut self.spare, std::mem::replace(spare, chunk).next);
        } else {
            *first = self.chunks.len() as u32;
            self.chunks.push(chunk);
        }
    }

    /// Lets [`first`](Self::first) see all that end by `time`.
    #[inline]
    pub(super) fn advance(&mut self, time: f64) {
        if !self.slices.is_empty() {
            self.begin_slices(time);
        }
    }

    fn begin_slices(&mut self, time: f64) {
        let (last, before) = (slice_of(time), self.sorted.len());
        self.horizon = self.horizon.max(last);
        while let Some(&Reverse(slice)) = self.slices.peek().filter(|it| it.0 <= last) {
            self.slices.pop();
            let mut at = self.firsts.remove(&slice).unwrap_or(NO_CHUNK);
            while let Some(chunk) = self.chunks.get_mut(at as usize) {
                // They are mostly made in order, so this leaves little to sort.
                self.sorted.extend(chunk.ends[..chunk.len as usize].iter().rev());
                (at, self.spare) = (std::mem::replace(&mut chunk.next, self.spare), at);
            }
        }
        if self.sorted.len() != before {
            self.sorted
                .sort_unstable_by_key(|end| Reverse(u128::from(end.0) << 64 | u128::from(end.1)));
        }
    }

    #[inline]
    fn is_heap_first(&self) -> bool {
        self.heap
            .peek()
            .is_some_and(|Reverse(own)| self.sorted.last().is_none_or(|other| own < other))
    }

    /// The earliest end, if that is by the time that it has been advanced to. Otherwise any later one.
    #[inline]
    pub(super) fn first(&self) -> Option<End> {
        if self.is_heap_first() {
            self.heap.peek().map(|it| it.0)
        } else {
            self.sorted.last().copied()
        }
    }

    /// Takes that out.
    #[inline]
    pub(super) fn pop(&mut self) -> Option<End> {
        let end =
            if self.is_heap_first() { self.heap.pop().map(|it| it.0) } else { self.sorted.pop() };
        end.inspect(|_| self.len -= 1)
    }

    /// The timer of an end that comes up soon enough to be worth loading now.
    #[inline]
    pub(super) fn upcoming(&self) -> Option<u32> {
        const AHEAD: usize = 8;
        self.sorted.get(self.sorted.len().wrapping_sub(AHEAD)).map(|end| end.2)
    }

    pub(super) fn retain(&mut self, is_kept: impl Fn(&End) -> bool) {
        self.heap.retain(|end| is_kept(&end.0));
        let horizon = self.horizon;
        self.begin_slices(f64::INFINITY);
        self.horizon = horizon;
        self.sorted.retain(is_kept);
        self.len = self.heap.len();
        while let Some(end) = self.sorted.pop() {
            self.push(end);
        }
    }

    pub(super) fn clear(&mut self) {
        self.copy(&Self::new());
    }

    /// Becomes equal to `source`, in the memory that it has.
    pub(super) fn copy(&mut self, source: &Self) {
        let Self { heap, sorted, horizon, slices, firsts, chunks, spare, len } = source;
        (self.horizon, self.spare, self.len) = (*horizon, *spare, *len);
        self.heap.clone_from(heap);
        self.sorted.clone_from(sorted);
        self.slices.clone_from(slices);
        self.firsts.clone_from(firsts);
        self.chunks.clone_from(chunks);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;
    use std::collections::BTreeSet;

    #[test]
    fn ends_come_up_in_order_and_on_time() {
        let (mut agenda, mut all, mut random) = (Agenda::new(), BTreeSet::new(), Random::new(2));
        let (mut time, mut order, mut most) = (0.0_f64, 0, 0);
        for round in 0..400 {
            for _ in 0..random.range(0..200) {
                let delay: f64 = [random.range(0.0..2.0), 0.001, 0.5, 30.0, f64::INFINITY]
                    [random.range(0..5_usize)];
                order += 1;
                agenda.push(((time + delay).to_bits(), order, 0));
                all.insert(((time + delay).to_bits(), order, 0));
            }
            if round % 90 == 0 {
                agenda.retain(|end| end.1 % 3 != 0);
                all.retain(|end| end.1 % 3 != 0);
                let mut copy = Agenda::new();
                copy.copy(&agenda);
                agenda = copy;
            }
            time += [0.0, 0.004, 0.017, 0.4][random.range(0..4_usize)];
            agenda.advance(time);
            while all.first().is_some_and(|end| end.0 <= time.to_bits()) {
                assert_eq!(agenda.pop(), all.pop_first());
            }
            assert!(
                agenda.first().is_none_or(|end| end.0 > time.to_bits())
                    && agenda.len() == all.len()
            );
            most = most.max(agenda.chunks.len());
        }
        assert!(most > 100);
    }
}
