//! The script, played by a real world.

use super::script::{Act, Kit, Note, Signal, Stat, hp_of, line, meddle, plan};
use crate::support::{log, mix};
use ecs_core::prelude::*;
use std::cell::RefCell;
use std::collections::VecDeque;

thread_local! {
    /// The handles that the world gave out, for the interpreter to use in the same order.
    pub static HANDLES: RefCell<VecDeque<Entity>> = const { RefCell::new(VecDeque::new()) };
}

pub fn born(entity: Entity) -> Entity {
    HANDLES.with_borrow_mut(|handles| handles.push_back(entity));
    entity
}

#[event]
pub struct Ping(pub Note);
#[event]
pub struct Tap(pub Note);
#[event]
pub struct Poke(pub Note);
#[event]
pub struct Heal(pub Note);
#[event]
pub struct Low(pub Note);
#[event]
pub struct Mute;
#[event(game)]
pub struct Horn(pub Note);
#[event(game)]
pub struct Bell(pub Note);

#[resource]
#[derive(Default)]
pub struct Roster(pub Vec<Entity>);

#[attribute]
pub struct Armor(pub u64);

#[attribute(on = (Ping, Horn), posts = Poke)]
pub struct Mark(pub u64);

impl On<Ping> for Mark {
    fn on(&mut self, ping: &Ping, _: Me<Self>, cx: &mut Cx<Self>) {
        log(line("Mark", (Signal::Ping, ping.0), Some(cx.entity())));
        self.0 = mix(self.0, ping.0.key);
        cx.post(Poke(ping.0));
    }
}

impl On<Horn> for Mark {
    fn on(&mut self, horn: &Horn, _: Me<Self>, cx: &mut Cx<Self>) {
        log(line("Mark", (Signal::Horn, horn.0), Some(cx.entity())));
        self.0 = mix(self.0, horn.0.key);
    }
}

#[attribute(guarded, watched, on = Heal, posts = (Low, Poke))]
#[derive(Clone, PartialEq)]
pub struct Hp(pub i32);

impl Guard for Hp {
    fn constrain(&mut self) {
        self.0 = self.0.clamp(0, 100);
    }

    fn notify(&self, before: &Self, cx: &mut Cx<Self>) {
        if self.0 <= before.0 {
            cx.post(Low(Note { key: self.0 as u64, fuel: 0 }));
        }
    }
}

impl On<Heal> for Hp {
    fn on(&mut self, heal: &Heal, _: Me<Self>, cx: &mut Cx<Self>) {
        log(line("Hp", (Signal::Heal, heal.0), Some(cx.entity())));
        self.0 += hp_of(heal.0);
        cx.post(Poke(heal.0));
    }
}

/// Makes the requests that every acting type declares, and leaves the others to the given arms.
macro_rules! perform {
    ($acts:expr, $cx:ident, $newborn:ident, $($arms:tt)*) => {
        for act in $acts {
            match act {
                Act::Send(signal, aim, note) => match signal {
                    Signal::Ping => $cx.send(aim.or($newborn), Ping(note)),
                    Signal::Tap => $cx.send(aim.or($newborn), Tap(note)),
                    Signal::Poke => $cx.send(aim.or($newborn), Poke(note)),
                    Signal::Heal => $cx.send(aim.or($newborn), Heal(note)),
                    Signal::Mute | Signal::Low => $cx.send(aim.or($newborn), Mute),
                    Signal::Horn => $cx.post(Horn(note)),
                    Signal::Bell => $cx.post(Bell(note)),
                },
                Act::Insert(Stat::Hp, aim, note) => $cx.insert(aim.or($newborn), Hp(hp_of(note))),
                Act::Insert(Stat::Armor, aim, note) => $cx.insert(aim.or($newborn), Armor(note.key)),
                Act::Insert(Stat::Mark, aim, note) => $cx.insert(aim.or($newborn), Mark(note.key)),
                Act::Remove(Stat::Hp, aim) => $cx.remove::<Hp>(aim.or($newborn)),
                Act::Remove(Stat::Armor, aim) => $cx.remove::<Armor>(aim.or($newborn)),
                Act::Remove(Stat::Mark, aim) => $cx.remove::<Mark>(aim.or($newborn)),
                Act::Despawn(aim) => $cx.despawn(aim.or($newborn)),
                $($arms)*
            }
        }
    };
}

