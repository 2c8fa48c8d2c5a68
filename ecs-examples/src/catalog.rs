//! Builds entities from `catalog.json`, which is the `assets` folder with inheritance worked out.
#![allow(missing_docs)]

use crate::Arena;
use crate::prelude::*;
use ecs_core::__private::{InsertedBy, Marked, SpawnedBy};
use serde_json::Value;
use std::sync::LazyLock;

static CATALOG: LazyLock<Value> =
    LazyLock::new(|| serde_json::from_str(include_str!("catalog.json")).unwrap());

#[derive(Clone, Copy, Serialize)]
#[serde(transparent)]
pub struct Definition(&'static str);

impl Definition {
    pub const fn named(name: &'static str) -> Self {
        Self(name)
    }
}

impl<'de> Deserialize<'de> for Definition {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let found = CATALOG.as_object().unwrap().get_key_value(&String::deserialize(from)?);
        found.map(|(name, _)| Self(name)).ok_or_else(|| serde::de::Error::custom("unknown name"))
    }
}

#[attribute]
#[derive(Clone, Serialize, Deserialize)]
pub struct Pending(Definition, bool);

#[prefab]
pub struct Order(Pending);

pub trait Overrides<B: Marked> {
    fn put(self, entity: Entity, cx: &mut Cx<B>);
}

impl<B: Marked> Overrides<B> for crate::motion::Position
where
    Self: InsertedBy<B>,
{
    fn put(self, entity: Entity, cx: &mut Cx<B>) {
        cx.insert(entity, self);
    }
}

macro_rules! overrides {
    ($($t:ident $at:tt),*) => {
        #[allow(unused_variables)]
        impl<B: Marked, $($t: InsertedBy<B>),*> Overrides<B> for ($($t,)*) {
            fn put(self, entity: Entity, cx: &mut Cx<B>) { $(cx.insert(entity, self.$at);)* }
        }
    };
}
overrides!();
overrides!(P 0, Q 1);
overrides!(P 0, Q 1, R 2, S 3);

pub trait Orders<B: Marked> {
    fn spawn_definition(&mut self, what: Definition, overrides: impl Overrides<B>);
    fn apply_definition(&mut self, entity: Entity, what: Definition, overrides: ());
}

impl<B: Marked> Orders<B> for Cx<'_, B>
where
    Order: SpawnedBy<B>,
{
    fn spawn_definition(&mut self, what: Definition, overrides: impl Overrides<B>) {
        overrides.put(self.spawn(Order(Pending(what, false))), self);
    }

    fn apply_definition(&mut self, entity: Entity, what: Definition, (): ()) {
        self.apply(entity, Order(Pending(what, true)));
    }
}

pub(crate) fn settle(arena: &mut Arena) {
    for entity in arena.query::<(Entity, &Pending)>().map(|it| it.0).collect::<Vec<_>>() {
        let Pending(what, over) = arena.remove(entity).unwrap();
        build(arena, entity, &CATALOG[what.0], over);
    }
}

fn build(arena: &mut Arena, entity: Entity, parts: &Value, over: bool) {
    use crate::enemies::{
        attack::*, charge::*, chase::*, flee::*, help::*, mind::*, patrol::*, toughen::*, turret::*,
    };
    use crate::{
        blasts::*, bullets::*, collision::*, defence::*, fire::*, health::*, lifetime::*, look::*,
        loot::*, motion::*, pickups::*, player::*, power::*, score::*, sprint::*, waves::*,
        weapons::*,
    };
    macro_rules! put {
        ($($t:ident)*) => {$(
            if let Some(value) = parts.get(stringify!($t)) && (over || arena.get::<$t>(entity).is_none()) {
                let value = $t::deserialize(value).or_else(|_| $t::deserialize(&Value::Null));
                arena.insert(entity, value.expect(stringify!($t))).unwrap();
            }
        )*};
    }
    put!(Position Velocity Radius Facing Heading Solid Team Look Lifetime Health Shield Weapon Trigger
        Stamina Power Kills Mind Bounty Waves Controls Sprint Notice Patrol Chase Rally Flee Charge Aim
        Magnetic Steer Movement FaceForward Confine Mounted Shoot Expire Bite Kindle Douse Bullet Pickup
        Sidearm Flammable Grace Deflect Armour Stagger Mortal CallForHelp Explode Loot Toughen);
    for parts in parts["children"].as_array().into_iter().flatten() {
        let child = arena.spawn(());
        build(arena, child, parts, true);
        arena.set_parent(child, entity).unwrap();
    }
}
