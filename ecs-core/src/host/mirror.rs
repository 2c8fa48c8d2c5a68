//! Following a world from outside, by comparing values.

use crate::base::entity::Entity;
use crate::base::tuples::copy;
use crate::base::tuples::for_tuples;
use crate::engine::schema::{Listed, Schema};
use crate::logic::roles::Attribute;
use crate::world::api::World;
use crate::world::nameable::{QueryItem, ReadQuery};
use std::fmt;
use std::iter::FusedIterator;

/// What a [`Mirror`] can follow in the world `W`: an Attribute that is `Clone` and `PartialEq`, an
/// `Option` of one, or a tuple of these.
#[diagnostic::on_unimplemented(
    message = "a `Mirror` cannot follow `{Self}` in the world `{W}`",
    label = "cannot be mirrored",
    note = "it takes Attributes that the world lists and that derive `Clone` and `PartialEq`, each perhaps in an `Option`"
)]
pub trait Mirrored<W: Schema>: Sized {
    #[doc(hidden)]
    type Query: ReadQuery<W>;
    #[doc(hidden)]
    fn __is(&self, item: &QueryItem<'_, W, Self::Query>) -> bool;
    #[doc(hidden)]
    fn __copy(item: QueryItem<'_, W, Self::Query>) -> Self;
}

#[diagnostic::do_not_recommend]
impl<W: Schema, T: Attribute + Listed<W> + Clone + PartialEq> Mirrored<W> for T {
    type Query = &'static T;

    #[inline(always)]
    fn __is(&self, item: &QueryItem<'_, W, Self::Query>) -> bool {
        self == *item
    }

    #[inline]
    fn __copy(item: QueryItem<'_, W, Self::Query>) -> Self {
        item.clone()
    }
}

impl<W: Schema, M: Mirrored<W>> Mirrored<W> for Option<M> {
    type Query = Option<M::Query>;

    #[inline(always)]
    fn __is(&self, item: &QueryItem<'_, W, Self::Query>) -> bool {
        match (self, item) {
            (Some(own), Some(item)) => own.__is(item),
            (own, item) => own.is_none() && item.is_none(),
        }
    }

    #[inline]
    fn __copy(item: QueryItem<'_, W, Self::Query>) -> Self {
        item.map(M::__copy)
    }
}

macro_rules! tuple_mirrored {
    ($($ty:ident $name:ident $at:tt),*) => {
        impl<W: Schema, $($ty: Mirrored<W>),*> Mirrored<W> for ($($ty,)*) {
            type Query = ($($ty::Query,)*);

            #[inline(always)]
            fn __is(&self, item: &QueryItem<'_, W, Self::Query>) -> bool {
                true $(&& self.$at.__is(&item.$at))*
            }

            #[inline]
            fn __copy(item: QueryItem<'_, W, Self::Query>) -> Self {
                ($($ty::__copy(item.$at),)*)
            }
        }
    };
}
for_tuples!(tuple_mirrored);

/// A copy of the Attributes `V` of each enabled entity that has them, which tells what has changed.
///
/// It compares by value, so it costs a tick nothing, and stays right across a rollback or a load.
///
/// ```
/// use ecs_core::{host::*, prelude::*};
///
/// #[attribute]
/// #[derive(Clone, Debug, PartialEq)]
/// struct Height(f32);
/// # #[world(attributes = Height)] struct Game;
/// # let mut game = Game::new();
///
/// let mut mirror = Mirror::<Height>::new();
/// let kite = game.spawn(Height(1.0));
/// assert!(matches!(mirror.sync(&game).next(), Some(Change::Entered { .. })));
/// game.modify(kite, |height: &mut Height| height.0 = 3.0);
/// assert_eq!(mirror.sync(&game).len(), 1);
/// assert_eq!(mirror.get(kite), Some((&Height(1.0), &Height(3.0))));
/// ```
#[derive(Clone)]
pub struct Mirror<V> {
    /// In slot order.
    entries: Vec<(Entity, V)>,
    /// Those that the last sync found gone, with their last values.
    left: Vec<(Entity, V)>,
    /// The place of each entry that the last sync found new or changed, with the value from before.
    news: Vec<(usize, Option<V>)>,
    /// Room for the work of a sync.
    edits: Vec<(usize, Edit<V>)>,
    spare: Vec<(Entity, V)>,
}

/// What is to happen at a place among the old entries.
#[derive(Clone)]
enum Edit<V> {
    Remove,
    Insert(Entity, V),
    Replace(V),
}

/// One difference that [`Mirror::sync`] has found.
#[derive(Debug, PartialEq)]
pub enum Change<'a, V> {
    /// An entity is gone or off, or has lost one of the Attributes.
    #[non_exhaustive]
    Left {
        /// Its handle.
        entity: Entity,
        /// Its last values.
        before: &'a V,
    },
    /// An entity is new to the mirror.
    #[non_exhaustive]
    Entered {
        /// Its handle.
        entity: Entity,
        /// Its values.
        now: &'a V,
    },
    /// One of an entity's values differs. After a rollback or a load, the handle may name another entity.
    #[non_exhaustive]
    Changed {
        /// Its handle.
        entity: Entity,
        /// Its values at the sync before.
        before: &'a V,
        /// Its values.
        now: &'a V,
    },
}

impl<V> Mirror<V> {
    /// One that has seen nothing.
    pub fn new() -> Self {
        let (entries, left, news, edits, spare) = Default::default();
        Self { entries, left, news, edits, spare }
    }

