//! The methods that relations add to worlds, to `cx` and to trials.

use super::linking::{Tables, link_quietly, unlink};
use super::table::{End, HOLE, Listed as ListedLink, Table};
use super::{Relation, explain};
use crate::base::dropped::Refusal;
use crate::base::entity::Entity;
use crate::base::error::{Error, Result};
use crate::engine::schema::{Listed, Schema};
use crate::engine::state::{State, clear_on_panic};
use crate::logic::cx::Cx;
use crate::logic::declared::{LinkedBy, PeekedBy};
use crate::logic::marked::Marked;
use crate::mail::request::Task;
use crate::storage::column::Column;
use crate::storage::entities::Entities;
use crate::topics::Extended;
use crate::world::trial::Requests;
use std::any::TypeId;
use std::fmt;
use std::iter::FusedIterator;

/// The methods of [`relations`](super) on every world. They act at once.
pub trait WorldRelations: Schema {
    /// Links `source` to `target`. If they are linked already, this only replaces the value.
    ///
    /// # Errors
    /// If an end is not alive, or the relation does not allow the link. Nothing has changed.
    #[inline]
    fn link<R: Relation + Listed<Self>>(
        &mut self,
        source: Entity,
        target: Entity,
        value: R,
    ) -> Result {
        let state = &mut self.__state_mut().state;
        state.entities.live_slot(source).ok_or(Error::Dead { entity: source })?;
        state.queue().first_values(R::INDEX).push(value);
        link(state, R::INDEX, source, target)
    }

    /// Cuts the link from `source` to `target`, if there is one.
    ///
    /// # Errors
    /// If `source` is not alive.
    #[inline]
    fn unlink<R: Relation + Listed<Self>>(&mut self, source: Entity, target: Entity) -> Result {
        cut(&mut self.__state_mut().state, R::INDEX, source, Some(target))
    }

    /// Cuts the links from `source` to all its targets.
    ///
    /// # Errors
    /// If `source` is not alive.
    #[inline]
    fn unlink_all<R: Relation + Listed<Self>>(&mut self, source: Entity) -> Result {
        cut(&mut self.__state_mut().state, R::INDEX, source, None)
    }

    /// What `source` is linked to, with the values, in the order linked.
    #[inline]
    fn targets<R: Relation + Listed<Self>>(&self, source: Entity) -> Related<'_, R> {
        let (world, entities) = (self.__state(), &self.__state().state.entities);
        Related::new(entities, Tables::of(entities, R::INDEX), world.column(), source, End::Source)
    }

    /// What is linked to `target`, with the values, in the order linked.
    #[inline]
    fn sources<R: Relation + Listed<Self>>(&self, target: Entity) -> Related<'_, R> {
        let (world, entities) = (self.__state(), &self.__state().state.entities);
        Related::new(entities, Tables::of(entities, R::INDEX), world.column(), target, End::Target)
    }

    /// The first target of `source`.
    #[inline]
    fn linked<R: Relation + Listed<Self>>(&self, source: Entity) -> Option<Entity> {
        WorldRelations::targets::<R>(self, source).next().map(|(target, _)| target)
    }
}

impl<W: Schema> WorldRelations for W {}

fn link(state: &mut State, relation: u32, source: Entity, target: Entity) -> Result {
    let linked = clear_on_panic(state, |state| {
        link_quietly(state, relation, source, target).map(|made| made.announce(state))
    });
    linked.map_err(|refusal| match refusal {
        Refusal::Dead => Error::Dead { entity: target },
        _ => Error::LinkRefused {
            relation: state.registry.name(relation),
            source,
            target,
            reason: explain(refusal),
        },
    })
}

fn cut(state: &mut State, relation: u32, source: Entity, target: Option<Entity>) -> Result {
    state.entities.live_slot(source).ok_or(Error::Dead { entity: source })?;
    clear_on_panic(state, |state| unlink(state, relation, source, target));
    Ok(())
}

/// The methods of [`relations`](super) on the `cx` of `B`. The look-ups never show waiting links.
pub trait CxRelations<'a, B: Marked>: Extended {
    /// Requests a link from `source` to `target`. If it is refused, it is dropped and counted, and
    /// `source` hears [`LinkRefused`](super::LinkRefused). Needs `links = R`.
    fn link<R: Relation + LinkedBy<B>>(&mut self, source: Entity, target: Entity, value: R);

    /// Requests that the link from `source` to `target` be cut. Needs `links = R`.
    fn unlink<R: Relation + LinkedBy<B>>(&mut self, source: Entity, target: Entity);

    /// Requests that the links from `source` to all its targets be cut. Needs `links = R`.
    fn unlink_all<R: Relation + LinkedBy<B>>(&mut self, source: Entity);

    /// What `source` is linked to, with the values, in the order linked. Needs `peeks = R`.
    fn targets<R: Relation + PeekedBy<B>>(&self, source: Entity) -> Related<'a, R>;

    /// What is linked to `target`, with the values, in the order linked. Needs `peeks = R`.
    fn sources<R: Relation + PeekedBy<B>>(&self, target: Entity) -> Related<'a, R>;

    /// The first target of `source`. Needs `peeks = R`.
    fn linked<R: Relation + PeekedBy<B>>(&self, source: Entity) -> Option<Entity>;
}

