//! Going down a tree to what is near a point.
//!
//! All of it is inlined into a [`Job`](crate::storage::lanes::Job), and so has no recursion.

use super::Point;
use super::tree::{FAN, LEAF, Leaf, Node, Tree};
use crate::storage::lanes::{LANES, Lanes};

/// No tree of 2^32 points has more levels.
const MOST_LEVELS: usize = 10;
const PLACES: [u32; LEAF] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// Orders by a squared distance, and then by slot.
#[inline(always)]
pub(super) fn rank(distance: f32, slot: u32) -> u64 {
    u64::from(distance.to_bits()) << 32 | u64::from(slot)
}

#[inline(always)]
fn half<T>(all: &[T; LEAF], which: usize) -> &[T; LANES] {
    &all.as_chunks().0[which]
}

/// Takes the slots that are within a distance.
pub(super) trait Collect {
    /// The first `count` of `slots`.
    fn add(&mut self, slots: [u32; LANES], count: usize);
}

/// Takes the rank of each point that is within `bound`, which it may lower.
pub(super) trait Choose {
    fn offer(&mut self, rank: u64, bound: &mut u64);
}

/// A point, ready to be compared with eight at a time.
pub(super) struct Probe<L: Lanes> {
    lanes: L,
    point: [L::Floats; 3],
    /// Whether it and all points have a `z` of 0.
    is_flat: bool,
    /// The slot that is not to be found.
    own: u32,
}

impl<L: Lanes> Probe<L> {
    #[inline(always)]
    pub(super) fn new(lanes: L, [x, y, z]: Point, are_all_flat: bool, own: u32) -> Self {
        let point = [lanes.splat(x), lanes.splat(y), lanes.splat(z)];
        Self { lanes, point, is_flat: are_all_flat && z == 0.0, own }
    }

    /// As [`squared`](super::squared).
    #[inline(always)]
    fn squared(&self, gap: impl Fn(usize) -> L::Floats) -> L::Floats {
        let lanes = self.lanes;
        let flat = lanes.add(lanes.square(gap(0)), lanes.square(gap(1)));
        if self.is_flat { flat } else { lanes.add(flat, lanes.square(gap(2))) }
    }

    #[inline(always)]
    fn to_points(&self, leaf: &Leaf, which: usize) -> L::Floats {
        let lanes = self.lanes;
        let all = self.squared(
            #[inline(always)]
            |axis| lanes.sub(lanes.load(half(&leaf.axes[axis], which)), self.point[axis]),
        );
        lanes.strike(all, half(&leaf.slots, which), self.own)
    }

    #[inline(always)]
    fn to_boxes(&self, node: &Node) -> L::Floats {
        let lanes = self.lanes;
        self.squared(
            #[inline(always)]
            |axis| {
                let (low, high) = (lanes.load(&node.low[axis]), lanes.load(&node.high[axis]));
                lanes.sub(lanes.max(low, lanes.min(high, self.point[axis])), self.point[axis])
            },
        )
    }

    /// `limit` is a squared distance.
    #[inline(always)]
    pub(super) fn collect_leaf(&self, leaf: &Leaf, limit: f32, found: &mut impl Collect) {
        for which in 0..2 {
            let near = self.lanes.at_most(self.to_points(leaf, which), self.lanes.splat(limit));
            found.add(self.lanes.pack(half(&leaf.slots, which), near), near.count_ones() as usize);
        }
    }

    /// The same for a tree.
    #[inline(always)]
    pub(super) fn collect(&self, tree: &Tree, limit: f32, found: &mut impl Collect) {
        const ROOM: usize = (MOST_LEVELS * FAN).next_power_of_two();
        // Each on the stack is the number of a node, with its level, from 1, in the highest bits.
        const LEVEL: u32 = 28;
        let (mut stack, mut len) = ([0; ROOM + LANES], usize::from(tree.len != 0));
        stack[0] = (tree.height as u32) << LEVEL;
        while len != 0 {
            len -= 1;
            let (level, at) = (stack[len % ROOM] >> LEVEL, stack[len % ROOM] % (1 << LEVEL));
            // An infinite limit takes in even the boxes of children that are not there.
            let Some(node) = tree.levels[level as usize - 1].get(at as usize) else { continue };
            let mut near = self.lanes.at_most(self.to_boxes(node), self.lanes.splat(limit));
            if level > 1 {
                let first = (level - 1) << LEVEL | (at * FAN as u32);
                let children = self.lanes.pack(half(&PLACES, 0), near);
                for (place, child) in stack[len % ROOM..][..LANES].iter_mut().zip(children) {
                    *place = first + child;
                }
                len += near.count_ones() as usize;
                continue;
            }
            while near != 0 {
                if let Some(leaf) =
                    tree.leaves.get(at as usize * FAN + near.trailing_zeros() as usize)
                {
                    self.collect_leaf(leaf, limit, found);
                }
                near &= near - 1;
            }
        }
    }

    #[inline(always)]
    fn limit(&self, bound: u64) -> L::Floats {
        self.lanes.splat(f32::from_bits((bound >> 32) as u32))
    }

    /// Offers the points of `leaf`, the nearest first.
    #[inline(always)]
    pub(super) fn offer_leaf(&self, leaf: &Leaf, bound: &mut u64, chooser: &mut impl Choose) {
        let (lanes, mut low, mut high) =
            (self.lanes, self.to_points(leaf, 0), self.to_points(leaf, 1));
        loop {
            let limit = self.limit(*bound);
            if lanes.at_most(low, limit) | lanes.at_most(high, limit) == 0 {
                return;
            }
            let least = lanes.least(lanes.min(low, lanes.min(high, limit)));
            let bits = [lanes.at_most(low, least), lanes.at_most(high, least)];
            let place = u16::from_le_bytes(bits).trailing_zeros();
            let rank = rank(lanes.to_array(least)[0], leaf.slots[place as usize % LEAF]);
            if rank <= *bound {
                chooser.offer(rank, bound);
            }
            low = lanes.strike(low, half(&PLACES, 0), place);
            high = lanes.strike(high, half(&PLACES, 1), place);
        }
    }

    /// Offers the points of `tree`, going to the nearest boxes first.
    #[inline(always)]
    pub(super) fn offer(&self, tree: &Tree, bound: &mut u64, chooser: &mut impl Choose) {
        let Some(root) = tree.levels[..tree.height].last().and_then(|level| level.first()) else {
            return;
        };
        let (lanes, mut level, mut at) = (self.lanes, tree.height - 1, 0);
        // For each node on the way down, the distances to the boxes that have yet to be visited.
        let mut left = self.to_boxes(root);
        let mut above = [left; MOST_LEVELS];
        loop {
            let limit = self.limit(*bound);
            while lanes.at_most(left, limit) == 0 {
                (level, at) = (level + 1, at / FAN);
                if level == tree.height {
                    return;
                }
                left = above[level];
            }
            let least = lanes.least(lanes.min(left, limit));
            let place = lanes.at_most(left, least).trailing_zeros();
            left = lanes.strike(left, half(&PLACES, 0), place);
            let (child, distance) = (at * FAN + place as usize, lanes.to_array(least)[0]);
            if distance.to_bits() == (*bound >> 32) as u32
                && rank(distance, tree.levels[level][at].first[child % FAN]) > *bound
            {
            } else if level == 0 {
                if let Some(leaf) = tree.leaves.get(child) {
                    self.offer_leaf(leaf, bound, chooser);
                }
            } else if let Some(node) = tree.levels[level - 1].get(child) {
                above[level] = left;
                (level, at, left) = (level - 1, child, self.to_boxes(node));
            }
        }
    }
}
