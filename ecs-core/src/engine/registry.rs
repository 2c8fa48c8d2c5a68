//! A world type's table of its types, subscribers and schedules. It is built once, on first use.
//!
//! A macro sees one item at a time, so `#[world]` cannot know who hears what. It hands over each
//! type's [`Declaration`] instead, and the rest is worked out here.

use super::access::Claim;
use super::declaration::{Declaration, GuardCalls, Start};
use super::deliver::{Call, Lifecycle, Subscribers};
use super::hooks::{Content, Extension, ForeignParts, PlaceHook, StepHook};
use super::notices::{Ear, Happening, Hearer};
use super::participant::{Listener, Step};
use super::schedule::Schedule;
use super::state::State;
use super::wiring::{Channel, Handler, TypeName, Wiring};
use super::wording::stable_name;
use crate::base::facts::Sort;
use crate::base::hash::{Map, name_key};
use crate::base::order;
use crate::logic::builtin::{Attached, Detached};
use crate::logic::outbox::{Outbox, PrefabPort, Sender};
use crate::logic::searchable::{Keys, Points};
use crate::mail::queue::RequestQueue;
use crate::mail::request::{Action, Op, Recipe};
use crate::mail::terms::Terms;
use crate::storage::slots::Signature;
use crate::storage::value::ValueType;
use std::any::{Any, TypeId};

/// What is known about one type in one world.
pub(crate) struct Entry {
    /// The stable name, with generic arguments.
    pub(crate) name: &'static str,
    /// The same, with as much of the arguments' paths as sets it apart from the world's other types.
    pub(crate) saved_name: &'static str,
    pub(super) spelling: TypeName,
    pub(crate) sort: Sort,
    value: &'static ValueType,
    pub(crate) guard: Option<GuardCalls>,
    pub(crate) start: Option<Start>,
    /// For a `spatial` Attribute.
    pub(crate) points: Option<Points>,
    /// For an `indexed` one.
    pub(crate) keys: Option<Keys>,
    /// Those who hear it, if it is an event, or its `Changed`, if it is watched.
    pub(crate) subscribers: Option<Subscribers>,
    pub(crate) attached: Option<Lifecycle<Attached>>,
    pub(crate) detached: Option<Lifecycle<Detached>>,
    /// Those who hear of its coming and going, or of its links.
    pub(super) hearers: Vec<Hearer>,
    pub(crate) step: Option<Step>,
    /// The Attributes that this Behavior cannot be attached without.
    pub(crate) requires: Vec<u32>,
    /// The Behaviors that cannot be attached without this Attribute.
    pub(crate) required_by: Vec<u32>,
    /// The same, as a signature.
    pub(super) requirers: Signature,
    /// Whether copies, checksums and saves leave it out.
    pub(crate) is_transient: bool,
    pub(crate) uses: Uses,
    pub(crate) hooks: TypeHooks,
}

/// What an extension has taken over of one type.
#[derive(Default)]
pub(crate) struct TypeHooks {
    pub(crate) place: Option<PlaceHook>,
    pub(crate) step: Option<StepHook>,
    /// Whether [`Extension::requirer`] is asked before it is removed.
    pub(crate) may_be_required: bool,
    /// For an event: whether the first that waits also goes to an entity that is off.
    pub(crate) reaches_off: Option<fn(&mut State) -> bool>,
}

/// What a type declared, by index.
#[derive(Default)]
pub(crate) struct Uses {
    pub(crate) reads: Vec<u32>,
    pub(crate) writes: Vec<u32>,
    pub(crate) peeks: Vec<u32>,
    pub(crate) on: Vec<Op>,
    pub(crate) intercepts: Vec<Op>,
    pub(crate) posts: Vec<u32>,
    pub(crate) inserts: Vec<u32>,
    pub(crate) links: Vec<u32>,
    pub(crate) notices: Vec<(Happening, Option<u32>)>,
    pub(crate) spawns: Vec<&'static str>,
    pub(crate) despawns: bool,
    pub(crate) parents: bool,
    pub(crate) disables: bool,
}

impl Uses {
    /// Whether it can make a request other than to detach or to cancel a timer.
    pub(super) fn makes_requests(&self) -> bool {
        let lists = self.posts.len() + self.inserts.len() + self.links.len() + self.spawns.len();
        lists != 0 || self.despawns || self.parents || self.disables
    }
}

