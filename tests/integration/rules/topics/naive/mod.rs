//! The rules of lifecycle, timers, states and relations, read literally: lists, searches and recursion.

mod despawns;
mod links;

use super::super::real::HANDLES;
use super::real::pace;
use super::script::{Act, Kit, Mind, Rel, Who, delay, line, ping};
use ecs_core::Entity;
use std::collections::{BTreeMap, BTreeSet};

/// The name of a `DropReason`.
pub type Refusal = &'static str;
type Done = Result<(), Refusal>;

impl Kit {
    /// Its machine, its parts and what it requires.
    fn outline(self) -> (Option<Who>, &'static [Who], &'static [Who]) {
        use Who::*;
        match self {
            Kit::Calm => (Some(Mood), &[Mood, Load, Walker], &[]),
            Kit::Busy => (Some(Mood), &[Mood, Tool, Digger], &[Load]),
            Kit::Carry => (Some(Job), &[Job, Load], &[]),
            Kit::Stroll => (Some(Job), &[Job, Walker], &[Load]),
            Kit::Spade => (None, &[Tool, Digger], &[Load]),
            Kit::Unit => (None, &[Agent, Pacer], &[]),
        }
    }
}

fn requires(behavior: Who, attribute: Who) -> bool {
    matches!((behavior, attribute), (Who::Walker, Who::Load) | (Who::Digger, Who::Load | Who::Tool))
}

#[derive(Default)]
pub struct Thing {
    /// Each with a number that no other value has had.
    pub parts: BTreeMap<Who, u64>,
    pub mind: Mind,
    pub parent: Option<Entity>,
    pub children: Vec<Entity>,
    timer: Option<u64>,
    is_switched_off: bool,
    /// What it last heard about that.
    was_off: bool,
    is_dying: bool,
    states: BTreeMap<Who, Kit>,
    added: BTreeSet<Who>,
}

#[derive(Clone, Copy)]
pub struct Timer {
    id: u64,
    sender: Who,
    target: Entity,
    set_at: f64,
    due: f64,
    period: Option<f64>,
    stopped: Option<f64>,
    /// The number of the value that it ends with.
    owner: Option<u64>,
}

pub enum Request {
    /// Its aims are filled in.
    Plain(Act),
    Spawn(Entity, Option<Entity>, Mind),
    Start(Timer),
    Cancel(u64),
}

#[derive(Default)]
pub struct Naive {
    pub things: BTreeMap<Entity, Thing>,
    pub roster: Vec<Entity>,
    pub log: Vec<String>,
    pub dropped: BTreeMap<(String, Refusal), u64>,
    /// In the order linked.
    links: Vec<(Rel, Entity, Entity, u64)>,
    /// In the order set.
    timers: Vec<Timer>,
    cancelled: BTreeSet<u64>,
    waiting: Vec<(Who, Request)>,
    numbers: u64,
    time: f64,
    ticks: u64,
}

impl Naive {
    fn number(&mut self) -> u64 {
        self.numbers += 1;
        self.numbers
    }

    fn thing(&mut self, entity: Entity) -> &mut Thing {
        self.things.get_mut(&entity).unwrap()
    }

    fn has(&self, entity: Entity, who: Who) -> bool {
        self.things.get(&entity).is_some_and(|thing| thing.parts.contains_key(&who))
    }

    pub fn is_off(&self, entity: Entity) -> bool {
        let thing = &self.things[&entity];
        thing.is_switched_off || thing.parent.is_some_and(|parent| self.is_off(parent))
    }

    fn enabled(&self, who: Who) -> Vec<Entity> {
        self.things.keys().copied().filter(|&it| self.has(it, who) && !self.is_off(it)).collect()
    }

    pub fn family(&self, entity: Entity) -> Vec<Entity> {
        let below = self.things[&entity].children.iter().flat_map(|&child| self.family(child));
        [entity].into_iter().chain(below).collect()
    }

