//! Playing with no window.

use crate::Outcome;
use crate::assets::Assets;
use arena::cues::Cue;
use arena::prelude::*;
use arena::referee::Phase;
use arena::score::Score;
use arena::waves::Wave;
use arena::{Arena, bot};
use std::io::{Write, stdout};

/// Lets the built-in player play `ticks` steps, and prints how it went.
pub fn play(arena: &mut Arena, assets: &mut Assets, ticks: u64) -> Outcome {
    let (mut games_lost, mut deaths, mut furthest, mut crowd) = (0, 0, 0, 0);
    for _ in 0..ticks {
        assets.refresh(arena);
        let cues = arena.step([0, 1].map(|seat| bot::play(arena, seat)))?;
        deaths += cues.iter().filter(|cue| matches!(cue, Cue::Killed(_))).count();
        games_lost += u32::from(*arena.resource::<Phase>() == Phase::Over);
        furthest = furthest.max(arena.resource::<Wave>().0);
        crowd = crowd.max(arena.len());
    }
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
pub fn report(arena: &Arena) -> Outcome {
    let mut out = stdout().lock();
    writeln!(out, "ticks: {} ({:.0} s of play)", arena.ticks(), arena.time())?;
    writeln!(out, "score: {}", arena.resource::<Score>().points)?;
    Ok(writeln!(out, "checksum: {:016x}", arena.checksum())?)
}
