//! What scripts may use in one world, and how they enter its registry.

use super::exposure::{Entry, Exposure, Offered, Show};
use super::extension::Compiler;
use super::fault::Fault;
use super::from_script::from_script_with;
use super::lent::Lent;
use super::library::{Library, TypeRef};
use super::parts;
use super::run::{self, NoticeEvent, ScriptEvent};
use super::stored::{Carrier, ScriptGameEvent, ScriptRequest, ScriptTask};
use super::wide::Wide;
use crate::base::entity::Entity;
use crate::base::facts::Sort;
use crate::definitions::foreign::Installed;
use crate::engine::deliver::{Call, Lifecycle};
use crate::engine::hooks::Heard;
use crate::engine::notices::{Ear, Happening};
use crate::engine::registry::Registry;
use crate::engine::state::State;
use crate::mail::request::{Action, Op, Origin, Request, Task};
use crate::mail::timers::Timer;
use crate::reflect::descriptor::{Descriptor, descriptors};
use crate::reflect::serde_calls::{Reading, Writing};
use crate::reflect::tree::Tree;
use crate::storage::value::{ValueRef, ValueType};
use crate::storage::values::Values;
use rhai::Dynamic;
use std::any::TypeId;

/// A write or a request that has been checked, and waits for its call to succeed.
pub(super) type Effect = Box<dyn FnOnce(&mut State)>;

/// Where a request goes, who makes it, and for a delayed event its timer and time.
#[derive(Clone, Copy)]
pub(super) struct Address {
    pub(super) target: Option<Entity>,
    pub(super) origin: Origin,
    pub(super) timer: Option<(Timer, f64)>,
}

impl Address {
    /// The request that sends `event`, which is of the type `index`.
    pub(super) fn post(self, index: u32, event: Values) -> Effect {
        let task = match self.timer {
            Some((timer, due)) => Task::StartTimer { event: index, timer, due },
            None => Task::Event(index),
        };
        self.request(task, event)
    }

    /// The request for `task`, which comes with `value`.
    pub(super) fn request(self, task: Task, mut value: Values) -> Effect {
        Box::new(move |state| {
            state.queue().new_values(task.op().subject()).take_last(&mut value);
            state.queue().push(&Request { task, target: self.target, origin: self.origin });
        })
    }
}

/// A compiled type, and the keys of `#[scripts]` that it stands under.
pub(super) struct Offer {
    pub(super) name: String,
    pub(super) sort: Sort,
    pub(super) keys: Vec<&'static str>,
    /// Whether it is a built-in event, whose name a type of the game may take.
    pub(super) yields: bool,
}

/// The names that scripts are checked against.
pub(super) struct Vocabulary<'a> {
    pub(super) owner: &'a str,
    /// Every type of the world.
    pub(super) listed: Vec<(&'a str, Sort)>,
    pub(super) data: &'a [Offer],
    pub(super) events: &'a [Offer],
}

