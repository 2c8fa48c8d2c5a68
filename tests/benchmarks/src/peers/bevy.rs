//! bevy_ecs: cached queries over slices, with change detection bypassed and no scheduler.

use std::iter::zip;

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;

use super::bevy_events::{messages, mixed, observers};
use super::kinds;
use crate::components::*;
use crate::data::{HEAT, absorb, tenth, total, with_kinds};
use crate::harness::Case;
use crate::rows::{PER_KIND, Workload};
use crate::store::{self, Store};

pub fn build(workload: Workload) -> Vec<Case> {
    match workload {
        Workload::Pipeline(count) => {
            vec![pipeline::<true>(count).way("slices"), pipeline::<false>(count).way("for_each")]
        }
        Workload::Fragmented => {
            vec![fragmented::<true>().way("slices"), fragmented::<false>().way("for_each")]
        }
        Workload::AddRemove(count) => vec![add_remove(count)],
        Workload::Status(count) => vec![status(count)],
        Workload::Events { entities, hits } => {
            vec![
                messages(entities, hits).way("messages"),
                observers(entities, hits).way("observers"),
            ]
        }
        Workload::MixedEvents { entities, hits } => vec![mixed(entities, hits).way("observers")],
        Workload::Arena(count) => vec![crate::arena::bevy::case(count)],
        _ => store::build::<Bevy>(workload),
    }
}

const DENSE: &str = "the components are stored in tables";

trait Written: Component<Mutability = Mutable> {}
impl<T: Component<Mutability = Mutable>> Written for T {}

/// A cached query that writes one component, a table's slice or an entity at a time.
fn each<const SLICES: bool, A: Written>(
    world: &mut World,
    step: impl Fn(&mut A) + Copy + 'static,
) -> Pass {
    let mut query = world.query::<&mut A>();
    Box::new(move |world| {
        if SLICES {
            for mut table in query.contiguous_iter_mut(world).expect(DENSE) {
                table.bypass_change_detection().iter_mut().for_each(step);
            }
        } else {
            query.iter_mut(world).for_each(|mut a| step(a.bypass_change_detection()));
        }
    })
}

/// The same for two components.
fn pairs<const SLICES: bool, A: Written, B: Written>(
    world: &mut World,
    step: impl Fn(&mut A, &mut B) + 'static,
) -> Pass {
    let mut query = world.query::<(&mut A, &mut B)>();
    Box::new(move |world| {
        if SLICES {
            for (mut a, mut b) in query.contiguous_iter_mut(world).expect(DENSE) {
                zip(a.bypass_change_detection(), b.bypass_change_detection())
                    .for_each(|(a, b)| step(a, b));
            }
        } else {
            query.iter_mut(world).for_each(|(mut a, mut b)| {
                step(a.bypass_change_detection(), b.bypass_change_detection());
            });
        }
    })
}

type Pass = Box<dyn FnMut(&mut World)>;

/// The queries are made on first use, so that the spawning rows do not pay for them.
#[derive(Default)]
struct Bevy {
    world: World,
    movement: Option<Pass>,
    positions: Option<QueryState<&'static Position>>,
}

impl Store for Bevy {
    type Handle = Entity;

    fn empty() -> Self {
        Self::default()
    }

    fn batch(count: usize) -> Self {
        let mut bevy = Self::default();
        bevy.world.spawn_batch((0..count).map(four));
        bevy
    }

    #[inline]
    fn add(&mut self, id: usize) -> Entity {
        self.world.spawn(four(id)).id()
    }

    #[inline]
    fn delete(&mut self, entity: Entity) {
        self.world.despawn(entity);
    }

    fn advance(&mut self) {
        let make = || pairs::<true, _, _>(&mut self.world, |p, v| movement(p, v));
        self.movement.get_or_insert_with(make)(&mut self.world);
    }

    fn gather(&mut self, entities: &[Entity]) -> u32 {
        let query = self.positions.get_or_insert_with(|| self.world.query()).query(&self.world);
        let found = entities.iter().filter_map(|&entity| query.get(entity).ok());
        found.map(|position| position.0.to_array()).fold(0, absorb)
    }

    fn checksum(&mut self) -> u64 {
        let mut query = self.world.query::<(&Position, &Velocity, &Rotation, &Transform)>();
        total(query.iter(&self.world).map(digest_four))
    }
}

fn pipeline<const SLICES: bool>(count: usize) -> Case {
    let mut world = World::new();
    world.spawn_batch((0..count).map(particle));
    let mut passes: [Pass; 8] = [
        each::<SLICES, _>(&mut world, gravity),
        pairs::<SLICES, _, _>(&mut world, |v, a| accelerate(v, a)),
        each::<SLICES, _>(&mut world, drag),
        pairs::<SLICES, _, _>(&mut world, |p, v| movement(p, v)),
        pairs::<SLICES, _, _>(&mut world, bounce),
        pairs::<SLICES, _, _>(&mut world, |r, t| spin(r, t)),
        each::<SLICES, _>(&mut world, regenerate),
        each::<SLICES, _>(&mut world, grow_old),
    ];
    Case::new(
        world,
        move |world| passes.iter_mut().for_each(|pass| pass(world)),
        |world| {
            let mut query = world.query::<(&Position, &Velocity, &Rotation, &Stamina, &Age)>();
            total(query.iter(world).map(digest_particle))
        },
    )
}

fn fragmented<const SLICES: bool>() -> Case {
    let mut world = World::new();
    macro_rules! spawn {
        ($($kind:ident)*) => { $(world.spawn_batch([(kinds::$kind(0.0), Shared(0.0)); PER_KIND]);)* };
    }
    with_kinds!(spawn);
    let pass = each::<SLICES, _>(&mut world, count_up);
    Case::new(world, pass, |world| total(world.query::<&Shared>().iter(world).map(digest_shared)))
}

#[derive(Component)]
#[component(storage = "SparseSet")]
struct SparseBurning(#[expect(dead_code, reason = "stored and never read")] f32);

fn add_remove(count: usize) -> Case {
    let (Bevy { mut world, .. }, entities) = Bevy::populated(count);
    let run = move |removed: &mut u64| {
        world.insert_batch(entities.iter().map(|&entity| (entity, SparseBurning(HEAT))));
        for &entity in &entities {
            *removed += u64::from(world.entity_mut(entity).take::<SparseBurning>().is_some());
        }
    };
    Case::new(0, run, |removed| *removed)
}

fn status(count: usize) -> Case {
    let (mut bevy, entities) = Bevy::populated(count);
    bevy.world.insert_batch(tenth(&entities).map(|entity| (entity, Burning(HEAT))));
    let mut pass = pairs::<true, _, _>(&mut bevy.world, |p, b| burn(p, b));
    Case::new(bevy, move |bevy| pass(&mut bevy.world), Bevy::checksum)
}
