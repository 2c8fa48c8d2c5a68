//! The keyframes of a timeline: when to take one, which to keep, and the way from them to any step.

use super::error::TimelineError;
use super::keyframe::Keyframe;
use crate::base::stopwatch::Stopwatch;
use crate::engine::state::State;
use crate::save::checksum::checksum;
use crate::save::error::SaveError;
use crate::save::replay::Replay;
use std::collections::BTreeMap;
use std::time::Duration;

/// The least that is played between two keyframes.
const LEAST_GAP: Duration = Duration::from_millis(8);
/// The same, as a multiple of what taking one costs.
const GAP_PER_COST: u32 = 16;
/// How many stay beside the edits, whatever the memory.
const FEWEST_KEYFRAMES: usize = 4;
/// A step counts for this at least, so that keyframes are taken where no clock runs.
const LEAST_STEP: Duration = Duration::from_micros(8);

/// A world that can play the recorded steps.
pub(super) trait Stage {
    fn state(&mut self) -> &mut State;
    /// Plays the step that has this number, counted from 1.
    fn play(&mut self, step: u64);
    fn save(&self) -> Result<Vec<u8>, SaveError>;
}

pub(super) struct History {
    pub(super) steps: u64,
    pub(super) present: u64,
    /// How many steps have ever been played. Only a loaded replay has more.
    pub(super) reached: u64,
    /// Whether the world is not the recorded one, after a divergence or a replayed panic.
    pub(super) is_astray: bool,
    /// By step, the start first.
    pub(super) keyframes: Vec<Keyframe>,
    /// By step, before any edit there: those of a loaded replay, and of keyframes that are no clones.
    pub(super) checksums: BTreeMap<u64, u64>,
    /// The checksums of the definitions that a loaded replay was recorded with.
    pub(super) contents: Vec<u64>,
    /// The steps that have panicked. Each is followed by an edit, and is played again only if it is past
    /// those that have been `reached`.
    pub(super) panics: Vec<u64>,
    pub(super) patience: Duration,
    memory: usize,
    input_size: usize,
    /// How long the world has played since it was at a keyframe.
    played: Duration,
    /// What the last keyframes cost to take. The least counts, since any may have been interrupted.
    costs: [Duration; 3],
}

impl History {
    pub(super) fn new(start: &State, input_size: usize) -> Self {
        let mut history = Self {
            steps: 0,
            present: 0,
            reached: 0,
            is_astray: false,
            keyframes: Vec::new(),
            checksums: BTreeMap::new(),
            contents: Vec::new(),
            panics: Vec::new(),
            patience: Duration::from_secs(1),
            memory: 60_000_000,
            input_size,
            played: Duration::ZERO,
            costs: [Duration::MAX; 3],
        };
        history.keep(0, true, start);
        history
    }

    pub(super) fn add_loaded_edit(&mut self, step: u64, state: &State) {
        self.keep(step, true, state);
    }

    /// Goes on from the start of `replay`, whose edits have been added.
    pub(super) fn take_up(&mut self, steps: u64, replay: Replay) {
        (self.steps, self.checksums, self.contents) = (steps, replay.checksums, replay.contents);
        self.panics = replay.panics;
    }

    /// The place of the last keyframe at or before `step`.
    pub(super) fn keyframe_for(&self, step: u64) -> usize {
        self.keyframes.partition_point(|keyframe| keyframe.step <= step) - 1
    }

    /// The last step that can be replayed from the keyframe `at`, without passing the next or `until`.
    pub(super) fn end_of_stretch(&self, at: usize, until: u64) -> u64 {
        let end = self.keyframes.get(at + 1).map_or(until, |next| next.step.min(until));
        end - u64::from(end > self.keyframes[at].step && self.panics.contains(&end))
    }

    /// Makes the present step a new last one.
    #[inline]
    pub(super) fn begin_step(&mut self, state: &State) {
        if self.is_astray {
            self.note_edit(state);
        } else if self.present != self.steps {
            self.drop_future();
        }
        self.present += 1;
        (self.steps, self.reached) = (self.present, self.present);
    }

    /// The step has taken `time`, or has panicked.
    #[inline]
    pub(super) fn end_step(&mut self, state: &State, time: Option<Duration>) {
        let Some(time) = time else {
            self.panics.push(self.present);
            return self.note_edit(state);
        };
        self.played += time.max(LEAST_STEP);
        self.keep_if_due(state);
    }

    pub(super) fn note_edit(&mut self, state: &State) {
        self.drop_future();
        if std::mem::take(&mut self.is_astray) {
            self.checksums.remove(&self.present);
        }
        self.keep(self.present, true, state);
    }

    fn drop_future(&mut self) {
        (self.steps, self.reached) = (self.present, self.present);
        self.keyframes.truncate(self.keyframe_for(self.present) + 1);
        self.checksums.split_off(&(self.present + 1));
        self.panics.retain(|&step| step <= self.present);
    }

    pub(super) fn seek(&mut self, stage: &mut dyn Stage, step: u64) -> Result<(), TimelineError> {
        if step > self.steps {
            return Err(TimelineError::PastEnd { step, steps: self.steps });
        }
        let is_at_keyframe = self.keyframes[self.keyframe_for(self.present)].step == self.present;
        if step < self.present && self.present == self.reached && !is_at_keyframe && !self.is_astray
        {
            self.keep(self.present, false, stage.state());
        }
        let base = self.keyframe_for(step.min(self.reached));
        if self.is_astray || !(self.keyframes[base].step..=step).contains(&self.present) {
            self.go_to_keyframe(stage, base);
        }
        (self.present..step).try_for_each(|_| self.play_next(stage))
    }

