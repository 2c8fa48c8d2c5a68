//! How long each type's turns take.

use crate::base::stopwatch::Stopwatch;
use crate::engine::observer::{Activity, Observer};
use crate::engine::state::State;
use std::any::Any;
use std::time::Duration;

/// Where a world's time has gone since its profile was started.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Profile {
    /// How many calls of `tick`, `flush` and `run` there were.
    pub runs: u64,
    /// The time that those took, which includes that of the `entries`.
    pub time: Duration,
    /// Each type that has had a turn, in the order of the world's lists, and then each script.
    pub entries: Vec<ProfileEntry>,
}

/// The turns of one Behavior, System, Attribute or script.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ProfileEntry {
    /// Its name.
    pub name: String,
    /// On how many entities its `update` was due, summed over its steps.
    pub updates: u64,
    /// The time of those, without that of the requests that they made.
    pub update_time: Duration,
    /// How often its handlers and interceptors were called.
    pub events: u64,
    /// The time of those, in the same way.
    pub event_time: Duration,
}

impl ProfileEntry {
    fn of(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }
}

struct Profiler {
    clock: Stopwatch,
    /// By index, and then the foreign ones.
    profile: Profile,
    open: Vec<Open>,
}

/// An activity that has been entered.
struct Open {
    began: Duration,
    account: Account,
}

#[derive(Clone, Copy)]
enum Account {
    Run,
    Updates(usize),
    Events(usize),
    /// The turn of a carrier, in which foreign parts have theirs: those of `update`, or others.
    Carrier {
        updates: bool,
    },
    Nobody,
}

impl Profiler {
    fn foreign(&mut self, state: &State, name: &str) -> usize {
        let (entries, listed) = (&mut self.profile.entries, state.registry.entries.len());
        let known = entries[listed..].iter().position(|entry| entry.name == name);
        known.map(|at| listed + at).unwrap_or_else(|| {
            entries.push(ProfileEntry::of(name));
            entries.len() - 1
        })
    }
}

impl Observer for Profiler {
    fn enter(&mut self, state: &mut State, activity: Activity<'_>) {
        let is_carrier = |index| state.registry.entry(index).hooks.step.is_some();
        let account = match activity {
            Activity::Call => {
                self.open.clear();
                Account::Run
            }
            Activity::Update(index) if is_carrier(index) => Account::Carrier { updates: true },
            Activity::Update(index) => Account::Updates(index as usize),
            Activity::Handler(index) | Activity::Notice(index, _) if is_carrier(index) => {
                Account::Carrier { updates: false }
            }
            Activity::Handler(index) | Activity::Notice(index, _) => {
                Account::Events(index as usize)
            }
            Activity::Foreign(name) => match self.open.last().map(|open| open.account) {
                Some(Account::Carrier { updates: true }) => {
                    Account::Updates(self.foreign(state, name))
                }
                _ => Account::Events(self.foreign(state, name)),
            },
            Activity::Timer(_) | Activity::Request(_) | Activity::Despawn(_) => Account::Nobody,
        };
        let is_timed = !matches!(account, Account::Nobody | Account::Carrier { .. });
        let began = if is_timed { self.clock.elapsed() } else { Duration::ZERO };
        self.open.push(Open { began, account });
    }

    fn leave(&mut self, _: &mut State, calls: u64) {
        let Some(Open { began, account }) = self.open.pop() else { return };
        let Profile { runs, time, entries } = &mut self.profile;
        let (count, time, calls) = match account {
            Account::Run => (runs, time, 1),
            Account::Updates(at) => {
                let entry = &mut entries[at];
                (&mut entry.updates, &mut entry.update_time, calls)
            }
            Account::Events(at) => {
                let entry = &mut entries[at];
                (&mut entry.events, &mut entry.event_time, calls)
            }
            Account::Carrier { .. } | Account::Nobody => return,
        };
        if calls != 0 {
            *count += calls;
            *time += self.clock.elapsed() - began;
        }
    }
}

fn profiler(state: &State) -> Option<&Profiler> {
    (state.observer.as_deref()? as &dyn Any).downcast_ref()
}

pub(super) fn set(state: &mut State, is_on: bool) {
    // A timeline's own instrument stays.
    if state.observer.is_some() && profiler(state).is_none() {
        return;
    }
    state.observer = is_on.then(|| {
        let entries = state.registry.entries.iter().map(|it| ProfileEntry::of(it.name)).collect();
        let profile = Profile { entries, ..Profile::default() };
        Box::new(Profiler { clock: Stopwatch::start(), profile, open: Vec::new() }) as _
    });
}

pub(super) fn get(state: &State) -> Option<Profile> {
    let mut profile = profiler(state)?.profile.clone();
    profile.entries.retain(|entry| entry.updates + entry.events != 0);
    Some(profile)
}
