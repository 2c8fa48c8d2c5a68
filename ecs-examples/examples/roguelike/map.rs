//! The walls and floors of one level.

use ecs_core::Random;
use ecs_core::prelude::*;
use std::collections::BTreeSet;

pub const WIDTH: i32 = 48;
pub const HEIGHT: i32 = 14;
const SIGHT: i32 = 7;

/// Where an entity stands or lies. An item in a pack has none.
#[attribute]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position(pub i32, pub i32);

impl Position {
    pub fn distance(self, other: Self) -> i32 {
        (self.0 - other.0).abs() + (self.1 - other.1).abs()
    }
}

#[resource]
#[derive(Default)]
pub struct Map {
    pub depth: u32,
    pub floor: BTreeSet<Position>,
}

impl Map {
    /// Digs a row of rooms, each joined to the last. Also returns the tiles of each room.
    pub fn dig(depth: u32, rng: &mut Random) -> (Self, Vec<Vec<Position>>) {
        let mut floor = BTreeSet::new();
        let mut rooms = Vec::new();
        let mut last_door = None;
        for left in (1..WIDTH).step_by(12) {
            let (width, height) = (rng.range(4..=9), rng.range(3..=6));
            let corner = Position(left + rng.range(0..=10 - width), rng.range(1..HEIGHT - height));
            let room = area(corner, Position(corner.0 + width - 1, corner.1 + height - 1));
            let door = room[rng.range(0..room.len())];
            if let Some(last) = last_door.replace(door) {
                let bend = Position(door.0, last.1);
                floor.extend(area(last, bend).into_iter().chain(area(bend, door)));
            }
            floor.extend(&room);
            rooms.push(room);
        }
        (Self { depth, floor }, rooms)
    }

    /// Whether `to` is near `from`, with no wall on the line between them.
    pub fn in_sight(&self, from: Position, to: Position) -> bool {
        let (dx, dy) = (to.0 - from.0, to.1 - from.1);
        let steps = dx.abs().max(dy.abs());
        let along = |length: i32, step: i32| (2 * length * step + steps).div_euclid(2 * steps);
        let tile = |step| Position(from.0 + along(dx, step), from.1 + along(dy, step));
        steps <= SIGHT && (1..steps).all(|step| self.floor.contains(&tile(step)))
    }
}

/// The tiles of the rectangle with these corners, row by row.
pub fn area(a: Position, b: Position) -> Vec<Position> {
    let row = |y| (a.0.min(b.0)..=a.0.max(b.0)).map(move |x| Position(x, y));
    (a.1.min(b.1)..=a.1.max(b.1)).flat_map(row).collect()
}
