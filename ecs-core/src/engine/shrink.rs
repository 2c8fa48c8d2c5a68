//! Giving a world's spare memory back.

use super::despawn::Despawns;
use super::state::State;
use crate::mail::outputs::Outputs;

pub(crate) fn shrink_to_fit(state: &mut State) {
    for column in &mut state.columns {
        column.shrink_to_fit();
    }
    state.entities.hierarchy.links.shrink_to_fit();
    state.timers.shrink_to_fit();
    state.outputs.iter_mut().for_each(Outputs::shrink_to_fit);
    state.queue().shrink_to_fit();
    state.scheduler.drop_requests();
    state.chain.shrink_to_fit();
    state.despawns = Despawns::default();
    let outbox = state.outbox();
    let rolls = outbox.rolls.take();
    outbox.rolls.get_mut().copy(&rolls);
    outbox.spare.take();
    state.registry.extensions().for_each(|extension| extension.shrink_to_fit(state));
}
