//! One call of a script's function: lend it copies, run it, check all that it did, and only then
//! let any of it reach the world.

use super::engine::{Cancelled, ENGINE, explain};
use super::exposed::{Effect, Exposed};
use super::fault::Fault;
use super::library::{Function, Library, Member, Script, TypeRef, Use};
use super::log::Failure;
use super::parts::{parts_in, parts_mut};
use super::run::ScriptEvent;
use super::stored::ScriptPart;
use super::to_script::Wide;
use super::value::{self, Fields, Value};
use super::{Runtime, guard, host, limits};
use crate::base::entity::Entity;
use crate::base::random::Random;
use crate::engine::build;
use crate::engine::hooks::Heard;
use crate::engine::state::State;
use crate::storage::values::Values;
use rhai::{CallFnOptions, Dynamic, EvalAltResult, Map, Scope};

/// Runs `function` with `this`, and with `argument` if it takes one.
#[inline]
pub(super) fn invoke(
    script: &Script,
    function: &Function,
    scope: &mut Scope,
    this: &mut Dynamic,
    argument: Dynamic,
) -> Result<Dynamic, Failure> {
    let options = CallFnOptions::new().eval_ast(false).bind_this_ptr(this);
    let (ast, name) = (&script.ast, &function.name);
    let outcome = match function.arity {
        0 => ENGINE.call_fn_with_options(options, scope, ast, name, ()),
        _ => ENGINE.call_fn_with_options(options, scope, ast, name, (argument,)),
    };
    outcome.map_err(|error| {
        let (at, message) = explain(&error);
        let stalled = matches!(error.unwrap_inner(), EvalAltResult::ErrorTooManyOperations(_));
        Failure::new(script, function, at, message, stalled)
    })
}

/// What a function is called about.
pub(super) enum Occasion<'a> {
    /// A step, with the salt of its random streams.
    Update(u64),
    Event(&'a mut dyn ScriptEvent),
}

/// The calls of one script in one step, or for one event.
pub(super) struct Caller<'a> {
    pub(super) state: &'a mut State,
    pub(super) exposed: &'static Exposed,
    pub(super) library: &'a Library,
    /// The Behavior, or while a guard runs its Attribute.
    pub(super) script: &'a Script,
    pub(super) entity: Entity,
    pub(super) wide: Wide,
    pub(super) random: Option<Random>,
    /// That of a step. A handler has none.
    pub(super) salt: Option<u64>,
    /// The `rolls` of the part, if this call has changed them.
    pub(super) rolls: Option<(u64, u64)>,
    /// What this call has written, and requested.
    writes: Vec<Effect>,
    pub(super) requests: Vec<Effect>,
    /// The handles that this call has been promised.
    pub(super) promised: Vec<Entity>,
    /// The effects of earlier calls that wait for the last, so that all peek at the same values.
    postponed: Vec<Effect>,
    scope: Scope<'static>,
    /// How many calls in a row have run out of operations, and the last of them.
    stalls: (u32, Option<Failure>),
}

impl<'a> Caller<'a> {
    pub(super) fn new(state: &'a mut State, library: &'a Library, script: &'a Script) -> Self {
        Self {
            exposed: Exposed::of(state.registry),
            state,
            library,
            script,
            entity: Entity::DEAD,
            wide: Wide::default(),
            random: None,
            salt: None,
            rolls: None,
            writes: Vec::new(),
            requests: Vec::new(),
            promised: Vec::new(),
            postponed: Vec::new(),
            scope: Scope::new(),
            stalls: (0, None),
        }
    }

    /// The part of the live `entity` that is made from `script`.
    #[inline]
    pub(super) fn part(&self, entity: Entity, script: &Script) -> Option<&ScriptPart> {
        parts_in(self.state, self.exposed.index, entity)
            .iter()
            .find(|part| part.name == script.name)
    }

    /// Calls `function` on each of `entities` that has the script, until one cancels the event.
    pub(super) fn each(
        mut self,
        function: &Function,
        entities: &[Entity],
        mut about: Occasion,
    ) -> Heard {
        let (mut heard, mut this) = (Heard::default(), None);
        for &entity in entities {
            if self.part(entity, self.script).is_none() {
                continue;
            }
            heard.calls += 1;
            if let (limits::STALLS, Some(failure)) = &self.stalls {
                Runtime::of_mut(self.state).log.note(failure, entity);
                continue;
            }
            self.entity = entity;
            let buffer =
                this.get_or_insert_with(|| Runtime::of_mut(self.state).take_buffer(self.script));
            match self.call(function, buffer, &mut about) {
                Ok(cancelled) => {
                    (heard.cancelled, self.stalls.0) = (cancelled, 0);
                    self.commit();
                }
                Err(failure) => {
                    this = None;
                    self.discard(&failure);
                    self.stalls =
                        (if failure.stalled() { self.stalls.0 + 1 } else { 0 }, Some(failure));
                }
            }
            if heard.cancelled {
                break;
            }
        }
        self.postponed.into_iter().for_each(|effect| effect(self.state));
        this.into_iter()
            .for_each(|this| Runtime::of_mut(self.state).keep_buffer(self.script, this));
        heard
    }

