//! Recording a game, going back in it, and asking why a value is what it is.
//!
//! ```
//! use ecs_core::{prelude::*, timeline::*};
//! use serde::{Deserialize, Serialize};
//!
//! #[attribute]
//! #[derive(Clone, Serialize, Deserialize)]
//! struct Height(f32);
//!
//! #[behavior(writes = Height)]
//! #[derive(Clone, Serialize, Deserialize)]
//! struct Grow;
//!
//! impl Update for Grow {
//!     fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
//!         me.height.0 += cx.dt();
//!     }
//! }
//!
//! #[world(attributes = Height, schedule = Grow)]
//! #[derive(Clone, Serialize, Deserialize)]
//! struct Game;
//!
//! let mut game = Game::new();
//! let fern = game.spawn((Height(0.0), Grow));
//! let mut timeline = Timeline::new(game, |game: &mut Game, dt: &f32| game.tick(*dt));
//! for dt in [1.0, 2.0, 0.0] {
//!     timeline.step(dt)?;
//! }
//! let why = timeline.why::<Height>(fern)?;
//! assert_eq!((why.step, &*why.by.name), (2, "Grow"));
//! timeline.seek(1)?;
//! assert_eq!(timeline.world().get::<Height>(fern).unwrap().0, 1.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod file;
mod history;
mod keyframe;
mod search;
mod subject;
mod why;
mod witness;

pub use error::TimelineError;
pub use why::{Cause, Happened, Originator, OriginatorKind, Why};

use crate::base::entity::Entity;
use crate::base::stopwatch::Stopwatch;
use crate::engine::schema::Listed;
use crate::engine::state::{State, unpoisoned};
use crate::logic::roles::{Component, Resource};
use crate::save::api::{Load, Save};
use crate::save::error::SaveError;
use crate::save::replay::{self, Replay};
use history::{History, Stage};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::convert::Infallible;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::Path;
use std::sync::Mutex;
use std::time::Duration;
use subject::Subject;

/// A world `W`, and all that has happened to it: an input `I` for each step, and the host's edits.
///
/// `F` plays one step. It is called again whenever the past is replayed, so what it does to the world
/// must depend on that world and the input alone. To name the type, make `F` a function pointer.
pub struct Timeline<W, I, F> {
    world: W,
    inputs: Vec<I>,
    /// Questions replay on a copy of the world, and borrow the timeline only to read it.
    play: Mutex<F>,
    history: History,
}

/// Is given a world, and the number of the step that it has just played.
type Visit<'a, W> = &'a mut dyn FnMut(u64, &W);

/// A world on which recorded steps are played again.
struct Replaying<'a, W, I, F, R> {
    world: &'a mut W,
    inputs: &'a [I],
    play: &'a Mutex<F>,
    /// What the last step returned.
    result: Option<R>,
    visit: Option<Visit<'a, W>>,
}

impl<W: Save, I, F: FnMut(&mut W, &I) -> R, R> Stage for Replaying<'_, W, I, F, R> {
    fn state(&mut self) -> &mut State {
        &mut self.world.__state_mut().state
    }

    fn play(&mut self, step: u64) {
        self.result =
            Some(unpoisoned(self.play.lock())(self.world, &self.inputs[step as usize - 1]));
        self.visit.iter_mut().for_each(|visit| visit(step, self.world));
    }

    fn save(&self) -> Result<Vec<u8>, SaveError> {
        self.world.to_bytes()
    }
}

impl<W: Clone + Save + Load, I, F: FnMut(&mut W, &I) -> R, R> Timeline<W, I, F> {
    /// Starts to record `world`. `play` is to play one step with one input, and to drain the outputs.
    pub fn new(world: W, play: F) -> Self {
        let history = History::new(&world.__state().state, size_of::<I>());
        Self { world, inputs: Vec::new(), play: Mutex::new(play), history }
    }

    /// The world, after [`present`](Self::present) steps and any edit there.
    pub fn world(&self) -> &W {
        &self.world
    }

    /// Ends the recording.
    pub fn into_world(self) -> W {
        self.world
    }

    /// How many steps are recorded.
    pub fn steps(&self) -> u64 {
        self.history.steps
    }

    /// How many of those the world has played.
    pub fn present(&self) -> u64 {
        self.history.present
    }

