//! The game on hecs, with `Vec`s for events and for deferred changes.

use hecs::{Entity, With, World};

use super::grid::Grid;
use super::parts::*;
use super::rules::{BURN_DAMAGE, BURN_TICKS, Recruit, Role, after_armor, moved, recruit};
use crate::data::{DT, total};
use crate::harness::Case;

const ALIVE: &str = "entities are despawned only at the end of a tick";

struct Damage {
    target: Entity,
    amount: i32,
    fiery: bool,
}

#[derive(Default)]
struct Game {
    world: World,
    population: u32,
    grid: Grid<Entity>,
    damage: Vec<Damage>,
    /// Entities about to catch fire or to stop burning.
    changing: Vec<Entity>,
    dead: Vec<(Entity, u32)>,
}

pub fn case(population: usize) -> Case {
    let mut game = Game { population: population as u32, ..Game::default() };
    (0..game.population).for_each(|id| spawn(&mut game.world, id));
    Case::new(game, Game::tick, |game| {
        total(game.world.query_mut::<State>().into_iter().map(digest))
    })
}

fn spawn(world: &mut World, id: u32) {
    let Recruit { position, velocity, role } = recruit(id);
    let (id, position, velocity) = (Id(id), Position(position), Velocity(velocity));
    match role {
        Role::Creature { health, armor: None } => {
            world.spawn((id, position, velocity, Health(health)))
        }
        Role::Creature { health, armor: Some(armor) } => {
            world.spawn((id, position, velocity, Health(health), Armor(armor)))
        }
        Role::Bullet { damage, fiery, fuel } => {
            world.spawn((id, position, velocity, Bullet { damage, fiery, fuel }))
        }
    };
}

impl Game {
    fn tick(&mut self) {
        let movers = self.world.query_mut::<(&mut Position, &Velocity)>().into_iter();
        movers.for_each(|(position, velocity)| position.0 = moved(position.0, velocity.0, DT));
        self.collide();
        self.take_damage();
        self.burn();
        for (entity, id) in self.dead.drain(..) {
            self.world.despawn(entity).expect(ALIVE);
            spawn(&mut self.world, id + self.population);
        }
    }

    fn collide(&mut self) {
        self.grid.clear();
        let shots = self.world.query_mut::<With<&Position, &Bullet>>().into_iter();
        shots.for_each(|position| self.grid.add_shot(position.0));
        let creatures =
            self.world.query_mut::<With<(Entity, &Id, &Position), &Health>>().into_iter();
        creatures.for_each(|(entity, id, position)| self.grid.offer(entity, id.0, position.0));
        let mut targets = self.grid.targets();
        let bullets = self.world.query_mut::<(Entity, &Id, &mut Bullet)>().into_iter();
        bullets.for_each(|(entity, id, bullet)| {
            bullet.fuel -= 1;
            if let Some(target) = targets.next().flatten() {
                self.damage.push(Damage { target, amount: bullet.damage, fiery: bullet.fiery });
                bullet.fuel = 0;
            }
            if bullet.fuel == 0 {
                self.dead.push((entity, id.0));
            }
        });
    }

    fn take_damage(&mut self) {
        let mut victims = self.world.view_mut::<(&Id, &mut Health, Option<&Armor>)>();
        for Damage { target, amount, fiery } in self.damage.drain(..) {
            let (id, health, armor) = victims.get_mut(target).expect(ALIVE);
            if health.lose(after_armor(amount, armor.map(|armor| armor.0))) {
                self.dead.push((target, id.0));
            } else if fiery {
                self.changing.push(target);
            }
        }
        drop(victims);
        for entity in self.changing.drain(..) {
            self.world.insert_one(entity, Burning(BURN_TICKS)).expect(ALIVE);
        }
    }

    fn burn(&mut self) {
        let burning =
            self.world.query_mut::<(Entity, &Id, &mut Health, &mut Burning)>().into_iter();
        burning.for_each(|(entity, id, health, burning)| {
            burning.0 -= 1;
            if health.lose(BURN_DAMAGE) {
                self.dead.push((entity, id.0));
            } else if burning.0 == 0 {
                self.changing.push(entity);
            }
        });
        for entity in self.changing.drain(..) {
            self.world.remove_one::<Burning>(entity).expect(ALIVE);
        }
    }
}
