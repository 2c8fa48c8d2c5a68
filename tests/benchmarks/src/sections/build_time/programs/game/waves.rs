use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

use crate::combat::{Attack, Element, Health, Mortal, Weapon};
use crate::items::{DropLoot, Item, Loot};
use crate::minds::{Chase, Faction, Mood, Target, Temper};
use crate::motion::{Level, Movement, Position, Velocity};

#[resource]
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Progress {
    pub wave: u32,
    pub started_at: Vec<f64>,
    pub hero: Option<Entity>,
}

#[event(game)]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NextWave {
    pub strength: i32,
}

#[event(game)]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Cue {
    Music(String),
    Banner { text: String, seconds: f32 },
}

#[prefab]
pub struct Body {
    position: Position,
    velocity: Velocity,
    health: Health,
    movement: Movement,
    mortal: Mortal,
}

#[prefab]
pub struct Goblin {
    body: Body,
    faction: Faction,
    mood: Mood,
    target: Target,
    weapon: Weapon,
    loot: Loot,
    temper: Temper,
    chase: Chase,
    attack: Attack,
    drop_loot: DropLoot,
}

impl Goblin {
    pub fn new((x, y): (f32, f32), strength: i32, foe: Option<Entity>) -> Self {
        Self {
            body: Body {
                position: Position { x, y },
                velocity: Velocity::default(),
                health: Health { current: 10 * strength, max: 10 * strength },
                movement: Movement,
                mortal: Mortal,
            },
            faction: Faction::Monsters,
            mood: Mood::Idle,
            target: Target { entity: foe, grudges: Vec::new() },
            weapon: Weapon { damage: strength, element: Element::Venom, reach: 1.0, interval: 0.8 },
            loot: Loot { item: Item::Gold(5), owner: None },
            temper: Temper,
            chase: Chase { speed: 3.0 },
            attack: Attack::default(),
            drop_loot: DropLoot,
        }
    }
}

#[system(reads = Level, writes = Progress, on = NextWave, posts = (NextWave, Cue), spawns = Goblin)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Waves;

impl On<NextWave> for Waves {
    fn on(&mut self, wave: &NextWave, me: Me<Self>, cx: &mut Cx<Self>) {
        me.progress.wave += 1;
        me.progress.started_at.push(cx.time());
        for &door in &me.level.doors {
            cx.spawn(Goblin::new(door, wave.strength, me.progress.hero));
        }
        cx.post(Cue::Banner { text: format!("Wave {}", me.progress.wave), seconds: 2.0 });
        cx.post_after(3.0, NextWave { strength: wave.strength + 1 });
    }
}
