//! The same rows in bevy_ecs and hecs.

use bevy_ecs::prelude::{Component, Entity, QueryState, World};
use ecs_core::Random;

use super::rules::*;
use crate::data::{position, velocity};
use crate::harness::Case;

#[derive(Component)]
struct Position(Point);
#[derive(Component)]
struct Velocity(Point);
#[derive(Component)]
struct Home(Point);
/// Where it was before the pass.
#[derive(Component)]
struct Before(Point);
#[derive(Component)]
struct Boost(f32);
#[derive(Component)]
struct Level(f32);
#[derive(Component)]
struct Fuse(u32);
#[derive(Component)]
struct Leader<H: Send + Sync + 'static>(H);

fn parts(id: usize) -> (Position, Velocity, Home, Before, Level, Fuse) {
    let (at, fuse) = (position(id), Fuse(fuse(id)));
    (Position(at), Velocity(velocity(id)), Home(home(id)), Before(at), Level(level(id)), fuse)
}

fn is_boosted(habit: Habit, id: usize) -> bool {
    matches!(habit, Habit::Boost(share) if id % 100 < share)
}

fn point((Position(at), level): (&Position, &Level)) -> Point {
    [at[0] + level.0, at[1], at[2]]
}

pub fn bevy(habit: Habit) -> Case {
    use bevy_ecs::change_detection::DetectChangesMut;
    use bevy_ecs::system::{Query, SystemState};

    let mut world = World::new();
    let all: Vec<_> = world.spawn_batch((0..COUNT).map(parts)).collect();
    for (id, &entity) in all.iter().enumerate() {
        world.entity_mut(entity).insert(Leader(all[leader(id)]));
        if is_boosted(habit, id) {
            world.entity_mut(entity).insert(Boost(2.0));
        }
    }
    let sum = move |world: &mut World| {
        checksum(habit, world.query::<(&Position, &Level)>().iter(world).map(point))
    };

    /// A pass over `(&mut $written, $read)`, with no change detection.
    macro_rules! pass {
        ($written:ty, $read:ty, |$own:ident, $other:pat_param| $body:expr) => {{
            let mut query: QueryState<(&mut $written, $read)> = world.query();
            move |world: &mut World| {
                query.iter_mut(world).for_each(|(mut own, $other)| {
                    let $own = &mut own.bypass_change_detection().0;
                    $body;
                })
            }
        }};
    }
    macro_rules! follow {
        ($goal:ty) => {{
            type Both<'w, 's> = (
                Query<'w, 's, (&'static mut Position, &'static Leader<Entity>)>,
                Query<'w, 's, &'static $goal>,
            );
            let mut state = SystemState::<Both>::new(&mut world);
            move |world: &mut World| {
                let (mut followers, goals) =
                    state.get_mut(world).expect("queries are always valid");
                followers.iter_mut().for_each(|(mut at, leader)| {
                    if let Ok(goal) = goals.get(leader.0) {
                        approach(&mut at.bypass_change_detection().0, goal.0);
                    }
                });
            }
        }};
    }
    let run: Box<dyn FnMut(&mut World)> = match habit {
        Habit::Boost(_) => {
            Box::new(pass!(Position, (&Velocity, Option<&Boost>), |at, (velocity, factor)| {
                boost(at, velocity.0, factor.map(|it| it.0))
            }))
        }
        Habit::Wind => {
            let wind = std::hint::black_box(WIND);
            Box::new(pass!(Position, &Velocity, |at, velocity| blow(at, velocity.0, wind)))
        }
        Habit::Roll => {
            let mut random = Random::new(0);
            Box::new(pass!(Position, (), |at, ()| at[2] = 0.25 + random.fraction() / 2.0))
        }
        Habit::PeekOther => Box::new(follow!(Home)),
        Habit::PeekOwn => {
            let (mut copy, mut follow) =
                (pass!(Before, &Position, |before, at| *before = at.0), follow!(Before));
            Box::new(move |world| {
                copy(world);
                follow(world);
            })
        }
        Habit::Branch => Box::new(pass!(Position, &Velocity, |at, velocity| wrap(at, velocity.0))),
        Habit::PostRarely => {
            let (mut fuses, mut alarms) = (world.query::<(&mut Fuse, Entity)>(), Vec::new());
            Box::new(move |world| {
                fuses.iter_mut(world).for_each(|(mut fuse, entity)| {
                    if count_down(&mut fuse.bypass_change_detection().0) {
                        alarms.push(entity);
                    }
                });
                alarms
                    .drain(..)
                    .for_each(|it| world.get_mut::<Position>(it).expect("it is alive").0[2] += 1.0);
            })
        }
        Habit::Guard => Box::new(pass!(Level, &Velocity, |level, velocity| *level =
            confine(*level + velocity.0[1] / 64.0))),
    };
    Case::new(world, run, sum)
}