/// How to make a compiled type from a script's value.
#[derive(Clone, Copy)]
pub(super) struct Maker(&'static ValueType, Reading, Option<Writing>);

impl Maker {
    pub(super) fn if_readable(registry: &Registry, index: u32) -> Option<Self> {
        descriptors(registry)[index as usize].reading.map(|_| Self::of(registry, index))
    }

    /// `#[scripts]` has demanded that the type `index` be `Deserialize`.
    fn of(registry: &Registry, index: u32) -> Self {
        let Descriptor { reading, writing, .. } = descriptors(registry)[index as usize];
        Self(registry.entry(index).value_type(), reading.expect("it is `Deserialize`"), *writing)
    }

    pub(super) fn make(self, value: &Dynamic, wide: &mut Wide) -> Result<Values, Fault> {
        let mut made = Values::new(self.0);
        from_script_with(self.1, value, None, wide, &mut made).map(|()| made)
    }

    /// Pushes on `into` what a script has made of `original`, in which all that it has left alone
    /// is exactly as it was.
    #[inline]
    pub(super) fn remake(
        self,
        original: ValueRef<'_>,
        value: &Dynamic,
        wide: &mut Wide,
        into: &mut Values,
    ) -> Result<(), Fault> {
        let writing = self.2.filter(|_| wide.is_lossy);
        let tree =
            writing.map(|it| Tree::of((it.view)(original))).transpose().map_err(Fault::new)?;
        from_script_with(self.1, value, tree.as_ref().map(Lent), wide, into)
    }
}

/// An Attribute or a resource.
pub(super) struct Datum {
    pub(super) index: u32,
    pub(super) show: Show,
    /// If scripts may write it.
    pub(super) maker: Option<Maker>,
}

/// An event.
pub(super) struct Signal {
    pub(super) op: Op,
    /// If scripts may post it.
    pub(super) maker: Option<Maker>,
}

/// The scripts' extension of a world type.
pub(super) struct Exposed {
    /// The indices of the carrier, of `ScriptRequest` and of `ScriptGameEvent`.
    pub(super) index: u32,
    pub(super) request: u32,
    pub(super) game_event: u32,
    owner: &'static str,
    /// Each of these has its offer at the same place.
    pub(super) data: Vec<Datum>,
    pub(super) events: Vec<Signal>,
    data_offers: Vec<Offer>,
    event_offers: Vec<Offer>,
}

impl Exposed {
    pub(super) fn of(registry: &Registry) -> &Self {
        registry.extension().expect("only a world with `#[scripts]` runs scripts")
    }

    pub(super) fn vocabulary<'a>(&'a self, registry: &'a Registry) -> Vocabulary<'a> {
        let listed = registry.entries.iter().map(|entry| (entry.name, entry.sort)).collect();
        Vocabulary {
            owner: self.owner,
            listed,
            data: &self.data_offers,
            events: &self.event_offers,
        }
    }

    fn add_datum(&mut self, registry: &mut Registry, ty: TypeId, show: Show, writes: bool) {
        let index = registry.index_of(ty);
        let maker = writes.then(|| Maker::of(registry, index));
        let is_relation = registry.entry(index).sort == Sort::Relation;
        let uses = &mut registry.entry_mut(self.index).uses;
        match (is_relation, writes) {
            (false, false) => uses.reads.push(index),
            (false, true) => uses.writes.push(index),
            (true, false) => uses.peeks.push(index),
            (true, true) => uses.links.push(index),
        }
        // A type under `peeks` may also stand under a key that offers more.
        if let Some(at) = self.data.iter().position(|datum| datum.index == index) {
            self.data[at].maker = self.data[at].maker.or(maker);
            return self.data_offers[at].keys.extend(writes.then_some("writes"));
        }
        let entry = registry.entry_mut(index);
        entry.hooks.may_be_required = entry.sort == Sort::Attribute;
        let keys = if writes { vec!["reads", "writes"] } else { vec!["reads"] };
        self.data_offers.push(Offer {
            name: entry.name.to_owned(),
            sort: entry.sort,
            keys,
            yields: false,
        });
        self.data.push(Datum { index, show, maker });
    }

    /// Notes that the event of `op` stands under `key`, and returns its place.
    fn add_signal(&mut self, registry: &Registry, op: Op, key: &'static str) -> usize {
        let at = self.events.iter().position(|signal| signal.op == op).unwrap_or_else(|| {
            let is_change = op.action() == Action::Changed;
            let sort =
                if is_change { Sort::Changed(true) } else { registry.entry(op.subject()).sort };
            self.event_offers.push(Offer {
                name: registry.describe(op),
                sort,
                keys: Vec::new(),
                yields: false,
            });
            self.events.push(Signal { op, maker: None });
            self.events.len() - 1
        });
        self.event_offers[at].keys.push(key);
        at
    }

    fn listen(&mut self, registry: &mut Registry, op: Op, show: Show, intercepts: bool) {
        let at = self.add_signal(registry, op, if intercepts { "intercepts" } else { "on" });
        let maker = intercepts.then(|| Maker::of(registry, op.subject()));
        let hear = move |state: &mut State, target| {
            run::deliver(
                state,
                TypeRef::Compiled(at),
                &mut CompiledEvent { op, show, maker },
                target,
            )
        };
        registry.subscribe(self.index, op, intercepts, Call::Hook(Box::new(hear)));
    }

    /// Offers a notice, and returns the way by which scripts hear it.
    fn offer_notice(
        &mut self,
        registry: &Registry,
        happening: Happening,
        about: Option<u32>,
    ) -> Ear {
        let (at, name) = (self.events.len(), registry.describe_notice(happening, about));
        self.event_offers.push(Offer {
            name,
            sort: Sort::Notice(None),
            keys: vec!["on"],
            yields: true,
        });
        self.events.push(Signal { op: Op::new(Action::Undefined, 0), maker: None });
        Ear::Hook(Box::new(move |state, &notice, entity| {
            run::deliver(
                state,
                TypeRef::Compiled(at),
                &mut NoticeEvent(happening, notice),
                Some(entity),
            );
        }))
    }

    /// Whether a script of `library` hears a notice.
    pub(super) fn is_noticed_by(&self, library: &Library) -> bool {
        let mut notices = self.event_offers.iter().enumerate().filter(|it| it.1.yields);
        notices.any(|(at, _)| library.heard.contains(&(TypeRef::Compiled(at), false)))
    }

    /// Has `hear` called with each event of the scripts' own type `index`.
    fn listen_to_own<E: 'static>(
        &self,
        registry: &mut Registry,
        index: u32,
        hear: fn(&mut State, &mut E, Option<Entity>) -> Heard,
    ) {
        let hear = move |state: &mut State, target| {
            let mut event = state.queue().first_values(index).pop();
            let heard = hear(state, &mut event, target);
            state.queue().first_values(index).push(event);
            heard
        };
        registry.entry_mut(self.index).uses.posts.push(index);
        let op = Op::new(Action::Event, index);
        registry.subscribe(self.index, op, false, Call::Hook(Box::new(hear)));
    }
}

