//! The instrument that is on while a question is replayed. It notices changes, and can tell their causes.

use super::subject::{Reading, Subject};
use super::why::{Cause, Originator, OriginatorKind};
use crate::base::entity::Entity;
use crate::base::facts::Sort;
use crate::engine::drops::name_build;
use crate::engine::observer::{Activity, Heading, Observer};
use crate::engine::registry::Registry;
use crate::engine::state::State;
use crate::host::inspection::{InspectedValue, definition_of};
use crate::mail::request::{Action, Header, Op, Origin};
use crate::mail::timers::Timer;

/// The number of what the host does, which is also the mark of a request that nobody has seen made.
const HOST: u32 = 0;

pub(super) struct Witness {
    subject: Subject,
    reading: Reading,
    /// What has been entered: the number of each, and whether it can change the subject.
    open: Vec<(u32, bool)>,
    /// The activity that has made the last change.
    changer: Option<u32>,
    /// Without it, changes are only noticed.
    notes: Option<Notes>,
}

/// All that has happened in one step.
struct Notes {
    /// By number.
    acts: Vec<Act>,
    /// The subject as it is, and on both sides of the last change.
    value: Option<InspectedValue>,
    change: [Option<InspectedValue>; 2],
    /// That of the subject's entity.
    definition: Option<&'static str>,
}

struct Act {
    /// The one that it lies within.
    outer: u32,
    deed: Deed,
}

enum Deed {
    Host,
    Timer(Timer),
    Request(Box<RequestNote>),
    Update(u32),
    /// With the event as it heard it.
    Handler(u32, Option<InspectedValue>),
    Notice(u32, Heading),
    Foreign(String),
}

struct RequestNote {
    header: Header,
    /// The activity that made it.
    maker: u32,
    what: String,
    value: Option<InspectedValue>,
    /// Those of the sender's entity and of the target.
    definitions: [Option<&'static str>; 2],
}

/// A change, and its causes as far as they lie in its own step.
pub(super) struct Account {
    pub(super) values: [Option<InspectedValue>; 2],
    pub(super) definition: Option<&'static str>,
    pub(super) by: Originator,
    pub(super) chain: Vec<Cause>,
    /// The timer that sent the last of those.
    pub(super) timer: Option<Timer>,
}

impl Witness {
    pub(super) fn new(subject: &Subject, state: &State, takes_notes: bool) -> Self {
        let notes = takes_notes.then(|| Notes {
            acts: vec![Act { outer: HOST, deed: Deed::Host }],
            value: subject.show(state),
            change: [None, None],
            definition: subject.entity().and_then(|entity| definition_of(state, entity)),
        });
        let (subject, reading) = (subject.clone(), subject.read(state));
        Self { subject, reading, open: Vec::new(), changer: None, notes }
    }

    pub(super) fn reading(&self) -> Reading {
        self.reading
    }

    /// Ends a step, and returns whether it has changed the subject.
    pub(super) fn end_step(&mut self, state: &mut State) -> bool {
        self.open.clear();
        self.look(state);
        state.queue().forget_marks();
        if self.notes.is_some() { self.changer.is_some() } else { self.changer.take().is_some() }
    }

    /// Puts any change since the last look down to the innermost activity.
    fn look(&mut self, state: &State) {
        let (number, true) = self.open.last().copied().unwrap_or((HOST, true)) else { return };
        let reading = self.subject.read(state);
        let old = std::mem::replace(&mut self.reading, reading);
        let is_change = self.subject.is_change(old, reading);
        self.changer = is_change.then_some(number).or(self.changer);
        if let Some(notes) = self.notes.as_mut().filter(|_| old != reading) {
            let before = std::mem::replace(&mut notes.value, self.subject.show(state));
            let definition = self.subject.entity().and_then(|entity| definition_of(state, entity));
            notes.definition = definition.or(notes.definition);
            if is_change {
                notes.change = [before, notes.value.clone()];
            }
        }
    }

    fn innermost(&self) -> u32 {
        self.open.last().map_or(HOST, |open| open.0)
    }

