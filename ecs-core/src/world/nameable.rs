//! Bounds for helpers that are generic over queries.
//!
//! ```
//! use ecs_core::prelude::*;
//! use ecs_core::queries::{QueryItem, ReadQuery};
//!
//! fn only<W: World, Q: ReadQuery<W>>(world: &W) -> Option<QueryItem<'_, W, Q>> {
//!     let mut all = world.query::<Q>();
//!     all.next().filter(|_| all.next().is_none())
//! }
//! # #[attribute] struct Crown(u8);
//! # #[world(attributes = Crown)] struct Game;
//! # let mut game = Game::new();
//! let king = game.spawn(Crown(3));
//! assert_eq!(only::<_, (Entity, &Crown)>(&game).map(|found| found.0), Some(king));
//! ```
//!
//! The others are for `query_mut`, `others` and `join`:
//!
//! ```
//! # use ecs_core::prelude::*;
//! use ecs_core::{Behavior, queries::*};
//!
//! fn all<W: World, Q: WriteQuery<W>>(world: &mut W) -> QueryIter<'_, W, Q> {
//!     world.query_mut::<Q>()
//! }
//!
//! fn another<'a, B: Behavior, Q: OthersQuery<B>>(cx: &Cx<'a, B>) -> Option<OthersItem<'a, B, Q>> {
//!     cx.others::<Q>().next()
//! }
//!
//! fn first<'a, J: Joinable<'a>>(views: J) -> Option<JoinItem<'a, J>> {
//!     join(views).next()
//! }
//! # #[attribute] struct Crown(u8);
//! # #[world(attributes = Crown)] struct Game;
//! # let mut game = Game::new();
//! # game.spawn(Crown(3));
//! # assert_eq!(all::<_, &mut Crown>(&mut game).count(), 1);
//! ```
//!
//! Each stands for traits that the library's `unsafe` code trusts, so none can be implemented.

use super::query::{Disjoint, Query, ReadOnly};
use crate::engine::schema::Schema;
use crate::logic::iter::Iter;
use crate::logic::marked::Marked;
use crate::logic::views::{Join, PeekQuery};
use crate::storage::source::{Handles, Source};

/// What [`World::query`](crate::World::query) takes.
pub trait ReadQuery<W: Schema>: Query<W> + ReadOnly {}

impl<W: Schema, Q: Query<W> + ReadOnly> ReadQuery<W> for Q {}

/// What [`World::query_mut`](crate::World::query_mut) takes.
pub trait WriteQuery<W: Schema>: Query<W> + Disjoint<W> {}

impl<W: Schema, Q: Query<W> + Disjoint<W>> WriteQuery<W> for Q {}

/// What [`Cx::others`](crate::Cx::others) takes in the Behavior `B`.
pub trait OthersQuery<B: Marked>: PeekQuery<B> {}

impl<B: Marked, Q: PeekQuery<B>> OthersQuery<B> for Q {}

/// What [`join`](crate::join) takes.
pub trait Joinable<'a>: Join<'a> {}

impl<'a, J: Join<'a>> Joinable<'a> for J {}

/// The iterator of the query `Q` in the world `W`.
pub type QueryIter<'a, W, Q> = Iter<'a, <Q as Query<W>>::Source<'a>>;

/// What that yields.
pub type QueryItem<'a, W, Q> = <<Q as Query<W>>::Source<'a> as Source<'a>>::Item;

/// What the query `Q` of [`Cx::others`](crate::Cx::others) yields in the Behavior `B`.
pub type OthersItem<'a, B, Q> = <<Q as PeekQuery<B>>::Source<'a> as Source<'a>>::Item;

/// What a [`join`](crate::join) of `J` yields.
pub type JoinItem<'a, J> = <(Handles<'a>, <J as Join<'a>>::Source) as Source<'a>>::Item;
