//! Stairs, and the level that waits at the bottom of them.

use crate::creatures::Hero;
use crate::map::{Map, Position};
use crate::prefabs::{Arms, Monster, Potion, Scroll, Staircase};
use crate::story::{Message, Refused};
use ecs_core::prelude::*;

/// The stairs of this level lead out.
pub const LAST_DEPTH: u32 = 3;

#[attribute]
pub struct Stairs;

#[event]
pub struct Descend;

#[event(game)]
pub struct NextLevel;

#[system(reads = (Position, Stairs), on = Descend, posts = (NextLevel, Refused))]
pub struct Climb;

impl On<Descend> for Climb {
    fn on(&mut self, _: &Descend, me: Me<Self>, cx: &mut Cx<Self>) {
        let Some(climber) = cx.target() else { return };
        let here = me.position.get(climber);
        if join((&me.position, &me.stairs)).any(|(_, (at, _))| Some(at) == here) {
            cx.post(NextLevel);
        } else {
            cx.send(climber, Refused("There are no stairs here."));
        }
    }
}

#[system(
    reads = Hero,
    writes = (Map, Position),
    on = NextLevel,
    spawns = (Monster, Potion, Scroll, Arms, Staircase),
    posts = Message,
    despawns,
)]
pub struct Build;

impl On<NextLevel> for Build {
    fn on(&mut self, _: &NextLevel, mut me: Me<Self>, cx: &mut Cx<Self>) {
        // What the hero carries has no `Position`, and so comes along.
        for (left_behind, _) in join((&me.position, without(&me.hero))) {
            cx.despawn(left_behind);
        }
        let depth = me.map.depth + 1;
        if depth > LAST_DEPTH {
            me.map.depth = depth;
            return;
        }
        let (map, mut rooms) = Map::dig(depth, cx.rng());
        *me.map = map;
        cx.post(Message(format!("You enter level {depth}.")));

        let last = rooms.len() - 1;
        for (number, room) in rooms.iter_mut().enumerate() {
            cx.rng().shuffle(room);
            let [center, item, first, second] = [0, 1, 2, 3].map(|tile| room[tile]);
            match cx.rng().range(0..6) {
                0 => cx.spawn(Arms::dagger(item)),
                1 => cx.spawn(Arms::sword(item)),
                2 => cx.spawn(Arms::mail(item)),
                3 => cx.spawn(Scroll::new(item)),
                _ => cx.spawn(Potion::new(item)),
            };
            if number == 0 {
                join((&mut me.position, &me.hero)).for_each(|(_, (at, _))| *at = center);
                continue;
            }
            cx.spawn(Monster::rat(first));
            if cx.rng().chance(depth as f32 / 4.0) {
                cx.spawn(Monster::orc(second));
            }
            if number == last {
                cx.spawn(Staircase::new(center));
            }
        }
    }
}