impl<'a, B: Marked> CxRelations<'a, B> for Cx<'a, B> {
    #[inline]
    fn link<R: Relation + LinkedBy<B>>(&mut self, source: Entity, target: Entity, value: R) {
        let relation = self.outlet.outbox.push_value(self.outlet.sender, R::PORT, value);
        self.outlet.outbox.request(
            Task::Link { relation, to: target },
            Some(source),
            self.origin(),
        );
    }

    #[inline]
    fn unlink<R: Relation + LinkedBy<B>>(&mut self, source: Entity, target: Entity) {
        let (relation, from) = (self.outlet.outbox.port(self.outlet.sender, R::PORT), Some(target));
        self.outlet.outbox.request(Task::Unlink { relation, from }, Some(source), self.origin());
    }

    #[inline]
    fn unlink_all<R: Relation + LinkedBy<B>>(&mut self, source: Entity) {
        let relation = self.outlet.outbox.port(self.outlet.sender, R::PORT);
        self.outlet.outbox.request(
            Task::Unlink { relation, from: None },
            Some(source),
            self.origin(),
        );
    }

    #[inline]
    fn targets<R: Relation + PeekedBy<B>>(&self, source: Entity) -> Related<'a, R> {
        peek(self, source, End::Source)
    }

    #[inline]
    fn sources<R: Relation + PeekedBy<B>>(&self, target: Entity) -> Related<'a, R> {
        peek(self, target, End::Target)
    }

    #[inline]
    fn linked<R: Relation + PeekedBy<B>>(&self, source: Entity) -> Option<Entity> {
        peek::<B, R>(self, source, End::Source).next().map(|(target, _)| target)
    }
}

#[inline(always)]
fn peek<'a, B: Marked, R: PeekedBy<B>>(cx: &Cx<'a, B>, entity: Entity, end: End) -> Related<'a, R> {
    let values =
        cx.peeked::<R>().and_then(|peek| peek.unwritten()).expect("no logic writes a relation");
    let entities = cx.outlet.entities;
    Related::new(entities, Tables::of_type(entities, TypeId::of::<R>()), values, entity, end)
}

/// An iterator over the entities at the other ends of one entity's links, with the links' values.
#[must_use = "iterators are lazy"]
pub struct Related<'a, R> {
    listed: std::slice::Iter<'a, ListedLink>,
    left: usize,
    values: &'a Column<R>,
    /// For a relation without data, the value of every link.
    unit: Option<&'a R>,
}

impl<'a, R: Marked> Related<'a, R> {
    #[inline(always)]
    fn new(
        entities: &Entities,
        table: &'a Table,
        values: &'a Column<R>,
        entity: Entity,
        end: End,
    ) -> Self {
        let (listed, left) =
            if entities.slots.contains(entity) { table.list(entity, end) } else { (&[][..], 0) };
        let unit =
            listed.first().filter(|_| size_of::<R>() == 0).and_then(|it| values.get(it.link));
        Self { listed: listed.iter(), left, values, unit }
    }

    #[inline(always)]
    fn item(&self, listed: &ListedLink) -> Option<(Entity, &'a R)> {
        let value = if size_of::<R>() == 0 { self.unit } else { self.values.get(listed.link) };
        Some((listed.other, value?))
    }
}

impl<'a, R: Marked> Iterator for Related<'a, R> {
    type Item = (Entity, &'a R);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let listed = self.listed.find(|listed| listed.link != HOLE)?;
        self.left -= 1;
        self.item(listed)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }

    #[inline]
    fn count(self) -> usize {
        self.left
    }

    #[inline(always)]
    fn fold<A, F: FnMut(A, Self::Item) -> A>(self, first: A, visit: F) -> A {
        let all = self.listed.as_slice().iter();
        if all.len() == self.left {
            return all.filter_map(|listed| self.item(listed)).fold(first, visit);
        }
        all.filter(|it| it.link != HOLE).filter_map(|listed| self.item(listed)).fold(first, visit)
    }
}

impl<R: Marked> DoubleEndedIterator for Related<'_, R> {
    #[inline]
    fn next_back(&mut self) -> Option<Self::Item> {
        let listed = self.listed.rfind(|listed| listed.link != HOLE)?;
        self.left -= 1;
        self.item(listed)
    }
}

impl<R: Marked> ExactSizeIterator for Related<'_, R> {}
impl<R: Marked> FusedIterator for Related<'_, R> {}

impl<R> Clone for Related<'_, R> {
    fn clone(&self) -> Self {
        Self { listed: self.listed.clone(), ..*self }
    }
}

impl<R: Marked> fmt::Debug for Related<'_, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone().map(|(entity, _)| entity)).finish()
    }
}

/// What a [`Trial`](crate::Trial) has requested of relations.
pub trait RelationRequests<W: Schema>: Extended {
    /// The source, the target and the value of each link of `R` that was requested.
    fn links<R: Relation + Listed<W>>(&self) -> Vec<(Entity, Entity, &R)>;

    /// The source and the target of each link of `R` that was to be cut, with `None` for all targets.
    fn unlinks<R: Relation + Listed<W>>(&self) -> Vec<(Entity, Option<Entity>)>;
}

impl<W: Schema> RelationRequests<W> for Requests<W> {
    fn links<R: Relation + Listed<W>>(&self) -> Vec<(Entity, Entity, &R)> {
        let ends = self.queue().iter().filter_map(|request| match request.task {
            Task::Link { relation, to } if relation == R::INDEX => Some((request.target?, to)),
            _ => None,
        });
        let with_value = |(at, (source, target))| {
            Some((source, target, self.queue().value(R::INDEX, at)?.get()))
        };
        ends.enumerate().filter_map(with_value).collect()
    }

    fn unlinks<R: Relation + Listed<W>>(&self) -> Vec<(Entity, Option<Entity>)> {
        let ends = self.queue().iter().filter_map(|request| match request.task {
            Task::Unlink { relation, from } if relation == R::INDEX => {
                Some((request.target?, from))
            }
            _ => None,
        });
        ends.collect()
    }
}
