//! What a world's `#[scripts]` lets scripts use, as a table of functions.
#![allow(missing_docs, reason = "most of this is hidden, for generated code")]

use super::fault::Fault;
use super::lend::{Wide, lend};
use super::library::Thing;
use super::run::{self, Letter};
use super::stored::{Part, ScriptGameEvent, ScriptRequest, Scripted};
use super::take::take;
use super::value::{Fields, Text};
use super::{carrier, files, parts};
use crate::definitions::library::Plan;
use crate::definitions::part::Tuned;
use crate::marked::{Marked, Sort};
use crate::run::deliver::{Channel, Direct, Heard, op};
use crate::run::ports::{Env, Port};
use crate::run::request::{Action, Op, Origin};
use crate::world::registry::Registry;
use crate::world::schema::{Lanes, Listed, Schema, column, column_mut};
use crate::world::state::State;
use crate::world::wiring::{Queued, Updater, Wired};
use crate::{Changed, Entity, Timer};
use rhai::Dynamic;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// What `#[scripts]` implements, for each world that lists everything in it.
pub trait Exposes<W: Schema>: 'static {
    const NAME: &'static str;
    fn expose(exposure: &mut Exposure<'_, W>);
}

#[diagnostic::on_unimplemented(
    message = "scripts cannot see `{Self}`, because it does not implement `Serialize`",
    label = "needs `Serialize`",
    note = "add `#[derive(serde::Serialize)]` to it"
)]
pub trait Shown {
    fn shown(&self) -> impl Serialize;
}

#[diagnostic::do_not_recommend]
impl<T: Marked + Serialize> Shown for T {
    #[inline(always)]
    fn shown(&self) -> impl Serialize {
        self
    }
}

#[diagnostic::do_not_recommend]
impl<T: Serialize> Shown for Changed<T> {
    fn shown(&self) -> impl Serialize {
        #[derive(Serialize)]
        struct Change<'a, T> {
            before: &'a T,
            after: &'a T,
        }

        Change { before: &self.before, after: &self.after }
    }
}

#[diagnostic::on_unimplemented(
    message = "scripts cannot make a `{Self}`, because it does not implement `Deserialize`",
    label = "needs `Deserialize`",
    note = "add `#[derive(serde::Deserialize)]` to it"
)]
pub trait Made: DeserializeOwned {}

#[diagnostic::do_not_recommend]
impl<T: DeserializeOwned> Made for T {}

/// A write or a request that has been checked, and waits for its call to succeed.
pub(super) type Effect<W> = Box<dyn FnOnce(&mut State<W>)>;

/// Where a request goes, who makes it, and for a delayed event its timer and time.
#[derive(Clone, Copy)]
pub(super) struct Address {
    pub(super) target: Option<Entity>,
    pub(super) origin: Origin,
    pub(super) timer: Option<(Timer, f64)>,
}

/// The request to carry out `action` with `value`.
fn request<W: Schema, T: Listed<W>>(action: Action, value: T, to: Address) -> Effect<W> {
    Box::new(move |state| {
        let mail = state.mail();
        let (port, desk) = (Port::of(mail), &mail.desk);
        match to.timer {
            Some((timer, due)) => port.submit_timer(desk, timer, due, value, to.target, to.origin),
            None => port.submit(desk, action, value, to.target, to.origin),
        }
    })
}

/// A compiled type, and the keys of `#[scripts]` that it stands under.
pub(super) struct Offer {
    pub(super) name: String,
    pub(super) sort: Sort,
    pub(super) keys: Vec<&'static str>,
}

/// The names that scripts are checked against.
pub(super) struct Vocabulary<'a> {
    pub(super) owner: &'a str,
    /// Every type of the world.
    pub(super) listed: Vec<(&'a str, Sort)>,
    pub(super) data: &'a [Offer],
    pub(super) events: &'a [Offer],
}

