//! A number beside each request, for an observer that wants to know what made it.

use super::fifo::Fifo;

/// It follows the queue only where requests change places, and catches up on the rest by their counts.
pub(super) struct Marks {
    all: Fifo<u32>,
    /// That of the requests that are made from now on.
    current: u32,
}

impl Marks {
    pub(super) fn new() -> Self {
        Self { all: Fifo::new(), current: 0 }
    }

    /// Gives `mark` to the requests that follow the `fresh` ones.
    pub(super) fn set(&mut self, fresh: usize, mark: u32) {
        self.all.fresh.resize(fresh, self.current);
        self.current = mark;
    }

    /// Follows a commit of `fresh` requests, ahead of `committed` ones.
    #[cold]
    pub(super) fn commit(&mut self, committed: usize, fresh: usize) {
        self.all.committed.resize(committed, 0);
        self.all.fresh.resize(fresh, self.current);
        self.all.commit();
    }

    /// Follows the request at `place` to the front of the `committed` ones.
    pub(super) fn put_first(&mut self, committed: usize, place: usize) {
        self.all.committed.resize(committed, 0);
        self.all.committed[place..].rotate_left(1);
    }

    /// That of the first of the `committed` requests.
    pub(super) fn first(&self, committed: usize) -> u32 {
        self.all.committed.get(committed.wrapping_sub(1)).copied().unwrap_or(0)
    }
}
