//! One call of a script's function: lend it copies, run it, check all that it did, and only then
//! let any of it reach the world.

use super::engine::meter::{self, Limit};
use super::engine::program::Session;
use super::engine::{Cancelled, explain};
use super::exposed::{Effect, Exposed};
use super::fault::Fault;
use super::library::{Function, Library, Member, Script, TypeRef, Use};
use super::log::Failure;
use super::parts::{parts_in, parts_mut};
use super::run::ScriptEvent;
use super::stored::ScriptPart;
use super::value::{self, Fields, Value};
use super::wide::Wide;
use super::{Runtime, guard, host, limits};
use crate::base::entity::Entity;
use crate::base::random::Random;
use crate::engine::build;
use crate::engine::hooks::Heard;
use crate::engine::observer::{self, Activity};
use crate::engine::state::State;
use crate::storage::values::Values;
use rhai::{Dynamic, Map};

/// Runs `function` with `this`, and with `argument` if it takes one. The meter is running.
#[inline]
fn invoke(
    script: &Script,
    function: &Function,
    session: &mut Session,
    this: &mut Dynamic,
    mut argument: Dynamic,
) -> Result<Dynamic, Failure> {
    let outcome = session.call(&function.name, &mut [this, &mut argument][..=function.arity]);
    let passed = meter::passed();
    outcome.and_then(|value| passed.map_or(Ok(value), |it| Err(meter::stop(it)))).map_err(|error| {
        let (at, message) = explain(&error, passed);
        Failure::new(script, function, at, message, passed.is_some_and(Limit::is_stall))
    })
}

/// As `invoke`, for a guard. If a call is running, it is held to the limits of that.
pub(super) fn invoke_alone(
    script: &Script,
    function: &Function,
    this: &mut Dynamic,
    argument: Dynamic,
) -> Result<Dynamic, Failure> {
    let mut session = script.program.open();
    let (outcome, _) = meter::metered(|| invoke(script, function, &mut session, this, argument));
    script.program.close(session);
    outcome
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
        let (script, call) = (self.script, self.state.chain.call());
        observer::enter(self.state, Activity::Foreign(&script.name));
        let runtime = Runtime::of_mut(self.state);
        let (mut account, mut this) =
            (runtime.budgets.take(call, script.key), runtime.take_buffer(script));
        let (mut heard, mut session) = (Heard::default(), script.program.open());
        for &entity in entities {
            if self.part(entity, script).is_none() {
                continue;
            }
            heard.calls += 1;
            if account.is_spent() {
                account.barred.get_or_insert_with(|| over_budget(script, function));
            }
            if let Some(failure) = &account.barred {
                Runtime::of_mut(self.state).log.note(failure, entity);
                continue;
            }
            self.entity = entity;
            let (outcome, mut usage) =
                meter::metered(|| self.call(function, &mut session, &mut this, &mut about));
            usage.spent += self.wide.shown / 2;
            match &outcome {
                Ok(cancelled) => {
                    heard.cancelled = *cancelled;
                    self.commit();
                }
                Err(failure) => {
                    self.discard(failure);
                    this = Runtime::of_mut(self.state).take_buffer(script);
                }
            }
            account.book(usage, matches!(about, Occasion::Update(_)), outcome.err());
            if heard.cancelled {
                break;
            }
        }
        script.program.close(session);
        self.postponed.into_iter().for_each(|effect| effect(self.state));
        let runtime = Runtime::of_mut(self.state);
        runtime.keep_buffer(script, this);
        runtime.budgets.keep(script.key, account);
        observer::leave(self.state, heard.calls);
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
        session: &mut Session,
        this: &mut Dynamic,
        about: &mut Occasion,
    ) -> Result<bool, Failure> {
        let script = self.script;
        let fail = |message| Failure::new(script, function, function.at, message, false);
        (self.random, self.rolls) = (None, None);
        self.wide.clear();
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

        let returned = host::enter(self, || invoke(script, function, session, this, argument))?;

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
                    let column = &self.state.columns[datum.index as usize];
                    column.get(if entry.single { 0 } else { entity.slot() }).map(|original| {
                        let (maker, mut value) =
                            (datum.maker.expect("checked at load"), Values::new(column.ty()));
                        maker
                            .remake(original, slot, &mut self.wide, &mut value)
                            .map(|()| (datum.index, value))
                    })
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
fn over_budget(script: &Script, function: &Function) -> Failure {
    let message = format!(
        "it was skipped, since the script passed the limit of {} operations in one tick",
        limits::PER_TICK
    );
    Failure::new(script, function, function.at, message, true)
}

#[cold]
fn wrong_keys(script: &Script, this: &Map) -> String {
    let is_member = |key: &str| script.members.iter().any(|member| *member.0 == *key);
    match this.keys().find(|key| !is_member(key)) {
        Some(key) => script.undeclared(key),
        None => "a field cannot be taken out of `this`".to_owned(),
    }
}