/// Enters the scripts in a world's registry, where the carrier has `index`.
pub(super) fn install(registry: &mut Registry, index: u32, exposure: &Exposure) {
    let mut exposed = Exposed {
        index,
        request: registry.index_of(TypeId::of::<ScriptRequest>()),
        game_event: registry.index_of(TypeId::of::<ScriptGameEvent>()),
        owner: exposure.name,
        data: Vec::new(),
        events: Vec::new(),
        data_offers: Vec::new(),
        event_offers: Vec::new(),
    };
    for &Offered(entry) in exposure.types {
        match entry {
            Entry::Reads(ty, show) => exposed.add_datum(registry, ty, show, false),
            Entry::Writes(ty, show) => exposed.add_datum(registry, ty, show, true),
            Entry::On(channel, show) => {
                exposed.listen(registry, registry.op_of(channel), show, false)
            }
            Entry::Notice(happening, Some(about)) => {
                let ear = exposed.offer_notice(registry, happening, Some(registry.index_of(about)));
                registry.hear(index, happening, Some(about), ear);
            }
            Entry::Notice(_, None) => {}
            Entry::Intercepts(channel, show) => {
                exposed.listen(registry, registry.op_of(channel), show, true);
            }
            Entry::Posts(ty) => {
                let event = registry.index_of(ty);
                let at = exposed.add_signal(registry, Op::new(Action::Event, event), "posts");
                exposed.events[at].maker = Some(Maker::of(registry, event));
                registry.entry_mut(index).uses.posts.push(event);
            }
        }
    }
    // These need no offer. A world is hooked for them only once a script hears one.
    for happening in
        [Happening::Despawning, Happening::SwitchedOff, Happening::SwitchedOn, Happening::Imported]
    {
        let ear = exposed.offer_notice(registry, happening, None);
        registry.add_hearer(index, happening, None, ear);
    }
    registry.entry_mut(exposed.request).hooks.reaches_off = Some(|state| {
        let index = Exposed::of(state.registry).request;
        let ScriptRequest(task) = state.queue().first_values(index).last(1).get();
        !matches!(task, ScriptTask::Event(..))
    });
    exposed.listen_to_own(registry, exposed.request, |state, ScriptRequest(task), target| {
        parts::carry_out(state, task, target)
    });
    exposed.listen_to_own(
        registry,
        exposed.game_event,
        |state, ScriptGameEvent(name, fields), _| run::deliver_own(state, name, fields, None),
    );

    let entry = registry.entry_mut(index);
    entry.attached = Some(Lifecycle::Hook(|state, _, entity| parts::attached(state, entity)));
    entry.detached =
        Some(Lifecycle::Hook(|state, event, entity| parts::detached(state, event.reason, entity)));
    entry.hooks.step = Some(run::step);
    entry.hooks.place = Some(|state, entity| {
        let index = Exposed::of(state.registry).index;
        let arriving: Carrier = state.queue().first_values(index).pop();
        parts::merge(state, entity, arriving.parts);
    });
    registry.add_extension(exposed);
    registry.add_extension(Installed(Box::new(Compiler(index))));
}

/// The first waiting event of `op`, and for an interceptor the way to replace it.
struct CompiledEvent {
    op: Op,
    show: Show,
    maker: Option<Maker>,
}

impl ScriptEvent for CompiledEvent {
    fn is_intercepted(&self) -> bool {
        self.maker.is_some()
    }

    fn show(&self, state: &mut State, into: &mut Dynamic, wide: &mut Wide) -> Result<bool, Fault> {
        (self.show)(state.queue().first_event(self.op), into, wide)
    }

    fn amend(&mut self, state: &mut State, value: &Dynamic, wide: &mut Wide) -> Result<(), Fault> {
        if let Some(maker) = self.maker
            && self.show(state, &mut value.clone(), &mut Wide::default())?
        {
            let mut amended = Values::new(maker.0);
            maker.remake(state.queue().first_event(self.op), value, wide, &mut amended)?;
            state.queue().first_values(self.op.subject()).last_mut().swap(amended.last_mut());
        }
        Ok(())
    }
}
