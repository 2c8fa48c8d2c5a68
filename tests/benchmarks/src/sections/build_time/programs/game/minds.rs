use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

use crate::combat::{Critical, Damage};
use crate::motion::{Position, Velocity};

#[attribute]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Faction {
    Heroes,
    Monsters,
    Wildlife,
}

#[attribute]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Mood {
    Idle,
    Hunting { since: f64 },
    Fleeing(f32),
}

#[attribute]
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Target {
    pub entity: Option<Entity>,
    pub grudges: Vec<Entity>,
}

#[attribute]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Route {
    pub points: Vec<(f32, f32)>,
    pub next: usize,
    pub speed: f32,
}

#[behavior(writes = (Mood, Target), on = (Damage, Critical))]
#[derive(Clone, Serialize, Deserialize)]
pub struct Temper;

impl On<Damage> for Temper {
    fn on(&mut self, damage: &Damage, me: Me<Self>, cx: &mut Cx<Self>) {
        if let (Mood::Idle, Some(foe)) = (&*me.mood, damage.by) {
            *me.mood = Mood::Hunting { since: cx.time() };
            me.target.entity = Some(foe);
            me.target.grudges.push(foe);
        }
    }
}

impl On<Critical> for Temper {
    fn on(&mut self, _: &Critical, me: Me<Self>, _: &mut Cx<Self>) {
        *me.mood = Mood::Fleeing(2.0);
    }
}

#[behavior(reads = (Position, Mood, Target), writes = Velocity, peeks = Position)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Chase {
    pub speed: f32,
}

impl Update for Chase {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        let foe: Option<&Position> = me.target.entity.and_then(|foe| cx.peek(foe));
        let Some(foe) = foe else { return };
        let speed = if let Mood::Fleeing(haste) = me.mood { -haste } else { self.speed };
        let scale = speed / foe.distance(me.position).max(0.1);
        me.velocity.x = (foe.x - me.position.x) * scale;
        me.velocity.y = (foe.y - me.position.y) * scale;
    }
}

#[behavior(reads = Position, writes = (Route, Velocity))]
#[derive(Clone, Serialize, Deserialize)]
pub struct Patrol;

impl Update for Patrol {
    fn update(&mut self, me: Me<Self>, _: &mut Cx<Self>) {
        let Some(&(x, y)) = me.route.points.get(me.route.next) else { return };
        let distance = me.position.distance(&Position { x, y });
        if distance < 0.5 {
            me.route.next = (me.route.next + 1) % me.route.points.len();
        } else {
            me.velocity.x = (x - me.position.x) / distance * me.route.speed;
            me.velocity.y = (y - me.position.y) / distance * me.route.speed;
        }
    }
}
