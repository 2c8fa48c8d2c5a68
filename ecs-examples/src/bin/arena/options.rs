//! The command line.

use lexopt::prelude::*;
use std::net::{SocketAddr, ToSocketAddrs};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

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
  --load FILE    Go on from a save, with its seed and players
  --save FILE    Save the game when it ends; readably, if FILE ends in .ron
  --record FILE  Write a replay when the game ends, or panics
  --replay FILE  Play a replay; headless, up to its end
  --inspect      Serve the inspector; headless, at 60 ticks a second and until stopped
  --host ADDR    Wait for a second player at ADDR, such as 0.0.0.0:7000
  --join ADDR    Join the player who waits at ADDR; both need the same --seed or --load
  --latency MS   Hold each packet back for up to 1000 ms, to try a slow network [default: 0]
  --check DIR    Report the errors in the definitions of DIR, and exit
  --blueprint    Print who reads, writes, posts and hears what, and exit
  --mermaid      Print the same as a Mermaid graph, and exit
  -h, --help     Print this, and exit";

/// How long a headless game lasts unless it is told.
pub const TICKS: u64 = 3600;

/// What the program is asked to do.
pub enum Task {
    Play,
    Check(PathBuf),
    Blueprint,
    Mermaid,
    Help,
}

/// How to meet the other player.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "net"), allow(dead_code))]
pub enum Remote {
    Host(SocketAddr),
    Join(SocketAddr),
}

pub struct Options {
    pub task: Task,
    pub headless: bool,
    pub ticks: Option<u64>,
    pub seed: Option<u64>,
    pub threads: usize,
    pub players: u8,
    pub assets: Option<PathBuf>,
    pub load: Option<PathBuf>,
    pub save: Option<PathBuf>,
    pub record: Option<PathBuf>,
    pub replay: Option<PathBuf>,
    pub inspect: bool,
    pub remote: Option<Remote>,
    pub latency: Duration,
}

impl Options {
    pub fn parse(mut args: lexopt::Parser) -> Result<Self, lexopt::Error> {
        let mut options = Self {
            task: Task::Play,
            headless: false,
            ticks: None,
            seed: None,
            threads: 0,
            players: 1,
            assets: None,
            load: None,
            save: None,
            record: None,
            replay: None,
            inspect: false,
            remote: None,
            latency: Duration::ZERO,
        };
        while let Some(arg) = args.next()? {
            match arg {
                Long("headless") => options.headless = true,
                Long("ticks") => options.ticks = Some(number(&mut args, "ticks", 0..=u64::MAX)?),
                Long("seed") => options.seed = Some(number(&mut args, "seed", 0..=u64::MAX)?),
                Long("threads") => options.threads = number(&mut args, "threads", 0..=256)? as _,
                Long("players") => options.players = number(&mut args, "players", 1..=2)? as _,
                Long("assets") => options.assets = Some(args.value()?.into()),
                Long("load") => options.load = Some(args.value()?.into()),
                Long("save") => options.save = Some(args.value()?.into()),
                Long("record") => options.record = Some(args.value()?.into()),
                Long("replay") => options.replay = Some(args.value()?.into()),
                Long("inspect") if cfg!(feature = "inspect") => options.inspect = true,
                Long("inspect") => {
                    return Err("--inspect needs a build with the `inspect` feature".into());
                }
                Long("host" | "join") if options.remote.is_some() => {
                    return Err("give --host or --join, and only once".into());
                }
                Long("host") => options.remote = Some(Remote::Host(address(&mut args, "host")?)),
                Long("join") => options.remote = Some(Remote::Join(address(&mut args, "join")?)),
                Long("latency") => {
                    options.latency =
                        Duration::from_millis(number(&mut args, "latency", 0..=1000)?);
                }
                Long("check") => options.task = Task::Check(args.value()?.into()),
                Long("blueprint") => options.task = Task::Blueprint,
                Long("mermaid") => options.task = Task::Mermaid,
                Short('h') | Long("help") => options.task = Task::Help,
                _ => return Err(arg.unexpected()),
            }
        }
        if options.remote.is_some() {
            options.players = 2;
            if options.record.is_some() || options.replay.is_some() || options.inspect {
                return Err("a network game cannot be recorded, replayed or inspected".into());
            }
        }
        if options.load.is_some() && options.replay.is_some() {
            return Err("give --load or --replay, since a replay has its own start".into());
        }
        // The clock must not choose a seed that a save, a replay or the other player already has.
        if options.remote.is_some() || options.load.is_some() || options.replay.is_some() {
            options.seed.get_or_insert(0);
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

fn address(args: &mut lexopt::Parser, flag: &str) -> Result<SocketAddr, lexopt::Error> {
    if cfg!(not(feature = "net")) {
        return Err(format!("--{flag} needs a build with the `net` feature").into());
    }
    let text = args.value()?.string()?;
    let found = text.to_socket_addrs().ok().and_then(|all| all.min_by_key(SocketAddr::is_ipv6));
    found.ok_or_else(|| {
        format!("--{flag} takes an address and a port, such as 127.0.0.1:7000, not '{text}'").into()
    })
}