    /// Turns the acts of one call into requests.
    pub fn request(&mut self, who: Who, own: Entity, acts: Vec<Act>) {
        let mut newborn = Entity::DEAD;
        for act in acts {
            let at = move |aim: Option<Entity>| Some(aim.unwrap_or(newborn));
            let request = match act {
                Act::Spawn(parent, mind) => {
                    newborn = HANDLES.with_borrow_mut(|it| it.pop_front()).expect("fewer spawns");
                    Request::Spawn(newborn, parent.and_then(at), mind)
                }
                Act::Timer { aim, delay, repeats, is_bound } => {
                    let (id, delay) = (self.number(), f64::from(delay));
                    if who == Who::Agent {
                        self.thing(own).timer = Some(id);
                    }
                    Request::Start(Timer {
                        id,
                        sender: who,
                        target: at(aim).unwrap(),
                        set_at: self.time,
                        due: self.time + delay,
                        period: repeats.then_some(delay),
                        stopped: None,
                        owner: is_bound.then(|| self.things[&own].parts[&who]),
                    })
                }
                Act::Cancel => Request::Cancel(self.things[&own].timer.unwrap_or(0)),
                Act::Horn => Request::Plain(act),
                Act::Send(a) => Request::Plain(Act::Send(at(a))),
                Act::Despawn(a) => Request::Plain(Act::Despawn(at(a))),
                Act::SetParent(a, b) => Request::Plain(Act::SetParent(at(a), b.map(at))),
                Act::Switch(a, is_on) => Request::Plain(Act::Switch(at(a), is_on)),
                Act::Apply(a, kit, mind) => Request::Plain(Act::Apply(at(a), kit, mind)),
                Act::InsertLoad(a) => Request::Plain(Act::InsertLoad(at(a))),
                Act::Remove(a, who) => Request::Plain(Act::Remove(at(a), who)),
                Act::Link(rel, a, b, value) => Request::Plain(Act::Link(rel, at(a), at(b), value)),
                Act::Unlink(rel, a, b) => Request::Plain(Act::Unlink(rel, at(a), b.map(at))),
            };
            self.waiting.push((who, request));
        }
    }

    fn act(&mut self, own: Entity) {
        let acts = self.things.get_mut(&own).unwrap().mind.plan(own, &self.roster);
        self.request(Who::Agent, own, acts);
    }

    /// Calls a handler of the Behavior `who`, if `entity` has it.
    fn call(&mut self, who: Who, entity: Entity, what: &str) {
        if self.has(entity, who) && matches!(who, Who::Walker | Who::Agent | Who::Digger) {
            self.log.push(line(who, what, Some(entity)));
            let (aim, delay) = (Some(entity), delay(entity.to_bits()));
            match who {
                Who::Agent => self.act(entity),
                Who::Walker => {
                    self.request(
                        who,
                        entity,
                        vec![Act::Timer { aim, delay, repeats: true, is_bound: true }],
                    );
                }
                _ => {}
            }
        }
    }

    fn announce(&mut self, entity: Entity, what: &str) {
        self.call(Who::Agent, entity, what);
        self.log.push(line(Who::Watcher, what, Some(entity)));
    }

    fn removing(&mut self, entity: Entity, who: Who) {
        if matches!(who, Who::Load | Who::Mood) {
            self.announce(entity, &format!("Removing {who:?}"));
        }
    }

    // Timers.

    /// Ends the timers whose Behaviors are gone, and those that repeat for the dead.
    fn end_timers(&mut self) {
        let values: BTreeSet<_> = self.things.values().flat_map(|it| it.parts.values()).collect();
        self.timers.retain(|timer| {
            timer.owner.is_none_or(|owner| values.contains(&owner))
                && (timer.period.is_none() || self.things.contains_key(&timer.target))
        });
    }

    fn resume_timers(&mut self, target: Entity) {
        let is_resumed = |it: &Timer| it.target == target && it.stopped.is_some();
        // One that does not repeat counts as set anew.
        let mut anew: Vec<_> =
            self.timers.extract_if(.., |it| is_resumed(it) && it.period.is_none()).collect();
        anew.sort_by(|a, b| a.due.total_cmp(&b.due));
        self.timers.extend(anew);
        for timer in self.timers.iter_mut().filter(|it| is_resumed(it)) {
            timer.due += self.time - timer.stopped.take().unwrap();
            // One that was overdue waits for the next tick.
            timer.set_at = self.time;
        }
    }

    fn fire_timers(&mut self) {
        loop {
            let is_due = |it: &&mut Timer| {
                it.stopped.is_none() && it.due <= self.time && it.set_at < self.time
            };
            let key = |it: &Timer| it.due.max(it.set_at);
            let Some(timer) =
                self.timers.iter_mut().filter(is_due).min_by(|a, b| key(a).total_cmp(&key(b)))
            else {
                return;
            };
            let Timer { id, sender, target, period, .. } = *timer;
            match period {
                Some(period) => timer.due += period,
                None => self.timers.retain(|it| it.id != id),
            }
            self.waiting.push((sender, Request::Plain(Act::Send(Some(target)))));
            self.flush();
        }
    }

