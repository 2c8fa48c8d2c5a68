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
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};
use world::{Colony, STEP, census};

const USAGE: &str = "\
Usage: colony [OPTIONS]

Options:
  --headless     Play with no window, and print a checksum
  --ticks N      How many ticks a headless game lasts, at 60 a second [default: 3600]
  --villages V   How many villages of 100 workers the home map has, up to 1000 [default: 100]
  --seed S       The seed of every random roll [default: 0]
  --record FILE  Write a replay of the home map when the game ends
  --replay FILE  Play such a replay; headless, up to its end
  --inspect      Serve the inspector; headless, at 60 ticks a second and until stopped
  -h, --help     Print this, and exit";

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    run().inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| 0.into())
}

fn run() -> Outcome {
    let mut is_headless = cfg!(not(feature = "window"))
        || cfg!(target_os = "linux") && std::env::var_os("DISPLAY").is_none_or(|it| it.is_empty());
    let (mut ticks, mut villages, mut seed) = (None, 100, 0);
    let (mut record, mut replay, mut is_inspected) = (None::<PathBuf>, None::<PathBuf>, false);
    let mut args = lexopt::Parser::from_env();
    while let Some(arg) = args.next()? {
        match arg {
            Long("headless") => is_headless = true,
            Long("ticks") => ticks = Some(args.value()?.parse()?),
            Long("villages") => villages = args.value()?.parse()?,
            Long("seed") => seed = args.value()?.parse()?,
            Long("record") => record = Some(args.value()?.into()),
            Long("replay") => replay = Some(args.value()?.into()),
            Long("inspect") if cfg!(feature = "inspect") => is_inspected = true,
            Short('h') | Long("help") => return Ok(writeln!(stdout(), "{USAGE}")?),
            _ => return Err(format!("{}\n\n{USAGE}", arg.unexpected()).into()),
        }
    }
    if !(1..=1000).contains(&villages) {
        return Err(format!("--villages takes a number from 1 to 1000, not {villages}").into());
    }
    let mut colony = Colony::new(seed, villages, replay.as_deref())?;
    #[cfg(feature = "inspect")]
    if is_inspected {
        // Each keyframe of so many entities takes megabytes.
        colony.home.set_memory_budget(1 << 30);
        colony.inspector = Some(ecs_inspector::Inspector::start()?);
    }
    let finish = |colony: &Colony| record.map_or(Ok(()), |path| Ok(colony.home.save(path)?));
    if is_headless {
        let usual = replay.map_or(3600, |_| colony.home.steps());
        let ticks = ticks.unwrap_or(if is_inspected { u64::MAX } else { usual });
        return play_headless(&mut colony, ticks, is_inspected).and(finish(&colony));
    }
    #[cfg(feature = "window")]
    window::open(colony, finish);
    Ok(())
}

fn play_headless(colony: &mut Colony, ticks: u64, keeps_time: bool) -> Outcome {
    let (mut all, mut worst) = (Duration::ZERO, Duration::ZERO);
    while colony.home.present() < ticks {
        let began = Instant::now();
        colony.step()?;
        (all, worst) = (all + began.elapsed(), worst.max(began.elapsed()));
        if keeps_time {
            std::thread::sleep(Duration::from_secs_f32(STEP).saturating_sub(began.elapsed()));
        }
    }
    let (mean, [home, outpost]) = (all.div_f64(ticks.max(1) as f64), colony.maps());
    let mut out = stdout().lock();
    writeln!(out, "ticks: {ticks} ({mean:.2?} each, and {worst:.2?} at worst)")?;
    writeln!(out, "home: {}\noutpost: {}", census(home), census(outpost))?;
    writeln!(out, "crossings: {}", colony.crossings)?;
    Ok(writeln!(out, "checksum: {:016x}", home.checksum())?)
}
