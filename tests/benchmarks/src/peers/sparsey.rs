//! sparsey: with groups for what is iterated, and without where they would only cost.

use sparsey::{Entity, World};

use super::kinds;
use crate::components::*;
use crate::data::{HEAT, absorb, tenth, total, with_kinds};
use crate::harness::Case;
use crate::rows::{PER_KIND, Workload};
use crate::store::{self, Store};

pub fn build(workload: Workload) -> Vec<Case> {
    vec![match workload {
        Workload::Pipeline(count) => pipeline(count),
        Workload::Fragmented => fragmented(),
        Workload::AddRemove(count) => add_remove(count),
        Workload::Status(count) => status(count),
        Workload::Iter(_) | Workload::Churn(_) | Workload::Holes { .. } => {
            return store::build::<Grouped>(workload);
        }
        _ => return store::build::<Ungrouped>(workload),
    }]
}

struct Sparsey<const GROUPED: bool>(World);
type Grouped = Sparsey<true>;
type Ungrouped = Sparsey<false>;

fn builder() -> sparsey::world::WorldBuilder {
    let mut builder = World::builder();
    builder.register::<Position>().register::<Velocity>();
    builder.register::<Rotation>().register::<Transform>();
    builder
}

impl<const GROUPED: bool> Store for Sparsey<GROUPED> {
    type Handle = Entity;

    fn empty() -> Self {
        let mut builder = builder();
        if GROUPED {
            builder.add_group::<(Position, Velocity)>();
        }
        Self(builder.build())
    }

    fn batch(count: usize) -> Self {
        let mut sparsey = Self::empty();
        sparsey.0.extend((0..count).map(four));
        sparsey
    }

    #[inline]
    fn add(&mut self, id: usize) -> Entity {
        self.0.create(four(id))
    }

    #[inline]
    fn delete(&mut self, entity: Entity) {
        self.0.destroy(entity);
    }

    fn advance(&mut self) {
        self.0.for_each::<(&mut Position, &Velocity)>(|(p, v)| movement(p, v));
    }

    fn gather(&mut self, entities: &[Entity]) -> u32 {
        let positions = self.0.borrow::<Position>();
        let found = entities.iter().filter_map(|&entity| positions.get(entity));
        found.map(|position| position.0.to_array()).fold(0, absorb)
    }

    fn checksum(&mut self) -> u64 {
        let mut query = self.0.query_all::<(&Position, &Velocity, &Rotation, &Transform)>();
        total(query.iter().map(digest_four))
    }
}

fn pipeline(count: usize) -> Case {
    let mut world = World::builder()
        .add_group::<(Position, Velocity)>()
        .add_group::<(Position, Velocity, Acceleration)>()
        .add_group::<(Rotation, Turn)>()
        .register::<Stamina>()
        .register::<Age>()
        .build();
    world.extend((0..count).map(particle));
    let run = |world: &mut World| {
        world.for_each::<&mut Velocity>(gravity);
        // A query is dense only if it names a whole group.
        let accelerated = world.query_all::<(&mut Velocity, &Acceleration)>();
        accelerated.include::<&Position>().for_each(|(v, a)| accelerate(v, a));
        world.for_each::<&mut Velocity>(drag);
        world.for_each::<(&mut Position, &Velocity)>(|(p, v)| movement(p, v));
        world.for_each::<(&mut Position, &mut Velocity)>(|(p, v)| bounce(p, v));
        world.for_each::<(&mut Rotation, &Turn)>(|(r, t)| spin(r, t));
        world.for_each::<&mut Stamina>(regenerate);
        world.for_each::<&mut Age>(grow_old);
    };
    Case::new(world, run, |world| {
        let mut query = world.query_all::<(&Position, &Velocity, &Rotation, &Stamina, &Age)>();
        total(query.iter().map(digest_particle))
    })
}

fn fragmented() -> Case {
    let mut world = World::builder().register::<Shared>().build();
    macro_rules! spawn {
        ($($kind:ident)*) => {$(
            world.register::<kinds::$kind>();
            world.extend([(kinds::$kind(0.0), Shared(0.0)); PER_KIND]);
        )*};
    }
    with_kinds!(spawn);
    Case::new(
        world,
        |world| world.for_each::<&mut Shared>(count_up),
        |world| total(world.query_all::<&Shared>().iter().map(digest_shared)),
    )
}

fn add_remove(count: usize) -> Case {
    let (Sparsey(mut world), entities) = Ungrouped::populated(count);
    world.register::<Burning>();
    let run = move |removed: &mut u64| {
        for &entity in &entities {
            world.insert(entity, (Burning(HEAT),));
        }
        for &entity in &entities {
            *removed += u64::from(world.remove::<(Burning,)>(entity).0.is_some());
        }
    };
    Case::new(0, run, |removed| *removed)
}

fn status(count: usize) -> Case {
    let mut world = builder().add_group::<(Position, Burning)>().build();
    let entities = world.extend((0..count).map(four)).to_vec();
    for entity in tenth(&entities) {
        world.insert(entity, (Burning(HEAT),));
    }
    Case::new(
        Sparsey(world),
        |sparsey| sparsey.0.for_each::<(&mut Position, &Burning)>(|(p, b)| burn(p, b)),
        Grouped::checksum,
    )
}
