//! Everything that can be found in the dungeon.

use crate::creatures::{Asleep, Health, Hero, Hunt, Mortal, Strength};
use crate::items::{Gear, Healing, Inert, Item, Lullaby, Pack, Recover};
use crate::levels::Stairs;
use crate::map::Position;
use crate::story::Look;
use ecs_core::prelude::*;

#[prefab]
pub struct Creature(Position, Look, Health, Strength, Mortal);

impl Creature {
    fn new(at: Position, glyph: char, name: &'static str, health: i32, strength: i32) -> Self {
        let health = Health { now: health, max: health };
        Self(at, Look { glyph, name }, health, Strength(strength), Mortal)
    }
}

#[prefab]
pub struct Adventurer(Creature, Hero, Pack, Recover);

impl Adventurer {
    pub fn new() -> Self {
        Self(Creature::new(Position(0, 0), '@', "hero", 30, 3), Hero, Pack, Recover)
    }
}

#[prefab]
pub struct Monster(Creature, Hunt);

impl Monster {
    pub fn rat(at: Position) -> Self {
        Self(Creature::new(at, 'r', "rat", 5, 2), Hunt)
    }

    pub fn orc(at: Position) -> Self {
        Self(Creature::new(at, 'o', "orc", 10, 4), Hunt)
    }
}

#[prefab(requires = Look)]
#[derive(Default)]
pub struct Sleep(Asleep);

#[prefab]
pub struct Potion(Position, Look, Item, Healing);

impl Potion {
    pub fn new(at: Position) -> Self {
        Self(at, Look { glyph: '!', name: "potion" }, Item, Healing(12))
    }
}

#[prefab]
pub struct Scroll(Position, Look, Item, Lullaby);

impl Scroll {
    pub fn new(at: Position) -> Self {
        Self(at, Look { glyph: '?', name: "scroll of sleep" }, Item, Lullaby)
    }
}

#[prefab]
pub struct Arms(Position, Look, Item, Gear, Inert);

impl Arms {
    pub fn dagger(at: Position) -> Self {
        Self(at, Look { glyph: '-', name: "dagger" }, Item, Gear::Weapon(1), Inert)
    }

    pub fn sword(at: Position) -> Self {
        Self(at, Look { glyph: '/', name: "sword" }, Item, Gear::Weapon(3), Inert)
    }

    pub fn mail(at: Position) -> Self {
        Self(at, Look { glyph: '[', name: "mail shirt" }, Item, Gear::Armour(2), Inert)
    }
}

#[prefab]
pub struct Staircase(Position, Look, Stairs);

impl Staircase {
    pub fn new(at: Position) -> Self {
        Self(at, Look { glyph: '>', name: "stairs" }, Stairs)
    }
}
