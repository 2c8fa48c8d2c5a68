//! Making and cutting links by their relation's rules, and telling their ends.
#![allow(missing_docs, reason = "this is hidden, for generated code")]

use super::table::{End, RelationFlags, Table};
use crate::base::dropped::Refusal;
use crate::base::entity::Entity;
use crate::engine::hooks::{Extension, Install};
use crate::engine::notices::{Happening, Notice, UnlinkReason, tell};
use crate::engine::registry::Registry;
use crate::engine::state::State;
use crate::mail::request::{Request, Task};
use crate::storage::entities::Entities;
use crate::storage::type_map::TypeMap;
use smallvec::SmallVec;
use std::any::TypeId;

/// What `#[relation]` implements besides [`Relation`](super::Relation).
pub trait Flagged: 'static {
    const FLAGS: RelationFlags;
    const INSTALL: Install = Install(|registry, index| install(registry, index, Self::FLAGS));
}

fn install(registry: &mut Registry, index: u32, flags: RelationFlags) {
    if registry.extension::<Relations>().is_none() {
        registry.add_extension(Relations(Vec::new()));
    }
    let ty = registry.entry(index).value_type().id();
    registry.extension_mut::<Relations>().expect("it has been added").0.push((index, ty, flags));
    registry.is_hooked = true;
}

/// The index, the type and the flags of each relation of a world. Their indices are consecutive.
struct Relations(Vec<(u32, TypeId, RelationFlags)>);

/// Whether the relation `index` has `many`.
pub(crate) fn is_many(registry: &Registry, index: u32) -> bool {
    registry
        .extension::<Relations>()
        .is_some_and(|all| all.0.iter().any(|it| it.0 == index && it.2.many))
}

/// The links of a world.
pub(crate) struct Tables {
    /// The index of the first relation.
    first: u32,
    all: Vec<(TypeId, Table)>,
    /// The links that a despawn has cut, and of which nobody has heard yet.
    unannounced: Vec<(u32, [Entity; 2])>,
}

const INSTALLED: &str = "a world that lists a relation has its table";

impl Tables {
    /// The table of the relation `ty`.
    #[inline(always)]
    pub(crate) fn of_type(entities: &Entities, ty: TypeId) -> &Table {
        let tables = entities.extension_data.get::<Self>().expect(INSTALLED);
        &tables.all.iter().find(|table| table.0 == ty).expect(INSTALLED).1
    }

    /// The table of the relation `index`.
    #[inline(always)]
    pub(crate) fn of(entities: &Entities, index: u32) -> &Table {
        let tables = entities.extension_data.get::<Self>().expect(INSTALLED);
        &tables.all[(index - tables.first) as usize].1
    }

    #[inline(always)]
    fn all_mut(entities: &mut Entities) -> &mut Self {
        entities.extension_data.get_mut().expect(INSTALLED)
    }

    #[inline(always)]
    fn of_mut(entities: &mut Entities, index: u32) -> &mut Table {
        let tables = Self::all_mut(entities);
        &mut tables.all[(index - tables.first) as usize].1
    }
}

/// What a link does, if it may be made.
enum Effect {
    /// It only gives the link with this number another value.
    Revalues(u32),
    /// It replaces the links with these numbers.
    Replaces([Option<u32>; 2]),
}

#[inline]
fn check(state: &State, relation: u32, source: Entity, target: Entity) -> Result<Effect, Refusal> {
    let table = Tables::of(&state.entities, relation);
    let RelationFlags { many, exclusive, symmetric, acyclic, despawn_with_target } = table.flags;
    if !state.contains(target) || despawn_with_target && state.despawns.is_dying(target) {
        return Err(Refusal::Dead);
    } else if source == target {
        return Err(Refusal::SameEnds);
    } else if let Some(number) = table.find(source, target) {
        return Ok(Effect::Revalues(number));
    }
    let old = |entity, end| table.first(entity, end).map(|listed| listed.link);
    if exclusive
        && (old(target, End::Target).is_some() || symmetric && old(source, End::Source).is_some())
    {
        return Err(Refusal::Taken);
    } else if acyclic && table.leads(target, source) {
        return Err(Refusal::Cycle);
    }
    Ok(Effect::Replaces(match (many, symmetric) {
        (true, _) => [None, None],
        (false, false) => [old(source, End::Source), None],
        (false, true) => [old(source, End::Source), old(target, End::Target)],
    }))
}

