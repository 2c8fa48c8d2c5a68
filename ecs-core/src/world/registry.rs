//! A world type's table of its types, subscribers and schedules. It is built once, on first use.
//!
//! A macro sees one item at a time, so `#[world]` cannot know who hears what. Each type enters
//! itself here instead, which keeps compile time linear in the size of a game. The functions in the
//! table are typed and each covers a whole pass, a whole run of events, or one structural change.
#![allow(missing_docs, reason = "most of this is hidden, for generated code")]

use super::schema::{Columns, Family, Lanes, Listed, Schema, column, column_mut};
use super::wiring::{Declared, Updater};
use crate::hash::{combine, name_key};
use crate::marked::{Marked, Sort};
use crate::run::deliver::{Change, Channel, Courier, Direct, Hear, Subscribers, is_event};
use crate::run::dropped::{Refusal, Unmet};
use crate::run::request::{Action, Op};
use crate::run::schedule::{Schedule, Step};
use crate::world::state::State;
use crate::{Attached, Changed, Detached, DropReason, Entity};
use std::marker::PhantomData;

/// What is known about `T` that needs its type.
pub struct Route<W: Schema, T> {
    pub(crate) own: Subscribers<W, T>,
    pub(crate) changed: Subscribers<W, Changed<T>>,
    /// `Clone::clone`, if a Behavior that peeks at `T` found it.
    pub(crate) copy: Option<fn(&T) -> T>,
    /// How to make a resource or System that the host does not supply.
    pub(crate) initial: Option<fn() -> T>,
}

/// The family of routes.
pub struct Routes<W>(PhantomData<W>);

impl<W: Schema> Family for Routes<W> {
    type Of<T: 'static> = Route<W, T>;

