//! A queue in two stacks, which costs less per item than a ring.

/// Up to this many items are committed one by one.
const FEW: usize = 16;

pub(super) struct Fifo<T> {
    /// The front of the queue, first item last.
    pub(super) committed: Vec<T>,
    /// The back of the queue: what came after the last commit.
    pub(super) fresh: Vec<T>,
}

impl<T: Copy> Fifo<T> {
    pub(super) fn new() -> Self {
        Self { committed: Vec::new(), fresh: Vec::new() }
    }

    /// The items, front to back.
    pub(super) fn iter(&self) -> impl Iterator<Item = T> {
        self.committed.iter().rev().chain(&self.fresh).copied()
    }

    /// Takes the first committed item.
    #[inline]
    pub(super) fn pop(&mut self) -> T {
        self.committed.pop().expect("each request is whole")
    }

    /// Moves the fresh items to the front, in their order.
    #[inline]
    pub(super) fn commit(&mut self) {
        if self.fresh.len() > FEW {
            self.fresh.reverse();
            if self.committed.is_empty() {
                return std::mem::swap(&mut self.committed, &mut self.fresh);
            }
            return self.committed.append(&mut self.fresh);
        }
        while let Some(item) = self.fresh.pop() {
            self.committed.push(item);
        }
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.committed.shrink_to_fit();
        self.fresh.shrink_to_fit();
    }

    pub(super) fn clear(&mut self) {
        self.committed.clear();
        self.fresh.clear();
    }

    /// Becomes equal to `source`, in the memory that it has.
    pub(super) fn copy(&mut self, source: &Self) {
        self.committed.clone_from(&source.committed);
        self.fresh.clone_from(&source.fresh);
    }
}
