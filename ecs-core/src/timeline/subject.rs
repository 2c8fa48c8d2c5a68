//! What a question is about, and how a change to it is noticed.

use super::error::TimelineError;
use crate::base::entity::Entity;
use crate::engine::observer::Activity;
use crate::engine::registry::Registry;
use crate::engine::state::State;
use crate::host::any_world::{self, AnyWorld};
use crate::host::inspection::InspectedValue;
use crate::mail::timers::Timer;
use crate::reflect::descriptor::descriptors;
use crate::reflect::digest::digest;

#[derive(Clone)]
pub(super) enum Subject {
    Value(Watched),
    Birth(Entity),
    Death(Entity),
    /// The start of a timer.
    Timer(Timer),
}

#[derive(Clone)]
pub(super) struct Watched {
    pub(super) entity: Option<Entity>,
    /// Its type, or the one that carries it if it `is_foreign`.
    index: u32,
    is_foreign: bool,
    name: String,
    /// The way to one of its fields.
    path: Vec<String>,
}

/// As much of a subject as tells whether it has changed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reading {
    Unborn,
    Dead,
    Absent,
    /// With the hash of a value.
    Present(u64),
}

impl Watched {
    /// Its name and its path, such as `Health.lost`.
    pub(super) fn title(&self) -> String {
        [std::slice::from_ref(&self.name), &self.path].concat().join(".")
    }

    fn show(&self, state: &State) -> Option<InspectedValue> {
        let whole = match self.is_foreign {
            true => AnyWorld::get(state, self.entity, &self.name)?,
            false => {
                let slot = any_world::slot_of(state, self.entity, self.index)?;
                InspectedValue::of(state, self.index, state.columns[self.index as usize].get(slot)?)
            }
        };
        if self.path.is_empty() {
            return Some(whole);
        }
        let field = whole.data?.at(&self.path)?.clone();
        Some(InspectedValue::foreign((self.title(), field)))
    }

    fn hash(&self, state: &State) -> Option<u64> {
        if self.is_foreign || !self.path.is_empty() {
            return self.show(state).map(|value| digest(&value.data));
        }
        let slot = any_world::slot_of(state, self.entity, self.index)?;
        let writing = descriptors(state.registry)[self.index as usize].writing?;
        Some(digest((writing.view)(state.columns[self.index as usize].get(slot)?)))
    }
}

impl Subject {
    pub(super) fn listed(
        registry: &Registry,
        entity: Option<Entity>,
        index: u32,
        path: &[String],
    ) -> Result<Self, TimelineError> {
        let name = registry.name(index);
        if registry.is_transient(index) {
            return Err(TimelineError::Unanswerable {
                cause: format!("`{name}` is transient, so it has no past"),
            });
        }
        Ok(Self::Value(Watched { entity, index, is_foreign: false, name, path: path.to_vec() }))
    }

    pub(super) fn named(
        state: &State,
        entity: Option<Entity>,
        name: &str,
        path: &[String],
    ) -> Result<Self, TimelineError> {
        any_world::sort_of(state, name)
            .map_err(|it| TimelineError::Unanswerable { cause: it.to_string() })?;
        if let Some(index) = any_world::listed(state, name) {
            return Self::listed(state.registry, entity, index, path);
        }
        let [index, ..] = state.registry.foreign_parts().expect("it is not listed").carriers();
        let (name, path) = (name.to_owned(), path.to_vec());
        Ok(Self::Value(Watched { entity, index, is_foreign: true, name, path }))
    }

    pub(super) fn entity(&self) -> Option<Entity> {
        match *self {
            Self::Value(Watched { entity, .. }) => entity,
            Self::Birth(entity) | Self::Death(entity) => Some(entity),
            Self::Timer(_) => None,
        }
    }

    pub(super) fn read(&self, state: &State) -> Reading {
        if let Some(entity) = self.entity().filter(|&entity| !state.contains(entity)) {
            let is_past = state.entities.slots.generation(entity.slot()) > entity.generation();
            return if is_past { Reading::Dead } else { Reading::Unborn };
        }
        match self {
            Self::Value(watched) => watched.hash(state).map_or(Reading::Absent, Reading::Present),
            &Self::Timer(timer) if !state.timers.is_running(timer) => Reading::Absent,
            _ => Reading::Present(0),
        }
    }

    pub(super) fn show(&self, state: &State) -> Option<InspectedValue> {
        if let Self::Value(watched) = self { watched.show(state) } else { None }
    }

    /// Whether going from `old` to `new` is what the question is about.
    pub(super) fn is_change(&self, old: Reading, new: Reading) -> bool {
        let (was, is) = (matches!(old, Reading::Present(_)), matches!(new, Reading::Present(_)));
        match self {
            Self::Value(_) => old != new && (is || was && new == Reading::Absent),
            Self::Birth(_) | Self::Timer(_) => is && !was,
            Self::Death(_) => was && !is,
        }
    }

    /// Whether steps that start and end with `reading` cannot have changed it in between.
    pub(super) fn stays_at(&self, reading: Reading) -> bool {
        match (self, reading) {
            (_, Reading::Unborn | Reading::Dead) => true,
            (Self::Value(_), _) | (Self::Timer(_), Reading::Absent) => false,
            _ => true,
        }
    }

    /// Whether `activity` can change it, apart from what lies within that.
    pub(super) fn is_open_to(&self, registry: &Registry, activity: Activity<'_>) -> bool {
        let Self::Value(watched) = self else { return true };
        let writes = |by: u32| {
            by == watched.index || registry.entry(by).uses.writes.contains(&watched.index)
        };
        match activity {
            Activity::Call | Activity::Timer(_) => false,
            Activity::Request(header) => watched.entity.is_some() && !header.op.is_event(),
            Activity::Despawn(_) => watched.entity.is_some(),
            Activity::Update(by) | Activity::Handler(by) | Activity::Notice(by, _) => writes(by),
            Activity::Foreign(_) => {
                registry.foreign_parts().is_some_and(|it| writes(it.carriers()[0]))
            }
        }
    }
}