    // Families and switches.

    fn tell_switched(&mut self, root: Entity) {
        let family = self.family(root).into_iter();
        let changed: Vec<_> =
            family.filter(|it| self.is_off(*it) != self.things[it].was_off).collect();
        for &entity in &changed {
            self.thing(entity).was_off ^= true;
            if self.is_off(entity) {
                let aimed = self.timers.iter_mut().filter(|timer| timer.target == entity);
                aimed.for_each(|timer| timer.stopped = Some(self.time));
            } else {
                self.resume_timers(entity);
            }
        }
        for entity in changed {
            self.announce(entity, if self.is_off(entity) { "SwitchedOff" } else { "SwitchedOn" });
        }
    }

    fn hang(&mut self, child: Entity, parent: Option<Entity>) {
        if let Some(old) = std::mem::replace(&mut self.thing(child).parent, parent) {
            self.thing(old).children.retain(|&it| it != child);
        }
        parent.into_iter().for_each(|parent| self.thing(parent).children.push(child));
    }

    fn can_hold(&self, entity: Entity) -> Done {
        self.things.get(&entity).filter(|it| !it.is_dying).map(drop).ok_or("Dead")
    }

    // Parts and states.

    /// What states have added to `entity`, and nothing needs once it has `coming`.
    fn spare(&self, entity: Entity, coming: &[Who]) -> Vec<Who> {
        let thing = &self.things[&entity];
        let held =
            thing.states.values().flat_map(|kit| [kit.outline().1, kit.outline().2]).flatten();
        let held: Vec<_> = held.chain(coming).collect();
        let free: Vec<_> = thing.added.iter().copied().filter(|it| !held.contains(&it)).collect();
        let staying = || thing.parts.keys().filter(|it| !free.contains(it)).chain(coming);
        free.iter().copied().filter(|&part| !staying().any(|&it| requires(it, part))).collect()
    }

    fn take_off(&mut self, entity: Entity, leaving: &[Who], replaced: &[Who]) {
        for who in self.thing(entity).parts.keys().copied().collect::<Vec<_>>() {
            if leaving.contains(&who) || replaced.contains(&who) {
                self.call(who, entity, if leaving.contains(&who) { "Removed" } else { "Replaced" });
            }
        }
        leaving.iter().for_each(|&who| self.removing(entity, who));
        let thing = self.thing(entity);
        thing.parts.retain(|who, _| !leaving.contains(who));
        thing.added.retain(|who| !leaving.contains(who));
    }

    fn build(
        &mut self,
        entity: Entity,
        parts: &[Who],
        state: Option<(Who, Kit)>,
        mind: Mind,
    ) -> Done {
        let lacks = |it: Who| !parts.contains(&it) && !self.has(entity, it);
        if [Who::Load, Who::Tool]
            .into_iter()
            .any(|it| lacks(it) && parts.iter().any(|&by| requires(by, it)))
        {
            return Err("Requires");
        }
        let new: Vec<_> = parts.iter().copied().filter(|&it| !self.has(entity, it)).collect();
        self.thing(entity).states.extend(state);
        let leaving = state.map_or(Vec::new(), |_| self.spare(entity, parts));
        self.take_off(entity, &leaving, parts);
        self.thing(entity).added.extend(new.iter().filter(|_| state.is_some()));
        for &who in parts {
            let number = self.number();
            let thing = self.thing(entity);
            thing.parts.insert(who, number);
            if who == Who::Agent {
                (thing.mind, thing.timer) = (mind, None);
            }
        }
        parts.iter().for_each(|&who| self.call(who, entity, "Attached"));
        if new.contains(&Who::Load) {
            self.announce(entity, "Added Load");
        }
        Ok(())
    }

    fn remove(&mut self, entity: Entity, who: Who) -> Done {
        if self.thing(entity).parts.keys().any(|&by| requires(by, who)) {
            return Err("Requires");
        }
        if self.thing(entity).states.remove(&who).is_some() {
            let leaving = self.spare(entity, &[who]);
            self.take_off(entity, &leaving, &[]);
        }
        if self.has(entity, who) {
            self.take_off(entity, &[who], &[]);
        }
        Ok(())
    }

    // Requests.

