//! Finding entities by a value or by a place.
//! `use ecs_core::search::*` brings [`Spatial`], and the methods for worlds and for `cx`.
//!
//! Look-ups are exact, and there is nothing to tune or to rebuild. A point is *near* another if
//! `dx*dx + dy*dy + dz*dz <= radius*radius`, in `f32`. One that is not finite is near nothing.
//! Entities that are switched off are never found.
//!
//! ```
//! use ecs_core::{prelude::*, search::*};
//!
//! #[attribute(spatial)]
//! struct Position(f32, f32);
//!
//! impl Spatial for Position {
//!     fn point(&self) -> [f32; 3] {
//!         [self.0, self.1, 0.0]
//!     }
//! }
//! # #[world(attributes = Position)] struct Game;
//! # let mut game = Game::new();
//! let (far, near) = (game.spawn(Position(3.0, 4.0)), game.spawn(Position(1.0, 0.0)));
//! let found = game.nearest::<Position>([0.0; 3], 5.0).map(|(entity, _)| entity);
//! assert_eq!(found.collect::<Vec<_>>(), [near, far]);
//! ```

mod api;
pub(crate) mod by_place;
mod cells;
mod forest;
mod found;
mod grid;
mod pairs;
mod probe;
mod tree;

pub use crate::logic::searchable::{Indexed, Spatial};
pub use api::{CxPairs, CxPairsBetween, CxSearch, WorldSearch};
pub use found::{FoundEntities, Nearest, Within};
pub use pairs::Pairs;

use crate::base::entity::Entity;
use crate::storage::column::tracking::Searched;
use crate::storage::entities::Entities;

type Point = [f32; 3];

/// The one formula for distances. Each step of it is monotonic, so a box is never further away than
/// a point inside it.
#[inline(always)]
fn squared([dx, dy, dz]: Point) -> f32 {
    dx * dx + dy * dy + dz * dz
}

#[inline(always)]
fn is_finite(point: Point) -> bool {
    point.iter().all(|coordinate| coordinate.is_finite())
}

/// What one look-up can find.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub(crate) values: Searched<'a>,
    pub(crate) entities: &'a Entities,
    /// The entity that asks.
    pub(crate) own: Option<Entity>,
}

impl Scope<'_> {
    #[inline(always)]
    pub(crate) fn admits(&self, slot: u32) -> bool {
        self.own.is_none_or(|own| own.slot() != slot) && !self.entities.off.has(slot)
    }
}
