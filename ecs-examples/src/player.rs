//! Turning a player's input into wishes.

use crate::input::{Input, Inputs};
use crate::motion::{Facing, Heading};
use crate::prelude::*;
use crate::weapons::Trigger;

/// Marks a player's body.
#[attribute]
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Player {
    /// Which of the [`Inputs`] is theirs.
    pub seat: u8,
}

impl Player {
    /// This player's share of `inputs`.
    pub fn input(self, inputs: &Inputs) -> Input {
        inputs.0.get(usize::from(self.seat)).copied().unwrap_or_default()
    }
}

/// Walks, aims and shoots as the player asks.
#[behavior(reads = (Player, Inputs), writes = (Heading, Facing, Trigger))]
#[derive(Clone, Serialize, Deserialize)]
pub struct Controls;

impl Update for Controls {
    fn update(&mut self, me: Me<Self>, _: &mut Cx<Self>) {
        let input = me.player.input(me.inputs);
        me.heading.0 = input.walk.direction().unwrap_or_default();
        me.facing.0 = input.aim.direction().unwrap_or(me.facing.0);
        me.trigger.0 = input.fire;
    }
}
