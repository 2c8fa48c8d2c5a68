//! Things to walk over.

use crate::collision::Touch;
use crate::health::Heal;
use crate::motion::{Heading, Position};
use crate::player::Player;
use crate::power::Empower;
use crate::prelude::*;

/// What a pickup gives.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Gift {
    /// This much health.
    Health(i32),
    /// This many gems.
    Gems(u32),
    /// The parts of a definition, such as a weapon or a shield.
    Gear(Definition),
}

/// A player has taken this pickup.
#[event]
#[derive(Clone, Serialize, Deserialize)]
pub struct Collected;

/// Goes to the first player who touches it.
#[behavior(
    peeks = Player,
    on = Touch,
    posts = (Heal, Empower, Collected),
    spawns = Definition,
    despawns,
)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Pickup {
    gives: Gift,
}

impl On<Touch> for Pickup {
    fn on(&mut self, &Touch(other): &Touch, _: Me<Self>, cx: &mut Cx<Self>) {
        if cx.peek::<Player>(other).is_none() {
            return;
        }
        match self.gives {
            Gift::Health(amount) => cx.send(other, Heal(amount)),
            Gift::Gems(count) => cx.send(other, Empower(count)),
            Gift::Gear(gear) => cx.apply_definition(other, gear, ()),
        }
        cx.post(Collected);
        cx.despawn(cx.entity());
    }
}

/// Flies to a player who comes near.
#[behavior(reads = Position, writes = Heading, peeks = (Position, Player))]
#[derive(Clone, Serialize, Deserialize)]
pub struct Magnetic {
    range: f32,
}

impl Update for Magnetic {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        me.heading.0 = cx
            .others::<(&Position, With<Player>)>()
            .map(|(player, ())| player.0 - me.position.0)
            .find(|offset| offset.length() < self.range)
            .map_or(Vec2::ZERO, Vec2::normalize_or_zero);
    }
}