    /// The last change of the step `step`, of which it has taken notes.
    pub(super) fn account(self, registry: &Registry, step: u64) -> Option<Account> {
        let (mut at, notes) = (self.changer?, self.notes?);
        let story = Story { acts: &notes.acts, registry, step };
        let owner = self.subject.entity().map(|entity| (entity, notes.definition));
        let by = story.actor(at, owner.or_else(|| story.target_around(at)));
        let (mut chain, mut timer) = (Vec::new(), None);
        while let Some(earlier) = story.trace(at, &mut chain, &mut timer) {
            at = earlier;
        }
        Some(Account { values: notes.change, definition: notes.definition, by, chain, timer })
    }
}

impl Observer for Witness {
    fn enter(&mut self, state: &mut State, activity: Activity<'_>) {
        if let Activity::Call = activity {
            self.open.clear();
        }
        self.look(state);
        let outer = self.innermost();
        let number = self.notes.as_mut().map_or(HOST, |Notes { acts, .. }| {
            acts.push(Act { outer, deed: Deed::of(state, activity, &acts[outer as usize].deed) });
            state.queue().mark_from_now(acts.len() as u32 - 1);
            acts.len() as u32 - 1
        });
        self.open.push((number, self.subject.is_open_to(state.registry, activity)));
    }

    fn leave(&mut self, state: &mut State, _: u64) {
        self.look(state);
        self.open.pop();
        if self.notes.is_some() {
            state.queue().mark_from_now(self.innermost());
        }
    }
}

/// The value that comes with the first request, which has `op`.
fn first_value(state: &State, op: Op) -> Option<InspectedValue> {
    let outbox = state.lock_outbox();
    let queue = outbox.queue.borrow();
    let value = match op.action() {
        Action::Event | Action::Changed => queue.first_event(op),
        Action::Insert | Action::StartTimer | Action::Link => queue.value(op.subject(), 0)?,
        _ => return None,
    };
    Some(InspectedValue::of(state, op.subject(), value))
}

impl Deed {
    fn of(state: &mut State, activity: Activity<'_>, outer: &Self) -> Self {
        match activity {
            Activity::Call => Self::Host,
            Activity::Timer(timer) => Self::Timer(timer),
            Activity::Request(header) => {
                let (maker, first) = (state.queue().first_mark(), state.queue().iter().next());
                let built = first.and_then(|first| name_build(state, &first));
                let mut note =
                    RequestNote::new(state, header, maker, first_value(state, header.op));
                built.iter().for_each(|name| note.what = format!("{} {name}", note.what));
                Self::Request(Box::new(note))
            }
            Activity::Despawn(entity) => {
                let (op, target) = (Op::new(Action::Despawn, 0), Some(entity));
                let header = Header { op, target, origin: Origin::HOST };
                Self::Request(Box::new(RequestNote::new(state, header, HOST, None)))
            }
            Activity::Update(index) => Self::Update(index),
            Activity::Handler(index) => match outer {
                Self::Request(note) => Self::Handler(index, first_value(state, note.header.op)),
                _ => Self::Handler(index, None),
            },
            Activity::Notice(index, heading) => Self::Notice(index, heading),
            Activity::Foreign(name) => Self::Foreign(name.to_owned()),
        }
    }
}

impl RequestNote {
    fn new(state: &State, header: Header, maker: u32, value: Option<InspectedValue>) -> Self {
        let what = match (header.op.action(), &value) {
            // Only the value has the name of a script's event.
            (Action::Event, Some(value)) => value.name.clone(),
            (Action::StartTimer, Some(value)) => format!("start a timer for {}", value.name),
            _ => state.registry.describe(header.op),
        };
        let definitions = [header.origin.entity, header.target].map(|it| definition_of(state, it?));
        // The host's despawn may run in a queue of its own, which has no marks yet.
        let is_hosts = header.origin == Origin::HOST && header.op.action() == Action::Despawn;
        let maker = if is_hosts { HOST } else { maker };
        Self { header, maker, what, value, definitions }
    }
}

/// An entity, and its definition.
type Named = (Entity, Option<&'static str>);

/// The notes of one step, read backwards.
struct Story<'a> {
    acts: &'a [Act],
    registry: &'a Registry,
    step: u64,
}

impl Story<'_> {
    fn act(&self, at: u32) -> &Act {
        &self.acts[at as usize]
    }

    /// Whether the type `index` has turns only to give foreign parts theirs.
    fn is_carrier(&self, index: u32) -> bool {
        self.registry.entry(index).hooks.step.is_some()
    }

    /// The target of the request that the turn `at` is about.
    fn target_around(&self, at: u32) -> Option<Named> {
        let Act { outer, deed } = self.act(at);
        match deed {
            Deed::Request(note) => Some((note.header.target?, note.definitions[1])),
            Deed::Handler(..) | Deed::Notice(..) | Deed::Foreign(_) => self.target_around(*outer),
            Deed::Host | Deed::Timer(_) | Deed::Update(_) => None,
        }
    }

