//! *Colony*: a settlement of 10,000 workers, an outpost, and a caravan between the two.

mod caravan;
mod effects;
mod growth;
mod hauling;
mod motion;
mod needs;
mod prelude;
mod raids;
mod tasks;
#[cfg(test)]
mod tests;
#[cfg(feature = "window")]
mod window;
mod world;

use ecs_core::prelude::*;
use lexopt::prelude::*;
use std::io::{Write, stdout};
use std::process::ExitCode;
use std::time::{Duration, Instant};
use world::{Colony, census};

const USAGE: &str = "\
Usage: colony [OPTIONS]

Options:
  --headless     Play with no window, and print a checksum
  --ticks N      How many ticks a headless game lasts, at 60 a second [default: 3600]
  --villages V   How many villages of 100 workers the home map has, up to 1000 [default: 100]
  --seed S       The seed of every random roll [default: 0]
  -h, --help     Print this, and exit";

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    run().inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| 0.into())
}

fn run() -> Outcome {
    let mut is_headless = cfg!(not(feature = "window"))
        || cfg!(target_os = "linux") && std::env::var_os("DISPLAY").is_none_or(|it| it.is_empty());
    let (mut ticks, mut villages, mut seed) = (3600, 100, 0);
    let mut args = lexopt::Parser::from_env();
    while let Some(arg) = args.next()? {
        match arg {
            Long("headless") => is_headless = true,
            Long("ticks") => ticks = args.value()?.parse()?,
            Long("villages") => villages = args.value()?.parse()?,
            Long("seed") => seed = args.value()?.parse()?,
            Short('h') | Long("help") => return Ok(writeln!(stdout(), "{USAGE}")?),
            _ => return Err(format!("{}\n\n{USAGE}", arg.unexpected()).into()),
        }
    }
    if !(1..=1000).contains(&villages) {
        return Err(format!("--villages takes a number from 1 to 1000, not {villages}").into());
    }
    let colony = Colony::new(seed, villages)?;
    if is_headless {
        return play_headless(colony, ticks);
    }
    #[cfg(feature = "window")]
    window::open(colony);
    Ok(())
}

fn play_headless(mut colony: Colony, ticks: u32) -> Outcome {
    let (began, mut worst) = (Instant::now(), Duration::ZERO);
    for _ in 0..ticks {
        let tick_began = Instant::now();
        colony.step()?;
        worst = worst.max(tick_began.elapsed());
    }
    let (mean, [home, outpost]) = (began.elapsed() / ticks.max(1), &colony.maps);
    let mut out = stdout().lock();
    writeln!(out, "ticks: {ticks} ({mean:.2?} each, and {worst:.2?} at worst)")?;
    writeln!(out, "home: {}\noutpost: {}", census(home), census(outpost))?;
    writeln!(out, "crossings: {}", colony.crossings)?;
    Ok(writeln!(out, "checksum: {:016x}", home.checksum() ^ outpost.checksum())?)
}
