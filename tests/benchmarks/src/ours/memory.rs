//! Memory, each figure from a fresh process. ecs-core reserves address space that it does not
//! touch, so the targets are judged on resident bytes.

use std::hint::black_box;
use std::path::Path;
use std::process::Command;

use ecs_core::prelude::*;

use super::motion::{Movement, Position, Velocity};
use super::variants::plain::four;
use super::variants::wide;
use crate::data::sample;
use crate::options::Options;
use crate::report::{Table, number};
use crate::sections::output;
use crate::store::Store;
use crate::suite::{Probe, Suite};
use crate::{Result, allocator};

const ENTITIES: usize = 1_000_000;
const HOLDERS: usize = ENTITIES / 100;

const KINDS: Probe = Probe { name: "1M entities of 50 kinds, interleaved", run: many_kinds };
const RARE: Probe = Probe { name: "1 KB on a random 1% of 1M", run: rare_attribute };
pub const DEFINITIONS: Probe =
    Probe { name: "10,000 definitions with one entity each", run: many_definitions };
pub const PROBES: [Probe; 3] = [KINDS, RARE, DEFINITIONS];

#[attribute(sparse)]
#[allow(dead_code, reason = "stored and never read")]
struct Inventory([u8; 1024]);

#[world(attributes = (Position, Velocity, Inventory), schedule = Movement)]
struct Game;

fn many_kinds() -> Result {
    print_growth(|| {
        let mut game = wide::Game::empty();
        for (id, spawn) in (0..ENTITIES).zip(wide::KINDS.iter().cycle()) {
            spawn(&mut game, id);
        }
        game.advance();
        game
    })
}

fn many_definitions() -> Result {
    let (mut game, names) = super::definitions::with_many(10_000);
    print_growth(|| {
        for name in &names {
            game.spawn_definition(name.as_str(), ()).expect("it is defined");
        }
        black_box(&game);
    })
}

fn rare_attribute() -> Result {
    let mut game = one_thread!(Game);
    let chosen = sample(HOLDERS, ENTITIES, 4);
    let movers =
        (0..ENTITIES).map(four).map(|(position, velocity, ..)| (position, velocity, Movement));
    let entities: Vec<_> = game.spawn_batch(movers).into_iter().collect();
    print_growth(|| {
        for &index in &chosen {
            game.insert(entities[index], Inventory([1; 1024])).expect("the entity is alive");
        }
        black_box(&game);
    })
}

/// Prints the growth of the allocated bytes and, where Linux tells it, of the resident bytes.
fn print_growth<T>(work: impl FnOnce() -> T) -> Result {
    let before = resident_bytes();
    let (kept, usage) = allocator::count(|| black_box(work()));
    println!("{}", usage.live_bytes);
    if let (Some(before), Some(after)) = (before, resident_bytes()) {
        println!("{}", after - before);
    }
    drop(kept);
    Ok(())
}

fn resident_bytes() -> Option<i64> {
    let status = std::fs::read_to_string("/proc/self/smaps_rollup").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("Rss:"))?;
    Some(line.split_whitespace().next()?.parse::<i64>().ok()? * 1024)
}

/// The allocated and the resident bytes that `probe` gains in a build of this program.
pub fn growth(program: &Path, probe: &Probe) -> Result<[Option<f64>; 2]> {
    let printed = output(Command::new(program).args(["--probe", probe.name]))?;
    let mut lines = printed.lines().map(str::parse::<f64>);
    Ok([lines.next().transpose()?, lines.next().transpose()?])
}

pub fn run(_: &Suite, _: &Options) -> Result<Table> {
    let mut table = Table::new(
        "Megabytes gained by a fresh process.",
        &["World", "Payload", "Allocated", "Resident", "Limit"],
    );
    for (probe, payload, factor, allowance, target) in [
        (
            KINDS,
            ENTITIES * wide::PAYLOAD,
            1.25,
            ENTITIES * 16,
            "1.25x the payload, and 16 bytes each",
        ),
        (RARE, HOLDERS * size_of::<Inventory>(), 2.0, 0, "2x the payload"),
    ] {
        let [allocated, resident] = growth(&std::env::current_exe()?, &probe)?;
        let limit = payload as f64 * factor + allowance as f64;
        let figures = [Some(payload as f64), allocated, resident, Some(limit)]
            .map(|bytes| bytes.map(|bytes| number(bytes / 1e6)).unwrap_or_default());
        let cells = [&[probe.name.to_owned()], &figures[..]].concat();
        table.push(cells, target, resident.map(|resident| resident <= limit));
    }
    Ok(table)
}
