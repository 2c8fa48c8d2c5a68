//! A tree of boxes over some points, whose shape is fixed once it is built.
//!
//! Leaves hold 16 points and nodes 8 boxes, axis by axis, so that all are tested at once. The children
//! of the node `n` are those from `8 * n` on in the level below. Points may move and go: the boxes
//! then grow, and are fitted again from time to time.

use super::Point;
use crate::storage::lanes::LANES;
use crate::storage::sweep::prefetch;
use std::array::from_fn;

pub(super) const LEAF: usize = 2 * LANES;
pub(super) const FAN: usize = LANES;

/// It is built anew once its leaves have grown by this factor, on average.
const WORST_GROWTH: f32 = 1.3;

#[derive(Clone, Copy)]
pub(super) struct Item {
    pub(super) point: Point,
    pub(super) slot: u32,
}

/// An empty place has NaN, which is near nothing.
#[derive(Clone)]
#[repr(align(64))]
pub(super) struct Leaf {
    pub(super) axes: [[f32; LEAF]; 3],
    pub(super) slots: [u32; LEAF],
}

#[derive(Clone, Copy)]
struct Bounds {
    low: Point,
    high: Point,
}

#[derive(Clone)]
#[repr(align(32))]
pub(super) struct Node {
    pub(super) low: [[f32; FAN]; 3],
    pub(super) high: [[f32; FAN]; 3],
    /// No slot in each child is lower.
    pub(super) first: [u32; FAN],
}

