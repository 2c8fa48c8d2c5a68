//! The run-time rules, read literally: a map of structs, lists of requests, and recursion.

use super::real::HANDLES;
use super::script::{Act, Kit, Note, Signal, Stat, hp_of, line, meddle, plan};
use crate::support::mix;
use ecs_core::{DetachReason, Entity};
use std::collections::{BTreeMap, BTreeSet};

/// Attributes in the order listed, then the schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Who {
    Hp,
    Mark,
    Shield,
    Actor,
    Referee,
    Runner,
    Counter,
    Fade,
    Tapper,
    Host,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Thing {
    pub hp: Option<i32>,
    pub armor: Option<u64>,
    pub mark: Option<u64>,
    /// Only `Actor` and `Runner` have state; the others hold `BLANK`.
    pub behaviors: BTreeMap<Who, Note>,
}

pub const BLANK: Note = Note { key: 0, fuel: 0 };

impl Thing {
    pub fn kit(kit: Kit, note: Note) -> Self {
        let (hp, key) = (Some(hp_of(note)), Some(note.key));
        let (hp, armor, mark, behaviors): (_, _, _, &[_]) = match kit {
            Kit::Hero => (hp, None, key, &[Who::Actor, Who::Runner, Who::Counter]),
            Kit::Drone => (None, key, key, &[Who::Shield, Who::Runner, Who::Fade, Who::Tapper]),
            Kit::Ward => (None, None, None, &[Who::Shield]),
            Kit::Rage => (None, None, key, &[Who::Actor]),
        };
        let state =
            |&who| (who, if matches!(who, Who::Actor | Who::Runner) { note } else { BLANK });
        Self { hp, armor, mark, behaviors: behaviors.iter().map(state).collect() }
    }

    pub fn stat(stat: Stat, note: Note) -> Self {
        match stat {
            Stat::Hp => Self { hp: Some(hp_of(note)), ..Self::default() },
            Stat::Armor => Self { armor: Some(note.key), ..Self::default() },
            Stat::Mark => Self { mark: Some(note.key), ..Self::default() },
        }
    }

    fn has(&self, who: Who) -> bool {
        match who {
            Who::Hp => self.hp.is_some(),
            Who::Mark => self.mark.is_some(),
            _ => self.behaviors.contains_key(&who),
        }
    }

    fn is_whole(&self) -> bool {
        self.behaviors.keys().all(|who| match who {
            Who::Shield => self.armor.is_some(),
            Who::Actor => self.hp.is_some(),
            _ => self.mark.is_some(),
        })
    }
}

pub enum Request {
    Event(Signal, Entity, Note),
    Changed(Entity, i32, i32),
    Spawn(Entity, Thing),
    Insert(Entity, Thing),
    Remove(Entity, Stat),
    Detach(Entity, Who),
    Despawn(Entity),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Refusal {
    Dead,
    Requires,
}

#[derive(Default)]
pub struct Naive {
    /// Steps and game-level events visit entities in the order of their handles.
    pub things: BTreeMap<Entity, Thing>,
    pub roster: Vec<Entity>,
    pub waiting: Vec<(Who, Request)>,
    pub log: Vec<String>,
    pub outputs: Vec<(Option<Entity>, Note)>,
    pub dropped: BTreeMap<(String, Refusal), u64>,
    referee: u64,
    handles: BTreeSet<Entity>,
}

impl Naive {
    pub fn next_handle(&mut self) -> Entity {
        let entity = HANDLES.with_borrow_mut(|handles| handles.pop_front());
        let entity = entity.expect("the world spawned fewer entities");
        assert!(self.handles.insert(entity), "{entity} was handed out twice");
        entity
    }

    fn thing(&mut self, entity: Entity) -> &mut Thing {
        self.things.get_mut(&entity).unwrap()
    }

    fn having(&self, who: Who) -> Vec<Entity> {
        self.things.iter().filter(|(_, thing)| thing.has(who)).map(|(&entity, _)| entity).collect()
    }

    fn send(&mut self, who: Who, signal: Signal, entity: Entity, note: Note) {
        self.waiting.push((who, Request::Event(signal, entity, note)));
    }

    /// A write: `constrain`, then `notify`, then `Changed`.
    pub fn write_hp(&mut self, entity: Entity, change: impl FnOnce(i32) -> i32) {
        let Some(before) = self.things.get(&entity).and_then(|thing| thing.hp) else { return };
        let after = change(before).clamp(0, 100);
        self.thing(entity).hp = Some(after);
        if after <= before {
            self.send(Who::Hp, Signal::Low, entity, Note { key: after as u64, fuel: 0 });
        }
        if after != before {
            self.waiting.push((Who::Hp, Request::Changed(entity, before, after)));
        }
    }

