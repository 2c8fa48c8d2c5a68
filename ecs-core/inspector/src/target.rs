//! A plain world or a timeline, without their types. Only this file is compiled for each game.

use crate::call::{Outcome, Place, Refusal};
use ecs_core::host::{AnyWorld, WorldHost};
use ecs_core::timeline::{Timeline, TimelineError, Why};
use ecs_core::{Entity, Load, Save};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

pub(crate) type Edit<'a> = &'a mut dyn FnMut(&mut dyn AnyWorld) -> Outcome<()>;

pub(crate) trait Target {
    fn world(&self) -> &dyn AnyWorld;
    /// The number of the present step, or without a timeline that of the last tick.
    fn step(&self) -> u64;
    fn set_profiling(&mut self, is_on: bool);
    /// If `change` fails, it has changed nothing.
    fn edit(&mut self, change: Edit<'_>) -> Outcome<()>;
    fn past(&mut self) -> Option<&mut dyn Past>;
}

impl dyn Target + '_ {
    pub(crate) fn expect_past(&mut self) -> Outcome<&mut dyn Past> {
        self.past().ok_or_else(|| Refusal::unfit("the game has no timeline, so it has no past"))
    }
}

pub(crate) enum Question<'a> {
    Value(&'a Place),
    Despawned(Entity),
    Spawned(Entity),
}

pub(crate) trait Past {
    fn steps(&self) -> u64;
    fn seek(&mut self, step: u64) -> Result<(), String>;
    fn advance(&mut self) -> Result<(), String>;
    fn why(&self, question: Question<'_>) -> Result<Why, TimelineError>;
    fn look_back(&self, time: Duration, visit: &mut dyn FnMut(u64, &dyn AnyWorld)) -> u64;
}

/// A replay may be of a game that has panicked, which is just what somebody has come to look at.
fn replaying(work: &mut dyn FnMut() -> Result<(), TimelineError>) -> Result<(), String> {
    let panicked = |_| "the next step panics; the game has printed why".to_owned();
    catch_unwind(AssertUnwindSafe(work)).map_err(panicked)?.map_err(|error| error.to_string())
}

pub(crate) struct Plain<'a>(pub(crate) &'a mut dyn AnyWorld);

impl Target for Plain<'_> {
    fn world(&self) -> &dyn AnyWorld {
        self.0
    }

    fn step(&self) -> u64 {
        self.0.ticks()
    }

    fn set_profiling(&mut self, is_on: bool) {
        self.0.set_profiling(is_on);
    }

    fn edit(&mut self, change: Edit<'_>) -> Outcome<()> {
        change(self.0)
    }

    fn past(&mut self) -> Option<&mut dyn Past> {
        None
    }
}

pub(crate) struct Recorded<'a, W, I, F>(pub(crate) &'a mut Timeline<W, I, F>);

impl<W: Clone + Save + Load, I, F: FnMut(&mut W, &I) -> R, R> Target for Recorded<'_, W, I, F> {
    fn world(&self) -> &dyn AnyWorld {
        self.0.world().as_any_world()
    }

    fn step(&self) -> u64 {
        self.0.present()
    }

    fn set_profiling(&mut self, is_on: bool) {
        self.0.unrecorded().set_profiling(is_on);
    }

    fn edit(&mut self, change: Edit<'_>) -> Outcome<()> {
        self.0.try_edit(|world| change(world.as_any_world_mut()))
    }

    fn past(&mut self) -> Option<&mut dyn Past> {
        Some(self)
    }
}

impl<W: Clone + Save + Load, I, F: FnMut(&mut W, &I) -> R, R> Past for Recorded<'_, W, I, F> {
    fn steps(&self) -> u64 {
        self.0.steps()
    }

    fn seek(&mut self, step: u64) -> Result<(), String> {
        replaying(&mut || self.0.seek(step))
    }

    fn advance(&mut self) -> Result<(), String> {
        replaying(&mut || self.0.advance().map(drop))
    }

    fn why(&self, question: Question<'_>) -> Result<Why, TimelineError> {
        match question {
            Question::Value(Place { entity, name, path }) => self.0.why_named(*entity, name, path),
            Question::Despawned(entity) => self.0.why_despawned(entity),
            Question::Spawned(entity) => self.0.why_spawned(entity),
        }
    }

    fn look_back(&self, time: Duration, visit: &mut dyn FnMut(u64, &dyn AnyWorld)) -> u64 {
        self.0.look_back(time, |step, world| visit(step, world.as_any_world()))
    }
}
