//! The spatial grid, which is the same code for every library. It holds the bullets, since they
//! are few, and each creature then looks into one cell.

use glam::Vec2;

use super::rules::{REACH, SIDE};

const CELLS: usize = 512;
const END: u32 = u32::MAX;

struct Shot<H> {
    position: Vec2,
    /// The squared distance and the id of the best target so far.
    rank: (f32, u32),
    target: Option<H>,
}

struct Link {
    shot: u32,
    next: u32,
}

/// Each cell heads a list of the shots that reach into it.
pub struct Grid<H> {
    /// A bit for each cell. Unlike `heads`, it fits the nearest cache.
    occupied: Vec<u64>,
    heads: Vec<u32>,
    links: Vec<Link>,
    shots: Vec<Shot<H>>,
}

impl<H> Default for Grid<H> {
    fn default() -> Self {
        Self {
            occupied: vec![0; CELLS * CELLS / 64],
            heads: vec![END; CELLS * CELLS],
            links: Vec::new(),
            shots: Vec::new(),
        }
    }
}

#[inline]
fn lane(at: f32) -> usize {
    ((at * (CELLS as f32 / SIDE)) as u32 as usize).min(CELLS - 1)
}

impl<H: Copy> Grid<H> {
    pub fn clear(&mut self) {
        self.occupied.fill(0);
        self.links.clear();
        self.shots.clear();
    }

    #[inline]
    fn head(&self, cell: usize) -> u32 {
        if self.occupied[cell / 64] >> (cell % 64) & 1 == 1 { self.heads[cell] } else { END }
    }

    pub fn add_shot(&mut self, position: Vec2) {
        let shot = self.shots.len() as u32;
        self.shots.push(Shot { position, rank: (REACH * REACH, 0), target: None });
        for row in lane(position.y - REACH)..lane(position.y + REACH) + 1 {
            for column in lane(position.x - REACH)..lane(position.x + REACH) + 1 {
                let cell = row * CELLS + column;
                self.links.push(Link { shot, next: self.head(cell) });
                self.heads[cell] = self.links.len() as u32 - 1;
                self.occupied[cell / 64] |= 1 << (cell % 64);
            }
        }
    }

    /// Makes a creature the target of each shot to which it is the nearest in reach. The lower id
    /// wins a tie.
    #[inline]
    pub fn offer(&mut self, handle: H, id: u32, position: Vec2) {
        let mut next = self.head(lane(position.y) * CELLS + lane(position.x));
        while let Some(link) = self.links.get(next as usize) {
            let shot = &mut self.shots[link.shot as usize];
            let rank = (shot.position.distance_squared(position), id);
            if rank < shot.rank {
                (shot.rank, shot.target) = (rank, Some(handle));
            }
            next = link.next;
        }
    }

    /// Each shot's target, in the order in which the shots were added.
    pub fn targets(&self) -> impl Iterator<Item = Option<H>> {
        self.shots.iter().map(|shot| shot.target)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::rules::recruit;

    #[test]
    fn targets_are_those_of_an_exhaustive_search() {
        let place = |id| recruit(id).position / 16.0;
        let (shots, creatures) = (0..300, 300..2_000);
        let mut grid = Grid::default();
        grid.add_shot(place(300));
        grid.clear();
        shots.clone().for_each(|id| grid.add_shot(place(id)));
        creatures.clone().for_each(|id| grid.offer(id, id, place(id)));
        let expected: Vec<_> = shots
            .map(|shot| {
                let distance = |id| place(id).distance_squared(place(shot));
                let near = creatures.clone().filter(|&id| distance(id) < REACH * REACH);
                near.min_by_key(|&id| distance(id).to_bits())
            })
            .collect();
        assert!(expected.contains(&None) && expected.iter().any(Option::is_some));
        assert_eq!(grid.targets().collect::<Vec<_>>(), expected);
    }
}
