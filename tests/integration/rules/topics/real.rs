//! The script, played by a real world.

use super::super::real::born;
use super::script::{Act, Kit, Mind, Rel, Who, act, delay, line, ping};
use crate::support::{Dice, log, mix};
use ecs_core::{Timer, lifecycle::*, prelude::*, relations::*, timers::*};
use serde::{Deserialize, Serialize};

macro_rules! saved {
    ($(#[$mark:meta] $name:ident $(($($field:ty),*))?;)*) => {$(
        #[$mark]
        #[derive(Clone, Default, Serialize, Deserialize)]
        pub struct $name $(($(pub $field),*))?;
    )*};
}

saved! {
    #[attribute] Mood;
    #[attribute] Job;
    #[attribute] Load;
    #[attribute] Tool;
    #[resource] Roster(Vec<Entity>);
    #[event] Ping;
    #[event(game)] Horn;
    #[relation] One(u64);
    #[relation(many)] Many(u64);
    #[relation(exclusive)] Sole(u64);
    #[relation(symmetric)] Pair(u64);
    #[relation(symmetric, exclusive)] Wed(u64);
    #[relation(many, symmetric)] Web(u64);
    #[relation(acyclic, despawn_with_target)] In(u64);
    #[relation(many, despawn_with_target)] Needs(u64);
}

/// Evaluates `$body` with `$R` as the relation `$rel`.
macro_rules! with_relation {
    ($rel:expr, $R:ident => $body:expr) => {
        with_relation!($rel, $R => $body; One Many Sole Pair Wed Web In Needs)
    };
    ($rel:expr, $R:ident => $body:expr; $($name:ident)*) => {
        match $rel { $(Rel::$name => { use $name as $R; $body })* }
    };
}
pub(super) use with_relation;

#[prefab(state = Mood)]
#[derive(Default)]
pub struct Calm(Mood, Load, Walker);

#[prefab(state = Mood, requires = Load)]
#[derive(Default)]
pub struct Busy(Mood, Tool, Digger);

#[prefab(state = Job)]
#[derive(Default)]
pub struct Carry(Job, Load);

#[prefab(state = Job, requires = Load)]
#[derive(Default)]
pub struct Stroll(Job, Walker);

#[prefab(requires = Load)]
#[derive(Default)]
pub struct Spade(Tool, Digger);

#[prefab]
pub struct Unit(Agent, Pacer);

impl Unit {
    pub fn new(mind: Mind) -> Self {
        Self(Agent(mind, None), Pacer)
    }
}

/// Evaluates `$body` with `$prefab` as a value of the prefab `$kit`.
macro_rules! with_prefab {
    ($kit:expr, $mind:expr, $prefab:ident => $body:expr) => {
        with_prefab!($kit, $mind, $prefab => $body; Calm Busy Carry Stroll Spade)
    };
    ($kit:expr, $mind:expr, $prefab:ident => $body:expr; $($name:ident)*) => {
        match $kit {
            $(Kit::$name => { let $prefab = $name::default(); $body })*
            Kit::Unit => { let $prefab = Unit::new($mind); $body }
        }
    };
}
pub(super) use with_prefab;

/// Handlers that log what they hear, and then call `heard`.
macro_rules! hear {
    ($who:ident at $place:expr; $($event:ty => $text:expr),* $(,)?) => {$(
        impl On<$event> for $who {
            fn on(&mut self, event: &$event, me: Me<Self>, cx: &mut Cx<Self>) {
                let (text, place): (fn(&$event) -> String, fn(&Cx<Self>) -> _) = ($text, $place);
                log(line(Who::$who, &text(event), place(cx)));
                self.heard(me, cx);
            }
        }
    )*};
}

