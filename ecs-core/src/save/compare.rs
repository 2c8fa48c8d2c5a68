//! The first place where two worlds differ.

use super::Section;
use super::ledger::Ledger;
use super::text::show;
use super::topics::Topics;
use super::write::{Document, SectionValues};
use crate::base::entity::Entity;
use crate::engine::state::State;
use crate::reflect::digest::digest;
use crate::reflect::stack::with_enough_stack;
use crate::storage::mask::PAGE;
use serde::Serialize;
use std::fmt;

/// The first thing in which two worlds differ. See [`Save::difference`](crate::Save::difference).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The entity, unless it is about the world as a whole.
    pub entity: Option<Entity>,
    /// The stable name of the type, unless it is about the library's own state.
    pub name: Option<String>,
    /// The place in words, such as ``"`Health` of entity 12v1"`` or `"the clock"`.
    pub place: String,
    /// What the first world has there, in RON.
    pub ours: Option<String>,
    /// What the second world has there, in RON.
    pub theirs: Option<String>,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [ours, theirs] =
            [&self.ours, &self.theirs].map(|side| side.as_deref().unwrap_or("nothing"));
        write!(f, "the worlds differ in {}: {ours} against {theirs}", self.place)
    }
}

/// A difference at `place`, if `ours` and `theirs` hash differently.
fn between<T: Serialize>(
    [ours, theirs]: [Option<T>; 2],
    place: impl FnOnce() -> String,
) -> Option<Difference> {
    (digest(&ours) != digest(&theirs)).then(|| Difference {
        entity: None,
        name: None,
        place: place(),
        ours: ours.map(|value| show(&value)),
        theirs: theirs.map(|value| show(&value)),
    })
}

pub(super) fn difference(ours: &State, theirs: &State) -> Option<Difference> {
    with_enough_stack(&|| compare(ours, theirs))
}

fn compare(ours: &State, theirs: &State) -> Option<Difference> {
    // Each document holds a lock, so two threads must take them in the same order.
    let documents = match std::ptr::from_ref(ours).cmp(&std::ptr::from_ref(theirs)) {
        std::cmp::Ordering::Equal => return None,
        std::cmp::Ordering::Less => [Document::of(ours, 0), Document::of(theirs, 0)],
        std::cmp::Ordering::Greater => {
            let first = Document::of(theirs, 0);
            [Document::of(ours, 0), first]
        }
    };
    let types = &ours.registry.kept_by_name;
    on_entities(&documents, types)
        .or_else(|| in_sections(&documents, types, &[Section::Value]))
        .or_else(|| in_ledgers(&documents.each_ref().map(Document::ledger)))
        .or_else(|| in_sections(&documents, types, &Section::ALL[2..]))
        .or_else(|| {
            in_topics(
                &documents.each_ref().map(|it| it.topics(|entry| entry.name).unwrap_or_default()),
            )
        })
}