    #[inline]
    pub(super) fn commit(&mut self) {
        self.promised.clear();
        if self.script.shadowed {
            self.postponed.append(&mut self.writes);
            self.postponed.append(&mut self.requests);
        }
        self.writes.drain(..).for_each(|effect| effect(self.state));
        if !self.requests.is_empty() {
            self.requests.drain(..).for_each(|effect| effect(self.state));
        }
    }

    #[cold]
    pub(super) fn discard(&mut self, failure: &Failure) {
        self.writes.clear();
        self.requests.clear();
        self.promised.drain(..).for_each(|entity| build::free_slot(self.state, entity));
        Runtime::of_mut(self.state).log.note(failure, self.entity);
    }

    /// Returns whether the function cancelled its event.
    #[inline]
    fn call(
        &mut self,
        function: &Function,
        this: &mut Dynamic,
        about: &mut Occasion,
    ) -> Result<bool, Failure> {
        let script = self.script;
        let fail = |message| Failure::new(script, function, function.at, message, false);
        (self.random, self.rolls) = (None, None);
        self.wide.floats.clear();
        self.wide.integers.clear();
        self.fill(this).map_err(fail)?;
        let mut argument = Dynamic::UNIT;
        match about {
            Occasion::Update(salt) => {
                self.salt = Some(*salt);
                argument = self.state.entities.clock.dt.into();
            }
            Occasion::Event(event) if function.arity != 0 => {
                event
                    .show(self.state, &mut argument, &mut self.wide)
                    .map_err(|fault| fail(fault.about("event")))?;
            }
            Occasion::Event(_) => {}
        }

        let mut scope = std::mem::take(&mut self.scope);
        let returned = host::enter(self, || invoke(script, function, &mut scope, this, argument));
        self.scope = scope;
        let returned = returned?;

        let mut private = Private { fields: Vec::new(), resources: Vec::new() };
        self.collect(this, &mut private, &fail)?;
        let mut cancelled = false;
        // This comes last of all that can fail, since it changes the event.
        if let Occasion::Event(event) = about
            && event.is_intercepted()
        {
            cancelled = returned.is::<Cancelled>();
            if returned.is_unit() {
                return Err(fail(
                    "an interceptor must return its event, changed or not, or `cancelled()`"
                        .to_owned(),
                ));
            } else if !cancelled {
                event
                    .amend(self.state, &returned, &mut self.wide)
                    .map_err(|fault| fail(fault.about("event")))?;
            }
        }
        self.settle(private);
        Ok(cancelled)
    }

    /// Writes the value of `entry` on `entity` over `into`. `None` if there is none; otherwise
    /// whether that changed `into`.
    #[inline]
    pub(super) fn show(
        &mut self,
        entry: &Use,
        entity: Entity,
        into: &mut Dynamic,
    ) -> Option<Result<bool, Fault>> {
        match entry.ty {
            TypeRef::Compiled(at) => {
                let slot = if entry.single { 0 } else { entity.slot() };
                let datum = &self.exposed.data[at];
                let value = self.state.columns[datum.index as usize].get(slot)?;
                Some((datum.show)(value, into, &mut self.wide))
            }
            TypeRef::Script(at) => {
                let attribute = &self.library.attributes[at];
                let fields = &self.part(entity, attribute)?.fields;
                let differs = !attribute.shape.matches(into, fields);
                if differs {
                    *into = attribute.shape.open(fields);
                }
                Some(Ok(differs))
            }
        }
    }