impl Entry {
    fn new(index: u32, declaration: &'static Declaration) -> Self {
        let Declaration {
            name,
            sort,
            ref value,
            guard,
            is_watched,
            start,
            points,
            keys,
            wiring: _,
        } = *declaration;
        let action = if sort.is_event() { Some(Action::Event) } else { None };
        let action = action.or(is_watched.then_some(Action::Changed));
        let stable = stable_name(name);
        Self {
            name: stable,
            saved_name: stable,
            spelling: name,
            sort,
            value,
            guard,
            start,
            points,
            keys,
            subscribers: action.map(|action| Subscribers::new(Op::new(action, index))),
            attached: None,
            detached: None,
            hearers: Vec::new(),
            step: None,
            requires: Vec::new(),
            required_by: Vec::new(),
            requirers: Signature::NONE,
            is_transient: false,
            uses: Uses::default(),
            hooks: TypeHooks::default(),
        }
    }

    pub(crate) fn value_type(&self) -> &'static ValueType {
        self.value
    }

    pub(crate) fn is_watched(&self) -> bool {
        self.subscribers.is_some() && !self.sort.is_event()
    }

    /// Whether it is an event that is kept for the host.
    pub(crate) fn is_output(&self) -> bool {
        self.subscribers.as_ref().is_some_and(|subscribers| subscribers.is_output)
    }
}

/// All that is known about one world type.
pub struct Registry {
    pub(crate) name: &'static str,
    /// Attributes come first, and Behaviors and Systems last, in schedule order.
    pub(crate) entries: Vec<Entry>,
    senders: Vec<Sender>,
    /// One for each entry of each `spawns`.
    recipes: Vec<Recipe>,
    indices: Map<TypeId, u32>,
    /// The main one first.
    pub(crate) schedules: Vec<Schedule>,
    /// The types that are not transient, in the order of their names.
    pub(crate) kept_by_name: Vec<u32>,
    /// The events that are kept for the host.
    pub(crate) outputs: Vec<u32>,
    /// Those who hear the notices that are about no type.
    pub(super) hearers: Vec<Hearer>,
    /// Whether its worlds are [hooked](super::state::State::is_hooked) from the start.
    pub(crate) is_hooked: bool,
    pub(crate) any_added: bool,
    pub(crate) any_attached: bool,
    pub(crate) any_detached: bool,
    pub(crate) any_transient: bool,
    pub(super) any_watched: bool,
    extensions: Vec<Box<dyn Extension>>,
    /// The place among those of the one that checks each spawn and apply.
    build_checker: Option<usize>,
}