    fn carry_out(&mut self, sender: Who, act: Act) -> Done {
        let live =
            |aim: Option<Entity>| aim.filter(|it| self.things.contains_key(it)).ok_or("Dead");
        match act {
            Act::Horn => {
                self.enabled(Who::Agent)
                    .into_iter()
                    .for_each(|it| self.call(Who::Agent, it, "Horn"));
                self.log.push(line(Who::Watcher, "Horn", None));
            }
            Act::Send(aim) => {
                let entity =
                    Some(live(aim)?).filter(|&it| !self.is_off(it)).ok_or("SwitchedOff")?;
                let timer = self.timers.iter().find(|it| Some(it.id) == self.things[&entity].timer);
                let left =
                    timer.map(|it| (it.due - it.stopped.unwrap_or(self.time)).max(0.0) as f32);
                self.call(Who::Agent, entity, &ping(left));
            }
            Act::Despawn(aim) => self.despawn(live(aim)?),
            Act::SetParent(aim, parent) => {
                let (child, parent) = (live(aim)?, parent.flatten());
                parent.map_or(Ok(()), |parent| self.can_hold(parent))?;
                if parent.is_some_and(|parent| self.family(child).contains(&parent)) {
                    return Err("Cycle");
                }
                self.hang(child, parent);
                self.tell_switched(child);
            }
            Act::Switch(aim, is_on) => {
                let entity = live(aim)?;
                self.thing(entity).is_switched_off = !is_on;
                self.tell_switched(entity);
            }
            Act::Apply(aim, kit, mind) => {
                let (machine, parts, _) = kit.outline();
                self.build(live(aim)?, parts, machine.map(|it| (it, kit)), mind)?;
            }
            Act::InsertLoad(aim) => self.build(live(aim)?, &[Who::Load], None, Mind::default())?,
            Act::Remove(aim, who) => self.remove(live(aim)?, who)?,
            Act::Link(rel, a, b, value) => {
                let (source, target) = (live(a)?, b.unwrap());
                self.link(rel, source, target, value).inspect_err(|reason| {
                    if sender != Who::Host {
                        self.tell_ends(
                            &format!("Refused {reason}"),
                            (rel, source, target),
                            &[source],
                        );
                    }
                })?;
            }
            Act::Unlink(rel, a, only) => {
                let source = live(a)?;
                for (target, _) in self.related(rel, source, true) {
                    if only.is_none_or(|only| only == Some(target)) {
                        let link = self.cut(rel, source, target).unwrap();
                        self.tell_cut(link, "Removed");
                    }
                }
            }
            Act::Spawn(..) | Act::Timer { .. } | Act::Cancel => unreachable!("these are not plain"),
        }
        Ok(())
    }

    /// Does what `request` says, and leaves the requests that this makes waiting.
    pub fn execute(&mut self, sender: Who, request: Request) -> Done {
        match request {
            Request::Plain(act) => self.carry_out(sender, act)?,
            Request::Spawn(entity, parent, mind) => {
                parent.map_or(Ok(()), |parent| self.can_hold(parent))?;
                self.things.insert(entity, Thing::default());
                self.hang(entity, parent);
                self.build(entity, Kit::Unit.outline().1, None, mind)?;
                self.tell_switched(entity);
            }
            Request::Start(timer) if !self.things.contains_key(&timer.target) => {
                return Err("Dead");
            }
            Request::Start(timer) if self.cancelled.contains(&timer.id) => {}
            Request::Start(timer) => {
                let stopped = self.is_off(timer.target).then_some(timer.set_at);
                self.timers.push(Timer { stopped, ..timer });
            }
            Request::Cancel(id) => {
                self.cancelled.insert(id);
                self.timers.retain(|timer| timer.id != id);
            }
        }
        self.end_timers();
        Ok(())
    }

    pub fn flush(&mut self) {
        for (who, request) in std::mem::take(&mut self.waiting) {
            if let Err(refusal) = self.execute(who, request) {
                *self.dropped.entry((format!("{who:?}"), refusal)).or_default() += 1;
            }
            self.flush();
        }
    }

    pub fn tick(&mut self, dt: f32) {
        (self.time, self.ticks) = (self.time + f64::from(dt), self.ticks + 1);
        self.flush();
        self.fire_timers();
        for own in self.enabled(Who::Agent) {
            self.thing(own).mind.fuel = 4;
            self.act(own);
        }
        self.flush();
        for own in self.enabled(Who::Pacer) {
            let sum = self.related(Rel::Many, own, true).iter().map(|link| link.1).sum();
            let acts = pace(own, self.ticks, sum, &self.roster).into_iter().collect();
            self.request(Who::Pacer, own, acts);
        }
        self.flush();
    }
}
