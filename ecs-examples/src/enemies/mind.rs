//! What an enemy knows and feels.

use crate::health::Damage;
use crate::motion::Position;
use crate::player::Player;
use crate::prelude::*;

/// What an enemy is about. Each mood is a state among the definitions, with Behaviors of its own.
#[attribute]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Mood {
    /// It has not noticed a player.
    Calm,
    /// It is after the nearest player.
    Hunting,
    /// It is running away.
    Afraid,
}

/// Leads from an enemy that is not calm to the nearest player, and holds the way there.
#[relation]
#[derive(Clone, Serialize, Deserialize)]
pub struct Prey(pub Vec2);

/// Hunts once a player is near, or it is hurt or bored, and then keeps track of the nearest.
#[behavior(
    reads = (Position, Mood),
    peeks = (Position, Player),
    on = Damage,
    links = Prey,
    spawns = Definition,
)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Notice {
    range: f32,
    /// Seconds until it goes looking.
    patience: f32,
}

impl Update for Notice {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        let nearest = cx
            .others::<(Entity, &Position, With<Player>)>()
            .map(|(player, at, ())| (player, at.0 - me.position.0))
            .min_by(|a, b| a.1.length_squared().total_cmp(&b.1.length_squared()));
        self.patience -= cx.dt();
        match (nearest, me.mood) {
            (Some((_, way)), Mood::Calm) if way.length() < self.range || self.patience < 0.0 => {
                cx.apply_definition(cx.entity(), "hunting", ());
            }
            (_, Mood::Calm) => {}
            (Some((player, way)), _) => cx.link(cx.entity(), player, Prey(way)),
            (None, _) => cx.apply_definition(cx.entity(), "calm", ()),
        }
    }
}

impl On<Damage> for Notice {
    fn on(&mut self, _: &Damage, _: Me<Self>, _: &mut Cx<Self>) {
        self.patience = 0.0;
    }
}