/// Building one.
impl Registry {
    /// Enters the types, and what each declares.
    pub(crate) fn new(name: &'static str, types: &[&'static Declaration]) -> Self {
        let indices: Map<_, _> = types.iter().map(|it| it.value.id()).zip(0..).collect();
        assert_eq!(indices.len(), types.len(), "a world lists each type once");
        let mut registry = Self {
            name,
            entries: (0..).zip(types).map(|(index, it)| Entry::new(index, it)).collect(),
            senders: Vec::new(),
            recipes: Vec::new(),
            indices,
            schedules: Vec::new(),
            kept_by_name: Vec::new(),
            outputs: Vec::new(),
            hearers: Vec::new(),
            is_hooked: false,
            any_added: false,
            any_attached: false,
            any_detached: false,
            any_transient: false,
            any_watched: types.iter().any(|it| it.is_watched),
            extensions: Vec::new(),
            build_checker: None,
        };
        registry.set_saved_names_apart();
        (0..).zip(types).for_each(|(index, it)| registry.wire(index, (it.wiring)()));
        registry
    }

    fn wire(&mut self, index: u32, wiring: &Wiring) {
        let Wiring { borrows, update, handlers, ports, prefabs, despawns, parents, disables } =
            *wiring;
        let index_of = |ty| self.index_of(ty);
        let (claims, peeks) =
            borrows.map(|it| (it.claims.flatten(), it.peeks.flatten())).unwrap_or_default();
        let claimed = |claims: &[Claim], wanted: fn(&Claim) -> bool| {
            claims.iter().filter(|claim| wanted(claim)).map(|claim| index_of(claim.ty)).collect()
        };
        let ported = |action| {
            ports
                .iter()
                .filter(|port| port.action == action)
                .map(|port| index_of(port.ty))
                .collect()
        };
        let uses = Uses {
            reads: claimed(&claims, |claim| !claim.write),
            writes: claimed(&claims, |claim| claim.write),
            peeks: claimed(&peeks, |_| true),
            on: Vec::new(),
            intercepts: Vec::new(),
            posts: ported(Action::Event),
            inserts: ported(Action::Insert),
            links: ported(Action::Link),
            notices: Vec::new(),
            spawns: prefabs.iter().map(|prefab| stable_name(prefab.name)).collect(),
            despawns,
            parents,
            disables,
        };
        let requires = match self.entry(index).sort {
            Sort::Behavior => claimed(&claims, |claim| !claim.optional && !claim.single),
            _ => Vec::new(),
        };
        let prefabs = prefabs.iter().zip(&uses.spawns).zip(self.recipes.len() as u32..).map(
            |((prefab, name), recipe)| {
                let (parts, mut terms) = (prefab.parts.flatten(), Terms::default());
                prefab.parts.states(&index_of, &mut terms.states);
                PrefabPort {
                    parts: parts.into_iter().map(index_of).collect(),
                    recipe,
                    name,
                    terms,
                    stage: prefab.stage,
                }
            },
        );
        let sender = Sender {
            name_key: name_key(self.entry(index).name),
            accessed: claims.iter().map(|claim| index_of(claim.ty)).collect(),
            ports: ports.iter().map(|port| index_of(port.ty)).collect(),
            prefabs: prefabs.collect(),
        };
        let step = update.map(|update| Step::new(update, &index_of));

        self.recipes.extend(
            sender
                .prefabs
                .iter()
                .map(|it| Recipe { parts: it.parts.clone(), self_sufficient: None }),
        );
        self.senders.push(sender);
        for &attribute in &requires {
            let entry = self.entry_mut(attribute);
            entry.required_by.push(index);
            entry.requirers = entry.requirers.with(index);
        }
        let entry = self.entry_mut(index);
        (entry.uses, entry.requires, entry.step) = (uses, requires, step);
        handlers.iter().for_each(|handler| self.listen(index, handler));
    }

    fn listen(&mut self, index: u32, handler: &Handler) {
        let listener = Listener::new(handler, &|ty| self.index_of(ty));
        match handler.channel {
            Channel::Attached => {
                self.entry_mut(index).attached = Some(Lifecycle::Compiled(listener))
            }
            Channel::Detached => {
                self.entry_mut(index).detached = Some(Lifecycle::Compiled(listener))
            }
            Channel::Notice(happening, about) => {
                assert!(!handler.intercepts, "a notice cannot be intercepted");
                self.hear(index, happening, about, Ear::Compiled(listener));
            }
            channel => {
                let op = self.op_of(channel);
                self.subscribe(index, op, handler.intercepts, Call::Compiled(listener));
            }
        }
    }

    /// Makes the type `index` hear a notice, and notes that it has declared so.
    pub(crate) fn hear(
        &mut self,
        index: u32,
        happening: Happening,
        about: Option<TypeId>,
        ear: Ear,
    ) {
        let about = about.map(|ty| self.index_of(ty));
        self.entry_mut(index).uses.notices.push((happening, about));
        self.add_hearer(index, happening, about, ear);
        self.any_added |= happening == Happening::Added;
        self.is_hooked = true;
    }

    /// Makes the type `index` hear the events of `op`. A compiled call is of that very channel.
    pub(crate) fn subscribe(&mut self, index: u32, op: Op, intercepts: bool, call: Call) {
        let uses = &mut self.entry_mut(index).uses;
        if intercepts { &mut uses.intercepts } else { &mut uses.on }.push(op);
        self.subscribers_mut(op).add(index, intercepts, call);
    }

    pub(crate) fn subscribers_mut(&mut self, op: Op) -> &mut Subscribers {
        let subscribers = self.entry_mut(op.subject()).subscribers.as_mut();
        subscribers.filter(|subscribers| subscribers.op() == op).expect(NOT_AN_EVENT)
    }

    pub(crate) fn entry_mut(&mut self, index: u32) -> &mut Entry {
        &mut self.entries[index as usize]
    }

    pub(crate) fn add_extension(&mut self, extension: impl Extension) {
        if extension.checks_builds() {
            let earlier = self.build_checker.replace(self.extensions.len());
            assert!(earlier.is_none(), "one extension at most checks builds");
        }
        self.extensions.push(Box::new(extension));
    }

    pub(crate) fn extension_mut<E: Extension>(&mut self) -> Option<&mut E> {
        self.extensions.iter_mut().find_map(|it| (&mut **it as &mut dyn Any).downcast_mut())
    }

    /// Leaves `types` out of copies, checksums and saves. A Behavior goes with an Attribute that it
    /// requires: the compiler demands that, but cannot tell the instances of a generic one apart.
    pub(crate) fn make_transient(&mut self, types: &[u32]) {
        for (index, entry) in (0..).zip(&mut self.entries) {
            entry.is_transient = [index].iter().chain(&entry.requires).any(|it| types.contains(it));
        }
        self.any_transient = !types.is_empty();
    }

    /// Enters the schedules, each with its name and its members. Nothing changes after that.
    pub(crate) fn finish(mut self, schedules: &[(&'static str, &'static [u32])]) -> Self {
        for &(name, members) in schedules {
            let schedule = Schedule::new(&self, name, members);
            self.schedules.push(schedule);
        }
        self.any_attached = self.entries.iter().any(|entry| entry.attached.is_some());
        self.any_detached = self.entries.iter().any(|entry| entry.detached.is_some());
        let all = 0..self.entries.len() as u32;
        self.outputs = all.clone().filter(|&index| self.entry(index).is_output()).collect();
        self.kept_by_name = all.filter(|&index| !self.is_transient(index)).collect();
        order::sort_by_key(&mut self.kept_by_name, |&index| self.entries[index as usize].name);
        for Recipe { parts, self_sufficient } in &mut self.recipes {
            let mut required = parts.iter().flat_map(|&part| &self.entries[part as usize].requires);
            if required.all(|attribute| parts.contains(attribute)) {
                self_sufficient.insert(parts.clone()).sort_unstable();
            }
        }
        let types: Vec<_> = self.entries.iter().map(Entry::value_type).collect();
        for subscribers in self.entries.iter_mut().flat_map(|entry| &mut entry.subscribers) {
            subscribers.finish(&types);
        }
        self
    }
}

