//! What the `tracing` feature reports. Without it, these functions are empty.
#![cfg_attr(not(feature = "tracing"), allow(unused_variables))]

use super::registry::Registry;
use super::state::State;
use crate::base::dropped::{LastDropped, Refusal};
use crate::mail::request::Header;

/// Whether anything listens. If so, steps are not fused, and events not delivered in bulk.
#[inline(always)]
pub(crate) fn enabled() -> bool {
    #[cfg(feature = "tracing")]
    return tracing::enabled!(target: "ecs_core", tracing::Level::DEBUG);
    #[cfg(not(feature = "tracing"))]
    false
}

/// Opens the span of one step, until the result is dropped.
pub(crate) fn step(registry: &Registry, index: u32, tick: u64) -> impl Sized {
    #[cfg(feature = "tracing")]
    tracing::debug_span!(target: "ecs_core", "step", name = registry.entry(index).name, tick)
        .entered()
}

/// Reports the first request, which is about to be carried out.
pub(crate) fn request(state: &mut State, request: Header) {
    #[cfg(feature = "tracing")]
    {
        let first = state.queue().iter().next();
        let prefab = first.and_then(|first| super::drops::name_build(state, &first));
        let (registry, frames) = (state.registry, &state.chain.frames);
        /// A longer chain is cut to its newest links.
        const ANCESTORS_NAMED: usize = 8;
        let ancestors = frames.iter().rev().take(ANCESTORS_NAMED).map(|frame| {
            format!(
                "{} from {}",
                registry.describe(frame.header.op),
                sender(registry, frame.header)
            )
        });
        tracing::debug!(
            target: "ecs_core",
            request = registry.describe(request.op),
            sender = sender(registry, request),
            target = request.target.map(tracing::field::display),
            prefab = prefab.as_deref(),
            // A step's span has it.
            tick = (!state.chain.is_in_step).then_some(state.entities.clock.ticks),
            cause = (!frames.is_empty()).then(|| ancestors.collect::<Vec<_>>().join(" <- ")),
        );
    }
}

/// Reports a request that is dropped.
pub(crate) fn dropped(registry: &Registry, request: Header, refusal: Refusal, last: &LastDropped) {
    #[cfg(feature = "tracing")]
    tracing::debug!(
        target: "ecs_core",
        dropped = registry.describe(request.op),
        sender = sender(registry, request),
        target = request.target.map(tracing::field::display),
        prefab = last.prefab.as_deref(),
        tick = last.tick,
        reason = %registry.explain(refusal),
    );
}

#[cfg(feature = "tracing")]
fn sender(registry: &Registry, request: Header) -> String {
    match (registry.sender_name(request.origin.sender), request.origin.entity) {
        (Some(name), Some(entity)) => format!("{name} on {entity}"),
        (Some(name), None) => name,
        (None, _) => "the host".to_owned(),
    }
}