macro_rules! hear_notices {
    ($who:ident at $place:expr; $($rel:ident)*) => {
        hear! { $who at $place;
            Horn => |_| "Horn".into(),
            Despawning => |_| "Despawning".into(),
            SwitchedOff => |_| "SwitchedOff".into(),
            SwitchedOn => |_| "SwitchedOn".into(),
            Added<Load> => |_| "Added Load".into(),
            Removing<Load> => |_| "Removing Load".into(),
            Removing<Mood> => |_| "Removing Mood".into(),
            $(
                Linked<$rel> => |it| format!("Linked {:?}", (Rel::$rel, it.source, it.target)),
                Unlinked<$rel> => |it| format!("Unlinked {:?} {:?}", it.reason, (Rel::$rel, it.source, it.target)),
                LinkRefused<$rel> => |it| format!("Refused {:?} {:?}", it.reason, (Rel::$rel, it.source, it.target)),
            )*
        }
    };
}

#[behavior(
    reads = Roster,
    on = (
        Ping, Horn, Attached, Detached, Despawning, SwitchedOff, SwitchedOn,
        Added<Load>, Removing<Load>, Removing<Mood>,
        Linked<One>, Unlinked<One>, LinkRefused<One>, Linked<Pair>, Unlinked<Pair>, LinkRefused<Pair>,
        Linked<Sole>, Unlinked<Sole>, LinkRefused<Sole>, Linked<In>, Unlinked<In>, LinkRefused<In>,
    ),
    posts = (Ping, Horn), inserts = (Mood, Job, Load, Tool), spawns = (Calm, Busy, Carry, Stroll, Spade, Unit),
    links = (One, Many, Sole, Pair, Wed, Web, In, Needs), despawns, parents, disables,
)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Agent(pub Mind, Option<Timer>);

hear_notices!(Agent at |cx| Some(cx.entity()); One Pair Sole In);
hear! { Agent at |cx| Some(cx.entity());
    Attached => |_| "Attached".into(),
    Detached => |it| format!("{:?}", it.reason),
}

impl On<Ping> for Agent {
    fn on(&mut self, _: &Ping, me: Me<Self>, cx: &mut Cx<Self>) {
        log(line(Who::Agent, &ping(self.1.and_then(|it| cx.remaining(it))), Some(cx.entity())));
        self.heard(me, cx);
    }
}

impl Update for Agent {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        self.0.fuel = 4;
        self.heard(me, cx);
    }
}

impl Agent {
    fn heard(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        let mut newborn = Entity::DEAD;
        for act in self.0.plan(cx.entity(), &me.roster.0) {
            let at = move |aim: Option<Entity>| aim.unwrap_or(newborn);
            match act {
                Act::Send(aim) => cx.send(at(aim), Ping),
                Act::Horn => cx.post(Horn),
                Act::Spawn(None, mind) => newborn = born(cx.spawn(Unit::new(mind))),
                Act::Spawn(Some(aim), mind) => {
                    newborn = born(cx.spawn_child(at(aim), Unit::new(mind)))
                }
                Act::Despawn(aim) => cx.despawn(at(aim)),
                Act::SetParent(aim, Some(parent)) => cx.set_parent(at(aim), at(parent)),
                Act::SetParent(aim, None) => cx.remove_parent(at(aim)),
                Act::Switch(aim, is_on) => cx.set_enabled(at(aim), is_on),
                Act::Apply(aim, kit, mind) => with_prefab!(kit, mind, it => cx.apply(at(aim), it)),
                Act::InsertLoad(aim) => cx.insert(at(aim), Load),
                Act::Remove(aim, Who::Mood) => cx.remove::<Mood>(at(aim)),
                Act::Remove(aim, Who::Job) => cx.remove::<Job>(at(aim)),
                Act::Remove(aim, Who::Load) => cx.remove::<Load>(at(aim)),
                Act::Remove(aim, _) => cx.remove::<Tool>(at(aim)),
                Act::Link(rel, a, b, value) => {
                    with_relation!(rel, R => cx.link(at(a), at(b), R(value)))
                }
                Act::Unlink(rel, a, Some(b)) => {
                    with_relation!(rel, R => cx.unlink::<R>(at(a), at(b)))
                }
                Act::Unlink(rel, a, None) => with_relation!(rel, R => cx.unlink_all::<R>(at(a))),
                Act::Timer { aim, delay, repeats, is_bound } => {
                    let timer = match repeats {
                        true => cx.send_every(delay, at(aim), Ping),
                        false => cx.send_after(delay, at(aim), Ping),
                    };
                    self.1 = Some(if is_bound { timer.bind(cx) } else { timer });
                }
                Act::Cancel => self.1.into_iter().for_each(|timer| cx.cancel(timer)),
            }
        }
    }
}