/// The first slot or place at which two sections differ.
fn first(sides: &[Option<SectionValues<'_>>; 2]) -> Option<usize> {
    let against = |one: usize| {
        let other = |at| sides[1 - one].as_ref()?.get(at).map(|value| digest(&value));
        sides[one].as_ref()?.all().find(|(at, value)| other(*at) != Some(digest(value)))
    };
    (0..2).filter_map(against).map(|(at, _)| at).min()
}

fn in_section(
    documents: &[Document<'_>; 2],
    index: u32,
    section: Section,
) -> Option<(usize, Difference)> {
    let queues = documents.each_ref().map(|document| document.outbox.queue.borrow());
    let sides = [0, 1].map(|side| documents[side].values(&queues[side], index, section));
    let (at, name) =
        (first(&sides)?, documents[0].state.registry.entry(index).saved_name.to_owned());
    let entity =
        (section == Section::Entities).then(|| documents[0].state.entities.slots.entity(at as u32));
    let found = between(sides.map(|side| side?.get(at)), || match (entity, section) {
        (Some(entity), _) => format!("`{name}` of entity {entity}"),
        (_, Section::Value) => format!("`{name}`"),
        _ => format!(
            "`{name}` number {} of those {}",
            at + 1,
            match section {
                Section::Queued => "in waiting requests",
                Section::Timed => "on timers",
                Section::Links => "that are links",
                _ => "kept for the host",
            }
        ),
    })?;
    Some((at, Difference { entity, name: Some(name), ..found }))
}

fn in_sections(
    documents: &[Document<'_>; 2],
    types: &[u32],
    sections: &[Section],
) -> Option<Difference> {
    let of_type =
        |&index| sections.iter().find_map(|&section| in_section(documents, index, section));
    types.iter().find_map(of_type).map(|(_, found)| found)
}

/// The difference at the lowest slot: in who lives there, or else in the first type by name.
fn on_entities(documents: &[Document<'_>; 2], types: &[u32]) -> Option<Difference> {
    let slots = documents.each_ref().map(|document| &document.state.entities.slots);
    let end = slots[0].generations.len().max(slots[1].generations.len()) * PAGE;
    let living = (0..end as u32).find_map(|slot| {
        let [ours, theirs] =
            slots.map(|slots| Some(slots.entity(slot)).filter(|&entity| slots.contains(entity)));
        let found = between([ours, theirs], || format!("the entity in slot {slot}"))?;
        Some((slot as usize, Difference { entity: ours.or(theirs), ..found }))
    });
    let values = types.iter().filter_map(|&index| in_section(documents, index, Section::Entities));
    living.into_iter().chain(values).min_by_key(|&(slot, _)| slot).map(|(_, found)| found)
}

fn in_lists<T: Serialize>(lists: [&[T]; 2], what: &str) -> Option<(usize, Difference)> {
    (0..lists[0].len().max(lists[1].len())).find_map(|at| {
        Some((at, between(lists.map(|list| list.get(at)), || format!("{what} {}", at + 1))?))
    })
}

fn in_topics([ours, theirs]: &[Topics; 2]) -> Option<Difference> {
    let Topics { off, states, repeats, ranks, stopped, bound, departed, requests, roots: _ } = ours;
    let found = in_lists([off, &theirs.off], "the entity that is switched off, number")
        .or_else(|| in_lists([states, &theirs.states], "the entity that is in a state, number"))
        .or_else(|| in_lists([repeats, &theirs.repeats], "repeating timer"))
        .or_else(|| in_lists([ranks, &theirs.ranks], "the order of setting, at timer"))
        .or_else(|| in_lists([stopped, &theirs.stopped], "stopped timer"))
        .or_else(|| in_lists([bound, &theirs.bound], "bound timer"))
        .or_else(|| in_lists([departed, &theirs.departed], "detached Behavior"))
        .or_else(|| {
            in_lists([requests, &theirs.requests], "the details of waiting requests, number")
        });
    found.map(|(_, found)| found)
}

fn in_ledgers(ledgers: &[Ledger<'_>; 2]) -> Option<Difference> {
    let [ours, theirs] = ledgers;
    // Taken apart, so that a field which is added cannot be left out of the comparison.
    let Ledger { clock, limits, slots, children, requests, timers, rolls, runs, dropped: _ } = ours;
    let family = || {
        let lists = [&children[..], &theirs.children];
        let (at, found) = in_lists(lists, "family")?;
        let parent = lists.iter().filter_map(|list| list.get(at)).map(|family| family.0).min()?;
        let place = format!("the children of entity {parent}");
        Some(Difference { entity: Some(parent), place, ..found })
    };
    let list = |found: Option<(usize, Difference)>| found.map(|(_, found)| found);
    between([Some(clock), Some(&theirs.clock)], || "the clock".into())
        .or_else(family)
        .or_else(|| list(in_lists([requests, &theirs.requests], "waiting request")))
        .or_else(|| list(in_lists([timers, &theirs.timers], "timer")))
        .or_else(|| list(in_lists([slots, &theirs.slots], "the history of slots, stretch")))
        .or_else(|| list(in_lists([rolls, &theirs.rolls], "count of random streams")))
        .or_else(|| between([Some(runs), Some(&theirs.runs)], || "the runs of schedules".into()))
        .or_else(|| between([Some(limits), Some(&theirs.limits)], || "the limits".into()))
}
