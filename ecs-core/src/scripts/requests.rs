//! What a script asks of the world during a call. Each request is checked at once, so that a
//! mistake has its line, and waits for the call to succeed.

use super::call::Caller;
use super::engine::meter::{self, Limit};
use super::exposed::{Address, Datum, Effect};
use super::fault::Fault;
use super::host::{Answer, Host};
use super::library::{Script, TypeRef, Use};
use super::stored::{ScriptGameEvent, ScriptRequest, ScriptTask, boxed};
use super::value::{Fields, Shape, Text};
use super::{Runtime, guard, limits};
use crate::base::entity::Entity;
use crate::base::facts::Sort;
use crate::base::hash::combine;
use crate::base::order;
use crate::base::random::Random;
use crate::mail::request::{Origin, Task};
use crate::mail::terms::Part;
use crate::mail::timers::{Timer, Timers};
use crate::storage::entities::Entities;
use crate::topics::relations::linking::Tables;
use crate::topics::relations::table::End;
use crate::topics::timers::{binding, repeating};
use rhai::{Array, Dynamic, Map};

/// The record that `value` stands for. `()` stands for all the defaults.
fn record(shape: &Shape, value: &Dynamic) -> Result<Fields, Fault> {
    if value.is_unit() { Ok(Fields::new()) } else { shape.close(value, &Fields::new()) }
}

/// `value` as a value of `attribute`, after its guard.
pub(super) fn guarded(attribute: &Script, value: &Dynamic) -> Answer<Fields> {
    let fields = record(&attribute.shape, value).map_err(|fault| fault.about(&attribute.name))?;
    guard::constrain(attribute, fields).map_err(|failure| failure.in_guard())
}

impl<'a> Caller<'a> {
    pub(super) fn origin(&self) -> Origin {
        // The engine lets through to an entity that is off only what is not from a Behavior.
        let is_guard = !self.script.is_behavior && self.state.entities.off.has(self.entity.slot());
        let sender = if is_guard { self.exposed.request } else { self.exposed.index };
        Origin { sender, entity: Some(self.entity) }
    }

    fn address(&self, target: Option<Entity>) -> Address {
        Address { target, origin: self.origin(), timer: None }
    }

    pub(super) fn request(&mut self, effect: Effect) -> Answer {
        if self.requests.len() >= limits::REQUESTS {
            drop(meter::stop(Limit::Requests));
            return Err(Limit::Requests.explain());
        }
        self.requests.push(effect);
        Ok(())
    }

    fn request_own(&mut self, on: Entity, task: ScriptTask) -> Answer {
        self.request(self.address(Some(on)).post(self.exposed.request, boxed(ScriptRequest(task))))
    }

    /// Makes a request that has no values.
    fn request_plain(&mut self, task: Task, target: Option<Entity>) -> Answer {
        let origin = self.origin();
        self.request(Box::new(move |state| state.outbox().request(task, target, origin)))
    }

    fn event(
        &mut self,
        to: Option<Entity>,
        name: &str,
        value: &Dynamic,
        timer: Option<(Timer, f64)>,
    ) -> Answer {
        let entry = self.script.declared("posts", name)?;
        let target = match (to, entry.single) {
            (Some(_), true) => {
                return Err(format!(
                    "`{name}` is a game-level event, so it goes to no entity; `post` it"
                ));
            }
            (None, true) => None,
            (_, false) => to.or(Some(self.entity)),
        };
        let address = Address { timer, ..self.address(target) };
        let effect = match entry.ty {
            TypeRef::Compiled(at) => {
                let signal = &self.exposed.events[at];
                let event = signal.maker.expect("checked at load").make(value, &mut self.wide);
                event.map(|event| address.post(signal.op.subject(), event))
            }
            TypeRef::Script(at) => record(&self.library.events[at].shape, value).map(|fields| {
                let name = entry.name.clone();
                match entry.single {
                    true => {
                        address.post(self.exposed.game_event, boxed(ScriptGameEvent(name, fields)))
                    }
                    false => {
                        let request = ScriptRequest(ScriptTask::Event(name, fields));
                        address.post(self.exposed.request, boxed(request))
                    }
                }
            }),
        };
        Runtime::of_mut(self.state).log.trace(&self.script.name, &entry.name);
        self.request(effect.map_err(|fault| fault.about(name))?)
    }

