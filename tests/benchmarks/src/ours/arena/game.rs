//! All of the game but its collisions. This file is compiled once for each way of finding those.

use ecs_core::prelude::*;
use glam::Vec2;

use super::{Collision, Position};
use crate::arena::rules::{self, BURN_DAMAGE, BURN_TICKS, Recruit, Role};
use crate::data::total;
use crate::harness::Case;

#[attribute]
pub struct Id(pub u32);

#[attribute]
struct Velocity(Vec2);

#[attribute]
struct Armor(i32);

#[attribute]
pub struct Bullet {
    pub damage: i32,
    pub fiery: bool,
}

#[attribute(guarded, posts = Died)]
#[derive(Clone)]
pub struct Health(i32);

impl Guard for Health {
    fn constrain(&mut self) {
        self.0 = self.0.max(0);
    }

    fn notify(&self, before: &Self, cx: &mut Cx<Self>) {
        if before.0 > 0 && self.0 == 0 {
            cx.post(Died);
        }
    }
}

#[resource]
#[derive(Default)]
struct Population(u32);

#[event]
pub struct Damage {
    pub amount: i32,
    pub fiery: bool,
}

#[event]
pub struct Died;

#[event(game)]
struct Vacancy(u32);

#[behavior(reads = Velocity, writes = Position)]
struct Movement;

impl Update for Movement {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        me.position.0 = rules::moved(me.position.0, me.velocity.0, cx.dt());
    }
}

#[behavior(reads = Option<Armor>, writes = Health, on = Damage, spawns = OnFire)]
struct TakeDamage;

impl On<Damage> for TakeDamage {
    fn on(&mut self, damage: &Damage, mut me: Me<Self>, cx: &mut Cx<Self>) {
        let amount = rules::after_armor(damage.amount, me.armor.map(|armor| armor.0));
        me.health.modify(|health| health.0 -= amount);
        if damage.fiery && me.health.0 > 0 {
            cx.apply(cx.entity(), OnFire::lit());
        }
    }
}

#[behavior(writes = Health)]
struct Burning {
    ticks: u32,
}

impl Update for Burning {
    fn update(&mut self, mut me: Me<Self>, cx: &mut Cx<Self>) {
        me.health.modify(|health| health.0 -= BURN_DAMAGE);
        self.ticks -= 1;
        if self.ticks == 0 {
            cx.detach();
        }
    }
}

#[behavior(posts = Died)]
struct Fuel {
    ticks: u32,
}

impl Update for Fuel {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        self.ticks -= 1;
        if self.ticks == 0 {
            cx.post(Died);
        }
    }
}

#[behavior(reads = Id, on = Died, posts = Vacancy, despawns)]
struct Mortal;

impl On<Died> for Mortal {
    fn on(&mut self, _: &Died, me: Me<Self>, cx: &mut Cx<Self>) {
        cx.post(Vacancy(me.id.0));
        cx.despawn(cx.entity());
    }
}

#[prefab(requires = Health)]
struct OnFire {
    burning: Burning,
}

impl OnFire {
    fn lit() -> Self {
        Self { burning: Burning { ticks: BURN_TICKS } }
    }
}

#[prefab]
struct Body {
    id: Id,
    position: Position,
    velocity: Velocity,
    movement: Movement,
    mortal: Mortal,
}

#[prefab]
struct Creature {
    body: Body,
    health: Health,
    take_damage: TakeDamage,
}

#[prefab]
struct Knight {
    creature: Creature,
    armor: Armor,
}

#[prefab]
struct Shot {
    body: Body,
    bullet: Bullet,
    fuel: Fuel,
}

/// Spawns an entity through the world or through a `Cx`.
macro_rules! enlist {
    ($spawner:expr, $id:expr) => {{
        let Recruit { position, velocity, role } = rules::recruit($id);
        let (id, position, velocity) = (Id($id), Position(position), Velocity(velocity));
        let body = Body { id, position, velocity, movement: Movement, mortal: Mortal };
        match role {
            Role::Creature { health, armor } => {
                let creature = Creature { body, health: Health(health), take_damage: TakeDamage };
                match armor {
                    Some(armor) => $spawner.spawn(Knight { creature, armor: Armor(armor) }),
                    None => $spawner.spawn(creature),
                }
            }
            Role::Bullet { damage, fiery, fuel } => {
                let (bullet, fuel) = (Bullet { damage, fiery }, Fuel { ticks: fuel });
                $spawner.spawn(Shot { body, bullet, fuel })
            }
        }
    }};
}

#[system(reads = Population, on = Vacancy, spawns = (Creature, Knight, Shot))]
#[derive(Default)]
struct Respawn {
    waiting: Vec<u32>,
}

impl On<Vacancy> for Respawn {
    fn on(&mut self, vacancy: &Vacancy, me: Me<Self>, _: &mut Cx<Self>) {
        self.waiting.push(vacancy.0 + me.population.0);
    }
}

impl Update for Respawn {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        for id in self.waiting.drain(..) {
            enlist!(cx, id);
        }
    }
}

#[world(
    attributes = (Id, Position, Velocity, Armor, Bullet, Health),
    resources = Population,
    events = (Damage, Died, Vacancy),
    schedule = (Movement, Collision, TakeDamage, Burning, Fuel, Mortal, Respawn),
)]
struct Game;

pub fn case(population: usize) -> Case {
    let mut game = one_thread!(Game);
    game.resource_mut::<Population>().0 = population as u32;
    for id in 0..population as u32 {
        enlist!(game, id);
    }
    Case::new(
        game,
        |game| {
            tick!(game);
        },
        |game| {
            let all = game.query::<(Entity, &Id, &Position, Option<&Health>)>();
            total(all.map(|(entity, id, position, health)| {
                let burning = game.get::<Burning>(entity).map(|burning| burning.ticks);
                rules::digest_entity(id.0, position.0, health.map(|health| health.0), burning)
            }))
        },
    )
}
