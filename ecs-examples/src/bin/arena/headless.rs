//! Playing with no window.

use crate::Outcome;
use crate::assets::Assets;
use crate::options::{Options, TICKS};
use crate::session::Session;
use arena::cues::Cue;
use arena::prelude::*;
use arena::referee::Phase;
use arena::score::Score;
use arena::waves::Wave;
use arena::{STEP, bot};
use std::io::{Write, stdout};
use std::thread::sleep;
use std::time::{Duration, Instant};

/// Lets a replay or the built-in player play, and prints how it went.
pub fn play(session: &mut Session, assets: &mut Assets, options: &Options) -> Outcome {
    let steps = options.ticks.unwrap_or(match (options.inspect, &options.replay) {
        (true, _) => u64::MAX,
        (false, Some(_)) => session.timeline.steps(),
        (false, None) => TICKS,
    });
    let (mut games_lost, mut deaths, mut furthest, mut crowd) = (0, 0, 0, 0);
    while session.timeline.present() < steps {
        let began = Instant::now();
        session.refresh(assets);
        let cues = session.step(|arena| [0, 1].map(|seat| bot::play(arena, seat)))?;
        let arena = session.arena();
        deaths += cues.iter().filter(|cue| matches!(cue, Cue::Killed(_))).count();
        games_lost += u32::from(*arena.resource::<Phase>() == Phase::Over);
        furthest = furthest.max(arena.resource::<Wave>().0);
        crowd = crowd.max(arena.len());
        if options.inspect {
            sleep(Duration::from_secs_f32(STEP).saturating_sub(began.elapsed()));
        }
    }
    let arena = session.arena();
    let (wave, Score { points, best, .. }) = (arena.resource::<Wave>().0, arena.resource());
    let mut out = stdout().lock();
    writeln!(out, "ticks: {} ({:.0} s of play)", arena.ticks(), arena.time())?;
    writeln!(out, "wave: {wave} (furthest {furthest})")?;
    writeln!(out, "score: {points} (best {best})")?;
    writeln!(out, "destroyed: {deaths}")?;
    writeln!(out, "games lost: {games_lost}")?;
    writeln!(out, "entities: {} (at most {crowd})", arena.len())?;
    writeln!(out, "checksum: {:016x}", arena.checksum())?;
    Ok(())
}

/// Prints where a network game has ended.
#[cfg(feature = "net")]
pub fn report(arena: &arena::Arena) -> Outcome {
    let mut out = stdout().lock();
    writeln!(out, "ticks: {} ({:.0} s of play)", arena.ticks(), arena.time())?;
    writeln!(out, "score: {}", arena.resource::<Score>().points)?;
    Ok(writeln!(out, "checksum: {:016x}", arena.checksum())?)
}
