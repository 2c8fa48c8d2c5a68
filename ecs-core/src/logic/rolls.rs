//! How many random streams each type has opened in handlers, on each entity, in this tick.
//!
//! Nearly every count is new, and all go at the next tick. So they are appended to a list, and the table
//! that leads into it is small and is never cleared. With a `HashMap`, a handler that rolls took twice as long.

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
    /// For each bucket, `base` plus the place of its last count. A lower number is from an earlier tick.
    /// Its length is a power of two.
    buckets: Vec<u32>,
    base: u32,
}

impl Rolls {
    #[inline]
    fn bucket(&self, sender: u32, entity: Option<Entity>) -> usize {
        let key = entity.map_or(0, Entity::to_bits) ^ u64::from(sender) << 20;
        (key.wrapping_mul(GOLDEN) >> 32) as usize & (self.buckets.len() - 1)
    }

    #[inline]
    pub(crate) fn count_mut(&mut self, sender: u32, entity: Option<Entity>) -> &mut u64 {
        if self.counts.len() >= self.buckets.len() / 8 {
            self.grow();
        }
        let bucket = self.bucket(sender, entity);
        let earlier = self.buckets[bucket].checked_sub(self.base).unwrap_or(u32::MAX);
        let mut at = earlier as usize;
        while let Some(count) =
            self.counts.get(at).filter(|it| (it.sender, it.entity) != (sender, entity))
        {
            at = count.earlier as usize;
        }
        if at >= self.counts.len() {
            at = self.counts.len();
            self.buckets[bucket] = self.base + at as u32;
            self.counts.push(Count { sender, entity, streams: 0, earlier });
        }
        &mut self.counts[at].streams
    }

    #[cold]
    fn grow(&mut self) {
        self.buckets.resize((2 * self.buckets.len()).max(64), 0);
        self.relink();
    }

    fn relink(&mut self) {
        self.buckets.fill(0);
        self.base = 1;
        for at in 0..self.counts.len() {
            let bucket = self.bucket(self.counts[at].sender, self.counts[at].entity);
            self.counts[at].earlier =
                std::mem::replace(&mut self.buckets[bucket], at as u32 + 1).wrapping_sub(1);
        }
    }

    pub(crate) fn counts(&self) -> &[Count] {
        &self.counts
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        if self.counts.is_empty() {
            return;
        }
        self.base += self.counts.len() as u32;
        self.counts.clear();
        if self.base > u32::MAX / 2 {
            self.relink();
        }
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
                rolls.base += 1 << 28;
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
