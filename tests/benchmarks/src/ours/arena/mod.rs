//! The game in [`crate::arena`], as Behaviors wired by events.

mod with_grid;
#[cfg(feature = "peers")]
mod with_pairs;

use crate::harness::Case;

/// The way in which ecs-core finds collisions with the same code as the peers.
pub const SHARED_GRID: &str = "shared grid";

/// A build without the peers may be linked to a release that has no search for pairs.
pub fn cases(population: usize) -> Vec<Case> {
    vec![
        with_grid::game::case(population).way(SHARED_GRID),
        #[cfg(feature = "peers")]
        with_pairs::game::case(population).way("pairs"),
    ]
}
