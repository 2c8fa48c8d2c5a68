//! What the players ask for in one step. Nothing else enters the simulation.

use crate::prelude::*;

/// The most players in one game.
pub const SEATS: usize = 2;

/// One player's controls. It is small and exact, so that it can cross a network.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input {
    /// The direction to walk in.
    pub walk: Stick,
    /// The direction to face. At rest, the player keeps facing the same way.
    pub aim: Stick,
    /// Held to shoot.
    pub fire: bool,
    /// Held to sprint.
    pub sprint: bool,
    /// Pressed to pause or resume.
    pub pause: bool,
    /// Pressed to start again.
    pub restart: bool,
}

/// A direction in two bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stick(pub i8, pub i8);

impl Stick {
    /// Pushed all the way in `direction`, or at rest if that is zero.
    pub fn towards(direction: Vec2) -> Self {
        let scaled = direction.normalize_or_zero() * 127.0;
        Self(scaled.x as i8, scaled.y as i8)
    }

    /// The direction, of length 1, or `None` at rest.
    pub fn direction(self) -> Option<Vec2> {
        vec2(self.0.into(), self.1.into()).try_normalize()
    }
}

/// This step's input for each seat.
#[resource]
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Inputs(pub [Input; SEATS]);