/// Handlers that log the event and then `act` on it.
macro_rules! hear {
    ($who:ident: $($event:ident),*) => {
        $(impl On<$event> for $who {
            fn on(&mut self, event: &$event, me: Me<Self>, cx: &mut Cx<Self>) {
                log(line(stringify!($who), (Signal::$event, event.0), Some(cx.entity())));
                self.act(event.0, me, cx);
            }
        })*

        impl On<Attached> for $who {
            fn on(&mut self, _: &Attached, me: Me<Self>, cx: &mut Cx<Self>) {
                log(line(stringify!($who), "Attached", Some(cx.entity())));
                self.act(self.0, me, cx);
            }
        }

        impl On<Detached> for $who {
            fn on(&mut self, detached: &Detached, me: Me<Self>, cx: &mut Cx<Self>) {
                log(line(stringify!($who), detached.reason, Some(cx.entity())));
                self.act(self.0, me, cx);
            }
        }

        impl Update for $who {
            fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
                self.act(Note { key: 0, fuel: 2 }, me, cx);
            }
        }
    };
}

#[behavior(
    reads = Roster, writes = Hp, on = (Ping, Horn, Attached, Detached, Changed<Hp>),
    posts = (Ping, Tap, Poke, Heal, Mute, Horn, Bell), inserts = (Hp, Armor, Mark),
    spawns = (Hero, Drone, Ward, Rage), despawns,
)]
pub struct Actor(pub Note);
hear!(Actor: Ping, Horn);

impl Actor {
    fn act(&mut self, note: Note, mut me: Me<Self>, cx: &mut Cx<Self>) {
        let mut newborn = Entity::DEAD;
        perform!(plan(&mut self.0.key, note, Some(cx.entity()), &me.roster.0), cx, newborn,
            Act::Spawn(Kit::Hero, note) => newborn = born(cx.spawn(Hero::new(note))),
            Act::Spawn(_, note) => newborn = born(cx.spawn(Drone::new(note))),
            Act::Apply(Kit::Hero, aim, note) => cx.apply(aim.or(newborn), Hero::new(note)),
            Act::Apply(Kit::Drone, aim, note) => cx.apply(aim.or(newborn), Drone::new(note)),
            Act::Apply(Kit::Ward, aim, note) => cx.apply(aim.or(newborn), Ward::new(note)),
            Act::Apply(Kit::Rage, aim, note) => cx.apply(aim.or(newborn), Rage::new(note)),
            Act::Detach => cx.detach(),
            Act::Hurt(amount) => me.hp.modify(|hp| hp.0 -= amount),
        );
    }
}

impl On<Changed<Hp>> for Actor {
    fn on(&mut self, changed: &Changed<Hp>, me: Me<Self>, cx: &mut Cx<Self>) {
        log(line("Actor", (changed.before.0, changed.after.0, me.hp.0), Some(cx.entity())));
        cx.post(Tap(Note { key: self.0.key, fuel: 0 }));
    }
}

/// It does not spawn, so its step can use threads.
#[behavior(
    reads = (Roster, Mark), writes = Option<Hp>, on = (Tap, Attached, Detached),
    posts = (Ping, Tap, Poke, Heal, Mute, Horn, Bell), inserts = (Hp, Armor, Mark), despawns,
)]
pub struct Runner(pub Note);
hear!(Runner: Tap);

impl Runner {
    fn act(&mut self, note: Note, mut me: Me<Self>, cx: &mut Cx<Self>) {
        let newborn = Entity::DEAD;
        self.0.key ^= me.mark.0;
        perform!(plan(&mut self.0.key, note, Some(cx.entity()), &me.roster.0), cx, newborn,
            Act::Detach => cx.detach(),
            Act::Hurt(amount) => if let Some(hp) = &mut me.hp {
                hp.modify(|hp| hp.0 -= amount);
            },
            _ => {}
        );
    }
}

#[behavior(reads = Armor, intercepts = (Ping, Horn), posts = Poke)]
pub struct Shield;

impl Shield {
    fn block(signal: Signal, note: &mut Note, me: Me<Self>, cx: &mut Cx<Self>) -> Verdict {
        log(line("Shield", (signal, *note), Some(cx.entity())));
        cx.post(Poke(*note));
        if !meddle(me.armor.0, note) {
            return Verdict::Pass;
        }
        cx.detach();
        Verdict::Cancel
    }
}

impl Intercept<Ping> for Shield {
    fn intercept(&mut self, ping: &mut Ping, me: Me<Self>, cx: &mut Cx<Self>) -> Verdict {
        Self::block(Signal::Ping, &mut ping.0, me, cx)
    }
}

