//! Sprinting, which spends stamina.

use crate::input::Inputs;
use crate::motion::Heading;
use crate::player::Player;
use crate::prelude::*;

/// Breath for sprinting, from 0 to 1.
#[attribute(guarded, posts = Exhausted)]
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Stamina(pub f32);

impl Guard for Stamina {
    fn constrain(&mut self) {
        self.0 = self.0.clamp(0.0, 1.0);
    }

    fn notify(&self, before: &Self, cx: &mut Cx<Self>) {
        if before.0 > 0.0 && self.0 == 0.0 {
            cx.post(Exhausted);
        }
    }
}

/// Stamina has run out.
#[event]
#[derive(Clone, Serialize, Deserialize)]
pub struct Exhausted;

/// Speeds a player up while they hold the key and have breath.
#[behavior(reads = (Player, Inputs), writes = (Heading, Stamina), on = Exhausted)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Sprint {
    boost: f32,
    /// Stamina spent per second of sprinting.
    cost: f32,
    /// Stamina regained per second otherwise.
    recovery: f32,
    #[serde(default)]
    winded: bool,
}

impl Update for Sprint {
    fn update(&mut self, mut me: Me<Self>, cx: &mut Cx<Self>) {
        self.winded &= me.stamina.0 < 0.4;
        let wanted = me.player.input(me.inputs).sprint && me.heading.0 != Vec2::ZERO;
        if wanted && !self.winded {
            me.heading.0 *= self.boost;
            me.stamina.modify(|stamina| stamina.0 -= self.cost * cx.dt());
        } else {
            me.stamina.modify(|stamina| stamina.0 += self.recovery * cx.dt());
        }
    }
}

impl On<Exhausted> for Sprint {
    fn on(&mut self, _: &Exhausted, _: Me<Self>, _: &mut Cx<Self>) {
        self.winded = true;
    }
}