const NOT_AN_EVENT: &str = "only an event or the change of a watched Attribute is heard";

/// Using one.
impl Registry {
    #[inline(always)]
    pub(crate) fn entry(&self, index: u32) -> &Entry {
        &self.entries[index as usize]
    }

    /// The index of a type that the world is known to list.
    pub(crate) fn index_of(&self, ty: TypeId) -> u32 {
        *self.indices.get(&ty).expect("a world lists all that its types use")
    }

    /// The index of a type, if the world lists it.
    pub(crate) fn find(&self, ty: TypeId) -> Option<u32> {
        self.indices.get(&ty).copied()
    }

    /// The index of the type called `name`.
    pub(crate) fn named(&self, name: &str) -> Option<u32> {
        let among =
            |name_of: fn(&Entry) -> &str| self.entries.iter().position(|it| name_of(it) == name);
        among(|it| it.name).or_else(|| among(|it| it.saved_name)).map(|index| index as u32)
    }

    /// The prefabs that the type `sender` declares. The host has none.
    pub(crate) fn prefabs_of(&self, sender: u32) -> &[PrefabPort] {
        self.senders.get(sender as usize).map_or(&[], |sender| &sender.prefabs)
    }

    /// The request that delivers an event of `channel`, which waits in the queue.
    pub(crate) fn op_of(&self, channel: Channel) -> Op {
        match channel {
            Channel::Local(ty) | Channel::Game(ty) => Op::new(Action::Event, self.index_of(ty)),
            Channel::Changed(ty) => Op::new(Action::Changed, self.index_of(ty)),
            Channel::Attached | Channel::Detached | Channel::Notice(..) => {
                unreachable!("these are never queued")
            }
        }
    }

    /// Those who hear the events of `op`.
    #[inline(always)]
    pub(crate) fn subscribers(&self, op: Op) -> &Subscribers {
        let subscribers = self.entry(op.subject()).subscribers.as_ref();
        subscribers.filter(|subscribers| subscribers.op() == op).expect(NOT_AN_EVENT)
    }

    #[inline]
    pub(crate) fn is_transient(&self, index: u32) -> bool {
        self.any_transient && self.entry(index).is_transient
    }

    pub(crate) fn name_key(&self, index: u32) -> u64 {
        self.senders[index as usize].name_key
    }

    pub(crate) fn value_types(&self) -> impl Iterator<Item = &'static ValueType> {
        self.entries.iter().map(Entry::value_type)
    }

    pub(crate) fn new_queue(&'static self) -> RequestQueue {
        RequestQueue::new(self.value_types(), &self.recipes)
    }

    pub(super) fn new_outbox(&'static self) -> Outbox {
        Outbox::new(self.new_queue(), &self.senders)
    }

    #[inline]
    pub(crate) fn extensions(&self) -> impl Iterator<Item = &dyn Extension> {
        self.extensions.iter().map(|extension| &**extension)
    }

    /// The way with parts that are not listed types, if an extension has any.
    pub(crate) fn foreign_parts(&self) -> Option<&dyn ForeignParts> {
        self.extensions().find_map(|extension| extension.foreign_parts())
    }

    /// The way with definitions, if an extension has any.
    pub(crate) fn content(&self) -> Option<&dyn Content> {
        self.extensions().find_map(|extension| extension.content())
    }

    #[inline]
    pub(super) fn build_checker(&self) -> Option<&dyn Extension> {
        self.build_checker.map(|at| &*self.extensions[at])
    }

    /// The extension of the type `E`, if it has been installed.
    pub(crate) fn extension<E: Extension>(&self) -> Option<&E> {
        self.extensions().find_map(|extension| (extension as &dyn Any).downcast_ref())
    }
}
