//! Gems, which make a player shoot faster.

use crate::prelude::*;

/// Adds this many gems.
#[event]
#[derive(Clone, Serialize, Deserialize)]
pub struct Empower(pub u32);

/// A player has reached the next level of power.
#[event]
#[derive(Clone, Serialize, Deserialize)]
pub struct LevelUp;

/// What a player's gems add up to.
#[attribute(on = Empower, posts = LevelUp)]
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Power {
    /// Levels gained.
    pub level: u32,
    /// Gems towards the next level.
    pub gems: u32,
}

impl Power {
    /// The gems that the next level costs.
    pub fn cost(self) -> u32 {
        8 + 10 * self.level
    }

    /// How much faster than usual the player shoots.
    pub fn fire_rate(self) -> f32 {
        1.0 + 0.1 * self.level as f32
    }
}

impl On<Empower> for Power {
    fn on(&mut self, empower: &Empower, _: Me<Self>, cx: &mut Cx<Self>) {
        self.gems = self.gems.saturating_add(empower.0);
        while self.gems >= self.cost() {
            self.gems -= self.cost();
            self.level += 1;
            cx.post(LevelUp);
        }
    }
}
