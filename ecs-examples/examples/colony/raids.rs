//! Raiders pick workers, and wound them.

use crate::motion::{Arrived, HeadsFor, Position};
use crate::prelude::*;
use crate::tasks::{Task, Think};

/// How many more wounds it takes to kill.
#[attribute]
#[derive(Clone, Serialize, Deserialize)]
pub struct Health(pub u8);

#[event]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Wound {
    by: Entity,
}

/// Goes for the nearest worker who is out of doors, and strikes on reaching them.
#[behavior(
    reads = Position,
    peeks = (Position, Task),
    on = (Think, Arrived),
    links = HeadsFor,
    posts = Wound,
)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Hunt {
    sight: f32,
}

impl On<Think> for Hunt {
    fn on(&mut self, _: &Think, me: Me<Self>, cx: &mut Cx<Self>) {
        let is_prey = |it| cx.peek::<Task>(it).is_some_and(|task| *task != Task::Sleep);
        let mut near = cx.nearest::<Position>(me.position.point(), self.sight);
        if let Some((prey, _)) = near.find(|&(it, _)| is_prey(it)) {
            cx.link(cx.entity(), prey, HeadsFor);
        }
    }
}

impl On<Arrived> for Hunt {
    fn on(&mut self, &Arrived(prey): &Arrived, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.send(prey, Wound { by: cx.entity() });
    }
}

/// Gets this effect from each wound, and dies of the last.
#[behavior(writes = Health, on = Wound, spawns = Definition, despawns)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Suffer(Definition);

impl On<Wound> for Suffer {
    fn on(&mut self, _: &Wound, me: Me<Self>, cx: &mut Cx<Self>) {
        me.health.0 = me.health.0.saturating_sub(1);
        match me.health.0 {
            0 => cx.despawn(cx.entity()),
            _ => _ = cx.spawn_child(cx.entity(), self.0),
        }
    }
}
