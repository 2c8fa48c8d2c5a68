//! Finding the step of a change, and following its causes back through timers.
//!
//! The past is replayed stretch by stretch, the latest first, with a witness that only notices changes.
//! The one step that is found is then played once more, with a witness that takes notes.

use super::error::TimelineError;
use super::history::{History, Stage};
use super::subject::{Reading, Subject};
use super::why::{Cause, Happened, Originator, Why};
use super::witness::{Account, Witness};
use crate::base::stopwatch::Stopwatch;
use crate::engine::observer::{Activity, Observer};
use crate::engine::state::{State, unpoisoned};
use crate::host::inspection::definition_of;
use crate::save::checksum::checksum;
use std::ops::Range;
use std::sync::{Arc, Mutex};

/// Through how many timers a chain is followed however long that takes, and at most.
const TIMERS: Range<usize> = 2..32;

struct Search<'a> {
    history: &'a History,
    stage: &'a mut dyn Stage,
    present: &'a State,
    clock: Stopwatch,
    skimmed: Option<Range<u64>>,
}

/// `present` is the timeline's own world, and `stage` has a copy.
pub(super) fn answer(
    history: &History,
    stage: &mut dyn Stage,
    present: &State,
    subject: Subject,
) -> Result<Why, TimelineError> {
    let (entity, now) = (subject.entity(), subject.read(present));
    let owner = entity.map_or("the world".to_owned(), |entity| format!("entity {entity}"));
    let refuse =
        |cause: &str| Err(TimelineError::Unanswerable { cause: format!("{owner} {cause}") });
    let (happened, name) = match (&subject, now) {
        (_, Reading::Unborn) => return refuse("has not been spawned at this step"),
        (Subject::Death(_), Reading::Present(_)) => return refuse("is alive"),
        (Subject::Value(watched), _) => (Happened::Changed, Some(watched.title())),
        (Subject::Death(_), _) => (Happened::Despawned, None),
        _ => (Happened::Spawned, None),
    };
    let mut search = Search { history, stage, present, clock: Stopwatch::start(), skimmed: None };
    let found =
        search.last_change(&subject, history.present, Some(now).filter(|_| !history.is_astray))?;
    let skimmed = search.skimmed.take();
    let Some((step, mut account)) = found else {
        let (reading, after, definition) = history.keyframes[0].with_state(present, |state| {
            (subject.read(state), subject.show(state), definition_at(state, &subject))
        });
        return match (reading, name) {
            (Reading::Unborn | Reading::Absent | Reading::Dead, Some(name)) => {
                refuse(&format!("has had no `{name}` in this recording"))
            }
            (Reading::Unborn, None) => refuse("was promised, but never spawned"),
            (_, name) => Ok(Why {
                happened,
                entity,
                definition: definition.map(String::from),
                name,
                step: 0,
                before: None,
                after,
                by: Originator::start(),
                chain: Vec::new(),
                is_whole: true,
                skimmed,
            }),
        };
    };
    let is_whole = search.follow_timers(&mut account, step)?;
    let Account { values: [before, after], definition, by, chain, .. } = account;
    let definition = definition.map(String::from);
    Ok(Why {
        happened,
        entity,
        definition,
        name,
        step,
        before,
        after,
        by,
        chain,
        is_whole,
        skimmed,
    })
}

fn definition_at(state: &State, subject: &Subject) -> Option<&'static str> {
    definition_of(state, subject.entity()?)
}

/// A step may replace its whole world, and drop the observer with it.
struct Shared(Arc<Mutex<Witness>>);

impl Observer for Shared {
    fn enter(&mut self, state: &mut State, activity: Activity<'_>) {
        unpoisoned(self.0.lock()).enter(state, activity);
    }

    fn leave(&mut self, state: &mut State, calls: u64) {
        unpoisoned(self.0.lock()).leave(state, calls);
    }
}

