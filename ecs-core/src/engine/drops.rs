//! Counting the requests that are not carried out.

use super::state::State;
use super::trace;
use crate::base::dropped::{Dropped, LastDropped, Refusal};
use crate::base::entity::Entity;
use crate::mail::request::{Action, Header, Op, Request, Task};
use std::borrow::Cow;
use std::collections::BTreeMap;

/// A save holds no greater count.
pub(crate) const MAX_COUNT: u64 = 1 << 62;

/// The sender, the request and the reason.
pub(crate) type DropKind = (u32, Op, Refusal);

/// How many of each kind there were, and the last.
pub(crate) type Drops = BTreeMap<DropKind, (u64, Option<LastDropped>)>;

/// Counts a request that has been taken from the queue, and whose values are still there.
#[cold]
pub(super) fn count(state: &mut State, request: &Request, refusal: Refusal) {
    let prefab = name_build(state, request);
    add(state, request.header(), refusal, 1, prefab);
}

/// Counts requests with `header` that build nothing.
#[cold]
pub(crate) fn count_plain(state: &mut State, header: Header, refusal: Refusal, times: u64) {
    add(state, header, refusal, times, None);
}

fn add(
    state: &mut State,
    header: Header,
    refusal: Refusal,
    times: u64,
    prefab: Option<Cow<'static, str>>,
) {
    let (op, refusal) = match header.op.action() {
        Action::Undefined => (Op::new(Action::Apply, 0), Refusal::Undefined),
        _ => (header.op.plain(), refusal),
    };
    let (from, tick) = (header.origin.entity, state.entities.clock.ticks);
    let last = LastDropped { target: header.target, from, prefab, tick };
    trace::dropped(state.registry, header, refusal, &last);
    let entry = state.dropped.entry((header.origin.sender, op, refusal)).or_default();
    *entry = (entry.0.saturating_add(times).min(MAX_COUNT), Some(last));
}

/// The prefab or definition that `request` is to build. Its values are the first of their types.
pub(crate) fn name_build(state: &mut State, request: &Request) -> Option<Cow<'static, str>> {
    let (registry, sender) = (state.registry, request.origin.sender);
    let (parts, applies) = match &request.task {
        Task::Spawn(parts, _) => (parts, false),
        Task::Apply(parts, _) => (parts, true),
        Task::Undefined => {
            return state.outbox().undefined.get_mut().get(&sender).cloned().map(Cow::Owned);
        }
        _ => return None,
    };
    let entity = request.target.unwrap_or(Entity::DEAD);
    let defined = registry.extensions().find_map(|it| it.name_build(state, entity, parts, applies));
    let declared = || {
        let mut alike = registry.prefabs_of(sender).iter().filter(|it| *it.parts == **parts);
        alike.next().map(|prefab| prefab.name)
    };
    defined.or_else(declared).map(Cow::Borrowed)
}

pub(crate) fn list(state: &State) -> Vec<Dropped> {
    let registry = state.registry;
    let own = state.dropped.iter().map(|(&(sender, op, refusal), (count, last))| Dropped {
        sender: registry.sender_name(sender),
        request: registry.describe(op),
        reason: registry.explain(refusal),
        count: *count,
        last: last.clone(),
    });
    own.chain(registry.extensions().flat_map(|extension| extension.dropped(state))).collect()
}