    /// The entry `name` under `peeks`, which has to be a relation or has to be none.
    pub(super) fn peeked(&self, name: &str, is_relation: bool) -> Answer<&'a Use> {
        let entry = self.script.declared("peeks", name)?;
        let sort = self.datum(entry).map(|datum| self.state.registry.entry(datum.index).sort);
        match (sort == Some(Sort::Relation), is_relation) {
            (true, false) => Err(format!("`{name}` is a relation; use `targets` or `sources`")),
            (false, true) => Err(format!("`{name}` is not a relation; use `peek`")),
            _ => Ok(entry),
        }
    }

    /// That of an Attribute or a relation that is compiled.
    pub(super) fn datum(&self, entry: &Use) -> Option<&'static Datum> {
        if let TypeRef::Compiled(at) = entry.ty { Some(&self.exposed.data[at]) } else { None }
    }

    /// A copy of the value of `entry` on `entity`.
    pub(super) fn look(&mut self, entry: &Use, entity: Entity) -> Answer<Option<Dynamic>> {
        let mut value = Dynamic::UNIT;
        let shown = self.show(entry, entity, &mut value).transpose();
        Ok(shown.map_err(|fault| fault.about(&entry.name))?.map(|_| value))
    }
}

impl Host for Caller<'_> {
    fn entities(&self) -> &Entities {
        &self.state.entities
    }

    fn timers(&self) -> &Timers {
        &self.state.timers
    }

    fn entity(&self) -> Entity {
        self.entity
    }

    fn in_behavior(&self) -> Answer {
        match self.script.is_behavior {
            true => Ok(()),
            false => {
                Err("an Attribute depends on nothing, so it can only `post`; do this in a Behavior"
                    .to_owned())
            }
        }
    }

    /// The same stream that a compiled Behavior of this name would get.
    fn random(&mut self) -> &mut Random {
        let random = self.random.take().unwrap_or_else(|| {
            let clock = self.state.entities.clock;
            let salt = self.salt.unwrap_or_else(|| {
                let (tick, count) =
                    self.part(self.entity, self.script).map_or((0, 0), |part| part.rolls);
                let count = if tick == clock.ticks { count.wrapping_add(1) } else { 1 };
                self.rolls = Some((clock.ticks, count));
                count
            });
            let stream = clock.stream(self.script.key);
            Random::new(combine(combine(stream, salt), self.entity.to_bits()))
        });
        self.random.insert(random)
    }

    fn peek(&mut self, entity: Entity, name: &str) -> Answer<Dynamic> {
        let entry = self.peeked(name, false)?;
        if !self.state.entities.slots.contains(entity) {
            return Ok(Dynamic::UNIT);
        }
        Ok(self.look(entry, entity)?.unwrap_or_default())
    }

    fn others(&mut self, names: &[&str]) -> Answer<Array> {
        let entries =
            names.iter().map(|name| self.peeked(name, false)).collect::<Answer<Vec<_>>>()?;
        let columns = entries.iter().map(|entry| match entry.ty {
            TypeRef::Compiled(at) => self.exposed.data[at].index,
            TypeRef::Script(_) => self.exposed.index,
        });
        let narrowest = columns.min_by_key(|&index| self.state.presence(index).len());
        let narrowest = narrowest.ok_or("`others` needs the name of at least one Attribute")?;
        let (mut rows, holders) = (Array::new(), self.state.holders(narrowest));
        meter::charge(holders.len() as u64).map_err(|_| Limit::Work.explain())?;
        let shown_before = self.wide.shown;
        'rows: for entity in holders {
            if rows.len() > limits::ROWS {
                break;
            } else if self.wide.shown - shown_before > limits::WORK {
                drop(meter::stop(Limit::Work));
                return Err(Limit::Work.explain());
            } else if entity == self.entity || self.state.entities.off.has(entity.slot()) {
                continue;
            }
            let mut row: Map = order::tree_of([("entity".into(), Dynamic::from(entity))]);
            for entry in &entries {
                let Some(value) = self.look(entry, entity)? else { continue 'rows };
                row.insert((*entry.field).into(), value);
            }
            rows.push(row.into());
        }
        Ok(rows)
    }

    fn near(
        &mut self,
        name: &str,
        around: ([f32; 3], f32),
        by_distance: bool,
        most: usize,
    ) -> Answer<Array> {
        self.search_by_place(name, around, by_distance, most)
    }

    fn find(&mut self, name: &str, value: &Dynamic) -> Answer<Array> {
        self.search_by_value(name, value)
    }

    fn post(&mut self, to: Option<Entity>, name: &str, event: &Dynamic) -> Answer {
        self.event(to, name, event, None)
    }

    fn post_after(
        &mut self,
        seconds: f32,
        to: Option<Entity>,
        name: &str,
        event: &Dynamic,
    ) -> Answer<Timer> {
        let (due, timer) =
            (self.state.entities.clock.after(seconds), self.state.outbox().next_timer());
        self.event(to, name, event, Some((timer, due))).map(|()| timer)
    }

    fn repeat(&mut self, timer: Timer, period: f32, name: &str) -> Answer {
        if let TypeRef::Compiled(at) = self.script.declared("posts", name)?.ty
            && !self
                .state
                .registry
                .entry(self.exposed.events[at].op.subject())
                .value_type()
                .can_clone()
        {
            self.requests.pop();
            return Err(format!("`{name}` cannot be repeated, since it is not `Clone`"));
        }
        self.request_plain(repeating(&self.state.entities, timer, period), None)
    }

    fn bind(&mut self, timer: Timer) -> Answer {
        let task = binding::task(&self.state.entities, timer, Part::Foreign(self.script.key));
        self.request_plain(task, None)
    }

    fn cancel(&mut self, timer: Timer) -> Answer {
        self.request_plain(Task::CancelTimer(timer), None)
    }

    fn build(&mut self, on: Option<Entity>, definition: &str, overrides: &Map) -> Answer<Entity> {
        self.script.may_spawn(definition)?;
        self.request_definition((on, None), definition, overrides)
    }

    fn spawn_child(&mut self, parent: Entity, definition: &str, overrides: &Map) -> Answer<Entity> {
        self.script.may_spawn(definition)?;
        self.request_definition((None, Some(parent)), definition, overrides)
    }

    fn set_enabled(&mut self, entity: Entity, enabled: bool) -> Answer {
        self.script.may("disables")?;
        self.request_plain(Task::Switch(enabled), Some(entity))
    }

    fn link(&mut self, source: Entity, to: Entity, name: &str, value: &Dynamic) -> Answer {
        let datum =
            self.datum(self.script.declared("links", name)?).expect("a relation is compiled");
        let value = datum.maker.expect("checked at load").make(value, &mut self.wide);
        let (task, value) =
            (Task::Link { relation: datum.index, to }, value.map_err(|fault| fault.about(name))?);
        self.request(self.address(Some(source)).request(task, value))
    }

    fn unlink(&mut self, source: Entity, from: Option<Entity>, name: &str) -> Answer {
        let datum =
            self.datum(self.script.declared("links", name)?).expect("a relation is compiled");
        self.request_plain(Task::Unlink { relation: datum.index, from }, Some(source))
    }

    fn related(&mut self, entity: Entity, end: End, name: &str, most: usize) -> Answer<Array> {
        let datum = self.datum(self.peeked(name, true)?).expect("a relation is compiled");
        let (values, mut rows) = (&self.state.columns[datum.index as usize], Array::new());
        if !self.state.contains(entity) {
            return Ok(rows);
        }
        let shown_before = self.wide.shown;
        for listed in Tables::of(&self.state.entities, datum.index).links_of(entity, end).take(most)
        {
            if self.wide.shown - shown_before > limits::WORK {
                drop(meter::stop(Limit::Work));
                return Err(Limit::Work.explain());
            }
            let (value, mut shown) =
                (values.get(listed.link).expect("a link has its value"), Dynamic::UNIT);
            (datum.show)(value, &mut shown, &mut self.wide).map_err(|fault| fault.about(name))?;
            let row = [("entity".into(), Dynamic::from(listed.other)), ("value".into(), shown)];
            rows.push(Dynamic::from_map(order::tree_of(row)));
        }
        Ok(rows)
    }

    fn insert(&mut self, on: Entity, name: &str, value: Option<&Dynamic>) -> Answer {
        let entry = self.script.declared("inserts", name)?;
        let name: Text = entry.name.clone();
        match (entry.ty, value) {
            (TypeRef::Compiled(at), Some(value)) => {
                let datum = &self.exposed.data[at];
                let value = datum.maker.expect("checked at load").make(value, &mut self.wide);
                let value = value.map_err(|fault| fault.about(&name))?;
                self.request(self.address(Some(on)).request(Task::Insert(datum.index), value))
            }
            (TypeRef::Compiled(at), None) => {
                self.request_plain(Task::Remove(self.exposed.data[at].index), Some(on))
            }
            (TypeRef::Script(at), Some(value)) => {
                let fields = guarded(&self.library.attributes[at], value)?;
                self.request_own(on, ScriptTask::Insert(name, fields))
            }
            (TypeRef::Script(_), None) => {
                self.request_own(on, ScriptTask::Remove(name, self.script.name.clone()))
            }
        }
    }

    fn detach(&mut self) -> Answer {
        let name = &self.script.name;
        self.request_own(self.entity, ScriptTask::Remove(name.clone(), name.clone()))
    }

    fn despawn(&mut self, entity: Entity) -> Answer {
        self.script.may("despawns")?;
        self.request_plain(Task::Despawn, Some(entity))
    }

    fn set_parent(&mut self, child: Entity, parent: Option<Entity>) -> Answer {
        self.script.may("parents")?;
        self.request_plain(Task::SetParent(parent), Some(child))
    }
}