impl Search<'_> {
    /// Adds to the chain of `account`, which is of `step`, the causes of its timer, and so on. Returns
    /// whether that has led to an origin.
    fn follow_timers(
        &mut self,
        account: &mut Account,
        mut step: u64,
    ) -> Result<bool, TimelineError> {
        for followed in 0.. {
            let Some(timer) = account.timer.take() else { break };
            let is_late = self.clock.elapsed() > self.history.patience.saturating_mul(3) / 2;
            if followed == TIMERS.end || followed >= TIMERS.start && is_late {
                return Ok(false);
            }
            let Some((set_in, start)) = self.last_change(&Subject::Timer(timer), step, None)?
            else {
                return Ok(false);
            };
            let event = account.chain.last_mut().expect("a timer has sent an event");
            let bare = start.chain.is_empty().then(|| Cause {
                step: set_in,
                what: format!("start a timer for {}", event.what),
                by: start.by.clone(),
                ..event.clone()
            });
            event.by = start.by;
            account.chain.extend(bare.into_iter().chain(start.chain));
            (account.timer, step) = (start.timer, set_in);
        }
        Ok(true)
    }

    fn reading_at(&self, keyframe: usize, subject: &Subject) -> Reading {
        self.history.keyframes[keyframe].with_state(self.present, |state| subject.read(state))
    }

    /// The last change to `subject` up to the step `until`, after which it reads `later` if that is known.
    fn last_change(
        &mut self,
        subject: &Subject,
        until: u64,
        mut later: Option<Reading>,
    ) -> Result<Option<(u64, Account)>, TimelineError> {
        let history = self.history;
        let mut next = Some(history.keyframe_for(until));
        while let Some(mut at) = next {
            let reading = self.reading_at(at, subject);
            let is_certain = subject.stays_at(reading);
            let is_late =
                self.clock.elapsed() >= history.patience && matches!(subject, Subject::Value(_));
            if later == Some(reading) && (is_certain || is_late) {
                let end = history.keyframes.get(at + 1).map_or(until, |it| it.step.min(until));
                at = self.first_alike(at, subject, reading);
                let steps = history.keyframes[at].step + 1..end + 1;
                if !is_certain && !steps.is_empty() {
                    self.skimmed =
                        Some(steps.start..self.skimmed.as_ref().map_or(steps.end, |it| it.end));
                }
            } else if let Some(found) = self.in_stretch(subject, at, until, later)? {
                return Ok(Some(found));
            }
            (next, later) = (at.checked_sub(1), Some(reading));
        }
        Ok(None)
    }

    /// A keyframe since the last edit, at or before `at`, which has the `reading` of that one while the
    /// one before it has not.
    fn first_alike(&self, mut at: usize, subject: &Subject, reading: Reading) -> usize {
        let edits = self.history.keyframes[..=at].iter().rposition(|keyframe| keyframe.is_edit);
        let (mut floor, mut stride) = (edits.unwrap_or(0), 1);
        while at > floor {
            let probe = at.saturating_sub(stride).max(floor);
            if self.reading_at(probe, subject) == reading {
                (at, stride) = (probe, stride * 2);
            } else {
                (floor, stride) = (probe + 1, (at - probe).div_ceil(2));
            }
        }
        at
    }

    /// The last change from the keyframe `at` to the next, or to `until`.
    fn in_stretch(
        &mut self,
        subject: &Subject,
        at: usize,
        until: u64,
        later: Option<Reading>,
    ) -> Result<Option<(u64, Account)>, TimelineError> {
        let (keyframes, end) = (&self.history.keyframes, self.history.end_of_stretch(at, until));
        let (start, next) = (&keyframes[at], keyframes.get(at + 1).filter(|it| it.step <= until));
        start.restore(self.stage.state());
        let (witness, last) = self.watch(subject, start.step + 1..end + 1, false);
        let diverged =
            TimelineError::Diverged { step: end, agreed: start.step, other_content: false };
        let state = &*self.stage.state();
        if let Some(edit) = next.filter(|next| next.is_edit) {
            let has_panicked = self.history.panics.contains(&edit.step);
            let edited = edit.with_state(state, |edited| {
                subject.is_change(witness.reading(), subject.read(edited)).then(|| Account {
                    values: [state, edited].map(|state| subject.show(state)),
                    definition: definition_at(edited, subject).or(definition_at(state, subject)),
                    by: if has_panicked { Originator::panic() } else { Originator::host() },
                    chain: Vec::new(),
                    timer: None,
                })
            });
            if let Some(account) = edited {
                return Ok(Some((edit.step, account)));
            }
        } else if let Some(later) = later {
            let recorded =
                || next.map_or_else(|| checksum(self.present), |it| it.with_state(state, checksum));
            if witness.reading() != later || last.is_some() && checksum(state) != recorded() {
                return Err(diverged);
            }
        }
        let Some(step) = last else { return Ok(None) };
        start.restore(self.stage.state());
        (start.step + 1..step).for_each(|earlier| self.stage.play(earlier));
        let (witness, _) = self.watch(subject, step..step + 1, true);
        let account = witness.account(self.present.registry, step).ok_or(diverged)?;
        Ok(Some((step, account)))
    }

    /// Plays `steps` before a witness. Returns that, and the last step that has changed `subject`.
    fn watch(
        &mut self,
        subject: &Subject,
        steps: Range<u64>,
        takes_notes: bool,
    ) -> (Witness, Option<u64>) {
        let witness = Arc::new(Mutex::new(Witness::new(subject, self.stage.state(), takes_notes)));
        let mut last = None;
        for step in steps {
            self.stage.state().observer = Some(Box::new(Shared(Arc::clone(&witness))));
            self.stage.play(step);
            self.stage.state().observer = None;
            last = unpoisoned(witness.lock()).end_step(self.stage.state()).then_some(step).or(last);
        }
        let unused = Witness::new(subject, self.stage.state(), false);
        (std::mem::replace(&mut *unpoisoned(witness.lock()), unused), last)
    }
}