    pub(super) fn advance(&mut self, stage: &mut dyn Stage) -> Result<(), TimelineError> {
        if self.is_astray {
            self.seek(stage, self.present)?;
        }
        if self.present == self.steps { Ok(()) } else { self.play_next(stage) }
    }

    fn go_to_keyframe(&mut self, stage: &mut dyn Stage, at: usize) {
        self.is_astray = true;
        self.keyframes[at].restore(stage.state());
        (self.present, self.played, self.is_astray) =
            (self.keyframes[at].step, Duration::ZERO, false);
    }

    fn play_next(&mut self, stage: &mut dyn Stage) -> Result<(), TimelineError> {
        let (step, clock) = (self.present + 1, Stopwatch::start());
        self.is_astray = true;
        let is_new = step > self.reached;
        if !self.panics.contains(&step) {
            stage.play(step);
        } else if is_new {
            self.retry_panic(stage, step);
        }
        (self.present, self.played) = (step, self.played + clock.elapsed().max(LEAST_STEP));
        if is_new && self.checksums.get(&step).is_some_and(|&it| it != checksum(stage.state())) {
            return Err(self.divergence(stage.state(), step));
        }
        (self.reached, self.is_astray) = (self.reached.max(step), false);
        match self.keyframe_for(step) {
            at if self.keyframes[at].step != step && is_new => self.keep_if_due(stage.state()),
            at if self.keyframes[at].step != step => {}
            at if self.keyframes[at].is_edit => self.go_to_keyframe(stage, at),
            _ => self.played = Duration::ZERO,
        }
        Ok(())
    }

    /// Plays a step of a loaded replay that has panicked. If it does so again, later seeks pass it by. If
    /// not, what it left then is forgotten.
    fn retry_panic(&mut self, stage: &mut dyn Stage, step: u64) {
        self.reached = step;
        stage.play(step);
        self.panics.retain(|&other| other != step);
        self.keyframes.remove(self.keyframe_for(step));
    }

    fn divergence(&self, state: &State, step: u64) -> TimelineError {
        let checked = self.checksums.range(..step).next_back().map_or(0, |it| *it.0);
        let edited = self.keyframes.iter().rfind(|it| it.is_edit && it.step < step);
        let own = self.keyframes[0].content_checksum(state);
        TimelineError::Diverged {
            step,
            agreed: checked.max(edited.map_or(0, |keyframe| keyframe.step)),
            other_content: self.contents.iter().any(|&content| Some(content) != own),
        }
    }

    pub(super) fn look_back(&self, stage: &mut dyn Stage, time: Duration) -> u64 {
        let clock = Stopwatch::start();
        for at in (0..=self.keyframe_for(self.present.saturating_sub(1))).rev() {
            let keyframe = &self.keyframes[at];
            keyframe.restore(stage.state());
            (keyframe.step..self.end_of_stretch(at, self.present))
                .for_each(|it| stage.play(it + 1));
            if clock.elapsed() >= time {
                return keyframe.step;
            }
        }
        0
    }

    #[inline]
    fn keep_if_due(&mut self, state: &State) {
        let cost = self.costs.into_iter().min().unwrap_or_default();
        if self.played >= LEAST_GAP.max(cost.saturating_mul(GAP_PER_COST)) {
            self.keep(self.present, false, state);
        }
    }

    /// Takes a keyframe, in the place of any at that step.
    fn keep(&mut self, step: u64, is_edit: bool, state: &State) {
        let clock = Stopwatch::start();
        let mut keyframe = Keyframe::new(step, is_edit, std::mem::take(&mut self.played), state);
        match self.keyframes.binary_search_by_key(&step, |keyframe| keyframe.step) {
            Ok(at) => {
                keyframe.lead_in = self.keyframes[at].lead_in;
                self.keyframes[at] = keyframe;
            }
            Err(at) => self.keyframes.insert(at, keyframe),
        }
        self.fit();
        self.costs.rotate_left(1);
        self.costs[2] = clock.elapsed();
    }

    pub(super) fn set_memory_budget(&mut self, bytes: usize) {
        self.memory = bytes;
        self.fit();
    }

    /// Shrinks the oldest keyframes, and then thins them, until all fit in the memory.
    fn fit(&mut self) {
        // A `Vec` has room for up to twice its items.
        let inputs = (self.steps as usize).next_power_of_two().saturating_mul(self.input_size);
        let room = self.memory.saturating_sub(inputs + 32 * self.checksums.len());
        let mut weight: usize = self.keyframes.iter().map(|keyframe| keyframe.weight).sum();
        for keyframe in self.keyframes.iter_mut().filter(|keyframe| keyframe.can_shrink) {
            if weight <= room {
                return;
            }
            weight -= keyframe.weight;
            let checksum = keyframe.shrink();
            weight += keyframe.weight;
            self.checksums.extend(checksum.map(|checksum| (keyframe.step, checksum)));
        }
        let spare =
            self.keyframes.iter().filter(|it| !it.is_edit).count().saturating_sub(FEWEST_KEYFRAMES);
        for _ in 0..spare {
            if weight <= room {
                return;
            }
            let Some(at) = self.least_missed() else { return };
            let gone = self.keyframes.remove(at);
            self.keyframes[at].lead_in += gone.lead_in;
            weight -= gone.weight;
        }
    }

    /// The keyframe without which a seek would be slowed least. Gaps grow with the root of their age.
    fn least_missed(&self) -> Option<usize> {
        let last = self.keyframes.last()?.step;
        let loss = |(at, [keyframe, next]): (usize, &[Keyframe; 2])| {
            let gap = (keyframe.lead_in + next.lead_in).as_secs_f64();
            (!keyframe.is_edit).then(|| (at, gap * gap / (last - keyframe.step) as f64))
        };
        let losses = self.keyframes.array_windows().enumerate().filter_map(loss);
        losses.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(at, _)| at)
    }
}