    fn stir(&mut self, entity: Entity, key: u64) -> u64 {
        let mark = self.thing(entity).mark.as_mut().unwrap();
        *mark = mix(*mark, key);
        *mark
    }

    fn act(&mut self, who: Who, own: Option<Entity>, note: Note) {
        let state = match own {
            Some(own) if who != Who::Referee => {
                let thing = self.things.get_mut(&own).unwrap();
                let state = &mut thing.behaviors.get_mut(&who).unwrap().key;
                *state ^= if who == Who::Runner { thing.mark.unwrap() } else { 0 };
                state
            }
            _ => &mut self.referee,
        };
        let mut newborn = Entity::DEAD;
        for act in plan(state, note, own, &self.roster) {
            let request = match act {
                Act::Send(signal, aim, note) => Request::Event(signal, aim.or(newborn), note),
                Act::Insert(stat, aim, note) => {
                    Request::Insert(aim.or(newborn), Thing::stat(stat, note))
                }
                Act::Remove(stat, aim) => Request::Remove(aim.or(newborn), stat),
                Act::Despawn(aim) => Request::Despawn(aim.or(newborn)),
                Act::Spawn(kit, note) if who == Who::Actor => {
                    newborn = self.next_handle();
                    Request::Spawn(newborn, Thing::kit(kit, note))
                }
                Act::Apply(kit, aim, note) if who == Who::Actor => {
                    Request::Insert(aim.or(newborn), Thing::kit(kit, note))
                }
                Act::Detach if who != Who::Referee => Request::Detach(own.unwrap(), who),
                Act::Hurt(amount) if who != Who::Referee => {
                    self.write_hp(own.unwrap(), |hp| hp - amount);
                    continue;
                }
                _ => continue,
            };
            self.waiting.push((who, request));
        }
    }

    /// `Attached` or `Detached`.
    fn lifecycle(&mut self, who: Who, entity: Entity, what: impl std::fmt::Debug) {
        if let (Who::Actor | Who::Runner, Some(&note)) =
            (who, self.thing(entity).behaviors.get(&who))
        {
            self.log.push(line(&format!("{who:?}"), what, Some(entity)));
            self.act(who, Some(entity), note);
        }
    }

    /// The calls that `who` gets for an event with this target.
    fn audience(&self, who: Who, target: Option<Entity>) -> Vec<Option<Entity>> {
        match target {
            _ if who == Who::Referee => vec![target],
            Some(entity) if self.things[&entity].has(who) => vec![target],
            Some(_) => Vec::new(),
            None => self.having(who).into_iter().map(Some).collect(),
        }
    }

    fn deliver(&mut self, signal: Signal, target: Option<Entity>, mut note: Note) {
        let (interceptors, handlers): (&[_], &[_]) = match signal {
            Signal::Ping => (&[Who::Shield, Who::Referee], &[Who::Mark, Who::Actor, Who::Referee]),
            Signal::Horn => (&[Who::Shield], &[Who::Mark, Who::Actor, Who::Referee]),
            Signal::Tap => (&[], &[Who::Runner]),
            Signal::Poke | Signal::Bell => (&[], &[Who::Counter]),
            Signal::Heal => (&[], &[Who::Hp]),
            Signal::Low => (&[], &[Who::Referee]),
            Signal::Mute => (&[], &[]),
        };
        for &who in interceptors {
            for own in self.audience(who, target) {
                if who == Who::Referee {
                    self.log.push(line("Referee intercepts", (signal, note), own));
                    if meddle(self.referee, &mut note) {
                        return;
                    }
                } else {
                    let entity = own.unwrap();
                    self.log.push(line("Shield", (signal, note), own));
                    self.send(who, Signal::Poke, entity, note);
                    if meddle(self.thing(entity).armor.unwrap(), &mut note) {
                        return self.waiting.push((who, Request::Detach(entity, who)));
                    }
                }
            }
        }
        for &who in handlers {
            for own in self.audience(who, target) {
                if signal != Signal::Bell {
                    self.log.push(line(&format!("{who:?}"), (signal, note), own));
                }
                match (who, own) {
                    (Who::Hp, Some(entity)) => {
                        self.send(who, Signal::Poke, entity, note);
                        self.write_hp(entity, |hp| hp + hp_of(note));
                    }
                    (Who::Mark | Who::Counter, Some(entity)) => {
                        self.stir(entity, note.key);
                        if signal == Signal::Ping {
                            self.send(who, Signal::Poke, entity, note);
                        }
                    }
                    _ => self.act(who, own, note),
                }
            }
        }
        if signal == Signal::Ping {
            self.outputs.push((target, note));
        }
    }