    /// Makes `this` the entity's state and Attributes.
    #[inline]
    fn fill(&mut self, this: &mut Dynamic) -> Result<(), String> {
        let (script, entity) = (self.script, self.entity);
        let mut this = this.as_map_mut().expect("a buffer is a map");
        for (slot, (field, member)) in this.values_mut().zip(&script.members) {
            match *member {
                Member::State(at) => {
                    let value = script.shape.get(at, self.own_fields());
                    if !value.matches(slot) {
                        *slot = value.to_dynamic();
                    }
                }
                Member::Access(at) => {
                    let entry = &script.access[at];
                    match self.show(entry, entity, slot) {
                        Some(shown) => {
                            shown.map_err(|fault| fault.about(&format!("this.{field}")))?;
                        }
                        None if entry.optional => *slot = Dynamic::UNIT,
                        None => {
                            return Err(format!(
                                "`{}` requires `{}`, which the entity lacks",
                                script.name, entry.name
                            ));
                        }
                    }
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn own_fields(&self) -> &Fields {
        &self.part(self.entity, self.script).expect("it was there when the call began").fields
    }

    /// Finds and checks what the script has changed in `this`.
    #[inline]
    fn collect(
        &mut self,
        this: &mut Dynamic,
        private: &mut Private,
        fail: &impl Fn(String) -> Failure,
    ) -> Result<(), Failure> {
        let (script, entity) = (self.script, self.entity);
        let mut this =
            this.as_map_mut().map_err(|_| fail("`this` cannot be replaced".to_owned()))?;
        let same_keys =
            this.keys().zip(&script.members).all(|(key, member)| *key.as_str() == *member.0);
        if !same_keys || this.len() != script.members.len() {
            return Err(fail(wrong_keys(script, &this)));
        }
        for (slot, (field, member)) in this.values_mut().zip(&script.members) {
            let about = |fault: Fault| fail(fault.about(&format!("this.{field}")));
            let entry = match *member {
                Member::State(at) => {
                    if !script.shape.get(at, self.own_fields()).matches(slot) {
                        let value =
                            Value::of(slot).and_then(|value| script.shape.0[at].1.fit(value));
                        private.fields.push((at, value.map_err(about)?));
                    }
                    continue;
                }
                Member::Access(at) => &script.access[at],
            };
            match entry.ty {
                TypeRef::Script(at)
                    if entry.writes
                        && self.part(entity, &self.library.attributes[at]).is_some() =>
                {
                    self.write_record(&self.library.attributes[at], slot, &about)?;
                    continue;
                }
                _ => {}
            }
            // Showing the old value again overwrites the new one, so that is taken first.
            let made = match entry.ty {
                TypeRef::Compiled(at) if entry.writes => {
                    let datum = &self.exposed.data[at];
                    let made = datum.maker.expect("checked at load").make(slot, &mut self.wide);
                    Some(made.map(|value| (datum.index, value)))
                }
                _ => None,
            };
            let changed = match self.show(entry, entity, slot) {
                Some(changed) => changed.map_err(about)?,
                None if slot.is_unit() => false,
                None => {
                    return Err(fail(format!(
                        "the entity has no `{}` to change; `insert` adds one",
                        entry.name
                    )));
                }
            };
            match made {
                _ if !changed => {}
                Some(made) if entry.single => private.resources.push(made.map_err(about)?),
                Some(made) => {
                    let (index, mut value) = made.map_err(about)?;
                    self.writes.push(Box::new(move |state| {
                        state.queue().first_values(index).take_last(&mut value);
                        build::place(state, index, entity);
                    }));
                }
                None => return Err(fail(script.only_reads(entry))),
            }
        }
        Ok(())
    }

    /// Puts a write to a script Attribute through its guard.
    fn write_record(
        &mut self,
        attribute: &'a Script,
        value: &Dynamic,
        about: &impl Fn(Fault) -> Failure,
    ) -> Result<(), Failure> {
        let entity = self.entity;
        let before = &self.part(entity, attribute).expect("the caller has checked").fields;
        if attribute.shape.matches(value, before) {
            return Ok(());
        }
        if let Some(name) = attribute
            .shape
            .names()
            .find(|&name| value.as_map_ref().is_ok_and(|map| !map.contains_key(name)))
        {
            return Err(about(Fault::new(format!("missing field `{name}`"))));
        }
        let after =
            guard::constrain(attribute, attribute.shape.close(value, before).map_err(about)?)?;
        // Its guard's posts go with the write, ahead of the script's own requests.
        let requests = std::mem::take(&mut self.requests);
        let notified = guard::notify(self, attribute, &after);
        let posts = std::mem::replace(&mut self.requests, requests);
        notified?;
        let name = attribute.name.clone();
        self.writes.push(Box::new(move |state| {
            let parts = parts_mut(state, entity).into_iter().flatten();
            if let Some(part) = parts.into_iter().find(|part| part.name == name) {
                part.fields = after;
            }
        }));
        self.writes.extend(posts);
        Ok(())
    }

    #[inline]
    fn settle(&mut self, private: Private) {
        for (index, mut value) in private.resources {
            build::store(self.state, index, 0, &mut value);
        }
        if private.fields.is_empty() && self.rolls.is_none() {
            return;
        }
        let script = self.script;
        let mut parts = parts_mut(self.state, self.entity).into_iter().flatten();
        let part =
            parts.find(|part| part.name == script.name).expect("it was there when the call began");
        part.rolls = self.rolls.unwrap_or(part.rolls);
        for (at, value) in private.fields {
            value::set(&mut part.fields, &script.shape.0[at].0, value);
        }
    }
}

/// The changes of one call that nobody can peek at, and so are never postponed.
struct Private {
    /// By place in the script's shape.
    fields: Vec<(usize, Value)>,
    /// Each with the index of its type.
    resources: Vec<(u32, Values)>,
}

#[cold]
fn wrong_keys(script: &Script, this: &Map) -> String {
    let is_member = |key: &str| script.members.iter().any(|member| *member.0 == *key);
    match this.keys().find(|key| !is_member(key)) {
        Some(key) => script.undeclared(key),
        None => "a field cannot be taken out of `this`".to_owned(),
    }
}
