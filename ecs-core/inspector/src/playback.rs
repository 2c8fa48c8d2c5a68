//! Pause, speed, and the way through the past.

use crate::call::{Control, Outcome, Refusal};
use crate::json::object;
use crate::target::Target;
use ecs_core::host::Data;
use std::ops::RangeInclusive;

const SPEEDS: RangeInclusive<f64> = 1.0 / 64.0..=64.0;
/// How many single steps one call can ask for, and how many of them one poll plays.
const MOST_STEPS: u32 = 100_000;
const STEPS_AT_ONCE: u32 = 64;

pub(crate) struct Playback {
    pub(crate) is_paused: bool,
    speed: f64,
    /// The share of a step that is due.
    owed: f64,
    /// The steps that are yet to be played during the pause.
    asked: u32,
    /// Why a replay has stopped.
    problem: Option<String>,
}

impl Playback {
    pub(crate) fn new() -> Self {
        Self { is_paused: false, speed: 1.0, owed: 0.0, asked: 0, problem: None }
    }

    pub(crate) fn control(&mut self, target: &mut dyn Target, control: &Control) -> Outcome<()> {
        let Control { paused, speed, step, seek, drop_future } = *control;
        if speed.is_some_and(|speed| !SPEEDS.contains(&speed)) {
            return Err(Refusal::unfit("the speed has to be from 1/64 to 64"));
        } else if step.is_some_and(|step| step > MOST_STEPS) {
            return Err(Refusal::unfit(format_args!("up to {MOST_STEPS} steps can be asked for")));
        } else if drop_future {
            target.expect_past()?;
        }
        if let Some(step) = seek {
            let past = target.expect_past()?;
            if step > past.steps() {
                return past.seek(step).map_err(Refusal::unfit);
            }
            (self.is_paused, self.asked, self.problem) = (true, 0, past.seek(step).err());
        }
        if drop_future {
            target.edit(&mut |_| Ok(()))?;
            self.problem = None;
        }
        self.speed = speed.unwrap_or(self.speed);
        self.is_paused = paused.unwrap_or(self.is_paused) || step.is_some();
        self.asked = if self.is_paused { self.asked.saturating_add(step.unwrap_or(0)) } else { 0 };
        Ok(())
    }

    /// Plays the recorded steps that are due, and returns how many new ones are.
    pub(crate) fn advance(&mut self, target: &mut dyn Target) -> u32 {
        let due = self.due();
        if target.past().map(|past| past.steps()).is_none_or(|steps| steps == target.step()) {
            return due;
        }
        for _ in 0..due {
            let Some(past) = target.past() else { break };
            let (played, steps) = (past.advance(), past.steps());
            self.problem = played.err();
            if self.problem.is_some() || target.step() == steps {
                (self.is_paused, self.asked) = (true, 0);
                break;
            }
        }
        0
    }

    fn due(&mut self) -> u32 {
        if self.is_paused {
            let due = self.asked.min(STEPS_AT_ONCE);
            self.asked -= due;
            return due;
        }
        self.owed += self.speed;
        let due = self.owed as u32;
        self.owed -= f64::from(due);
        due
    }

    pub(crate) fn status(&self, target: &mut dyn Target) -> Data {
        let (steps, world) = (target.past().map(|past| past.steps()), target.world());
        object! {
            step: target.step(),
            steps: steps,
            ticks: world.ticks(),
            time: world.time(),
            entities: world.entities().len(),
            paused: self.is_paused,
            speed: self.speed,
            problem: self.problem,
        }
    }
}
