//! What several test modules share.

use ecs_core::prelude::*;
use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicIsize, Ordering};

/// Scrambles two numbers into one.
pub fn mix(a: u64, b: u64) -> u64 {
    let x = (a ^ b.rotate_left(29)).wrapping_add(0x9e37_79b9_7f4a_7c15);
    let x = (x ^ x >> 31).wrapping_mul(0xd6e8_feb8_6659_fd93);
    let x = (x ^ x >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
    x ^ x >> 32
}

/// Seeded choices that owe nothing to the library's own generator.
pub struct Dice(pub u64);

impl Dice {
    pub fn roll(&mut self) -> u64 {
        self.0 = mix(self.0, 1);
        self.0
    }

    pub fn below(&mut self, bound: usize) -> usize {
        (self.roll() % bound as u64) as usize
    }

    pub fn pick<T: Copy>(&mut self, from: &[T]) -> T {
        from[self.below(from.len())]
    }
}

/// One way of running a world's steps.
#[derive(Clone, Copy, Debug)]
pub struct Path {
    pub baseline: bool,
    pub threads: usize,
}

impl Path {
    pub const ALONE: Self = Self { baseline: false, threads: 1 };
    pub const SHARED: Self = Self { baseline: false, threads: 3 };
    pub const ALL: [Self; 4] = [
        Self { baseline: true, threads: 1 },
        Self::ALONE,
        Self { baseline: true, threads: 2 },
        Self::SHARED,
    ];

    pub fn force<W: World>(self, mut world: W) -> W {
        world.set_threads(self.threads);
        ecs_core::__private::force_path(&mut world, self.baseline, self.threads > 1);
        world
    }
}

/// Counts the [`Token`]s that were made from it and not yet dropped.
#[derive(Clone, Default)]
pub struct Census(Arc<AtomicIsize>);

impl Census {
    pub fn token(&self) -> Token {
        self.0.fetch_add(1, Ordering::Relaxed);
        Token(self.clone())
    }

    pub fn alive(&self) -> isize {
        self.0.load(Ordering::Relaxed)
    }
}

/// A value whose construction and drop are counted.
pub struct Token(Census);

impl Clone for Token {
    fn clone(&self) -> Self {
        self.0.token()
    }
}

impl Drop for Token {
    fn drop(&mut self) {
        self.0.0.fetch_sub(1, Ordering::Relaxed);
    }
}

thread_local! {
    static LOG: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

/// Adds a line to this test's log. Handlers run on the host's thread, so they all share it.
pub fn log(line: impl Into<String>) {
    LOG.with_borrow_mut(|log| log.push(line.into()));
}

/// The lines logged since the last call.
pub fn logged() -> Vec<String> {
    LOG.take()
}
