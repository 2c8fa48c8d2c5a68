use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

use crate::combat::*;
use crate::items::*;
use crate::minds::*;
use crate::motion::*;
use crate::waves::*;

#[scripts(
    reads = (Health, Faction, Mood),
    writes = (Position, Velocity),
    on = (Damage, Critical),
    intercepts = Damage,
    posts = (Damage, Heal),
)]
pub struct Mods;

#[world(
    attributes = (
        Position, Velocity, Shape, Sprite, Health, Armour, Weapon,
        Faction, Mood, Target, Route, Inventory, Loot, Name,
        /* attributes */
    ),
    resources = (Level, Progress, /* resources */),
    events = (Damage, Heal, Critical, Killed, Found, NextWave),
    outputs = Cue,
    schedule = (
        Waves, Patrol, Chase, ..Mods, Movement, Animate, Attack, FlyHome,
        Temper, Mortal, SecondWind, DropLoot, Collect,
    ),
    definitions,
)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Game;
