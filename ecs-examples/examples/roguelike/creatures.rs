//! Walking, fighting and dying, for the hero and the monsters alike.

use crate::map::{Map, Position};
use crate::story::{Look, Message, Refused};
use ecs_core::{prelude::*, timers::*};

#[attribute]
pub struct Hero;

#[attribute]
pub struct Strength(pub i32);

#[attribute(guarded, posts = Died)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Health {
    pub now: i32,
    pub max: i32,
}

impl Guard for Health {
    fn constrain(&mut self) {
        self.now = self.now.clamp(0, self.max);
    }

    fn notify(&self, before: &Self, cx: &mut Cx<Self>) {
        if before.now > 0 && self.now == 0 {
            cx.post(Died);
        }
    }
}

/// Tells a creature to walk one tile, or to attack what stands there.
#[event]
#[derive(Clone, Copy)]
pub struct Step(pub i32, pub i32);

pub const STEPS: [Step; 4] = [Step(0, -1), Step(0, 1), Step(-1, 0), Step(1, 0)];

impl Step {
    pub fn from(self, at: Position) -> Position {
        Position(at.0 + self.0, at.1 + self.1)
    }
}

#[event]
pub struct Hit {
    pub by: Entity,
    pub damage: i32,
}

#[event]
pub struct Died;

// ANCHOR: walk
/// Settles one `Step` at a time, so two creatures never take the same tile.
#[system(reads = (Map, Strength, Hero), writes = Position, on = Step, posts = (Hit, Refused))]
pub struct Walk;

impl On<Step> for Walk {
    fn on(&mut self, step: &Step, mut me: Me<Self>, cx: &mut Cx<Self>) {
        let Some(walker) = cx.target() else { return };
        let Some(to) = me.position.get(walker).map(|&at| step.from(at)) else { return };
        let blocker = join((&me.position, &me.strength)).find(|(_, (at, _))| **at == to);

        if let Some((other, _)) = blocker {
            if me.hero.contains(walker) != me.hero.contains(other) {
                let damage = me.strength.get(walker).map_or(0, |strength| strength.0);
                cx.send(other, Hit { by: walker, damage });
            }
        } else if !me.map.floor.contains(&to) {
            cx.send(walker, Refused("A wall is in the way."));
        } else if let Some(at) = me.position.get_mut(walker) {
            *at = to;
        }
    }
}
// ANCHOR_END: walk

#[behavior(reads = Look, writes = Health, peeks = Look, on = (Hit, Died), posts = Message, despawns)]
pub struct Mortal;

impl On<Hit> for Mortal {
    fn on(&mut self, hit: &Hit, mut me: Me<Self>, cx: &mut Cx<Self>) {
        let by = cx.peek::<Look>(hit.by).map_or("dark", |look| look.name);
        cx.post(Message(format!("The {by} hits the {} for {}.", me.look.name, hit.damage)));
        me.health.modify(|health| health.now -= hit.damage);
    }
}

impl On<Died> for Mortal {
    fn on(&mut self, _: &Died, me: Me<Self>, cx: &mut Cx<Self>) {
        cx.post(Message(format!("The {} dies.", me.look.name)));
        cx.despawn(cx.entity());
    }
}

/// Makes for the hero while the hero is in sight.
#[behavior(reads = (Position, Map), peeks = (Position, Hero), posts = Step)]
pub struct Hunt;

impl Update for Hunt {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        let Some((&hero, ())) = cx.others::<(&Position, With<Hero>)>().next() else { return };
        let at = *me.position;
        let open = STEPS.into_iter().filter(|step| me.map.floor.contains(&step.from(at)));
        if me.map.in_sight(hero, at)
            && let Some(step) = open.min_by_key(|step| step.from(at).distance(hero))
        {
            cx.post(step);
        }
    }
}

#[event]
pub struct Wake;

/// Cancels its creature's steps for some turns.
#[behavior(reads = Look, intercepts = Step, on = (Attached, Wake), posts = (Wake, Message))]
#[derive(Default)]
pub struct Asleep;

impl On<Attached> for Asleep {
    fn on(&mut self, _: &Attached, me: Me<Self>, cx: &mut Cx<Self>) {
        cx.post(Message(format!("The {} falls asleep.", me.look.name)));
        cx.post_after(6.0, Wake).bind(cx);
    }
}

impl Intercept<Step> for Asleep {
    fn intercept(&mut self, _: &mut Step, _: Me<Self>, _: &mut Cx<Self>) -> Verdict {
        Verdict::Cancel
    }
}

impl On<Wake> for Asleep {
    fn on(&mut self, _: &Wake, me: Me<Self>, cx: &mut Cx<Self>) {
        cx.post(Message(format!("The {} wakes.", me.look.name)));
        cx.detach();
    }
}