/// Whether a link from the live `source` would be a new one, and replace none.
pub(crate) fn is_free(state: &State, relation: u32, source: Entity, target: Entity) -> bool {
    matches!(check(state, relation, source, target), Ok(Effect::Replaces([None, None])))
}

/// What a link has changed, of which its ends have yet to hear.
pub(crate) struct Made {
    relation: u32,
    replaced: [Option<[Entity; 2]>; 2],
    /// `None` if it only replaced a value.
    ends: Option<[Entity; 2]>,
}

impl Made {
    /// Whether it is a new link that has replaced none.
    pub(crate) fn is_new(&self) -> bool {
        self.ends.is_some() && self.replaced == [None; 2]
    }

    #[inline]
    pub(crate) fn announce(self, state: &mut State) {
        for ends in self.replaced.into_iter().flatten() {
            announce(state, Happening::Unlinked, self.relation, ends, UnlinkReason::Replaced);
        }
        if let Some(ends) = self.ends {
            announce(state, Happening::Linked, self.relation, ends, UnlinkReason::Replaced);
        }
    }
}

/// Links the live `source` to `target`, with the first waiting value of `relation`. If that is refused,
/// the value is dropped. Nobody hears of either.
#[inline]
pub(crate) fn link_quietly(
    state: &mut State,
    relation: u32,
    source: Entity,
    target: Entity,
) -> Result<Made, Refusal> {
    let effect = check(state, relation, source, target);
    let (columns, beside) = state.split();
    let (column, values) =
        (&mut columns[relation as usize], beside.outbox.queue.get_mut().first_values(relation));
    let mut made = Made { relation, replaced: [None; 2], ends: None };
    match effect.inspect_err(|_| values.drop_last())? {
        Effect::Revalues(number) => drop(column.insert_last(number, values, || ())),
        Effect::Replaces(old) => {
            // The old values go last, so that each link has its value even if their `drop` panics.
            let table = Tables::of_mut(beside.entities, relation);
            made.replaced = old.map(|number| number.map(|number| table.cut(number)));
            let number = table.add(source, target);
            made.ends = Some([source, target]);
            column.insert_last(number, values, || ());
            old.into_iter()
                .flatten()
                .filter(|&old| old != number)
                .for_each(|old| column.discard(old));
        }
    }
    Ok(made)
}

/// Tells the live `source` that its link to `target` has been refused.
pub(crate) fn announce_refusal(
    state: &mut State,
    relation: u32,
    [source, target]: [Entity; 2],
    refusal: Refusal,
) {
    let notice = Notice { source, target, refusal, ..Notice::BLANK };
    tell(state, Happening::LinkRefused, Some(relation), &notice, &[source]);
}

#[inline]
fn announce(
    state: &mut State,
    happening: Happening,
    relation: u32,
    ends: [Entity; 2],
    reason: UnlinkReason,
) {
    if !state.registry.hearers(Some(relation)).is_empty() {
        let living: SmallVec<[_; 2]> =
            ends.into_iter().filter(|&end| state.contains(end)).collect();
        let notice = Notice { source: ends[0], target: ends[1], reason, ..Notice::BLANK };
        tell(state, happening, Some(relation), &notice, &living);
    }
}

#[inline]
fn cut(state: &mut State, relation: u32, number: u32) -> [Entity; 2] {
    let ends = Tables::of_mut(&mut state.entities, relation).cut(number);
    state.columns[relation as usize].discard(number);
    ends
}

