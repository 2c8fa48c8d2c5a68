//! What each contestant does to one entity, in each row.

use crate::data::{DT, digest, mix, position, total};

pub const COUNT: usize = 10_000;
pub const WIND: [f32; 3] = [0.5, 0.0, -0.25];

pub type Point = [f32; 3];

#[derive(Clone, Copy, PartialEq)]
pub enum Habit {
    /// Moves, and faster with an optional boost, which this many in a hundred have.
    Boost(usize),
    Wind,
    Roll,
    /// Moves towards another entity's home.
    PeekOther,
    /// Moves towards where another entity was.
    PeekOwn,
    Branch,
    PostRarely,
    Guard,
}

/// Whom the entity `id` follows.
pub fn leader(id: usize) -> usize {
    mix(id as u64) as usize % COUNT
}

pub fn home(id: usize) -> Point {
    position(COUNT - id)
}

/// How many ticks the entity `id` counts down at first.
pub fn fuse(id: usize) -> u32 {
    1 + id as u32 % 1000
}

pub fn level(id: usize) -> f32 {
    (id % 4000) as f32
}

#[inline]
pub fn advance(at: &mut Point, velocity: Point, factor: f32) {
    (0..3).for_each(|axis| at[axis] += velocity[axis] * factor);
}

#[inline]
pub fn boost(at: &mut Point, velocity: Point, boost: Option<f32>) {
    advance(at, velocity, DT * boost.unwrap_or(1.0));
}

#[inline]
pub fn blow(at: &mut Point, velocity: Point, wind: Point) {
    advance(at, [velocity[0] + wind[0], velocity[1] + wind[1], velocity[2] + wind[2]], DT);
}

#[inline]
pub fn approach(at: &mut Point, goal: Point) {
    advance(at, [goal[0] - at[0], goal[1] - at[1], goal[2] - at[2]], 1e-4);
}

#[inline]
pub fn wrap(at: &mut Point, velocity: Point) {
    if at[1] > 200.0 {
        *at = [at[0], 0.0, 0.0];
    } else {
        advance(at, velocity, DT);
    }
}

/// Counts down, and returns whether that has run out, as it does once in a thousand times.
#[inline]
pub fn count_down(left: &mut u32) -> bool {
    *left -= 1;
    let is_out = *left == 0;
    if is_out {
        *left = 1000;
    }
    is_out
}

#[inline]
pub fn confine(level: f32) -> f32 {
    level.clamp(0.0, 5000.0)
}

/// Others roll from one stream, as is quickest, so of a roll only its range is compared.
pub fn checksum(habit: Habit, points: impl Iterator<Item = Point>) -> u64 {
    match habit {
        Habit::Roll => points.filter(|at| at[2] > 0.0 && at[2] < 1.0).count() as u64,
        _ => total(points.map(|at| digest(&[&at]))),
    }
}
