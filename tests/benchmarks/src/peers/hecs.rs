//! hecs: prepared queries with `for_each`, views for look-ups, column batches for bulk work.

use hecs::{ColumnBatchBuilder, ColumnBatchType, Component, Entity, PreparedQuery, Query, World};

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
        Workload::Snapshot(count) => {
            let hecs = Hecs::batch(count);
            Case::fresh(move || hecs.copy(), Hecs::checksum).way("(loses handles)")
        }
        Workload::Arena(count) => crate::arena::hecs::case(count),
        _ => return store::build::<Hecs>(workload),
    }]
}

#[derive(Default)]
struct Hecs {
    world: World,
    movement: PreparedQuery<(&'static mut Position, &'static Velocity)>,
}

fn fill<T: Component>(batch: &ColumnBatchBuilder, values: impl Iterator<Item = T>) {
    let mut writer = batch.writer::<T>().expect("the batch has this column");
    values.for_each(|value| assert!(writer.push(value).is_ok()));
}

impl Hecs {
    fn from_columns(count: u32, write: impl FnOnce(&ColumnBatchBuilder)) -> Self {
        let mut columns = ColumnBatchType::new();
        columns.add_bundle::<Four>();
        let batch = columns.into_batch(count);
        write(&batch);
        let mut hecs = Self::default();
        hecs.world.spawn_column_batch(batch.build().expect("every column is full"));
        hecs
    }

    fn copy(&self) -> Self {
        fn column<T: Component + Copy>(batch: &ColumnBatchBuilder, source: &hecs::Archetype) {
            fill(batch, source.get::<&T>().expect("entities have the four").iter().copied());
        }
        let source =
            self.world.archetypes().find(|kind| !kind.is_empty()).expect("there are entities");
        Self::from_columns(source.len(), |batch| {
            column::<Position>(batch, source);
            column::<Velocity>(batch, source);
            column::<Rotation>(batch, source);
            column::<Transform>(batch, source);
        })
    }
}

impl Store for Hecs {
    type Handle = Entity;

    fn empty() -> Self {
        Self::default()
    }

    fn batch(count: usize) -> Self {
        Self::from_columns(count as u32, |batch| {
            fill(batch, (0..count).map(|id| four(id).0));
            fill(batch, (0..count).map(|id| four(id).1));
            fill(batch, (0..count).map(|id| four(id).2));
            fill(batch, (0..count).map(|id| four(id).3));
        })
    }

    #[inline]
    fn add(&mut self, id: usize) -> Entity {
        self.world.spawn(four(id))
    }

    #[inline]
    fn delete(&mut self, entity: Entity) {
        self.world.despawn(entity).expect("the entity is alive");
    }

    fn advance(&mut self) {
        self.movement.query_mut(&mut self.world).for_each(|(p, v)| movement(p, v));
    }

    fn gather(&mut self, entities: &[Entity]) -> u32 {
        let view = self.world.view_mut::<&Position>();
        let found = entities.iter().filter_map(|&entity| view.get(entity));
        found.map(|position| position.0.to_array()).fold(0, absorb)
    }

    fn checksum(&mut self) -> u64 {
        let query = self.world.query_mut::<(&Position, &Velocity, &Rotation, &Transform)>();
        total(query.into_iter().map(digest_four))
    }
}

type Pass = Box<dyn FnMut(&mut World)>;

fn pass<Q: Query + 'static>(step: impl Fn(Q::Item<'_>) + Copy + 'static) -> Pass {
    let mut query = PreparedQuery::<Q>::new();
    Box::new(move |world| query.query_mut(world).for_each(step))
}

fn pipeline(count: usize) -> Case {
    let mut world = World::new();
    world.spawn_batch((0..count).map(particle));
    let mut passes = [
        pass::<&mut Velocity>(gravity),
        pass::<(&mut Velocity, &Acceleration)>(|(v, a)| accelerate(v, a)),
        pass::<&mut Velocity>(drag),
        pass::<(&mut Position, &Velocity)>(|(p, v)| movement(p, v)),
        pass::<(&mut Position, &mut Velocity)>(|(p, v)| bounce(p, v)),
        pass::<(&mut Rotation, &Turn)>(|(r, t)| spin(r, t)),
        pass::<&mut Stamina>(regenerate),
        pass::<&mut Age>(grow_old),
    ];
    Case::new(
        world,
        move |world| passes.iter_mut().for_each(|pass| pass(world)),
        |world| {
            let query = world.query_mut::<(&Position, &Velocity, &Rotation, &Stamina, &Age)>();
            total(query.into_iter().map(digest_particle))
        },
    )
}

fn fragmented() -> Case {
    let mut world = World::new();
    macro_rules! spawn {
        ($($kind:ident)*) => { $(world.spawn_batch([(kinds::$kind(0.0), Shared(0.0)); PER_KIND]);)* };
    }
    with_kinds!(spawn);
    Case::new(world, pass::<&mut Shared>(count_up), |world| {
        total(world.query_mut::<&Shared>().into_iter().map(digest_shared))
    })
}

fn add_remove(count: usize) -> Case {
    let (Hecs { mut world, .. }, entities) = Hecs::populated(count);
    let run = move |removed: &mut u64| {
        for &entity in &entities {
            world.insert_one(entity, Burning(HEAT)).expect("the entity is alive");
        }
        for &entity in &entities {
            *removed += u64::from(world.remove_one::<Burning>(entity).is_ok());
        }
    };
    Case::new(0, run, |removed| *removed)
}

fn status(count: usize) -> Case {
    let (mut hecs, entities) = Hecs::populated(count);
    for entity in tenth(&entities) {
        hecs.world.insert_one(entity, Burning(HEAT)).expect("the entity is alive");
    }
    let mut pass = pass::<(&mut Position, &Burning)>(|(p, b)| burn(p, b));
    Case::new(hecs, move |hecs| pass(&mut hecs.world), Hecs::checksum)
}