/// Cuts the link of the live `source` to `target`, if it has one, or else all its links.
#[inline]
pub(super) fn unlink(state: &mut State, relation: u32, source: Entity, target: Option<Entity>) {
    let next = |state: &State| {
        let table = Tables::of(&state.entities, relation);
        match target {
            Some(target) => state.contains(target).then(|| table.find(source, target))?,
            None => table.first(source, End::Source).map(|listed| listed.link),
        }
    };
    while let Some(number) = next(state) {
        let ends = cut(state, relation, number);
        announce(state, Happening::Unlinked, relation, ends, UnlinkReason::Removed);
        if target.is_some() {
            break;
        }
    }
}

impl Relations {
    /// The tables of those with `despawn_with_target`.
    fn owning<'a>(&'a self, state: &'a State) -> impl Iterator<Item = &'a Table> {
        let owning = self.0.iter().filter(|it| it.2.despawn_with_target);
        owning.map(|it| Tables::of(&state.entities, it.0))
    }

    fn clear(state: &mut State, index: u32, flags: RelationFlags) {
        *Tables::of_mut(&mut state.entities, index) = Table::new(flags);
        state.columns[index as usize].clear();
    }
}

impl Extension for Relations {
    fn start(&self, data: &mut TypeMap) {
        let all = self.0.iter().map(|&(_, ty, flags)| (ty, Table::new(flags))).collect();
        data.add(Tables { first: self.0[0].0, all, unannounced: Vec::new() });
    }

    fn carry_out(&self, state: &mut State, request: &Request) -> Option<Result<(), Refusal>> {
        let source = request.target?;
        match request.task {
            Task::Link { relation, to } => Some(
                link_quietly(state, relation, source, to)
                    .map(|made| made.announce(state))
                    .inspect_err(|&refusal| {
                        announce_refusal(state, relation, [source, to], refusal)
                    }),
            ),
            Task::Unlink { relation, from } => {
                unlink(state, relation, source, from);
                Some(Ok(()))
            }
            _ => None,
        }
    }

    /// The values have been copied with the other columns.
    fn copy_state(&self, into: &mut State, from: &State) {
        for &(index, _, flags) in &self.0 {
            if from.registry.is_transient(index) {
                Self::clear(into, index, flags);
            } else {
                Tables::of_mut(&mut into.entities, index).copy(Tables::of(&from.entities, index));
            }
        }
    }

    fn shrink_to_fit(&self, state: &mut State) {
        self.0.iter().for_each(|it| Tables::of_mut(&mut state.entities, it.0).shrink_to_fit());
    }

    fn weight(&self, state: &State) -> usize {
        self.0.iter().map(|it| Tables::of(&state.entities, it.0).weight()).sum()
    }

    fn clear_state(&self, state: &mut State) {
        self.0.iter().for_each(|&(index, _, flags)| Self::clear(state, index, flags));
    }

    fn settle(&self, state: &mut State) {
        Tables::all_mut(&mut state.entities).unannounced.clear();
    }

    fn ties(&self, state: &State, entity: Entity, tied: &mut Vec<Entity>) {
        for table in self.owning(state) {
            tied.extend(table.links_of(entity, End::Target).map(|listed| listed.other));
        }
    }

    fn is_tied(&self, state: &State, entity: Entity, holder: Entity) -> bool {
        self.owning(state).any(|table| table.find(entity, holder).is_some())
    }

    fn dismantling(&self, state: &mut State, members: &[Entity]) {
        for &member in members {
            for &(relation, ..) in &self.0 {
                let is_heard = !state.registry.hearers(Some(relation)).is_empty();
                for end in [End::Source, End::Target] {
                    while let Some(listed) =
                        Tables::of(&state.entities, relation).first(member, end)
                    {
                        let ends = cut(state, relation, listed.link);
                        if is_heard {
                            Tables::all_mut(&mut state.entities).unannounced.push((relation, ends));
                        }
                    }
                }
            }
        }
    }

    fn despawned(&self, state: &mut State) {
        let mut links = std::mem::take(&mut Tables::all_mut(&mut state.entities).unannounced);
        for (relation, ends) in links.drain(..) {
            announce(state, Happening::Unlinked, relation, ends, UnlinkReason::Despawned);
        }
        Tables::all_mut(&mut state.entities).unannounced = links;
    }
}
