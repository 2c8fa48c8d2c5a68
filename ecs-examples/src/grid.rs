//! A spatial grid, which finds overlapping circles without trying every pair.

use crate::motion::FIELD;
use glam::{UVec2, Vec2};

const CELL: f32 = 64.0;
const COLUMNS: u32 = (2.0 * FIELD.x / CELL) as u32 + 1;
const ROWS: u32 = (2.0 * FIELD.y / CELL) as u32 + 1;

/// Circles, each with a `T`, filed under every cell that their bounding box reaches.
#[derive(Clone)]
pub struct Grid<T> {
    cells: Vec<Vec<(Vec2, f32, T)>>,
}

impl<T: Copy> Default for Grid<T> {
    fn default() -> Self {
        Self { cells: vec![Vec::new(); (COLUMNS * ROWS) as usize] }
    }
}

/// Points off the field belong to the nearest cell.
fn cell_of(point: Vec2) -> UVec2 {
    ((point + FIELD) / CELL).as_uvec2().min(UVec2::new(COLUMNS - 1, ROWS - 1))
}

impl<T: Copy> Grid<T> {
    /// Forgets all circles.
    pub fn clear(&mut self) {
        self.cells.iter_mut().for_each(Vec::clear);
    }

    /// Adds a circle, and calls `overlaps` once for each earlier one that it overlaps.
    pub fn insert(&mut self, at: Vec2, radius: f32, value: T, mut overlaps: impl FnMut(T)) {
        let (first, last) = (cell_of(at - radius), cell_of(at + radius));
        for y in first.y..=last.y {
            for x in first.x..=last.x {
                let cell = &mut self.cells[(y * COLUMNS + x) as usize];
                for &(other_at, other_radius, other) in cell.iter() {
                    let reach = radius + other_radius;
                    // Two circles can share several cells. Only the first of those reports them.
                    if at.distance_squared(other_at) < reach * reach
                        && first.max(cell_of(other_at - other_radius)) == UVec2::new(x, y)
                    {
                        overlaps(other);
                    }
                }
                cell.push((at, radius, value));
            }
        }
    }
}
