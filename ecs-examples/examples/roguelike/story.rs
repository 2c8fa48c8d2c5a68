//! What the game shows and tells the player.

use ecs_core::prelude::*;

#[attribute]
pub struct Look {
    pub glyph: char,
    pub name: &'static str,
}

#[event(game)]
pub struct Message(pub String);

/// Its entity could not do as it was told. That costs the hero no turn.
#[event]
pub struct Refused(pub &'static str);
