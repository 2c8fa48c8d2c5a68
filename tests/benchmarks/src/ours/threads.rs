//! What all cores gain, or lose, against one.

use ecs_core::prelude::*;

use super::motion::{Movement, Position, Rotation, Transform, Velocity};
use super::variants::checksum_four;
use super::variants::plain::four;
use crate::Result;
use crate::harness::{Case, Entry, Plan, compare_checksums, measure};
use crate::options::Options;
use crate::report::{Table, number};
use crate::suite::Suite;
use crate::target::OURS;

const SPEEDUP: f64 = 1.7;
const OVERHEAD: f64 = 1.05;

/// A long chain of square roots and divisions for each entity.
#[behavior(reads = Velocity, writes = Position)]
struct Orbit;

impl Update for Orbit {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        let at = &mut me.position.0;
        for _ in 0..32 {
            let distance = (at.x * at.x + at.y * at.y + at.z * at.z + 1.0).sqrt();
            *at += me.velocity.0 * (cx.dt() / distance);
        }
    }
}

#[world(attributes = (Position, Velocity, Rotation, Transform), schedule = (Movement, Orbit))]
struct Game;

fn entry(heavy: bool, count: usize, threads: usize) -> Entry {
    let mut game = Game::new();
    game.set_threads(threads);
    for id in 0..count {
        if heavy {
            game.spawn((four(id), Orbit));
        } else {
            game.spawn((four(id), Movement));
        }
    }
    Entry {
        name: OURS,
        case: Case::new(
            game,
            |game| {
                tick!(game);
            },
            |game| checksum_four!(game),
        ),
    }
}

pub fn run(_: &Suite, options: &Options) -> Result<Table> {
    let cores = std::thread::available_parallelism()?;
    let mut table = Table::new(
        format!("Nanoseconds per entity for a tick, with {cores} cores."),
        &["Behavior", "Entities", "One thread", "All cores", "Speed-up"],
    );
    for (name, heavy, largest) in [("light", false, 1_000_000), ("heavy", true, 100_000)] {
        let sizes = (1..=6).flat_map(|power| [1, 3].map(|step| step * 10_usize.pow(power)));
        for count in sizes.filter(|&count| count <= largest) {
            let mut entries = [1, 0].map(|threads| entry(heavy, count, threads));
            let figures = measure(&mut entries, Plan::repeated(count), options.rounds);
            compare_checksums("threads", &mut entries)?;
            let (one, all) = (figures[0].nanoseconds, figures[1].nanoseconds);
            let (target, met) = if heavy && count == largest {
                (format!("{SPEEDUP}x"), one / all >= SPEEDUP)
            } else {
                (format!("within {OVERHEAD}x of one thread"), all / one <= OVERHEAD)
            };
            let cells =
                [name.into(), count.to_string(), number(one), number(all), number(one / all)];
            table.push(cells, &target, Some(met));
        }
    }
    Ok(table)
}
