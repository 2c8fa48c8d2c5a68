//! The command line.

use lexopt::prelude::*;
use std::ops::RangeInclusive;
use std::path::PathBuf;

pub const USAGE: &str = "\
Usage: arena [OPTIONS]

A top-down survival shooter, and the model game of ecs-core.

Options:
  --headless     Let the built-in player play, with no window, and print a checksum
  --ticks N      How many ticks a headless game lasts, at 60 a second [default: 3600]
  --seed S       The seed of every random roll [default: 0 headless, else from the clock]
  --threads T    The most threads to use, up to 256; 0 is one per core [default: 0]
  --players P    1, or 2 to have the built-in player as a partner [default: 1]
  --assets DIR   Read the definitions from DIR, and again whenever a file there changes
  --check DIR    Report the errors in the definitions of DIR, and exit
  --blueprint    Print who reads, writes, posts and hears what, and exit
  --mermaid      Print the same as a Mermaid graph, and exit
  -h, --help     Print this, and exit";

/// What the program is asked to do.
pub enum Task {
    Play,
    Check(PathBuf),
    Blueprint,
    Mermaid,
    Help,
}

pub struct Options {
    pub task: Task,
    pub headless: bool,
    pub ticks: u64,
    pub seed: Option<u64>,
    pub threads: usize,
    pub players: u8,
    pub assets: Option<PathBuf>,
}

impl Options {
    pub fn parse(mut args: lexopt::Parser) -> Result<Self, lexopt::Error> {
        let mut options = Self {
            task: Task::Play,
            headless: false,
            ticks: 3600,
            seed: None,
            threads: 0,
            players: 1,
            assets: None,
        };
        while let Some(arg) = args.next()? {
            match arg {
                Long("headless") => options.headless = true,
                Long("ticks") => options.ticks = number(&mut args, "ticks", 0..=u64::MAX)?,
                Long("seed") => options.seed = Some(number(&mut args, "seed", 0..=u64::MAX)?),
                Long("threads") => options.threads = number(&mut args, "threads", 0..=256)? as _,
                Long("players") => options.players = number(&mut args, "players", 1..=2)? as _,
                Long("assets") => options.assets = Some(args.value()?.into()),
                Long("check") => options.task = Task::Check(args.value()?.into()),
                Long("blueprint") => options.task = Task::Blueprint,
                Long("mermaid") => options.task = Task::Mermaid,
                Short('h') | Long("help") => options.task = Task::Help,
                _ => return Err(arg.unexpected()),
            }
        }
        Ok(options)
    }
}

fn number(
    args: &mut lexopt::Parser,
    flag: &str,
    range: RangeInclusive<u64>,
) -> Result<u64, lexopt::Error> {
    let text = args.value()?.string()?;
    text.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
        let (low, high) = range.into_inner();
        let high = if high == u64::MAX { "up".to_owned() } else { format!("to {high}") };
        format!("--{flag} takes a whole number from {low} {high}, not '{text}'").into()
    })
}