/// `None` if the slot has no value; otherwise what [`lend`] returns.
type Show<W> = fn(&State<W>, u32, &mut Dynamic, &mut Wide) -> Option<Result<bool, Fault>>;
type Make<W, To> = fn(&Dynamic, &mut Wide, To) -> Result<Effect<W>, Fault>;

/// An Attribute or a resource.
pub(super) struct Datum<W: Schema> {
    pub(super) index: u32,
    pub(super) show: Show<W>,
    pub(super) writer: Option<Writer<W>>,
}

pub(super) struct Writer<W: Schema> {
    pub(super) write: Make<W, Entity>,
    pub(super) insert: Make<W, Address>,
    /// Puts the value in its lane, as an override of a definition.
    pub(super) stage: Make<W, ()>,
}

/// An event.
pub(super) struct Signal<W: Schema> {
    op: Op,
    pub(super) post: Option<Make<W, Address>>,
}

type Lacking<W> =
    fn(&State<W>, Option<Entity>, &[Part], &[Part], &dyn Fn(u32) -> bool) -> Option<parts::Lack>;
type Edit<W> = fn(&mut State<W>, Entity, &Plan<W>, &Plan<W>) -> Tuned;

pub(crate) struct Exposed<W: Schema> {
    /// The index of `Scripted`.
    pub(crate) index: u32,
    pub(super) owner: &'static str,
    /// Each of these has its offer at the same place.
    pub(super) data: Vec<Datum<W>>,
    pub(super) events: Vec<Signal<W>>,
    pub(super) data_offers: Vec<Offer>,
    pub(super) event_offers: Vec<Offer>,
    pub(super) parts: fn(&State<W>, u32) -> Option<&Vec<Part>>,
    pub(super) parts_mut: fn(&mut State<W>, u32) -> Option<&mut Vec<Part>>,
    pub(super) store: fn(&mut State<W>, u32, Vec<Part>),
    /// Puts parts in the lane of `Scripted`.
    pub(super) stage: fn(&crate::run::mail::Mail<W>, Vec<Part>),
    /// A copy of the first parts in that lane.
    pub(super) staged: fn(&mut State<W>) -> Vec<Part>,
    pub(super) request: fn(ScriptRequest, Address) -> Effect<W>,
    pub(super) broadcast: fn(Text, Fields, Address) -> Effect<W>,
    /// These are called through the table, so that a world without scripts has none of their code.
    pub(crate) step: fn(&mut State<W>, u64),
    pub(super) requirer: fn(&State<W>, Entity, u32) -> Option<String>,
    pub(super) lacking: Lacking<W>,
    pub(super) shed: Edit<W>,
    pub(super) grow: Edit<W>,
}

impl<W: Schema> Exposed<W> {
    pub(super) fn of(registry: &Registry<W>) -> &Self {
        registry.scripts.as_ref().expect("only a world with `#[scripts]` runs scripts")
    }

    pub(super) fn vocabulary<'a>(&'a self, registry: &'a Registry<W>) -> Vocabulary<'a> {
        let listed = registry.entries.iter().map(|entry| (entry.name, entry.sort)).collect();
        Vocabulary {
            owner: self.owner,
            listed,
            data: &self.data_offers,
            events: &self.event_offers,
        }
    }
}

