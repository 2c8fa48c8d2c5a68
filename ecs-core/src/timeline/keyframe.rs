//! The world at one step, kept as a clone or as a save.

use crate::engine::state::State;
use crate::reflect::descriptor::descriptors;
use crate::save::api::{pack, unpack};
use crate::save::checksum::checksum;
use crate::save::replay::size_of_value;
use crate::storage::mask::PAGE;
use crate::storage::type_map::TypeMap;
use crate::world::snapshot;
use std::time::Duration;

/// How many values of a type are looked at, to guess what they all own.
const SAMPLES: usize = 4;

pub(super) struct Keyframe {
    pub(super) step: u64,
    /// Whether no replay leads to it: it is the start, or what an edit has left.
    pub(super) is_edit: bool,
    /// How long the steps since the keyframe before it took.
    pub(super) lead_in: Duration,
    /// About how many bytes it takes.
    pub(super) weight: usize,
    /// Whether it is a clone, and a save of it would be much smaller.
    pub(super) can_shrink: bool,
    kept: Kept,
}

enum Kept {
    Clone(Box<State>),
    /// With the world's definitions and scripts.
    Save(Vec<u8>, TypeMap),
}

impl Keyframe {
    pub(super) fn new(step: u64, is_edit: bool, lead_in: Duration, state: &State) -> Self {
        let clone = snapshot::clone_state(state);
        let (weight, filled) = weigh(&clone);
        let (can_shrink, kept) = (filled * 8 < weight, Kept::Clone(Box::new(clone)));
        Self { step, is_edit, lead_in, weight, can_shrink, kept }
    }

    /// Becomes a save, if its world can be saved. A world of many kinds with few entities each is
    /// mostly empty cells. Returns its checksum, unless it is an edit, since that is cheapest now.
    pub(super) fn shrink(&mut self) -> Option<u64> {
        self.can_shrink = false;
        let Kept::Clone(state) = &self.kept else { return None };
        let (mut save, checksum) = (pack(state).ok()?, (!self.is_edit).then(|| checksum(state)));
        save.shrink_to_fit();
        let mut content = TypeMap::default();
        state.registry.extensions().for_each(|extension| extension.start(&mut content));
        share(state, &mut content, &state.entities.extension_data);
        (self.weight, self.kept) = (save.len() + 2048, Kept::Save(save, content));
        checksum
    }

    /// Runs `work` on its world. `like` is any world of that type.
    pub(super) fn with_state<T>(&self, like: &State, work: impl FnOnce(&State) -> T) -> T {
        match &self.kept {
            Kept::Clone(state) => work(state),
            Kept::Save(save, content) => work(&open(like, save, content)),
        }
    }

    /// Makes `state` its world.
    pub(super) fn restore(&self, state: &mut State) {
        match &self.kept {
            Kept::Clone(kept) => snapshot::overwrite(state, kept),
            Kept::Save(save, content) => {
                let kept = open(state, save, content);
                snapshot::overwrite(state, &kept);
            }
        }
    }

    /// The checksum of its definitions and scripts.
    pub(super) fn content_checksum(&self, like: &State) -> Option<u64> {
        let data = match &self.kept {
            Kept::Clone(state) => &state.entities.extension_data,
            Kept::Save(_, content) => content,
        };
        like.registry.content().map(|content| content.checksum(data))
    }
}

fn share(like: &State, into: &mut TypeMap, from: &TypeMap) {
    like.registry.extensions().for_each(|extension| extension.share_content(into, from));
}

fn open(like: &State, save: &[u8], content: &TypeMap) -> State {
    let mut running = snapshot::like(like);
    share(like, &mut running.entities.extension_data, content);
    unpack(&running, save).unwrap_or_else(|error| panic!("a keyframe does not load: {error}"))
}

/// About how many bytes the clone `state` takes, and how many of those its values fill.
fn weigh(state: &State) -> (usize, usize) {
    /// What a world has for each type beside its column, and for each page beside its generations.
    const PER_TYPE: usize = 160;
    const PER_PAGE: usize = 320;
    let pages = state.entities.slots.generations.len();
    let mut weight = pages * (PAGE * size_of::<u32>() + PER_PAGE)
        + state.entities.hierarchy.links.weight()
        + state.timers.weight()
        + state.registry.extensions().map(|extension| extension.weight(state)).sum::<usize>();
    let mut filled = 0;
    for (column, descriptor) in state.columns.iter().zip(descriptors(state.registry)) {
        let count = column.presence().len();
        let owning = descriptor.writing.filter(|_| count != 0 && column.ty().has_destructor());
        let owned = owning.map_or(0, |writing| {
            let samples = column.presence().slots().take(SAMPLES).filter_map(|it| column.get(it));
            let sampled: usize = samples.map(|value| size_of_value((writing.view)(value))).sum();
            // A save has a byte for a small number of any width.
            2 * sampled / count.min(SAMPLES) * count
        });
        weight += PER_TYPE + column.weight() + owned;
        filled += column.weight_of_values() + owned;
    }
    (weight, filled)
}
