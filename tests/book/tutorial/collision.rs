use super::motion::Position;
use ecs_core::prelude::*;

/// Entities collide only with those of the other side.
#[attribute]
#[derive(PartialEq)]
pub enum Side {
    Player,
    Sky,
}

#[event]
pub struct Hit;

#[system(reads = (Position, Side), posts = Hit)]
pub struct Collide;

impl Update for Collide {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        for (entity, (a, side_a)) in join((&me.position, &me.side)) {
            for (_, (b, side_b)) in join((&me.position, &me.side)) {
                if side_a != side_b && (a.x - b.x).abs() < 1.0 && (a.y - b.y).abs() < 1.0 {
                    cx.send(entity, Hit);
                }
            }
        }
    }
}
