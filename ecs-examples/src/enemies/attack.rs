//! Hurting players, up close or from afar.

use super::mind::{Mood, Prey};
use crate::collision::Touch;
use crate::health::Damage;
use crate::motion::{Facing, Position};
use crate::player::Player;
use crate::prelude::*;
use crate::weapons::Trigger;

/// Damages a player that it touches.
#[behavior(reads = Position, peeks = (Position, Player), on = Touch, posts = Damage)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Bite {
    damage: i32,
    #[serde(default)]
    ready_at: f64,
}

impl On<Touch> for Bite {
    fn on(&mut self, &Touch(other): &Touch, me: Me<Self>, cx: &mut Cx<Self>) {
        if let (Some(Player { .. }), Some(Position(there))) = (cx.peek(other), cx.peek(other))
            && cx.time() >= self.ready_at
        {
            self.ready_at = cx.time() + 0.8;
            let push = (*there - me.position.0).normalize_or_zero() * 900.0;
            cx.send(
                other,
                Damage { amount: self.damage, by: Some(cx.entity()), push, burn: false },
            );
        }
    }
}

/// Turns towards its prey, or that of its mount, and pulls the trigger when they are in its sights.
#[behavior(reads = Option<Mood>, peeks = Prey, writes = (Facing, Trigger))]
#[derive(Clone, Serialize, Deserialize)]
pub struct Aim {
    range: f32,
    /// About how many radians it turns per second.
    turn: f32,
}

impl Update for Aim {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        me.trigger.0 = false;
        let hunter = cx.parent(cx.entity()).unwrap_or(cx.entity());
        let Some((_, &Prey(prey))) = cx.targets(hunter).next() else { return };
        let towards = prey.normalize_or_zero();
        let turned = me.facing.0 + (towards - me.facing.0).clamp_length_max(self.turn * cx.dt());
        me.facing.0 = turned.try_normalize().unwrap_or(towards);
        let is_in_sights = prey.length() < self.range && me.facing.0.dot(towards) > 0.97;
        me.trigger.0 = is_in_sights && me.mood != Some(&Mood::Afraid);
    }
}