/// As `f32::max`, but in one instruction: `b` if either is NaN.
#[inline(always)]
fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline(always)]
fn smaller(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

impl Bounds {
    const EMPTY: Self = Self { low: [f32::INFINITY; 3], high: [f32::NEG_INFINITY; 3] };

    #[inline(always)]
    fn around(self, point: Point) -> Self {
        let low = from_fn(|axis| smaller(point[axis], self.low[axis]));
        Self { low, high: from_fn(|axis| larger(point[axis], self.high[axis])) }
    }

    #[inline(always)]
    fn of<const N: usize>(low: &[[f32; N]; 3], high: &[[f32; N]; 3]) -> Self {
        let low = from_fn(|axis| low[axis].iter().fold(f32::INFINITY, |all, &it| smaller(it, all)));
        let most =
            |axis: usize| high[axis].iter().fold(f32::NEG_INFINITY, |all, &it| larger(it, all));
        Self { low, high: from_fn(most) }
    }

    #[inline(always)]
    fn sides(self) -> Point {
        from_fn(|axis| larger(self.high[axis] - self.low[axis], 0.0))
    }

    fn size(self) -> f32 {
        self.sides().iter().sum()
    }
}

impl Leaf {
    pub(super) const EMPTY: Self = Self { axes: [[f32::NAN; LEAF]; 3], slots: [u32::MAX; LEAF] };

    #[inline(always)]
    pub(super) fn set(&mut self, at: usize, point: Point) {
        (0..3).for_each(|axis| self.axes[axis][at] = point[axis]);
    }

    pub(super) fn items(&self) -> impl Iterator<Item = Item> {
        let item = |at| Item { point: from_fn(|axis| self.axes[axis][at]), slot: self.slots[at] };
        (0..LEAF).map(item).filter(|item| !item.point[0].is_nan())
    }
}

impl Node {
    const EMPTY: Self = Self {
        low: [[f32::INFINITY; FAN]; 3],
        high: [[f32::NEG_INFINITY; FAN]; 3],
        first: [u32::MAX; FAN],
    };

    #[inline(always)]
    fn get(&self, at: usize) -> Bounds {
        Bounds {
            low: from_fn(|axis| self.low[axis][at]),
            high: from_fn(|axis| self.high[axis][at]),
        }
    }

    #[inline(always)]
    fn set(&mut self, at: usize, bounds: Bounds) {
        for axis in 0..3 {
            (self.low[axis][at], self.high[axis][at]) = (bounds.low[axis], bounds.high[axis]);
        }
    }
}

#[derive(Default)]
pub(super) struct Tree {
    pub(super) leaves: Vec<Leaf>,
    /// From the parents of the leaves up. There may be spare ones above the root.
    pub(super) levels: Vec<Vec<Node>>,
    pub(super) height: usize,
    /// That of each leaf when it was built.
    sizes: Vec<f32>,
    /// How many points it has.
    pub(super) len: usize,
    /// How many have moved or gone since the boxes were fitted.
    changes: usize,
}

/// Orders `items` so that each leaf, and each aligned run of two, four, eight and so on, is compact.
fn arrange(items: &mut [Item]) {
    if items.len() <= LEAF {
        return;
    }
    let sides = items.iter().fold(Bounds::EMPTY, |all, item| all.around(item.point)).sides();
    let axis = (1..3).fold(0, |best, axis| if sides[axis] > sides[best] { axis } else { best });
    let half = items.len().div_ceil(LEAF).next_power_of_two() / 2 * LEAF;
    // Equal points go by slot, so that the first of a crowd is found without looking at the rest.
    items.select_nth_unstable_by_key(half, |item| {
        let bits = item.point[axis % 3].to_bits().cast_signed();
        i64::from(bits ^ (bits >> 31 & i32::MAX)) << 32 | i64::from(item.slot)
    });
    let (low, high) = items.split_at_mut(half);
    arrange(low);
    arrange(high);
}

impl Tree {
    /// Becomes a tree of `items`, and leaves them in the order of their places.
    pub(super) fn build(&mut self, items: &mut [Item]) {
        arrange(items);
        self.clear();
        self.len = items.len();
        for chunk in items.chunks(LEAF) {
            let mut leaf = Leaf::EMPTY;
            for (at, item) in chunk.iter().enumerate() {
                leaf.set(at, item.point);
                leaf.slots[at] = item.slot;
            }
            self.leaves.push(leaf);
        }
        let mut below = self.leaves.len();
        while below > usize::from(self.height != 0) {
            below = below.div_ceil(FAN);
            self.height += 1;
            self.levels.resize_with(self.levels.len().max(self.height), Vec::new);
            self.levels[self.height - 1].clear();
            self.levels[self.height - 1].resize(below, Node::EMPTY);
        }
        self.fit();
        self.sizes
            .extend((0..self.leaves.len()).map(|at| self.levels[0][at / FAN].get(at % FAN).size()));
    }

    pub(super) fn clear(&mut self) {
        self.leaves.clear();
        self.sizes.clear();
        (self.height, self.len, self.changes) = (0, 0, 0);
    }

    pub(super) fn items(&self) -> impl Iterator<Item = Item> {
        self.leaves.iter().flat_map(Leaf::items)
    }

    /// Starts to fetch the leaf of `place`, those nearest to it, and their parent.
    #[inline(always)]
    pub(super) fn prefetch(&self, place: usize, is_flat: bool) {
        let at = place / LEAF;
        if let Some(node) = self.levels[0].get(at / FAN) {
            [&node.low[0], &node.low[2], &node.high[1]].into_iter().for_each(|it| prefetch(it));
        }
        for leaf in self.leaves.iter().skip(at / 4 * 4).take(4) {
            leaf.axes[..3 - usize::from(is_flat)].iter().for_each(|it| prefetch(it));
            prefetch(&leaf.slots);
        }
    }

    /// Makes each box as small as it can be.
    fn fit(&mut self) {
        let lowest = |slots: &[u32]| slots.iter().copied().fold(u32::MAX, u32::min);
        for (at, leaf) in self.leaves.iter().enumerate() {
            let parent = &mut self.levels[0][at / FAN];
            parent.set(at % FAN, Bounds::of(&leaf.axes, &leaf.axes));
            parent.first[at % FAN] = lowest(&leaf.slots);
        }
        for level in 1..self.height {
            let (below, above) = self.levels.split_at_mut(level);
            for (at, node) in below[level - 1].iter().enumerate() {
                let parent = &mut above[0][at / FAN];
                parent.set(at % FAN, Bounds::of(&node.low, &node.high));
                parent.first[at % FAN] = lowest(&node.first);
            }
        }
        self.changes = 0;
    }

    /// Fits the boxes again if enough has changed, or if it `must`. Returns whether it should rather
    /// be built anew.
    pub(super) fn is_worn_out(&mut self, must: bool) -> bool {
        let room = self.leaves.len() * LEAF;
        if self.changes == 0 || !must && self.changes < room / 4 {
            return false;
        }
        self.fit();
        let growth = self.sizes.iter().enumerate().map(|(at, &built)| {
            let now = self.levels[0][at / FAN].get(at % FAN).size();
            if now <= built { 1.0 } else { (now / built).min(4.0) }
        });
        growth.sum::<f32>() > WORST_GROWTH * self.sizes.len() as f32 || 2 * self.len + LEAF < room
    }

    /// Moves the point at `place`, unless that takes it far from its leaf. Returns whether it has.
    /// Unless the boxes are to `grow`, they must be fitted before the next look-up.
    #[inline]
    pub(super) fn shift(&mut self, place: usize, point: Point, grow: bool) -> bool {
        let mut at = place / LEAF;
        let bounds = self.levels[0][at / FAN].get(at % FAN);
        let out =
            |axis: usize| larger(bounds.low[axis] - point[axis], point[axis] - bounds.high[axis]);
        let out = larger(larger(out(0), out(1)), out(2));
        if out > self.sizes[at] / 2.0 {
            return false;
        }
        self.leaves[at].set(place % LEAF, point);
        self.changes += 1;
        if grow && out > 0.0 {
            for level in &mut self.levels[..self.height] {
                let parent = &mut level[at / FAN];
                parent.set(at % FAN, parent.get(at % FAN).around(point));
                at /= FAN;
            }
        }
        true
    }

    pub(super) fn remove(&mut self, place: usize) {
        let leaf = &mut self.leaves[place / LEAF];
        leaf.set(place % LEAF, [f32::NAN; 3]);
        leaf.slots[place % LEAF] = u32::MAX;
        self.changes += 1;
        self.len -= 1;
    }
}
