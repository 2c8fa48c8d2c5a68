use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

use crate::combat::{Heal, Killed};
use crate::motion::{Position, Shape};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Item {
    Gold(u32),
    Potion { heals: i32 },
    Key(String),
}

#[attribute]
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Inventory {
    pub items: Vec<Item>,
    pub equipped: Option<usize>,
    pub gold: u32,
}

#[attribute]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Loot {
    pub item: Item,
    pub owner: Option<Entity>,
}

#[attribute]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Name {
    pub given: String,
    pub title: Option<String>,
}

#[event]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Found {
    pub item: Item,
    pub from: Entity,
}

#[prefab]
pub struct Pickup {
    position: Position,
    shape: Shape,
    loot: Loot,
    fly_home: FlyHome,
}

impl Pickup {
    fn new(position: Position, loot: Loot) -> Self {
        Self { position, shape: Shape::Point, loot, fly_home: FlyHome { seconds: 0.5 } }
    }
}

#[behavior(reads = (Position, Loot), on = Killed, spawns = Pickup)]
#[derive(Clone, Serialize, Deserialize)]
pub struct DropLoot;

impl On<Killed> for DropLoot {
    fn on(&mut self, killed: &Killed, me: Me<Self>, cx: &mut Cx<Self>) {
        cx.spawn(Pickup::new(*me.position, Loot { item: me.loot.item.clone(), owner: killed.by }));
    }
}

#[behavior(reads = Loot, posts = Found, despawns)]
#[derive(Clone, Serialize, Deserialize)]
pub struct FlyHome {
    pub seconds: f32,
}

impl Update for FlyHome {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        self.seconds -= cx.dt();
        if self.seconds <= 0.0 {
            if let Some(owner) = me.loot.owner {
                cx.send(owner, Found { item: me.loot.item.clone(), from: cx.entity() });
            }
            cx.despawn(cx.entity());
        }
    }
}

#[behavior(writes = Inventory, on = Found, posts = Heal)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Collect;

impl On<Found> for Collect {
    fn on(&mut self, found: &Found, me: Me<Self>, cx: &mut Cx<Self>) {
        match found.item {
            Item::Gold(coins) => me.inventory.gold += coins,
            Item::Potion { heals } => cx.post(Heal { amount: heals }),
            Item::Key(_) => me.inventory.items.push(found.item.clone()),
        }
    }
}