    /// Plays and records one step, and returns what `play` does. In the past, this drops the future.
    ///
    /// A step that panics is recorded too, so that a replay can show the panic.
    pub fn step(&mut self, input: I) -> R {
        self.inputs.truncate(self.history.present as usize);
        self.history.begin_step(&self.world.__state().state);
        self.inputs.push(input);
        let (play, input) = (unpoisoned(self.play.get_mut()), &self.inputs[self.inputs.len() - 1]);
        let clock = Stopwatch::start();
        let result = catch_unwind(AssertUnwindSafe(|| play(&mut self.world, input)));
        self.history.end_step(&self.world.__state().state, result.is_ok().then(|| clock.elapsed()));
        result.unwrap_or_else(|panic| resume_unwind(panic))
    }

    /// Changes the world from outside, and records the world that this leaves. In the past, this drops
    /// the future.
    pub fn edit<T>(&mut self, change: impl FnOnce(&mut W) -> T) -> T {
        let Ok(result) = self.try_edit(|world| Ok::<_, Infallible>(change(world)));
        result
    }

    /// As [`edit`](Self::edit), but nothing is recorded or dropped if `change` fails.
    ///
    /// # Errors
    /// That of `change`, which must then have left the world as it was.
    pub fn try_edit<T, E>(&mut self, change: impl FnOnce(&mut W) -> Result<T, E>) -> Result<T, E> {
        let result = catch_unwind(AssertUnwindSafe(|| change(&mut self.world)));
        if !matches!(result, Ok(Err(_))) {
            self.inputs.truncate(self.history.present as usize);
            self.history.note_edit(&self.world.__state().state);
        }
        result.unwrap_or_else(|panic| resume_unwind(panic))
    }

    /// The world, for what its checksum does not cover: its threads, its profile, the errors of its
    /// scripts and its transient types. Any other change makes the recording wrong.
    pub fn unrecorded(&mut self) -> &mut W {
        &mut self.world
    }

    /// Makes the world what it was after `step` steps.
    ///
    /// # Errors
    /// [`TimelineError::PastEnd`], and nothing has changed. [`TimelineError::Diverged`] in a loaded
    /// replay, and the world is as that step has left it.
    pub fn seek(&mut self, step: u64) -> Result<(), TimelineError> {
        self.on_world(&mut |history, stage| history.seek(stage, step)).map(drop)
    }

    /// Plays the next recorded step, if there is one, and returns what `play` does.
    ///
    /// # Errors
    /// [`TimelineError::Diverged`], as for [`seek`](Self::seek).
    pub fn advance(&mut self) -> Result<Option<R>, TimelineError> {
        self.on_world(&mut History::advance)
    }

    fn on_world(
        &mut self,
        work: &mut dyn FnMut(&mut History, &mut dyn Stage) -> Result<(), TimelineError>,
    ) -> Result<Option<R>, TimelineError> {
        let (world, play) = (&mut self.world, &self.play);
        let mut stage = Replaying { world, inputs: &self.inputs, play, result: None, visit: None };
        work(&mut self.history, &mut stage).map(|()| stage.result)
    }