impl Intercept<Horn> for Shield {
    fn intercept(&mut self, horn: &mut Horn, me: Me<Self>, cx: &mut Cx<Self>) -> Verdict {
        Self::block(Signal::Horn, &mut horn.0, me, cx)
    }
}

#[behavior(writes = Mark, on = (Poke, Bell))]
pub struct Counter;

impl On<Poke> for Counter {
    fn on(&mut self, poke: &Poke, me: Me<Self>, cx: &mut Cx<Self>) {
        log(line("Counter", (Signal::Poke, poke.0), Some(cx.entity())));
        me.mark.0 = mix(me.mark.0, poke.0.key);
    }
}

impl On<Bell> for Counter {
    fn on(&mut self, bell: &Bell, me: Me<Self>, _: &mut Cx<Self>) {
        me.mark.0 = mix(me.mark.0, bell.0.key);
    }
}

impl Update for Counter {
    fn update(&mut self, me: Me<Self>, _: &mut Cx<Self>) {
        me.mark.0 = mix(me.mark.0, 1);
    }
}

/// Its step makes a long run of one event.
#[behavior(reads = (Roster, Mark), posts = Tap)]
pub struct Tapper;

impl Update for Tapper {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        let (key, roster) = (me.mark.0, &me.roster.0);
        cx.send(roster[key as usize % roster.len()], Tap(Note { key, fuel: (key % 3) as u8 }));
    }
}

/// Its only request is to detach, so its step can be fused with the one before.
#[behavior(writes = Mark)]
pub struct Fade;

impl Update for Fade {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        me.mark.0 = mix(me.mark.0, 2);
        if me.mark.0.is_multiple_of(4) {
            cx.detach();
        }
    }
}

#[system(
    reads = Roster, intercepts = Ping, on = (Ping, Low, Horn),
    posts = (Ping, Tap, Poke, Heal, Mute, Horn, Bell), inserts = (Hp, Armor, Mark), despawns,
)]
#[derive(Default)]
pub struct Referee(u64);

impl Referee {
    fn act(&mut self, note: Note, me: Me<Self>, cx: &mut Cx<Self>) {
        let newborn = Entity::DEAD;
        perform!(plan(&mut self.0, note, cx.target(), &me.roster.0), cx, newborn, _ => {});
    }
}

impl Update for Referee {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        self.act(Note { key: 0, fuel: 3 }, me, cx);
    }
}

impl Intercept<Ping> for Referee {
    fn intercept(&mut self, ping: &mut Ping, _: Me<Self>, cx: &mut Cx<Self>) -> Verdict {
        log(line("Referee intercepts", (Signal::Ping, ping.0), cx.target()));
        if meddle(self.0, &mut ping.0) { Verdict::Cancel } else { Verdict::Pass }
    }
}

macro_rules! referee_hears {
    ($($event:ident),*) => {$(
        impl On<$event> for Referee {
            fn on(&mut self, event: &$event, me: Me<Self>, cx: &mut Cx<Self>) {
                log(line("Referee", (Signal::$event, event.0), cx.target()));
                self.act(event.0, me, cx);
            }
        }
    )*};
}
referee_hears!(Ping, Low, Horn);

// The fields are out of schedule order, and Behaviors stand before what they require.
#[prefab]
pub struct Hero(Runner, Actor, Hp, Mark, Counter);
#[prefab]
pub struct Drone(Mark, Armor, Runner, Tapper, Fade, Ward);
#[prefab(requires = Armor)]
pub struct Ward(Shield);
#[prefab(requires = Hp)]
pub struct Rage(Mark, Actor);

impl Hero {
    pub fn new(note: Note) -> Self {
        Self(Runner(note), Actor(note), Hp(hp_of(note)), Mark(note.key), Counter)
    }
}

impl Drone {
    pub fn new(note: Note) -> Self {
        Self(Mark(note.key), Armor(note.key), Runner(note), Tapper, Fade, Ward::new(note))
    }
}

impl Ward {
    pub fn new(_: Note) -> Self {
        Self(Shield)
    }
}

impl Rage {
    pub fn new(note: Note) -> Self {
        Self(Mark(note.key), Actor(note))
    }
}

#[world(
    attributes = (Hp, Armor, Mark),
    resources = Roster,
    events = (Tap, Poke, Heal, Low, Mute, Horn, Bell),
    outputs = Ping,
    schedule = (Shield, Actor, Referee, Runner, Counter, Fade, Tapper),
)]
pub struct Game;