#[system(on = (
    Horn, Despawning, SwitchedOff, SwitchedOn, Added<Load>, Removing<Load>, Removing<Mood>,
    Linked<Pair>, Unlinked<Pair>, LinkRefused<Pair>, Linked<Needs>, Unlinked<Needs>, LinkRefused<Needs>,
))]
#[derive(Clone, Serialize, Deserialize)]
pub struct Watcher;

hear_notices!(Watcher at |cx| cx.target(); Pair Needs);

impl Watcher {
    fn heard(&self, _: Me<Self>, _: &mut Cx<Self>) {}
}

/// Binds a timer as it comes, and another as it goes.
#[behavior(reads = Load, on = (Attached, Detached), posts = Ping)]
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Walker;

#[behavior(reads = (Load, Tool), on = (Attached, Detached))]
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Digger;

hear! { Walker at |cx| Some(cx.entity()); Attached => |_| "Attached".into(), Detached => |it| format!("{:?}", it.reason) }
hear! { Digger at |cx| Some(cx.entity()); Attached => |_| "Attached".into(), Detached => |it| format!("{:?}", it.reason) }

impl Walker {
    fn heard(&self, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.post_every(delay(cx.entity().to_bits()), Ping).bind(cx);
    }
}

impl Digger {
    fn heard(&self, _: Me<Self>, _: &mut Cx<Self>) {}
}

/// It does not spawn, so its step can use threads.
#[behavior(reads = Roster, peeks = Many, posts = Ping, links = (Many, Web), disables)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Pacer;

/// What a pacer does in the tick `ticks`, given the sum of the values of its `Many` links.
pub fn pace(own: Entity, ticks: u64, sum: u64, roster: &[Entity]) -> Option<Act> {
    match act(&mut Dice(mix(own.to_bits(), ticks + sum)), own, roster) {
        Act::Link(rel, Some(a), Some(b), value) if value < 40 => Some(Act::Link(
            if rel < Rel::Wed { Rel::Many } else { Rel::Web },
            Some(a),
            Some(b),
            value,
        )),
        Act::Timer { aim: Some(aim), delay, .. } => {
            Some(Act::Timer { aim: Some(aim), delay, repeats: true, is_bound: true })
        }
        switch @ Act::Switch(Some(_), true) => Some(switch),
        _ => None,
    }
}

impl Update for Pacer {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        let sum = cx.targets(cx.entity()).map(|(_, Many(value))| value).sum();
        match pace(cx.entity(), cx.ticks(), sum, &me.roster.0) {
            Some(Act::Link(Rel::Many, Some(a), Some(b), value)) => cx.link(a, b, Many(value)),
            Some(Act::Link(_, Some(a), Some(b), value)) => cx.link(a, b, Web(value)),
            Some(Act::Timer { aim: Some(aim), delay, .. }) => {
                _ = cx.send_every(delay, aim, Ping).bind(cx)
            }
            Some(Act::Switch(Some(aim), is_on)) => cx.set_enabled(aim, is_on),
            _ => {}
        }
    }
}

#[world(
    attributes = (Mood, Job, Load, Tool),
    resources = Roster,
    relations = (One, Many, Sole, Pair, Wed, Web, In, Needs),
    events = (Ping, Horn),
    schedule = (Walker, Agent, Watcher, Digger, Pacer),
)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Game;
