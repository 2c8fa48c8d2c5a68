//! The game on bevy_ecs: chained systems, messages, and change detection bypassed.

use std::iter::zip;

use bevy_ecs::prelude::*;

use super::grid::Grid;
use super::parts::*;
use super::rules::{BURN_DAMAGE, BURN_TICKS, Recruit, Role, after_armor, moved, recruit};
use crate::data::{DT, total};
use crate::harness::Case;

#[derive(Message)]
struct Damage {
    target: Entity,
    amount: i32,
    fiery: bool,
}

#[derive(Message)]
struct Died(Entity, u32);

pub fn case(population: usize) -> Case {
    let population = population as u32;
    let mut world = World::new();
    world.init_resource::<Messages<Damage>>();
    world.init_resource::<Messages<Died>>();
    (0..population).for_each(|id| spawn(&mut world, id));

    // With the whole world in hand, this needs no commands.
    let respawn = move |world: &mut World, mut dead: Local<Vec<Died>>| {
        dead.extend(world.resource_mut::<Messages<Died>>().drain());
        for Died(entity, id) in dead.drain(..) {
            world.despawn(entity);
            spawn(world, id + population);
        }
    };
    let mut schedule = Schedule::default();
    schedule.add_systems((movement, collide, take_damage, burn, respawn).chain());
    schedule.initialize(&mut world).expect("the schedule is a plain chain");
    Case::new(
        world,
        move |world| schedule.run(world),
        |world| total(world.query::<State>().iter(world).map(digest)),
    )
}

fn spawn(world: &mut World, id: u32) {
    let Recruit { position, velocity, role } = recruit(id);
    let body = (Id(id), Position(position), Velocity(velocity));
    match role {
        Role::Creature { health, armor: None } => world.spawn((body, Health(health))),
        Role::Creature { health, armor: Some(armor) } => {
            world.spawn((body, Health(health), Armor(armor)))
        }
        Role::Bullet { damage, fiery, fuel } => world.spawn((body, Bullet { damage, fiery, fuel })),
    };
}

fn movement(mut movers: Query<(&mut Position, &Velocity)>) {
    for (mut positions, velocities) in movers.contiguous_iter_mut().expect("both are in tables") {
        for (position, velocity) in zip(positions.bypass_change_detection(), velocities) {
            position.0 = moved(position.0, velocity.0, DT);
        }
    }
}

fn collide(
    mut grid: Local<Grid<Entity>>,
    creatures: Query<(Entity, &Id, &Position), With<Health>>,
    mut bullets: Query<(Entity, &Id, &Position, &mut Bullet)>,
    mut damage: MessageWriter<Damage>,
    mut died: MessageWriter<Died>,
) {
    let grid = &mut *grid;
    grid.clear();
    bullets.iter().for_each(|(_, _, position, _)| grid.add_shot(position.0));
    for (entities, ids, positions) in creatures.contiguous_iter().expect("all are in tables") {
        for (&entity, (id, position)) in zip(entities, zip(ids, positions)) {
            grid.offer(entity, id.0, position.0);
        }
    }
    let mut targets = grid.targets();
    bullets.iter_mut().for_each(|(entity, id, _, mut bullet)| {
        let bullet = bullet.bypass_change_detection();
        bullet.fuel -= 1;
        if let Some(target) = targets.next().flatten() {
            damage.write(Damage { target, amount: bullet.damage, fiery: bullet.fiery });
            bullet.fuel = 0;
        }
        if bullet.fuel == 0 {
            died.write(Died(entity, id.0));
        }
    });
}

fn take_damage(
    mut damage: ResMut<Messages<Damage>>,
    mut victims: Query<(&Id, &mut Health, Option<&Armor>)>,
    mut died: MessageWriter<Died>,
    mut commands: Commands,
) {
    for Damage { target, amount, fiery } in damage.drain() {
        let Ok((id, mut health, armor)) = victims.get_mut(target) else {
            continue;
        };
        if health.bypass_change_detection().lose(after_armor(amount, armor.map(|armor| armor.0))) {
            died.write(Died(target, id.0));
        } else if fiery {
            commands.entity(target).insert(Burning(BURN_TICKS));
        }
    }
}

fn burn(
    mut burning: Query<(Entity, &Id, &mut Health, &mut Burning)>,
    mut died: MessageWriter<Died>,
    mut commands: Commands,
) {
    burning.iter_mut().for_each(|(entity, id, mut health, mut burning)| {
        burning.bypass_change_detection().0 -= 1;
        if health.bypass_change_detection().lose(BURN_DAMAGE) {
            died.write(Died(entity, id.0));
        } else if burning.0 == 0 {
            commands.entity(entity).remove::<Burning>();
        }
    });
}
