//! shipyard: untracked components, and views borrowed once for a whole loop.

use shipyard::sparse_set::SparseSet;
use shipyard::{EntitiesView, EntityId, Get, IntoIter, Remove, View, ViewMut, World};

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
        Workload::Snapshot(count) => snapshot(count),
        _ => return store::build::<World>(workload),
    }]
}

impl Store for World {
    type Handle = EntityId;

    fn empty() -> Self {
        Self::new()
    }

    fn batch(count: usize) -> Self {
        let mut world = Self::new();
        world.bulk_add_entity((0..count).map(four));
        world
    }

    #[inline]
    fn add(&mut self, id: usize) -> EntityId {
        self.add_entity(four(id))
    }

    #[inline]
    fn delete(&mut self, entity: EntityId) {
        self.delete_entity(entity);
    }

    fn advance(&mut self) {
        self.run(|mut p: ViewMut<Position>, v: View<Velocity>| {
            (&mut p, &v).iter().for_each(|(p, v)| movement(p, v));
        });
    }

    fn gather(&mut self, entities: &[EntityId]) -> u32 {
        self.run(|positions: View<Position>| {
            let found = entities.iter().filter_map(|&entity| positions.get(entity).ok());
            found.map(|position| position.0.to_array()).fold(0, absorb)
        })
    }

    fn checksum(&mut self) -> u64 {
        self.run(|p: View<Position>, v: View<Velocity>, r: View<Rotation>, t: View<Transform>| {
            total((&p, &v, &r, &t).iter().map(digest_four))
        })
    }
}

fn pipeline(count: usize) -> Case {
    let mut world = World::new();
    world.bulk_add_entity((0..count).map(particle));
    let run = |world: &mut World| {
        world.run(|mut v: ViewMut<Velocity>| (&mut v).iter().for_each(gravity));
        world.run(|mut v: ViewMut<Velocity>, a: View<Acceleration>| {
            (&mut v, &a).iter().for_each(|(v, a)| accelerate(v, a));
        });
        world.run(|mut v: ViewMut<Velocity>| (&mut v).iter().for_each(drag));
        world.advance();
        world.run(|mut p: ViewMut<Position>, mut v: ViewMut<Velocity>| {
            (&mut p, &mut v).iter().for_each(|(p, v)| bounce(p, v));
        });
        world.run(|mut r: ViewMut<Rotation>, t: View<Turn>| {
            (&mut r, &t).iter().for_each(|(r, t)| spin(r, t));
        });
        world.run(|mut s: ViewMut<Stamina>| (&mut s).iter().for_each(regenerate));
        world.run(|mut a: ViewMut<Age>| (&mut a).iter().for_each(grow_old));
    };
    Case::new(world, run, |world| {
        let mut query = world.iter::<(&Position, &Velocity, &Rotation, &Stamina, &Age)>();
        total(query.iter().map(digest_particle))
    })
}

fn fragmented() -> Case {
    let mut world = World::new();
    macro_rules! spawn {
        ($($kind:ident)*) => { $(world.bulk_add_entity([(kinds::$kind(0.0), Shared(0.0)); PER_KIND]);)* };
    }
    with_kinds!(spawn);
    Case::new(
        world,
        |world| world.run(|mut shared: ViewMut<Shared>| (&mut shared).iter().for_each(count_up)),
        |world| world.run(|shared: View<Shared>| total(shared.iter().map(digest_shared))),
    )
}

fn add_remove(count: usize) -> Case {
    let (world, entities) = World::populated(count);
    let run = move |removed: &mut u64| {
        world.run(|alive: EntitiesView, mut burning: ViewMut<Burning>| {
            for &entity in &entities {
                alive.add_component(entity, &mut burning, Burning(HEAT));
            }
            *removed += entities.iter().filter_map(|&entity| burning.remove(entity)).count() as u64;
        });
    };
    Case::new(0, run, |removed| *removed)
}

fn status(count: usize) -> Case {
    let (mut world, entities) = World::populated(count);
    tenth(&entities).for_each(|entity| world.add_component(entity, Burning(HEAT)));
    let run = |world: &mut World| {
        world.run(|mut p: ViewMut<Position>, b: View<Burning>| {
            (&mut p, &b).iter().for_each(|(p, b)| burn(p, b));
        });
    };
    Case::new(world, run, World::checksum)
}

fn snapshot(count: usize) -> Case {
    let mut world = World::batch(count);
    world.register_clone::<(SparseSet<Position>, SparseSet<Velocity>)>();
    world.register_clone::<(SparseSet<Rotation>, SparseSet<Transform>)>();
    Case::fresh(move || world.clone(), World::checksum)
}
