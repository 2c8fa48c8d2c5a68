//! A dash in a straight line, with fair warning.

use super::mind::Prey;
use crate::motion::{Facing, Heading};
use crate::prelude::*;

/// The direction of an attack that is about to come.
#[attribute]
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Warning(pub Vec2);

/// Stops, takes aim, and rushes at where the player was.
#[behavior(peeks = Prey, writes = (Heading, Facing), inserts = Warning)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Charge {
    range: f32,
    /// Its speed in the rush, as a multiple of the usual.
    boost: f32,
    #[serde(default)]
    stage: Stage,
    /// Seconds until the stage may end.
    #[serde(default)]
    left: f32,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
enum Stage {
    #[default]
    Stalking,
    Aiming(Vec2),
    Rushing(Vec2),
}

impl Update for Charge {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        self.left -= cx.dt();
        match self.stage {
            Stage::Stalking => {
                if let Some((_, Prey(prey))) = cx.targets(cx.entity()).next()
                    && let Some(line) = prey.try_normalize().filter(|_| prey.length() < self.range)
                    && self.left <= 0.0
                {
                    (self.stage, self.left) = (Stage::Aiming(line), 0.7);
                    cx.insert(cx.entity(), Warning(line));
                }
            }
            Stage::Aiming(line) => {
                (me.heading.0, me.facing.0) = (Vec2::ZERO, line);
                if self.left <= 0.0 {
                    (self.stage, self.left) = (Stage::Rushing(line), 0.7);
                    cx.remove::<Warning>(cx.entity());
                }
            }
            Stage::Rushing(line) => {
                me.heading.0 = line * self.boost;
                if self.left <= 0.0 {
                    (self.stage, self.left) = (Stage::Stalking, 1.6);
                }
            }
        }
    }
}