pub fn hecs(habit: Habit) -> Case {
    use hecs::{Entity, World};

    let mut world = World::new();
    let all: Vec<_> = world.spawn_batch((0..COUNT).map(parts)).collect();
    for (id, &entity) in all.iter().enumerate() {
        world.insert_one(entity, Leader(all[leader(id)])).expect("it is alive");
        if is_boosted(habit, id) {
            world.insert_one(entity, Boost(2.0)).expect("it is alive");
        }
    }

    macro_rules! pass {
        ($world:ident, $query:ty, |$item:pat_param| $body:expr) => {
            for $item in $world.query_mut::<$query>() {
                $body;
            }
        };
    }
    macro_rules! follow {
        ($world:ident, $goal:ty) => {{
            let goals = $world.view::<&$goal>();
            for (at, leader) in $world.query::<(&mut Position, &Leader<Entity>)>().iter() {
                if let Some(goal) = goals.get(leader.0) {
                    approach(&mut at.0, goal.0);
                }
            }
        }};
    }
    let (wind, mut random, mut alarms) = (std::hint::black_box(WIND), Random::new(0), Vec::new());
    let run: Box<dyn FnMut(&mut World)> = match habit {
        Habit::Boost(_) => Box::new(|world| {
            pass!(world, (&mut Position, &Velocity, Option<&Boost>), |(at, velocity, factor)| {
                boost(&mut at.0, velocity.0, factor.map(|it| it.0))
            })
        }),
        Habit::Wind => Box::new(move |world| {
            let wind = wind;
            pass!(world, (&mut Position, &Velocity), |(at, velocity)| blow(
                &mut at.0, velocity.0, wind
            ))
        }),
        Habit::Roll => Box::new(move |world| {
            pass!(world, &mut Position, |at| at.0[2] = 0.25 + random.fraction() / 2.0)
        }),
        Habit::PeekOther => Box::new(|world| follow!(world, Home)),
        Habit::PeekOwn => Box::new(|world| {
            pass!(world, (&mut Before, &Position), |(before, at)| before.0 = at.0);
            follow!(world, Before);
        }),
        Habit::Branch => Box::new(|world| {
            pass!(world, (&mut Position, &Velocity), |(at, velocity)| wrap(&mut at.0, velocity.0))
        }),
        Habit::PostRarely => Box::new(move |world| {
            pass!(world, (&mut Fuse, Entity), |(fuse, entity)| if count_down(&mut fuse.0) {
                alarms.push(entity)
            });
            let mut positions = world.view_mut::<&mut Position>();
            alarms.drain(..).for_each(|it| positions.get_mut(it).expect("it is alive").0[2] += 1.0);
        }),
        Habit::Guard => Box::new(|world| {
            pass!(world, (&mut Level, &Velocity), |(level, velocity)| {
                level.0 = confine(level.0 + velocity.0[1] / 64.0)
            })
        }),
    };
    Case::new(world, run, move |world| {
        checksum(habit, world.query_mut::<(&Position, &Level)>().into_iter().map(point))
    })
}
