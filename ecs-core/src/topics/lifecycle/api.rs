//! The methods that this topic adds to worlds and to `cx`.

use super::switching::switch;
use crate::base::entity::Entity;
use crate::base::error::{Error, Result};
use crate::engine::schema::Schema;
use crate::engine::state::clear_on_panic;
use crate::logic::cx::Cx;
use crate::logic::declared::{Disables, SpawnedBy, Standalone};
use crate::logic::iter::Iter;
use crate::logic::marked::Marked;
use crate::logic::roles::Logic;
use crate::logic::staging::{SpawnRequest, StageFn};
use crate::mail::request::Task;
use crate::mail::terms::Terms;
use crate::storage::entities::Entities;
use crate::storage::hierarchy::Hierarchy;
use crate::topics::Extended;
use crate::world::bundle::Spawn;
use crate::world::query::{self, Query, ReadOnly};
use crate::world::spawn;
use crate::world::trial::Requests;
use std::fmt;
use std::iter::FusedIterator;

/// The methods of [`lifecycle`](super) on every world.
pub trait WorldLifecycle: Schema {
    /// Spawns `bundle` as the last child of `parent`. It has its parent when it hears `Attached`.
    ///
    /// # Errors
    /// If `parent` is not alive. Nothing is spawned.
    fn spawn_child<B: Spawn<Self>>(&mut self, parent: Entity, bundle: B) -> Result<Entity> {
        let world = self.__state_mut();
        world.state.entities.live_slot(parent).ok_or(Error::Dead { entity: parent })?;
        Ok(clear_on_panic(world, |world| spawn::spawn_on_terms(world, bundle, Some(parent))))
    }

    /// The children of `entity`, theirs, and so on, each before its own children.
    fn descendants(&self, entity: Entity) -> Descendants<'_> {
        Descendants::of(&self.__state().state.entities, entity)
    }

    /// Switches `entity` on or off. An entity is off while it or an ancestor is switched off: it is not
    /// updated, hears almost no events, is skipped by queries, and its timers stand still.
    ///
    /// # Errors
    /// If `entity` is not alive.
    fn set_enabled(&mut self, entity: Entity, enabled: bool) -> Result {
        let state = &mut self.__state_mut().state;
        state.entities.live_slot(entity).ok_or(Error::Dead { entity })?;
        clear_on_panic(state, |state| switch(state, entity, enabled));
        Ok(())
    }

    /// Whether `entity` is alive, and neither it nor an ancestor is switched off.
    #[inline]
    fn is_enabled(&self, entity: Entity) -> bool {
        self.__state().state.entities.is_enabled(entity)
    }

    /// As [`query`](crate::World::query), with the entities that are off.
    #[inline]
    fn query_all<Q: Query<Self> + ReadOnly>(&self) -> Iter<'_, Q::Source<'_>> {
        query::query_all::<Self, Q>(self.__state())
    }
}

impl<W: Schema> WorldLifecycle for W {}

/// The methods of [`lifecycle`](super) on the `cx` of `B`.
pub trait CxLifecycle<'a, B: Marked>: Extended {
    /// Spawns `prefab` as the last child of `parent`, in one request. If `parent` is dead by then,
    /// nothing is spawned. Needs `spawns = P`.
    fn spawn_child<P: SpawnedBy<B> + Standalone>(&mut self, parent: Entity, prefab: P) -> Entity;

    /// The children of `entity`, theirs, and so on, each before its own children.
    fn descendants(&self, entity: Entity) -> Descendants<'a>
    where
        B: Logic;

    /// Requests that `entity` be switched on or off. Needs `disables`.
    fn set_enabled(&mut self, entity: Entity, enabled: bool)
    where
        B: Disables;

    /// Whether `entity` is alive, and neither it nor an ancestor is switched off.
    fn is_enabled(&self, entity: Entity) -> bool
    where
        B: Logic;
}

impl<'a, B: Marked> CxLifecycle<'a, B> for Cx<'a, B> {
    fn spawn_child<P: SpawnedBy<B> + Standalone>(&mut self, parent: Entity, prefab: P) -> Entity {
        let (port, StageFn(stage)) = self.outlet.outbox.prefab(self.outlet.sender, P::PORT);
        let terms = &Terms { parent: Some(parent), ..port.terms.clone() };
        stage(prefab, port, SpawnRequest { terms, ..self.spawn_request(None) })
    }

    #[inline]
    fn descendants(&self, entity: Entity) -> Descendants<'a> {
        Descendants::of(self.outlet.entities, entity)
    }

    fn set_enabled(&mut self, entity: Entity, enabled: bool) {
        self.outlet.outbox.request(Task::Switch(enabled), Some(entity), self.origin());
    }

    #[inline]
    fn is_enabled(&self, entity: Entity) -> bool {
        self.outlet.entities.is_enabled(entity)
    }
}

/// What a [`Trial`](crate::Trial) has requested of [`lifecycle`](super).
pub trait LifecycleRequests: Extended {
    /// Each entity that was to be switched, and whether on.
    fn switched(&self) -> Vec<(Entity, bool)>;

    /// The handle and the parent of each child that was to be spawned.
    fn spawned_children(&self) -> Vec<(Entity, Entity)>;
}

impl<W: Schema> LifecycleRequests for Requests<W> {
    fn switched(&self) -> Vec<(Entity, bool)> {
        let switches = self.queue().iter().filter_map(|request| match request.task {
            Task::Switch(is_on) => Some((request.target?, is_on)),
            _ => None,
        });
        switches.collect()
    }

    fn spawned_children(&self) -> Vec<(Entity, Entity)> {
        let children = self.queue().iter().filter_map(|request| match request.task {
            Task::Spawn(_, terms) => request.target.zip(terms.parent),
            _ => None,
        });
        children.collect()
    }
}

/// An iterator over an entity's descendants, depth first.
#[derive(Clone)]
#[must_use = "iterators are lazy"]
pub struct Descendants<'a> {
    hierarchy: &'a Hierarchy,
    root: Entity,
    last: Option<Entity>,
}

impl<'a> Descendants<'a> {
    #[inline]
    pub(crate) fn of(entities: &'a Entities, root: Entity) -> Self {
        Self { hierarchy: &entities.hierarchy, root, last: entities.live_slot(root).map(|_| root) }
    }
}

impl Iterator for Descendants<'_> {
    type Item = Entity;

    #[inline]
    fn next(&mut self) -> Option<Entity> {
        self.last = self.hierarchy.next_in_family(self.root, self.last?);
        self.last
    }
}

impl FusedIterator for Descendants<'_> {}

impl fmt::Debug for Descendants<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}
