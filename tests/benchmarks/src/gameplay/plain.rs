//! Loops over `Vec`s.

use ecs_core::Random;

use super::rules::*;
use crate::data::{position, velocity};
use crate::harness::Case;

struct Lists {
    at: Vec<Point>,
    /// The positions before a pass.
    before: Vec<Point>,
    velocities: Vec<Point>,
    homes: Vec<Point>,
    boosts: Vec<Option<f32>>,
    leaders: Vec<u32>,
    left: Vec<u32>,
    levels: Vec<f32>,
    wind: Point,
    random: Random,
    alarms: Vec<usize>,
}

pub fn case(habit: Habit) -> Case {
    fn all<T>(of: impl Fn(usize) -> T) -> Vec<T> {
        (0..COUNT).map(of).collect()
    }

    let lists = Lists {
        at: all(position),
        before: Vec::new(),
        velocities: all(velocity),
        homes: all(home),
        boosts: all(|id| matches!(habit, Habit::Boost(share) if id % 100 < share).then_some(2.0)),
        leaders: all(|id| leader(id) as u32),
        left: all(fuse),
        levels: all(level),
        wind: WIND,
        random: Random::new(0),
        alarms: Vec::new(),
    };
    let run: fn(&mut Lists) = match habit {
        Habit::Boost(_) => |it| {
            let all = it.at.iter_mut().zip(&it.velocities).zip(&it.boosts);
            all.for_each(|((at, &velocity), &factor)| boost(at, velocity, factor));
        },
        Habit::Wind => |it| {
            let wind = it.wind;
            it.at
                .iter_mut()
                .zip(&it.velocities)
                .for_each(|(at, &velocity)| blow(at, velocity, wind));
        },
        Habit::Roll => |it| {
            let mut random = it.random.clone();
            it.at.iter_mut().for_each(|at| at[2] = 0.25 + random.fraction() / 2.0);
            it.random = random;
        },
        Habit::PeekOther => |it| follow(&mut it.at, &it.leaders, &it.homes),
        Habit::PeekOwn => |it| {
            it.before.clone_from(&it.at);
            follow(&mut it.at, &it.leaders, &it.before);
        },
        Habit::Branch => {
            |it| it.at.iter_mut().zip(&it.velocities).for_each(|(at, &velocity)| wrap(at, velocity))
        }
        Habit::PostRarely => |it| {
            let out = it
                .left
                .iter_mut()
                .enumerate()
                .filter_map(|(id, left)| count_down(left).then_some(id));
            it.alarms.extend(out);
            it.alarms.drain(..).for_each(|id| it.at[id][2] += 1.0);
        },
        Habit::Guard => |it| {
            let all = it.levels.iter_mut().zip(&it.velocities);
            all.for_each(|(level, velocity)| *level = confine(*level + velocity[1] / 64.0));
        },
    };
    Case::new(lists, run, move |it| {
        checksum(
            habit,
            it.at.iter().zip(&it.levels).map(|(at, level)| [at[0] + level, at[1], at[2]]),
        )
    })
}

fn follow(all: &mut [Point], leaders: &[u32], goals: &[Point]) {
    for (at, &leader) in all.iter_mut().zip(leaders) {
        if let Some(&goal) = goals.get(leader as usize) {
            approach(at, goal);
        }
    }
}
