//! bevy_ecs in the rows on events.

use bevy_ecs::prelude::*;
use ecs_core::Random;

use crate::components::{Health, Scares, digest_victim, hurt};
use crate::data::{FULL_HEALTH, Hit, Volleys, digest_fighter, shield, total};
use crate::harness::Case;

#[derive(Message, EntityEvent)]
struct Damage {
    entity: Entity,
    amount: i32,
}

#[derive(Message, EntityEvent)]
struct Critical {
    entity: Entity,
}

fn victims(entities: usize, hits: usize) -> (World, Volleys<Entity>) {
    let mut world = World::new();
    let victims = (0..entities).map(|_| (Health(FULL_HEALTH), Scares(0)));
    let entities: Vec<_> = world.spawn_batch(victims).collect();
    (world, Volleys::new(&entities, hits))
}

fn victims_checksum(world: &mut World) -> u64 {
    total(world.query::<(&Health, &Scares)>().iter(world).map(digest_victim))
}

#[inline]
fn take_damage(damage: &Damage, healths: &mut Query<&mut Health>) -> Option<Critical> {
    let mut health = healths.get_mut(damage.entity).ok()?;
    hurt(health.bypass_change_detection(), damage.amount)
        .then_some(Critical { entity: damage.entity })
}

#[inline]
fn take_fright(critical: &Critical, scares: &mut Query<&mut Scares>) {
    if let Ok(mut scares) = scares.get_mut(critical.entity) {
        scares.bypass_change_detection().0 += 1;
    }
}

pub fn messages(entities: usize, hits: usize) -> Case {
    let (mut world, mut volleys) = victims(entities, hits);
    world.init_resource::<Messages<Damage>>();
    world.init_resource::<Messages<Critical>>();
    let mut schedule = Schedule::default();
    let first = |mut damage: MessageReader<Damage>,
                 mut critical: MessageWriter<Critical>,
                 mut healths: Query<&mut Health>| {
        critical.write_batch(damage.read().filter_map(|damage| take_damage(damage, &mut healths)));
    };
    let second = |mut critical: MessageReader<Critical>, mut scares: Query<&mut Scares>| {
        critical.read().for_each(|critical| take_fright(critical, &mut scares));
    };
    schedule.add_systems((first, second).chain());
    let run = move |world: &mut World| {
        world.write_message_batch(
            volleys.fire().iter().map(|&(entity, amount)| Damage { entity, amount }),
        );
        schedule.run(world);
        world.resource_mut::<Messages<Damage>>().update();
        world.resource_mut::<Messages<Critical>>().update();
    };
    Case::new(world, run, victims_checksum)
}

pub fn observers(entities: usize, hits: usize) -> Case {
    let (mut world, mut volleys) = victims(entities, hits);
    world.add_observer(
        |damage: On<Damage>, mut healths: Query<&mut Health>, mut commands: Commands| {
            if let Some(critical) = take_damage(&damage, &mut healths) {
                commands.trigger(critical);
            }
        },
    );
    world.add_observer(|critical: On<Critical>, mut scares: Query<&mut Scares>| {
        take_fright(&critical, &mut scares);
    });
    let run = move |world: &mut World| {
        for &(entity, amount) in volleys.fire() {
            world.trigger(Damage { entity, amount });
        }
        world.flush();
    };
    Case::new(world, run, victims_checksum)
}

#[derive(EntityEvent)]
struct Heal {
    entity: Entity,
    amount: i32,
}

#[derive(EntityEvent)]
struct Taunt {
    entity: Entity,
}

#[derive(Component)]
struct Shield(i32);

#[derive(Component)]
struct Stagger(f32);

/// Observers have no order, so the shield is part of the one that takes damage. That saves a call.
pub fn mixed(entities: usize, hits: usize) -> Case {
    let mut world = World::new();
    let spawn = |id| {
        let fighter = (Health(FULL_HEALTH), Scares(0), Stagger(0.0));
        match shield(id) {
            Some(blocks) => world.spawn((fighter, Shield(blocks))).id(),
            None => world.spawn(fighter).id(),
        }
    };
    let mut volleys = Volleys::new(&(0..entities).map(spawn).collect::<Vec<_>>(), hits);
    world.add_observer(
        |damage: On<Damage>, mut all: Query<(&mut Health, Option<&Shield>)>, mut then: Commands| {
            let Ok((mut health, shield)) = all.get_mut(damage.entity) else { return };
            let amount = shield.map_or(damage.amount, |shield| (damage.amount - shield.0).max(0));
            if hurt(health.bypass_change_detection(), amount) {
                then.trigger(Critical { entity: damage.entity });
            }
        },
    );
    let mut random = Random::new(0);
    world.add_observer(move |damage: On<Damage>, mut all: Query<&mut Stagger>| {
        if let Ok(mut stagger) = all.get_mut(damage.entity) {
            stagger.bypass_change_detection().0 = 0.25 + random.fraction() / 2.0;
        }
    });
    world.add_observer(|heal: On<Heal>, mut all: Query<&mut Health>| {
        if let Ok(mut health) = all.get_mut(heal.entity) {
            hurt(health.bypass_change_detection(), -heal.amount);
        }
    });
    world.add_observer(|taunt: On<Taunt>, mut scares: Query<&mut Scares>| {
        take_fright(&Critical { entity: taunt.entity }, &mut scares);
    });
    world.add_observer(|critical: On<Critical>, mut scares: Query<&mut Scares>| {
        take_fright(&critical, &mut scares);
    });
    let run = move |world: &mut World| {
        for &(entity, amount) in volleys.fire() {
            match Hit::of(amount) {
                Hit::Damage(amount) => world.trigger(Damage { entity, amount }),
                Hit::Heal(amount) => world.trigger(Heal { entity, amount }),
                Hit::Taunt => world.trigger(Taunt { entity }),
            }
            world.flush();
        }
    };
    Case::new(world, run, |world| {
        let mut all = world.query::<(&Health, &Scares, &Stagger)>();
        total(all.iter(world).map(|(health, scares, it)| digest_fighter(health.0, scares.0, it.0)))
    })
}