impl<W: Schema, D: Exposes<W>> Wired<W> for Scripted<D>
where
    ScriptRequest: Listed<W>,
    ScriptGameEvent: Listed<W>,
{
    fn ports(_: Env<'_, W>) {}

    fn wire<U: Updater<Self>>(registry: &mut Registry<W>)
    where
        Self: Listed<W>,
    {
        let index = <Self as Listed<W>>::INDEX;
        let exposed = Exposed {
            index,
            owner: D::NAME,
            data: Vec::new(),
            events: Vec::new(),
            data_offers: Vec::new(),
            event_offers: Vec::new(),
            parts: |state, slot| Some(&column::<W, Self>(&state.columns).get(slot)?.parts),
            parts_mut: |state, slot| {
                Some(&mut column_mut::<W, Self>(&mut state.columns).get_mut(slot)?.parts)
            },
            store: |state, slot, parts| drop(state.store(slot, Self::new(parts))),
            stage: |mail, parts| Port::of(mail).push(&mail.desk, Self::new(parts)),
            staged: |state| {
                let lane = <Self as Listed<W>>::field_mut::<Lanes>(&mut state.mail().lanes);
                lane.queue.get_mut().first().map_or_else(Vec::new, |first| first.parts.clone())
            },
            request: |event, to| request(Action::Event, event, to),
            broadcast: |name, fields, to| request(Action::Event, ScriptGameEvent(name, fields), to),
            step: run::step,
            requirer: parts::requirer,
            lacking: parts::lacking,
            shed: carrier::shed,
            grow: carrier::grow,
        };
        let mut exposure = Exposure { registry, exposed };
        D::expose(&mut exposure);
        let exposed = exposure.exposed;

        let local = Direct::<ScriptRequest>::subscribers_mut(registry);
        local
            .handlers
            .push((index, |state, event, target| parts::run_errand(state, &mut event.0, target)));
        let game = Direct::<ScriptGameEvent>::subscribers_mut(registry);
        game.handlers
            .push((index, |state, event, _| run::deliver_own(state, &event.0, &mut event.1, None)));

        let entry = &mut registry.entries[index as usize];
        for (own, op) in [
            (<ScriptRequest as Listed<W>>::INDEX, op::<W, Direct<ScriptRequest>>()),
            (<ScriptGameEvent as Listed<W>>::INDEX, op::<W, Direct<ScriptGameEvent>>()),
        ] {
            entry.declared.posts.push(own);
            entry.declared.on.push(op);
        }
        entry.attached = Some(|state, _, target| parts::attached(state, target));
        entry.detached = Some(|state, event, target| parts::detached(state, event.reason, target));
        entry.place = |state, entity| {
            let lane = <Self as Listed<W>>::field_mut::<Lanes>(&mut state.mail().lanes);
            let arriving = lane.queue.get_mut().pop();
            parts::merge(state, entity, arriving.parts);
        };
        registry.scripts = Some(exposed);
        registry.definitions.dialect = Some(files::compile::<W>);
    }
}

/// The registry, while a `#[scripts]` enters its lists.
pub struct Exposure<'a, W: Schema> {
    registry: &'a mut Registry<W>,
    exposed: Exposed<W>,
}