    fn make<T: Marked + Send + Sync>() -> Route<W, T> {
        Route { own: Subscribers::new(), changed: Subscribers::new(), copy: None, initial: None }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum LaneOp {
    Commit,
    Clear,
    DropFirst,
    /// Returns the place.
    Park,
    Unpark(usize),
}

/// What is known about one type, and can be done with it, by index.
pub(crate) struct Entry<W: Schema> {
    /// The stable name, with generic arguments.
    pub(crate) name: &'static str,
    pub(crate) sort: Sort,
    /// Where its column is, and a function that panics unless that is so.
    pub(super) offset: usize,
    pub(super) check_offset: fn(&W::Fields<Columns>),
    /// Drops its value in a slot, if there is one.
    pub(crate) discard: fn(&mut W::Fields<Columns>, u32),
    pub(crate) lane: fn(&mut W::Fields<Lanes>, LaneOp) -> usize,
    /// Moves the second's waiting values to the first.
    #[cfg(feature = "parallel")]
    pub(crate) merge: fn(&mut W::Fields<Lanes>, &mut W::Fields<Lanes>),
    pub(crate) place: fn(&mut State<W>, Entity),
    /// Stores the initial value, if the type is single and has none yet.
    pub(crate) start: Option<fn(&mut State<W>)>,
    pub(crate) deliver: Option<Courier<W>>,
    pub(crate) deliver_change: Option<Courier<W>>,
    pub(crate) attached: Option<Hear<W, Attached>>,
    pub(crate) detached: Option<Hear<W, Detached>>,
    pub(crate) step: Option<Step<W>>,
    /// The Attributes that this Behavior cannot be attached without.
    pub(crate) requires: Vec<u32>,
    /// The Behaviors that cannot be attached without this Attribute.
    pub(crate) required_by: Vec<u32>,
    pub(crate) is_output: bool,
    pub(crate) declared: Declared,
}

pub struct Registry<W: Schema> {
    pub(crate) name: &'static str,
    pub(crate) entries: Vec<Entry<W>>,
    pub(crate) name_keys: Vec<u64>,
    pub(crate) routes: Box<W::Fields<Routes<W>>>,
    /// The main one first.
    pub(crate) schedules: Vec<Schedule<W>>,
    batches: usize,
    pub(crate) any_attached: bool,
    pub(crate) any_detached: bool,
    #[cfg(feature = "definitions")]
    pub(crate) definitions: crate::definitions::library::Table<W>,
    #[cfg(feature = "scripts")]
    pub(crate) scripts: Option<crate::scripts::exposed::Exposed<W>>,
}

impl<W: Schema> Registry<W> {
    pub fn new(name: &'static str) -> Self {
        Self {
            name,
            entries: Vec::new(),
            name_keys: Vec::new(),
            routes: Box::new(W::fields()),
            schedules: Vec::new(),
            batches: 0,
            any_attached: false,
            any_detached: false,
            #[cfg(feature = "definitions")]
            definitions: Default::default(),
            #[cfg(feature = "scripts")]
            scripts: None,
        }
    }

    /// Enters the next type. `U` says whether it has `Update`.
    pub fn add<T: Listed<W>, U: Updater<T>>(&mut self, _: U, default: Option<fn() -> T>) {
        fn lane<W: Schema, T: Listed<W>>(lanes: &mut W::Fields<Lanes>, op: LaneOp) -> usize {
            let lane = T::field_mut::<Lanes>(lanes);
            match op {
                LaneOp::Commit => lane.queue.get_mut().commit(),
                LaneOp::Clear => lane.queue.get_mut().clear(),
                LaneOp::DropFirst => drop(lane.queue.get_mut().pop()),
                LaneOp::Park if const { is_event::<T>() } => return lane.park(),
                LaneOp::Unpark(place) if const { is_event::<T>() } => lane.unpark(place),
                _ => unreachable!("only events wait on timers"),
            }
            0
        }

        fn start<W: Schema, T: Listed<W>>(state: &mut State<W>) {
            if column::<W, T>(&state.columns).get(0).is_none()
                && let Some(initial) = state.registry.route::<T>().initial
            {
                state.store(0, initial());
            }
        }

        assert_eq!(T::INDEX as usize, self.entries.len(), "types are entered in order");
        let name = stable_name::<T>();
        self.name_keys.push(name_key(name));
        T::field_mut::<Routes<W>>(&mut self.routes).initial = default.or(T::UNIT);
        self.entries.push(Entry {
            name,
            sort: T::FACTS.sort,
            offset: T::OFFSET,
            check_offset: |columns| _ = column::<W, T>(columns),
            discard: |columns, slot| column_mut::<W, T>(columns).discard(slot),
            lane: lane::<W, T>,
            #[cfg(feature = "parallel")]
            merge: |into, from| {
                let from = T::field_mut::<Lanes>(from).queue.get_mut();
                T::field_mut::<Lanes>(into).queue.get_mut().append(from);
            },
            place: if const { matches!(T::FACTS.sort, Sort::Attribute | Sort::Behavior) } {
                State::place::<T>
            } else {
                |_, _| unreachable!("only Attributes and Behaviors are put on entities")
            },
            start: if const { T::FACTS.sort.is_single() } { Some(start::<W, T>) } else { None },
            deliver: if const { is_event::<T>() } {
                Some(Courier::of::<Direct<T>>())
            } else {
                None
            },
            deliver_change: if const { T::HOOKS.equal.is_some() } {
                Some(Courier::of::<Change<T>>())
            } else {
                None
            },
            attached: None,
            detached: None,
            step: None,
            requires: Vec::new(),
            required_by: Vec::new(),
            is_output: false,
            declared: Declared::default(),
        });
        T::wire::<U>(self);
    }

    /// Demands that the world lists `T`, which one of its groups needs.
    pub fn needs<T: Listed<W>>(&self) {}

    /// Marks an event that has been entered as kept for the host.
    pub fn output<E: Listed<W>>(&mut self) {
        Direct::<E>::subscribers_mut(self).is_output = true;
        self.entries[E::INDEX as usize].is_output = true;
    }

    /// Enters the next schedule, once all types are in.
    pub fn schedule(&mut self, name: &'static str, members: &[u32]) {
        let mut schedule = Schedule { name, members: members.to_vec(), batches: Vec::new() };
        for (at, &index) in members.iter().enumerate() {
            let entry = &self.entries[index as usize];
            let earlier = members[..at].iter().filter(|&&other| other == index).count();
            #[cfg(feature = "scripts")]
            if let Some(scripts) = self.scripts.as_ref().filter(|scripts| scripts.index == index) {
                schedule.push_scripts(scripts.step, salt(name, earlier), &mut self.batches);
            }
            let Some(step) = entry.step else { continue };
            let quiet = !entry.declared.makes_requests() && entry.detached.is_none();
            let spawns = !entry.declared.spawns.is_empty();
            schedule.push(step, salt(name, earlier), quiet, spawns, &mut self.batches);
        }
        self.schedules.push(schedule);
    }

    pub fn finish(mut self) -> Self {
        for behavior in 0..self.entries.len() {
            for attribute in self.entries[behavior].requires.clone() {
                self.entries[attribute as usize].required_by.push(behavior as u32);
            }
        }
        self.any_attached = self.entries.iter().any(|entry| entry.attached.is_some());
        self.any_detached = self.entries.iter().any(|entry| entry.detached.is_some());
        self
    }

    #[inline(always)]
    pub(crate) fn entry(&self, index: u32) -> &Entry<W> {
        &self.entries[index as usize]
    }

    /// What carries out `op`, if that is an event.
    #[inline(always)]
    pub(crate) fn courier(&self, op: Op) -> Option<&Courier<W>> {
        match op.action() {
            Action::Event => self.entry(op.subject()).deliver.as_ref(),
            Action::Changed => self.entry(op.subject()).deliver_change.as_ref(),
            _ => None,
        }
    }

    #[inline(always)]
    pub(crate) fn route<T: Listed<W>>(&self) -> &Route<W, T> {
        T::field::<Routes<W>>(&self.routes)
    }

    #[cold]
    pub(crate) fn name(&self, index: u32) -> String {
        self.entry(index).name.to_owned()
    }

    /// The names of the Behavior and the Attribute.
    #[cold]
    pub(crate) fn names(&self, unmet: Unmet) -> (String, String) {
        (self.name(unmet.behavior), self.name(unmet.attribute))
    }

    /// The name of a request's sender, or `None` for the host.
    pub(crate) fn sender_name(&self, sender: u32) -> Option<String> {
        self.entries.get(sender as usize).map(|entry| entry.name.to_owned())
    }

    /// A request in words.
    pub(crate) fn describe(&self, op: Op) -> String {
        let subject = || self.entry(op.subject());
        match op.action() {
            Action::Event => subject().name.to_owned(),
            Action::Changed => format!("Changed<{}>", subject().name),
            Action::Insert => format!("insert {}", subject().name),
            Action::Remove if subject().sort == Sort::Behavior => {
                format!("detach {}", subject().name)
            }
            Action::Remove => format!("remove {}", subject().name),
            Action::Spawn => "spawn".to_owned(),
            Action::Apply => "apply".to_owned(),
            Action::Despawn => "despawn".to_owned(),
            Action::SetParent => "set parent".to_owned(),
            Action::StartTimer => format!("start a timer for {}", subject().name),
            Action::CancelTimer => "cancel a timer".to_owned(),
        }
    }

    pub(crate) fn explain(&self, refusal: Refusal) -> DropReason {
        match refusal {
            Refusal::Dead => DropReason::Dead,
            Refusal::Requires(unmet) => {
                let (behavior, attribute) = self.names(unmet);
                DropReason::Requires { behavior, attribute }
            }
            Refusal::Cycle => DropReason::Cycle,
            Refusal::Cut => DropReason::Runaway,
            Refusal::Undefined => DropReason::Undefined,
        }
    }
}

/// The salt of the random streams of a step that has `earlier` places in the schedule `name`.
pub(crate) fn salt(name: &str, earlier: usize) -> u64 {
    combine(name_key(name), earlier as u64)
}

/// The name of `T` with its generic arguments, and no module paths: `Cooldown<Fire>`.
pub(crate) fn stable_name<T: Marked>() -> &'static str {
    if T::FACTS.generic {
        with_arguments(T::FACTS.stable_name, std::any::type_name::<T>()).leak()
    } else {
        T::FACTS.stable_name
    }
}

/// `name`, followed by the generic arguments that end `full`, without their paths.
fn with_arguments(name: &str, full: &str) -> String {
    let mut depth = 0;
    let opening = full.rmatch_indices(['<', '>']).find(|&(at, bracket)| {
        if bracket == "<" {
            depth -= 1;
        } else if !full[..at].ends_with('-') {
            depth += 1;
        }
        depth == 0
    });
    let mut short = name.to_owned();
    let mut pieces = opening.map_or("", |(at, _)| &full[at..]).split("::").peekable();
    while let Some(piece) = pieces.next() {
        let in_path =
            |c: char| pieces.peek().is_some() && (c.is_alphanumeric() || "_{}".contains(c));
        short.push_str(piece.trim_end_matches(in_path));
    }
    short
}

#[cfg(test)]
mod tests {
    use super::with_arguments;

    #[test]
    fn generic_arguments_lose_their_paths() {
        for (full, short) in [
            ("game::Pool<game::kinds::Fire>", "Pool<Fire>"),
            ("game::Pool<alloc::vec::Vec<(u8, game::Ice)>, 3>", "Pool<Vec<(u8, Ice)>, 3>"),
            ("game::run<u8>::Pool<game::main::{{closure}}::Fire>", "Pool<Fire>"),
            ("game::Pool<fn(game::Fire) -> u8>", "Pool<fn(Fire) -> u8>"),
        ] {
            assert_eq!(with_arguments("Pool", full), short);
        }
    }
}
