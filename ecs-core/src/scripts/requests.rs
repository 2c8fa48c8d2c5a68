//! What a script asks of the world during a call. Each request is checked at once, so that a
//! mistake has its line, and waits for the call to succeed.

use super::call::Caller;
use super::exposed::{Address, Effect};
use super::fault::Fault;
use super::host::{Answer, Host};
use super::library::{Script, Thing, Use};
use super::stored::{Errand, ScriptRequest};
use super::value::{Fields, Shape, Text};
use super::{guard, limits};
use crate::hash::combine;
use crate::run::request::{Action, Op, Origin};
use crate::world::schema::Schema;
use crate::world::state::Scene;
use crate::{Entity, Random, Timer};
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

impl<W: Schema> Caller<'_, W> {
    pub(super) fn origin(&self) -> Origin {
        Origin { sender: self.exposed.index, entity: Some(self.entity) }
    }

    fn address(&self, target: Option<Entity>) -> Address {
        Address { target, origin: self.origin(), timer: None }
    }

    pub(super) fn request(&mut self, effect: Effect<W>) -> Answer {
        if self.requests.len() >= limits::REQUESTS {
            return Err(format!(
                "it passed the limit of {} requests in one call",
                limits::REQUESTS
            ));
        }
        self.requests.push(effect);
        Ok(())
    }

    fn errand(&mut self, on: Entity, errand: Errand) -> Answer {
        self.request((self.exposed.request)(ScriptRequest(errand), self.address(Some(on))))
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
        let effect = match entry.thing {
            Thing::Compiled(at) => {
                let post = self.exposed.events[at].post.expect("checked at load");
                post(value, &mut self.wide, address)
            }
            Thing::Script(at) => record(&self.library.events[at].shape, value).map(|fields| {
                let name = entry.name.clone();
                match entry.single {
                    true => (self.exposed.broadcast)(name, fields, address),
                    false => {
                        (self.exposed.request)(ScriptRequest(Errand::Event(name, fields)), address)
                    }
                }
            }),
        };
        self.state.scripts.log.trace(&self.script.name, &entry.name);
        self.request(effect.map_err(|fault| fault.about(name))?)
    }

    /// A copy of the value of `entry` on `entity`.
    fn look(&mut self, entry: &Use, entity: Entity) -> Answer<Option<Dynamic>> {
        let mut value = Dynamic::UNIT;
        let shown = self.show(entry, entity, &mut value).transpose();
        Ok(shown.map_err(|fault| fault.about(&entry.name))?.map(|_| value))
    }
}

impl<W: Schema> Host for Caller<'_, W> {
    fn scene(&self) -> &Scene {
        &self.state.scene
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
            let clock = self.state.scene.clock;
            let salt = self.salt.unwrap_or_else(|| {
                let (tick, count) =
                    self.part(self.entity, self.script).map_or((0, 0), |part| part.rolls);
                let count = if tick == clock.ticks { count.wrapping_add(1) } else { 1 };
                self.rolls = Some((clock.ticks, count));
                count
            });
            let stream = combine(combine(clock.seed, clock.ticks), self.script.key);
            Random::new(combine(combine(stream, salt), self.entity.to_bits()))
        });
        self.random.insert(random)
    }

    fn peek(&mut self, entity: Entity, name: &str) -> Answer<Dynamic> {
        let entry = self.script.declared("peeks", name)?;
        if !self.state.scene.slots.contains(entity) {
            return Ok(Dynamic::UNIT);
        }
        Ok(self.look(entry, entity)?.unwrap_or_default())
    }

    fn others(&mut self, names: &[&str]) -> Answer<Dynamic> {
        let script = self.script;
        let entries =
            names.iter().map(|name| script.declared("peeks", name)).collect::<Answer<Vec<_>>>()?;
        let columns = entries.iter().map(|entry| match entry.thing {
            Thing::Compiled(at) => self.exposed.data[at].index,
            Thing::Script(_) => self.exposed.index,
        });
        let narrowest = columns.min_by_key(|&index| self.state.presence(index).len());
        let narrowest = narrowest.ok_or("`others` needs the name of at least one Attribute")?;
        let mut rows = Array::new();
        'rows: for entity in super::run::holders(self.state, narrowest) {
            if entity == self.entity {
                continue;
            }
            let mut row = Map::from([("entity".into(), Dynamic::from(entity))]);
            for entry in &entries {
                let Some(value) = self.look(entry, entity)? else { continue 'rows };
                row.insert((*entry.field).into(), value);
            }
            if rows.len() == limits::ITEMS {
                return Err(format!("a value passed the limit of {} items", limits::ITEMS));
            }
            rows.push(row.into());
        }
        Ok(rows.into())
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
        let (due, timer) = (self.state.scene.clock.after(seconds), self.state.desk().next_timer());
        self.event(to, name, event, Some((timer, due))).map(|()| timer)
    }

    fn cancel(&mut self, timer: Timer) -> Answer {
        let origin = self.origin();
        self.request(Box::new(move |state| state.desk().cancel(timer, origin)))
    }

    fn build(&mut self, on: Option<Entity>, definition: &str, overrides: &Map) -> Answer<Entity> {
        self.script.may_spawn(definition)?;
        self.request_definition(on, definition, overrides)
    }

    fn insert(&mut self, on: Entity, name: &str, value: Option<&Dynamic>) -> Answer {
        let entry = self.script.declared("inserts", name)?;
        let (name, origin): (Text, _) = (entry.name.clone(), self.origin());
        match (entry.thing, value) {
            (Thing::Compiled(at), Some(value)) => {
                let insert = self.exposed.data[at].writer.as_ref().expect("checked at load").insert;
                let address = self.address(Some(on));
                let effect = insert(value, &mut self.wide, address);
                self.request(effect.map_err(|fault| fault.about(&name))?)
            }
            (Thing::Compiled(at), None) => {
                let op = Op::new(Action::Remove, self.exposed.data[at].index);
                self.request(Box::new(move |state| state.desk().request(op, Some(on), origin)))
            }
            (Thing::Script(at), Some(value)) => {
                let fields = guarded(&self.library.attributes[at], value)?;
                self.errand(on, Errand::Insert(name, fields))
            }
            (Thing::Script(_), None) => {
                self.errand(on, Errand::Remove(name, self.script.name.clone()))
            }
        }
    }

    fn detach(&mut self) -> Answer {
        let name = &self.script.name;
        self.errand(self.entity, Errand::Remove(name.clone(), name.clone()))
    }

    fn despawn(&mut self, entity: Entity) -> Answer {
        self.script.may("despawns")?;
        let (op, origin) = (Op::new(Action::Despawn, 0), self.origin());
        self.request(Box::new(move |state| state.desk().request(op, Some(entity), origin)))
    }

    fn set_parent(&mut self, child: Entity, parent: Option<Entity>) -> Answer {
        self.script.may("parents")?;
        let origin = self.origin();
        self.request(Box::new(move |state| state.desk().set_parent(child, parent, origin)))
    }
}