    /// Catches up with `world`, and tells the differences: all `Left` first, and then the rest in slot
    /// order. It has caught up whether or not they are looked at.
    pub fn sync<W: World>(&mut self, world: &W) -> MirrorChanges<'_, V>
    where
        V: Mirrored<W>,
    {
        let (entries, edits) = (&self.entries[..], &mut self.edits);
        edits.clear();
        let seen = world.query::<(Entity, V::Query)>().fold(0, |mut at, (entity, item)| {
            loop {
                match entries.get(at) {
                    Some((old, value)) if *old == entity => {
                        if !value.__is(&item) {
                            push(edits, at, Edit::Replace(V::__copy(item)));
                        }
                        return at + 1;
                    }
                    Some((old, _)) if old.slot() <= entity.slot() => push(edits, at, Edit::Remove),
                    _ => {
                        push(edits, at, Edit::Insert(entity, V::__copy(item)));
                        return at;
                    }
                }
                at += 1;
            }
        });
        edits.extend((seen..entries.len()).map(|at| (at, Edit::Remove)));
        self.apply_edits();
        MirrorChanges { entries: &self.entries, left: self.left.iter(), news: self.news.iter() }
    }

    fn apply_edits(&mut self) {
        let Self { entries, left, news, edits, spare } = self;
        left.clear();
        news.clear();
        let moves_entries = |edit: &(usize, Edit<V>)| !matches!(edit.1, Edit::Replace(_));
        // The entries before the first that comes or goes stay where they are.
        let mut done =
            edits.iter().find(|edit| moves_entries(edit)).map_or(entries.len(), |it| it.0);
        spare.extend(entries.drain(done..));
        let mut old = spare.drain(..);
        for (at, edit) in edits.drain(..) {
            entries.extend(old.by_ref().take(at.saturating_sub(done)));
            match edit {
                Edit::Replace(value) if at < done => {
                    news.push((at, Some(std::mem::replace(&mut entries[at].1, value))));
                    continue;
                }
                Edit::Insert(entity, value) => {
                    news.push((entries.len(), None));
                    entries.push((entity, value));
                    done = at;
                    continue;
                }
                Edit::Replace(value) => {
                    let (entity, before) = old.next().expect("an edit is at an entry");
                    news.push((entries.len(), Some(before)));
                    entries.push((entity, value));
                }
                Edit::Remove => left.extend(old.next()),
            }
            done = at + 1;
        }
        entries.extend(old);
    }

    /// The values of `entity` at the last two syncs, the older first, for drawing between ticks. For
    /// one that has just entered, both are the same.
    pub fn get(&self, entity: Entity) -> Option<(&V, &V)> {
        let at = self.entries.binary_search_by_key(&entity, |entry| entry.0).ok()?;
        let (now, news) = (&self.entries[at].1, self.news.binary_search_by_key(&at, |it| it.0));
        Some((news.ok().and_then(|it| self.news[it].1.as_ref()).unwrap_or(now), now))
    }

    /// The same for every entity, in slot order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Entity, &V, &V)> {
        let mut news = self.news.iter().peekable();
        self.entries.iter().enumerate().map(move |(at, (entity, now))| {
            let before = news.next_if(|it| it.0 == at).and_then(|it| it.1.as_ref());
            (*entity, before.unwrap_or(now), now)
        })
    }

    /// How many entities it follows.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether it follows none.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }
}

/// Kept out of the loop, which mostly finds nothing.
#[inline(never)]
fn push<V>(edits: &mut Vec<(usize, Edit<V>)>, at: usize, edit: Edit<V>) {
    edits.push((at, edit));
}

impl<V> Default for Mirror<V> {
    fn default() -> Self {
        Self::new()
    }
}

impl<V: fmt::Debug> fmt::Debug for Mirror<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.entries.iter().map(|entry| (entry.0, &entry.1))).finish()
    }
}

copy!([V] Change<'_, V>);

/// An iterator over what [`Mirror::sync`] has found.
#[derive(Debug)]
pub struct MirrorChanges<'a, V> {
    entries: &'a [(Entity, V)],
    left: std::slice::Iter<'a, (Entity, V)>,
    news: std::slice::Iter<'a, (usize, Option<V>)>,
}

impl<'a, V> Iterator for MirrorChanges<'a, V> {
    type Item = Change<'a, V>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if let Some((entity, before)) = self.left.next() {
            return Some(Change::Left { entity: *entity, before });
        }
        let (at, before) = self.news.next()?;
        let (entity, ref now) = self.entries[*at];
        Some(match before {
            Some(before) => Change::Changed { entity, before, now },
            None => Change::Entered { entity, now },
        })
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let count = self.left.len() + self.news.len();
        (count, Some(count))
    }
}

impl<V> ExactSizeIterator for MirrorChanges<'_, V> {}
impl<V> FusedIterator for MirrorChanges<'_, V> {}