    fn type_as_actor(&self, index: u32, on: Option<Named>) -> Originator {
        let Some(entry) = self.registry.entries.get(index as usize) else {
            return Originator::host();
        };
        match entry.sort {
            Sort::System => Originator::new(OriginatorKind::System, entry.name, None),
            Sort::Attribute => Originator::new(OriginatorKind::Attribute, entry.name, on),
            Sort::Behavior if !self.is_carrier(index) => {
                Originator::new(OriginatorKind::Behavior, entry.name, on)
            }
            _ => Originator::new(OriginatorKind::Script, entry.name, on),
        }
    }

    /// Who is at work in `at`. A Behavior there is taken to be `on` that entity.
    fn actor(&self, at: u32, on: Option<Named>) -> Originator {
        let Act { outer, deed } = self.act(at);
        match *deed {
            Deed::Host | Deed::Timer(_) => Originator::host(),
            Deed::Request(ref note) => self.sender(note),
            Deed::Foreign(ref name) => Originator::new(OriginatorKind::Script, name, on),
            Deed::Handler(index, _) | Deed::Notice(index, _) if self.is_carrier(index) => {
                self.actor(*outer, on)
            }
            Deed::Update(index) | Deed::Handler(index, _) | Deed::Notice(index, _) => {
                self.type_as_actor(index, on)
            }
        }
    }

    fn sender(&self, note: &RequestNote) -> Originator {
        let Origin { sender, entity } = note.header.origin;
        let on = entity.map(|entity| (entity, note.definitions[0]));
        match (self.type_as_actor(sender, on), &self.act(note.maker).deed) {
            (Originator { kind: OriginatorKind::Script, .. }, Deed::Foreign(name)) => {
                Originator::new(OriginatorKind::Script, name, on)
            }
            (actor, _) => actor,
        }
    }

    fn cause(&self, what: String, target: Option<Entity>, by: Originator) -> Cause {
        Cause { step: self.step, what, value: None, target, by, amended_by: Vec::new() }
    }

    /// Adds to `chain` what `at` is a response to, and returns the activity that this came from.
    fn trace(&self, at: u32, chain: &mut Vec<Cause>, timer: &mut Option<Timer>) -> Option<u32> {
        let Act { outer, deed } = self.act(at);
        match deed {
            Deed::Host | Deed::Update(_) => None,
            &Deed::Timer(fired) => {
                *timer = Some(fired);
                None
            }
            Deed::Foreign(_) => Some(*outer),
            Deed::Handler(..) => self.trace_request(*outer, at, chain),
            Deed::Request(_) => self.trace_request(at, at, chain),
            &Deed::Notice(_, heading) => {
                let what = match heading {
                    Heading::Attached => "Attached".to_owned(),
                    Heading::Detached => "Detached".to_owned(),
                    Heading::Other(happening, about) => {
                        self.registry.describe_notice(happening, about)
                    }
                };
                chain.push(self.cause(what, None, self.actor(*outer, None)));
                Some(*outer)
            }
        }
    }

    /// The same for the request `at`, as it was when `hearer` began.
    fn trace_request(&self, at: u32, hearer: u32, chain: &mut Vec<Cause>) -> Option<u32> {
        let Deed::Request(note) = &self.act(at).deed else { return None };
        let mut cause = self.cause(note.what.clone(), note.header.target, self.sender(note));
        let (mut value, mut last) = (&note.value, None);
        for act in self.acts[at as usize..=hearer as usize].iter().filter(|act| act.outer == at) {
            if let Deed::Handler(index, heard) = &act.deed {
                // `==` would take a NaN for an amendment.
                let is_amended = format!("{heard:?}") != format!("{value:?}");
                cause
                    .amended_by
                    .extend(last.filter(|_| is_amended).map(|it| self.registry.name(it)));
                (value, last) = (heard, Some(*index));
            }
        }
        cause.value.clone_from(value);
        let (sender, on) = (cause.by.clone(), note.header.origin.entity);
        chain.push(cause);

        // A guard's posts are made within somebody's write.
        let is_timed = matches!(self.act(note.maker).deed, Deed::Timer(_));
        let writer = self.actor(note.maker, on.map(|entity| (entity, note.definitions[0])));
        if sender.kind == OriginatorKind::Attribute && writer != sender && !is_timed {
            chain.push(self.cause(format!("write {}", sender.name), on, writer));
        }
        Some(note.maker)
    }
}
