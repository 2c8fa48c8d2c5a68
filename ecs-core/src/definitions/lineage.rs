//! Which definitions an entity was made from.
//!
//! For most entities the page says it all. Children, parents, and entities that a definition was
//! applied to also have a `Lineage`, which is an ordinary Attribute and so is copied and saved.
#![allow(missing_docs, reason = "this is hidden, for generated code")]

use super::part::Reader;
use crate::run::mail::Mail;
use crate::run::ports::Port;
use crate::storage::column::Column;
use crate::storage::mask::split;
use crate::world::registry::Registry;
use crate::world::schema::{Columns, Lanes, Listed, Schema, column};
use crate::world::state::{State, unpoisoned};
use crate::{Entity, attribute};
use serde::{Deserialize, Serialize};

/// The keys of definitions. As part of a request, it has just the one that is spawned or applied.
#[attribute(crate = crate, name = "DefinitionLineage")]
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Lineage {
    pub(crate) spawned: Option<u64>,
    /// Each once, the latest last.
    pub(crate) applied: Vec<u64>,
}

impl Lineage {
    pub(crate) fn spawned(key: u64) -> Self {
        Self { spawned: Some(key), applied: Vec::new() }
    }

    pub(crate) fn applied(key: u64) -> Self {
        Self { spawned: None, applied: vec![key] }
    }
}

/// What can be done with lineages by code that does not know that the world lists them.
pub(crate) struct Lineages<W: Schema> {
    pub(crate) index: u32,
    pub(crate) column: fn(&W::Fields<Columns>) -> &Column<Lineage>,
    pub(crate) stage: fn(&Mail<W>, Lineage),
    pub(crate) adopt: fn(&mut State<W>, Entity, Lineage),
}

impl<W: Schema> Registry<W> {
    /// Enters, once all types are in, how to read each from a file.
    pub fn definitions(&mut self, readers: impl Into<Vec<Option<Reader<W>>>>)
    where
        Lineage: Listed<W>,
    {
        let index = <Lineage as Listed<W>>::INDEX;
        self.definitions.readers = readers.into();
        self.definitions.readers[index as usize] = None;
        #[cfg(feature = "scripts")]
        if let Some(scripts) = &self.scripts {
            self.definitions.readers[scripts.index as usize] = None;
        }
        self.definitions.lineages = Some(Lineages {
            index,
            column: column::<W, Lineage>,
            stage: |mail, lineage| Port::of(mail).push(&mail.desk, lineage),
            adopt,
        });
        self.entries[index as usize].place = |state, entity| {
            let lane = <Lineage as Listed<W>>::field_mut::<Lanes>(&mut state.mail().lanes);
            let lineage = lane.queue.get_mut().pop();
            adopt(state, entity, lineage);
        };
    }
}

/// Adds the one definition in `new` to the lineage of the live `entity`, and spawns its children.
///
/// `Lineage` is a world's last Attribute, so this runs when the entity has its other Attributes and
/// none of its new Behaviors. A family is thus one request, and is made or dropped whole.
fn adopt<W: Schema>(state: &mut State<W>, entity: Entity, new: Lineage)
where
    Lineage: Listed<W>,
{
    let Some(key) = new.spawned.or(new.applied.first().copied()) else { return };
    let extend = |lineage: &mut Lineage| {
        lineage.applied.retain(|&other| other != key);
        lineage.applied.push(key);
    };
    if state.write(entity, extend).is_none() {
        state.store(entity.slot(), new);
    }
    let library = state.mail().shelf.lend();
    for child in library.known.get(&key).iter().flat_map(|plan| &plan.children) {
        state.spawn_child(child, entity);
    }
    state.mail().shelf.give_back(library);
}

impl<W: Schema> State<W> {
    /// The lineage of the live `entity`, if it has one.
    pub(crate) fn lineage(&self, entity: Entity) -> Option<&Lineage> {
        (self.registry.definitions.lineages().column)(&self.columns).get(entity.slot())
    }

    /// The key of what the live `entity` was spawned as, be that a definition or not.
    pub(crate) fn spawned_as(&self, entity: Entity) -> u64 {
        self.lineage(entity).and_then(|lineage| lineage.spawned).unwrap_or_else(|| {
            unpoisoned(self.mail.lock()).desk.allocator.borrow().kind_of(split(entity.slot()).0)
        })
    }
}