    fn insert(&mut self, entity: Entity, parts: Thing) -> Result<(), Refusal> {
        let old = self.thing(entity).clone();
        let (hp, armor, mark) =
            (parts.hp.or(old.hp), parts.armor.or(old.armor), parts.mark.or(old.mark));
        if !(Thing { hp, armor, mark, ..parts.clone() }).is_whole() {
            return Err(Refusal::Requires);
        }
        for &who in parts.behaviors.keys() {
            self.lifecycle(who, entity, DetachReason::Replaced);
        }
        match (parts.hp, old.hp) {
            (Some(hp), Some(_)) => self.write_hp(entity, |_| hp),
            (Some(hp), None) => self.thing(entity).hp = Some(hp.clamp(0, 100)),
            (None, _) => {}
        }
        let thing = self.thing(entity);
        (thing.armor, thing.mark) = (armor, mark);
        thing.behaviors.extend(&parts.behaviors);
        for &who in parts.behaviors.keys() {
            self.lifecycle(who, entity, "Attached");
        }
        Ok(())
    }

    /// Does what `request` says, and leaves the requests that this makes waiting.
    pub fn execute(&mut self, request: Request) -> Result<(), Refusal> {
        match request {
            Request::Event(signal @ (Signal::Horn | Signal::Bell), _, note) => {
                self.deliver(signal, None, note);
            }
            Request::Spawn(entity, parts) => {
                self.things.insert(entity, Thing::default());
                self.insert(entity, parts)?;
            }
            Request::Event(_, entity, _)
            | Request::Changed(entity, ..)
            | Request::Insert(entity, _)
            | Request::Remove(entity, _)
            | Request::Detach(entity, _)
            | Request::Despawn(entity)
                if !self.things.contains_key(&entity) =>
            {
                return Err(Refusal::Dead);
            }
            Request::Event(signal, entity, note) => self.deliver(signal, Some(entity), note),
            Request::Changed(entity, before, after) => {
                let thing = &self.things[&entity];
                if let Some(&Note { key, .. }) = thing.behaviors.get(&Who::Actor) {
                    self.log.push(line("Actor", (before, after, thing.hp.unwrap()), Some(entity)));
                    self.send(Who::Actor, Signal::Tap, entity, Note { key, fuel: 0 });
                }
            }
            Request::Insert(entity, parts) => self.insert(entity, parts)?,
            Request::Remove(entity, stat) => {
                let mut thing = self.thing(entity).clone();
                match stat {
                    Stat::Hp => thing.hp = None,
                    Stat::Armor => thing.armor = None,
                    Stat::Mark => thing.mark = None,
                }
                if !thing.is_whole() {
                    return Err(Refusal::Requires);
                }
                *self.thing(entity) = thing;
            }
            Request::Detach(entity, who) => {
                self.lifecycle(who, entity, DetachReason::Removed);
                self.thing(entity).behaviors.remove(&who);
            }
            Request::Despawn(entity) => {
                self.lifecycle(Who::Actor, entity, DetachReason::Despawned);
                self.lifecycle(Who::Runner, entity, DetachReason::Despawned);
                self.things.remove(&entity);
            }
        }
        Ok(())
    }

    pub fn flush(&mut self) {
        for (who, request) in std::mem::take(&mut self.waiting) {
            if let Err(refusal) = self.execute(request) {
                *self.dropped.entry((format!("{who:?}"), refusal)).or_default() += 1;
            }
            self.flush();
        }
    }

    pub fn tick(&mut self) {
        self.flush();
        for who in [Who::Actor, Who::Referee, Who::Runner, Who::Counter, Who::Fade, Who::Tapper] {
            for own in self.audience(who, None) {
                match (who, own) {
                    (Who::Counter, Some(entity)) => _ = self.stir(entity, 1),
                    (Who::Fade, Some(entity)) => {
                        if self.stir(entity, 2).is_multiple_of(4) {
                            self.waiting.push((who, Request::Detach(entity, who)));
                        }
                    }
                    (Who::Tapper, Some(entity)) => {
                        let key = self.thing(entity).mark.unwrap();
                        let target = self.roster[key as usize % self.roster.len()];
                        self.send(who, Signal::Tap, target, Note { key, fuel: (key % 3) as u8 });
                    }
                    _ => {
                        self.act(who, own, Note { key: 0, fuel: if own.is_some() { 2 } else { 3 } })
                    }
                }
            }
            self.flush();
        }
    }
}
