//! Built-in events that are heard at once, by the Behaviors of one entity and by every System.
#![allow(unsafe_code)]
#![allow(missing_docs, reason = "this is hidden, for generated code")]

use super::observer::{self, Activity, Heading};
use super::participant::Listener;
use super::registry::Registry;
use super::state::State;
use crate::base::dropped::Refusal;
use crate::base::entity::Entity;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Happening {
    Added,
    Removing,
    Despawning,
    SwitchedOff,
    SwitchedOn,
    Linked,
    Unlinked,
    LinkRefused,
    Imported,
}

/// Why a link was cut.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum UnlinkReason {
    /// Someone asked for that.
    Removed,
    /// One of its ends got a new link in its place.
    Replaced,
    /// One of its ends was despawned.
    Despawned,
}

/// What each such event is made from. Only those about links have any use for it.
#[derive(Clone, Copy)]
pub struct Notice {
    pub(crate) source: Entity,
    pub(crate) target: Entity,
    pub(crate) reason: UnlinkReason,
    pub(crate) refusal: Refusal,
}

impl Notice {
    pub(crate) const BLANK: Self = Self {
        source: Entity::DEAD,
        target: Entity::DEAD,
        reason: UnlinkReason::Removed,
        refusal: Refusal::Dead,
    };
}

pub(crate) type NoticeHook = Box<dyn Fn(&mut State, &Notice, Entity) + Send + Sync>;

pub(crate) enum Ear {
    /// Its channel is that of a notice.
    Compiled(Listener),
    Hook(NoticeHook),
}

/// One type's handler for one happening.
pub(crate) struct Hearer {
    pub(crate) happening: Happening,
    pub(crate) index: u32,
    pub(super) ear: Ear,
}

impl Registry {
    /// Those who hear what happens with the type `about`, or what is about no type. They are by index.
    #[inline]
    pub(crate) fn hearers(&self, about: Option<u32>) -> &[Hearer] {
        about.map_or(&self.hearers, |index| &self.entry(index).hearers)
    }

    /// Makes the type `index` hear a happening. A compiled ear is that of a notice, and of this world.
    pub(crate) fn add_hearer(
        &mut self,
        index: u32,
        happening: Happening,
        about: Option<u32>,
        ear: Ear,
    ) {
        let list = match about {
            Some(about) => &mut self.entry_mut(about).hearers,
            None => &mut self.hearers,
        };
        list.insert(list.partition_point(|it| it.index <= index), Hearer { happening, index, ear });
    }
}

/// Tells of something that has no details and concerns one live `entity`.
#[inline]
pub(crate) fn announce(
    state: &mut State,
    happening: Happening,
    about: Option<u32>,
    entity: Entity,
) {
    if !state.registry.hearers(about).is_empty() {
        tell(state, happening, about, &Notice::BLANK, &[entity]);
    }
}

/// Tells the Behaviors of each of the live `entities` in turn. Systems hear it once, with the first.
pub(crate) fn tell(
    state: &mut State,
    happening: Happening,
    about: Option<u32>,
    notice: &Notice,
    entities: &[Entity],
) {
    let registry = state.registry;
    for at in 0..entities.len().max(1) {
        let entity = entities.get(at).copied();
        for hearer in registry.hearers(about).iter().filter(|it| it.happening == happening) {
            let is_system = registry.entry(hearer.index).sort.is_single();
            observer::enter(
                state,
                Activity::Notice(hearer.index, Heading::Other(happening, about)),
            );
            let mut calls = 0;
            match (&hearer.ear, entity) {
                (Ear::Compiled(_), _) if is_system && at != 0 => {}
                (Ear::Compiled(listener), _) => {
                    let mut notice = *notice;
                    // SAFETY: the listener is from the registry of `state`, and takes a notice.
                    calls = unsafe { listener.call(state, (&raw mut notice).cast(), entity).calls };
                }
                (Ear::Hook(hook), Some(entity)) => hook(state, notice, entity),
                (Ear::Hook(_), None) => {}
            }
            observer::leave(state, calls);
        }
    }
}