    fn on_copy<T>(&self, visit: Option<Visit<'_, W>>, work: impl FnOnce(&mut dyn Stage) -> T) -> T {
        let (world, play) = (&mut self.world.clone(), &self.play);
        let visit = visit.map(|visit| visit as Visit<'_, W>);
        work(&mut Replaying { world, inputs: &self.inputs, play, result: None, visit })
    }

    fn ask(&self, subject: Result<Subject, TimelineError>) -> Result<Why, TimelineError> {
        let (subject, present) = (subject?, &self.world.__state().state);
        self.on_copy(None, |stage| search::answer(&self.history, stage, present, subject))
    }

    /// The last change to the `T` of `entity` up to the present step, and all that led to it. For a
    /// dead entity, it is the last while it lived. A write that leaves the value equal is no change.
    ///
    /// # Errors
    /// [`TimelineError::Unanswerable`] if the entity has not had a `T`, or that is transient.
    /// [`TimelineError::Diverged`] if the steps play differently the second time.
    pub fn why<T: Component + Listed<W>>(&self, entity: Entity) -> Result<Why, TimelineError> {
        self.ask(Subject::listed(W::__registry(), Some(entity), T::INDEX, &[]))
    }

    /// The same for a resource.
    ///
    /// # Errors
    /// As for [`why`](Self::why).
    pub fn why_resource<T: Resource + Listed<W>>(&self) -> Result<Why, TimelineError> {
        self.ask(Subject::listed(W::__registry(), None, T::INDEX, &[]))
    }

    /// The same for the type or the script `name`, or for the field of it that `path` leads to in its
    /// [`Data`](crate::host::Data). A resource or System has no `entity`.
    ///
    /// # Errors
    /// As for [`why`](Self::why).
    pub fn why_named(
        &self,
        entity: Option<Entity>,
        name: &str,
        path: &[String],
    ) -> Result<Why, TimelineError> {
        self.ask(Subject::named(&self.world.__state().state, entity, name, path))
    }

    /// How `entity` died.
    ///
    /// # Errors
    /// As for [`why`](Self::why), or if it is alive.
    pub fn why_despawned(&self, entity: Entity) -> Result<Why, TimelineError> {
        self.ask(Ok(Subject::Death(entity)))
    }

    /// How `entity`, alive or dead, came to be.
    ///
    /// # Errors
    /// As for [`why`](Self::why).
    pub fn why_spawned(&self, entity: Entity) -> Result<Why, TimelineError> {
        self.ask(Ok(Subject::Birth(entity)))
    }

    /// Replays the past on a copy, and calls `visit` after each step, before any edit there. It goes
    /// forwards through the latest stretch, then through the one before, until `time` has passed.
    /// Returns how many steps are before all that it has visited.
    pub fn look_back(&self, time: Duration, mut visit: impl FnMut(u64, &W)) -> u64 {
        self.on_copy(Some(&mut visit), |stage| self.history.look_back(stage, time))
    }

    /// Sets about how many bytes the recording may take. It starts as 60 million. Inputs, edits
    /// and four keyframes are kept even past it.
    pub fn set_memory_budget(&mut self, bytes: usize) {
        self.history.set_memory_budget(bytes);
    }

    /// Sets for how long a question may replay every step, and a save check every step. It starts as
    /// one second. See [`Why::skimmed`].
    pub fn set_patience(&mut self, patience: Duration) {
        self.history.patience = patience;
    }

    /// Lets a loaded replay play on whatever comes of it, as it has to once its bug has been fixed.
    pub fn forget_checksums(&mut self) {
        self.history.checksums.clear();
    }
}

/// Replay files.
impl<W, I, F, R> Timeline<W, I, F>
where
    W: Clone + Save + Load,
    I: Serialize + DeserializeOwned,
    F: FnMut(&mut W, &I) -> R,
{
    /// A replay of all the steps: a save of the start and of each edit, the inputs, and checksums.
    ///
    /// # Errors
    /// If a value or an input cannot be saved.
    pub fn to_bytes(&self) -> Result<Vec<u8>, SaveError> {
        let (inputs, present) = (replay::write_inputs(&self.inputs)?, &self.world.__state().state);
        self.on_copy(None, |stage| file::write(&self.history, stage, present, inputs))
    }

    /// Writes that to `path`, which is replaced in one step.
    ///
    /// # Errors
    /// As for [`to_bytes`](Self::to_bytes), or if the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), SaveError> {
        let path = path.as_ref();
        let written = self.to_bytes().and_then(|bytes| replay::write_file(path, &bytes));
        written.map_err(|error| error.at(path))
    }

    /// The timeline of a replay, at its start. `world` gives it definitions, scripts, threads and
    /// transient resources, as when it loads a save. Each step is checked when it is first played.
    ///
    /// # Errors
    /// If the replay is damaged or is another game's, as for loading a save.
    pub fn from_bytes(bytes: impl AsRef<[u8]>, mut world: W, play: F) -> Result<Self, SaveError> {
        let replay = Replay::from_bytes(bytes.as_ref())?;
        let inputs = replay::read_inputs::<I>(&replay.inputs);
        let load = |world: &mut W, step: u64, save: &[u8]| {
            world.load_bytes(save).map_err(|error| error.within(file::place(step)))
        };
        load(&mut world, 0, &replay.saves[&0])?;
        let (mut timeline, inputs) = (Self::new(world, play), inputs?);
        replay.expect_steps(inputs.len() as u64)?;
        let mut edited = timeline.world.clone();
        for (&step, save) in replay.saves.range(1..) {
            load(&mut edited, step, save)?;
            timeline.history.add_loaded_edit(step, &edited.__state().state);
        }
        timeline.history.take_up(inputs.len() as u64, replay);
        Ok(Self { inputs, ..timeline })
    }

    /// The same for the replay at `path`.
    ///
    /// # Errors
    /// As for [`from_bytes`](Self::from_bytes), or if the file cannot be read.
    pub fn load(path: impl AsRef<Path>, world: W, play: F) -> Result<Self, SaveError> {
        let path = path.as_ref();
        let loaded = replay::read_file(path).and_then(|bytes| Self::from_bytes(bytes, world, play));
        loaded.map_err(|error| error.at(path))
    }
}

impl<W, I, F> fmt::Debug for Timeline<W, I, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let History { present, steps, .. } = &self.history;
        f.debug_struct("Timeline")
            .field("present", present)
            .field("steps", steps)
            .finish_non_exhaustive()
    }
}
