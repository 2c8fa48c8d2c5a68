//! gecs: typed handles straight into an archetype. An entity's components cannot change.

use gecs::prelude::*;

use crate::components::*;
use crate::data::{absorb, total};
use crate::harness::Case;
use crate::rows::Workload;
use crate::store::{self, Store};

pub fn build(workload: Workload) -> Vec<Case> {
    vec![match workload {
        Workload::Pipeline(count) => particles::pipeline(count),
        Workload::Fragmented => kinds::fragmented(),
        _ => return store::build::<Bodies>(workload),
    }]
}

ecs_world! {
    ecs_name!(Bodies);
    ecs_archetype!(Body, dyn, Position, Velocity, Rotation, Transform);
}

impl Store for Bodies {
    type Handle = Entity<Body>;

    fn empty() -> Self {
        Self::default()
    }

    fn batch(count: usize) -> Self {
        let mut world = Self::with_capacity(count);
        for id in 0..count {
            world.add(id);
        }
        world
    }

    #[inline]
    fn add(&mut self, id: usize) -> Entity<Body> {
        self.create::<Body>(four(id))
    }

    #[inline]
    fn delete(&mut self, entity: Entity<Body>) {
        self.destroy(entity);
    }

    fn advance(&mut self) {
        ecs_iter!(self, |p: &mut Position, v: &Velocity| movement(p, v));
    }

    fn gather(&mut self, entities: &[Entity<Body>]) -> u32 {
        let found = entities.iter().filter_map(|&entity| {
            ecs_find!(self, entity, |p: &Position| -> [f32; 3] { p.0.to_array() })
        });
        found.fold(0, absorb)
    }

    fn checksum(&mut self) -> u64 {
        let mut digests = Vec::new();
        ecs_iter!(self, |p: &Position, v: &Velocity, r: &Rotation, t: &Transform| {
            digests.push(digest_four((p, v, r, t)));
        });
        total(digests.into_iter())
    }
}

mod particles {
    use gecs::prelude::*;

    use crate::components::*;
    use crate::data::total;
    use crate::harness::Case;

    ecs_world! {
        ecs_name!(Particles);
        ecs_archetype!(Mote, dyn, Position, Velocity, Rotation, Acceleration, Turn, Stamina, Age);
    }

    pub fn pipeline(count: usize) -> Case {
        let mut world = Particles::with_capacity(count);
        for id in 0..count {
            world.create::<Mote>(particle(id));
        }
        let run = |world: &mut Particles| {
            ecs_iter!(world, |v: &mut Velocity| gravity(v));
            ecs_iter!(world, |v: &mut Velocity, a: &Acceleration| accelerate(v, a));
            ecs_iter!(world, |v: &mut Velocity| drag(v));
            ecs_iter!(world, |p: &mut Position, v: &Velocity| movement(p, v));
            ecs_iter!(world, |p: &mut Position, v: &mut Velocity| bounce(p, v));
            ecs_iter!(world, |r: &mut Rotation, t: &Turn| spin(r, t));
            ecs_iter!(world, |s: &mut Stamina| regenerate(s));
            ecs_iter!(world, |a: &mut Age| grow_old(a));
        };
        Case::new(world, run, |world| {
            let mut digests = Vec::new();
            ecs_iter!(world, |p: &Position, v: &Velocity, r: &Rotation, s: &Stamina, a: &Age| {
                digests.push(digest_particle((p, v, r, s, a)));
            });
            total(digests.into_iter())
        })
    }
}

#[expect(clippy::too_many_arguments, reason = "gecs takes a capacity for each archetype")]
mod kinds {
    use gecs::prelude::*;

    use crate::components::{Age, Shared, count_up, digest_shared};
    use crate::data::{total, with_kinds};
    use crate::harness::Case;
    use crate::rows::PER_KIND;

    // Archetypes differ by name, so one second component serves for all.
    macro_rules! declare {
        ($($kind:ident)*) => {
            ecs_world! {
                ecs_name!(Kinds);
                $(ecs_archetype!($kind, dyn, Age, Shared);)*
            }

            fn populate(world: &mut Kinds) {
                $(world.create::<$kind>((Age(0.0), Shared(0.0)));)*
            }
        };
    }
    with_kinds!(declare);

    pub fn fragmented() -> Case {
        let mut world = Kinds::default();
        (0..PER_KIND).for_each(|_| populate(&mut world));
        let run = |world: &mut Kinds| {
            ecs_iter!(world, |shared: &mut Shared| count_up(shared));
        };
        Case::new(world, run, |world| {
            let mut digests = Vec::new();
            ecs_iter!(world, |shared: &Shared| digests.push(digest_shared(shared)));
            total(digests.into_iter())
        })
    }
}
