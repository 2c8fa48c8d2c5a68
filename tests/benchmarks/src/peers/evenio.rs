//! evenio: handlers with cached fetchers. It has no bulk spawning.

use std::cell::Cell;
use std::rc::Rc;

use evenio::prelude::*;

use super::kinds;
use crate::components::*;
use crate::data::{FULL_HEALTH, HEAT, Volleys, absorb, tenth, total, with_kinds};
use crate::harness::Case;
use crate::rows::{PER_KIND, Workload};
use crate::store::{self, Store};

pub fn build(workload: Workload) -> Vec<Case> {
    vec![match workload {
        Workload::Pipeline(count) => pipeline(count),
        Workload::Fragmented => fragmented(),
        Workload::AddRemove(count) => add_remove(count),
        Workload::Status(count) => status(count),
        Workload::Events { entities, hits } => events(entities, hits),
        Workload::SpawnBatch(_) => return Vec::new(),
        _ => return store::build::<World>(workload),
    }]
}

#[derive(GlobalEvent)]
struct Tick;

#[derive(GlobalEvent)]
struct Smoulder;

#[derive(GlobalEvent)]
struct Gather<'a>(&'a [EntityId], &'a Cell<u32>);

macro_rules! spawn {
    ($world:expr, $($component:expr),*) => {{
        let entity = $world.spawn();
        $($world.insert(entity, $component);)*
        entity
    }};
}

/// Only a handler can run a query, so this adds one for a single event.
macro_rules! checksum {
    ($world:expr, $query:ty, $digest:expr) => {{
        #[derive(GlobalEvent)]
        struct Sum(Rc<Cell<u64>>);

        let handler = $world.add_handler(|sum: Receiver<Sum>, all: Fetcher<$query>| {
            sum.event.0.set(total(all.iter().map($digest)));
        });
        let sum = Rc::new(Cell::new(0));
        $world.send(Sum(sum.clone()));
        $world.remove_handler(handler);
        sum.get()
    }};
}

/// Adds a handler that visits every match of a query.
macro_rules! pass {
    ($world:expr, $event:ty, $query:ty, $step:expr) => {
        $world.add_handler(|_: Receiver<$event>, mut all: Fetcher<$query>| {
            all.iter_mut().for_each($step)
        })
    };
}

impl Store for World {
    type Handle = EntityId;

    fn empty() -> Self {
        let mut world = Self::new();
        pass!(world, Tick, (&mut Position, &Velocity), |(p, v)| movement(p, v));
        world.add_handler(|gather: Receiver<Gather>, positions: Fetcher<&Position>| {
            let found = gather.event.0.iter().filter_map(|&entity| positions.get(entity).ok());
            gather.event.1.set(found.map(|position| position.0.to_array()).fold(0, absorb));
        });
        world
    }

    fn batch(count: usize) -> Self {
        store::singly(count)
    }

    #[inline]
    fn add(&mut self, id: usize) -> EntityId {
        // Each insert moves what came before, so the largest goes last.
        let (position, velocity, rotation, transform) = four(id);
        spawn!(self, position, velocity, rotation, transform)
    }

    #[inline]
    fn delete(&mut self, entity: EntityId) {
        self.despawn(entity);
    }

    fn advance(&mut self) {
        self.send(Tick);
    }

    fn gather(&mut self, entities: &[EntityId]) -> u32 {
        let sum = Cell::new(0);
        self.send(Gather(entities, &sum));
        sum.get()
    }

    fn checksum(&mut self) -> u64 {
        checksum!(self, (&Position, &Velocity, &Rotation, &Transform), digest_four)
    }
}

fn pipeline(count: usize) -> Case {
    let mut world = World::new();
    for (position, velocity, rotation, acceleration, turn, stamina, age) in (0..count).map(particle)
    {
        spawn!(world, position, velocity, rotation, acceleration, turn, stamina, age);
    }
    pass!(world, Tick, &mut Velocity, gravity);
    pass!(world, Tick, (&mut Velocity, &Acceleration), |(v, a)| { accelerate(v, a) });
    pass!(world, Tick, &mut Velocity, drag);
    pass!(world, Tick, (&mut Position, &Velocity), |(p, v)| movement(p, v));
    pass!(world, Tick, (&mut Position, &mut Velocity), |(p, v)| bounce(p, v));
    pass!(world, Tick, (&mut Rotation, &Turn), |(r, t)| spin(r, t));
    pass!(world, Tick, &mut Stamina, regenerate);
    pass!(world, Tick, &mut Age, grow_old);
    Case::new(world, World::advance, |world| {
        checksum!(world, (&Position, &Velocity, &Rotation, &Stamina, &Age), digest_particle)
    })
}

fn fragmented() -> Case {
    let mut world = World::new();
    macro_rules! populate {
        ($($kind:ident)*) => { $(spawn!(world, kinds::$kind(0.0), Shared(0.0));)* };
    }
    for _ in 0..PER_KIND {
        with_kinds!(populate);
    }
    pass!(world, Tick, &mut Shared, count_up);
    Case::new(world, World::advance, |world| checksum!(world, &Shared, digest_shared))
}

fn add_remove(count: usize) -> Case {
    let (mut world, entities) = World::populated(count);
    let run = move |removed: &mut u64| {
        entities.iter().for_each(|&entity| world.insert(entity, Burning(HEAT)));
        // Removing returns nothing, so the holders are counted by archetype.
        let last = world.entities().get(entities[0]).expect("the entity is alive").archetype;
        let holders =
            |world: &World| world.archetypes().get(last).map_or(0, |kind| kind.entity_count());
        let before = holders(&world);
        entities.iter().for_each(|&entity| world.remove::<Burning>(entity));
        *removed += u64::from(before - holders(&world));
    };
    Case::new(0, run, |removed| *removed)
}

fn status(count: usize) -> Case {
    let (mut world, entities) = World::populated(count);
    tenth(&entities).for_each(|entity| world.insert(entity, Burning(HEAT)));
    pass!(world, Smoulder, (&mut Position, &Burning), |(p, b)| burn(p, b));
    Case::new(world, |world| world.send(Smoulder), World::checksum)
}

#[derive(TargetedEvent)]
struct Damage(i32);

#[derive(TargetedEvent)]
struct Critical;

fn events(entities: usize, hits: usize) -> Case {
    let mut world = World::new();
    let victims: Vec<_> =
        (0..entities).map(|_| spawn!(world, Health(FULL_HEALTH), Scares(0))).collect();
    let mut volleys = Volleys::new(&victims, hits);
    world.add_handler(
        |damage: Receiver<Damage, (EntityId, &mut Health)>, mut sender: Sender<Critical>| {
            let (entity, health) = damage.query;
            if hurt(health, damage.event.0) {
                sender.send_to(entity, Critical);
            }
        },
    );
    world.add_handler(|critical: Receiver<Critical, &mut Scares>| critical.query.0 += 1);
    let run = move |world: &mut World| {
        volleys.fire().iter().for_each(|&(entity, amount)| world.send_to(entity, Damage(amount)));
    };
    Case::new(world, run, |world| checksum!(world, (&Health, &Scares), digest_victim))
}