impl<W: Schema> Exposure<'_, W> {
    fn declared(&mut self) -> &mut crate::world::wiring::Declared {
        &mut self.registry.entries[self.exposed.index as usize].declared
    }

    fn datum<T: Listed<W> + Shown>(&mut self, writer: Option<Writer<W>>) {
        let (keys, claims) = match writer {
            Some(_) => (vec!["reads", "writes"], crate::run::access::Claims::exclusive::<W, T>()),
            None => (vec!["reads"], crate::run::access::Claims::shared::<W, T>()),
        };
        self.declared().claims.extend(claims.list());
        let entry = &mut self.registry.entries[T::INDEX as usize];
        if entry.sort == Sort::Attribute {
            entry.required_by.push(self.exposed.index);
        }
        self.exposed.data_offers.push(Offer {
            name: entry.name.to_owned(),
            sort: entry.sort,
            keys,
        });
        let show: Show<W> = |state, slot, into, wide| {
            Some(lend(&column::<W, T>(&state.columns).get(slot)?.shown(), into, wide))
        };
        self.exposed.data.push(Datum { index: T::INDEX, show, writer });
    }

    pub fn reads<T: Listed<W> + Shown>(&mut self) {
        self.datum::<T>(None);
    }

    pub fn writes<T: Listed<W> + Shown + Made>(&mut self) {
        self.datum::<T>(Some(Writer {
            write: |value, wide, entity| {
                let value: T = take(value, wide)?;
                Ok(Box::new(move |state| match T::FACTS.sort.is_single() {
                    true => drop(state.store(0, value)),
                    false => drop(state.write(entity, |current: &mut T| *current = value)),
                }))
            },
            insert: |value, wide, to| Ok(request::<W, T>(Action::Insert, take(value, wide)?, to)),
            stage: |value, wide, ()| {
                let value: T = take(value, wide)?;
                Ok(Box::new(move |state| {
                    let mail = state.mail();
                    Port::of(mail).push(&mail.desk, value);
                }))
            },
        }));
    }

    /// Notes that the event of `L` stands under `key`.
    fn signal<L: Channel<W>>(&mut self, key: &'static str) -> &mut Signal<W> {
        let (op, exposed) = (op::<W, L>(), &mut self.exposed);
        let at = exposed.events.iter().position(|signal| signal.op == op).unwrap_or_else(|| {
            let sort = if L::ACTION_IS_CHANGE {
                Sort::Changed(true)
            } else {
                self.registry.entry(L::INDEX).sort
            };
            exposed.event_offers.push(Offer {
                name: self.registry.describe(op),
                sort,
                keys: Vec::new(),
            });
            exposed.events.push(Signal { op, post: None });
            exposed.events.len() - 1
        });
        exposed.event_offers[at].keys.push(key);
        &mut exposed.events[at]
    }

    pub fn on<E: Queued<W> + Shown>(&mut self) {
        self.signal::<E::Channel>("on");
        self.declared().on.push(op::<W, E::Channel>());
        let handlers = &mut E::Channel::subscribers_mut(self.registry).handlers;
        handlers.push((self.exposed.index, |state, event, target| {
            hear(state, op::<W, E::Channel>(), &mut Compiled(event, None), target)
        }));
    }

    pub fn intercepts<E: Queued<W> + Shown + Made>(&mut self) {
        self.signal::<E::Channel>("intercepts");
        self.declared().intercepts.push(op::<W, E::Channel>());
        let interceptors = &mut E::Channel::subscribers_mut(self.registry).interceptors;
        interceptors.push((self.exposed.index, |state, event, target| {
            hear(state, op::<W, E::Channel>(), &mut Compiled(event, Some(take)), target)
        }));
    }

    pub fn posts<E: Listed<W> + Made>(&mut self) {
        self.declared().posts.push(E::INDEX);
        self.signal::<Direct<E>>("posts").post =
            Some(|value, wide, to| Ok(request::<W, E>(Action::Event, take(value, wide)?, to)));
    }
}

fn hear<W: Schema>(
    state: &mut State<W>,
    op: Op,
    letter: &mut dyn Letter,
    target: Option<Entity>,
) -> Heard {
    let at = Exposed::of(state.registry).events.iter().position(|signal| signal.op == op);
    run::deliver(state, Thing::Compiled(at.expect("it has subscribed")), letter, target)
}

type Take<E> = fn(&Dynamic, &mut Wide) -> Result<E, Fault>;

/// A compiled event, and for an interceptor the way to replace it.
struct Compiled<'a, E>(&'a mut E, Option<Take<E>>);

impl<E: Shown> Letter for Compiled<'_, E> {
    fn is_intercepted(&self) -> bool {
        self.1.is_some()
    }

    fn show(&self, into: &mut Dynamic, wide: &mut Wide) -> Result<bool, Fault> {
        lend(&self.0.shown(), into, wide)
    }

    fn amend(&mut self, value: &Dynamic, wide: &mut Wide) -> Result<(), Fault> {
        if let Some(take) = self.1
            && self.show(&mut value.clone(), &mut Wide::default())?
        {
            *self.0 = take(value, wide)?;
        }
        Ok(())
    }
}
