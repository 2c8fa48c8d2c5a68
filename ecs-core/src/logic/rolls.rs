//! How many random streams each type has opened in handlers, on each entity, in this tick.
//!
//! Nearly every count is new, and all go at the next tick. So they are appended to a list, and one bit of a
//! small filter tells most that they are new. With a `HashMap`, a handler that rolls took twice as long.

use crate::base::entity::Entity;
use crate::base::hash::GOLDEN;

#[derive(Clone, Copy)]
pub(crate) struct Count {
    pub(crate) sender: u32,
    pub(crate) entity: Option<Entity>,
    pub(crate) streams: u64,
    /// The place of the one before it in its bucket, or `u32::MAX`.
    earlier: u32,
}

#[derive(Default)]
pub(crate) struct Rolls {
    counts: Vec<Count>,
    /// There are a power of two of them, and no fewer than counts.
    buckets: Vec<Bucket>,
}

#[derive(Clone, Copy)]
struct Bucket {
    /// The place of its last count, or `u32::MAX`.
    last: u32,
    /// A bit for each of its counts, chosen by its hash.
    filter: u32,
}

impl Bucket {
    const EMPTY: Self = Self { last: u32::MAX, filter: 0 };

    /// Makes the count `at`, which has `bit`, its last. Returns the one before.
    #[inline]
    fn push(&mut self, at: usize, bit: u32) -> u32 {
        self.filter |= bit;
        std::mem::replace(&mut self.last, at as u32)
    }
}

impl Rolls {
    /// A count's bucket, and its bit there.
    #[inline]
    fn locate(&self, sender: u32, entity: Option<Entity>) -> (usize, u32) {
        let key = entity.map_or(0, Entity::to_bits) ^ u64::from(sender) << 20;
        let hash = key.wrapping_mul(GOLDEN);
        ((hash >> 32) as usize & (self.buckets.len() - 1), 1 << (hash >> 59))
    }

    #[inline]
    pub(crate) fn count_mut(&mut self, sender: u32, entity: Option<Entity>) -> &mut u64 {
        if self.counts.len() >= self.buckets.len() {
            self.grow();
        }
        let (bucket, bit) = self.locate(sender, entity);
        let Bucket { last, filter } = self.buckets[bucket];
        if filter & bit != 0
            && let Some(at) = self.find(last, sender, entity)
        {
            return &mut self.counts[at].streams;
        }
        let earlier = self.buckets[bucket].push(self.counts.len(), bit);
        &mut self.counts.push_mut(Count { sender, entity, streams: 0, earlier }).streams
    }

    #[cold]
    fn find(&self, mut at: u32, sender: u32, entity: Option<Entity>) -> Option<usize> {
        loop {
            let count = self.counts.get(at as usize)?;
            if (count.sender, count.entity) == (sender, entity) {
                return Some(at as usize);
            }
            at = count.earlier;
        }
    }

    #[cold]
    fn grow(&mut self) {
        self.buckets = vec![Bucket::EMPTY; (2 * self.buckets.len()).max(16)];
        for at in 0..self.counts.len() {
            let (bucket, bit) = self.locate(self.counts[at].sender, self.counts[at].entity);
            self.counts[at].earlier = self.buckets[bucket].push(at, bit);
        }
    }

    pub(crate) fn counts(&self) -> &[Count] {
        &self.counts
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        if !self.counts.is_empty() {
            self.clear_some();
        }
    }

    /// It takes as long as there are counts, however many there once were.
    fn clear_some(&mut self) {
        if self.counts.len() > self.buckets.len() / 8 {
            self.buckets.fill(Bucket::EMPTY);
        } else {
            for count in &self.counts {
                let (bucket, _) = self.locate(count.sender, count.entity);
                self.buckets[bucket] = Bucket::EMPTY;
            }
        }
        self.counts.clear();
    }

    /// Becomes equal to `source`, in the memory that it has.
    pub(crate) fn copy(&mut self, source: &Self) {
        self.clear();
        source.counts.iter().for_each(|it| *self.count_mut(it.sender, it.entity) = it.streams);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;
    use std::collections::HashMap;

    #[test]
    fn it_counts_as_a_map_does() {
        let (mut rolls, mut map, mut random) = (Rolls::default(), HashMap::new(), Random::new(1));
        for _ in 0..50_000 {
            if random.range(0..700) == 0 {
                rolls.clear();
                map.clear();
            }
            let entity =
                random.chance(0.9).then(|| Entity::new(random.range(0..150), random.range(0..4)));
            let sender = random.range(0..3);
            let (own, expected) =
                (rolls.count_mut(sender, entity), map.entry((sender, entity)).or_insert(0));
            assert_eq!(own, expected);
            (*own, *expected) = (*own + 1, *expected + 1);
        }
    }
}
