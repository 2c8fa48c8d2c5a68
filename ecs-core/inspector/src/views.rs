//! What the library knows, as answers.

use crate::json::{ToData, exact, list, object};
use ecs_core::host::{AnyWorld, Data, Profile};
use ecs_core::timeline::{Originator, Why};
use ecs_core::{Entity, Role};
use std::fmt::Debug;

/// Of its children and of its links, an entity lists this many.
const MOST_LISTED: usize = 200;

fn word(variant: impl Debug) -> String {
    format!("{variant:?}")
}

pub(crate) fn schema(world: &dyn AnyWorld) -> Data {
    let blueprint = world.blueprint();
    let types = list(world.types(), |it| {
        object! {
            name: it.name,
            role: word(it.role),
            spatial: it.spatial,
            example: it.example.as_ref().map(exact),
        }
    });
    let wiring = list(&blueprint.types, |it| {
        object! {
            name: it.name,
            role: word(it.role),
            reads: it.reads,
            writes: it.writes,
            peeks: it.peeks,
            on: it.on,
            intercepts: it.intercepts,
            posts: it.posts,
            spawns: it.spawns,
            inserts: it.inserts,
            links: it.links,
            despawns: it.despawns,
            updates: it.updates,
        }
    });
    object! {
        world: blueprint.name,
        types: types,
        definitions: list(world.definitions(), |it| object! { name: it.name, requires: it.requires }),
        schedules: list(&blueprint.schedules, |it| object! { name: it.0, members: it.1 }),
        wiring: wiring,
    }
}

pub(crate) fn entity(world: &dyn AnyWorld, entity: Entity) -> Data {
    let Some(it) = world.inspect(entity) else { return object! { entity: entity, alive: false } };
    let named = |entity| object! { entity: entity, definition: world.definition_of(entity) };
    object! {
        entity: entity,
        alive: true,
        enabled: it.enabled,
        definition: it.definition,
        parts: list(&it.parts, |part| object! { role: word(part.role), value: part.value }),
        states: list(&it.states, |state| object! { machine: state.machine, parts: state.parts }),
        parent: it.parent.map(named),
        children: list(it.children.iter().copied().take(MOST_LISTED), named),
        child_count: it.children.len(),
        links: list(it.links.iter().take(MOST_LISTED), |link| {
            object! { source: named(link.source), target: named(link.target), value: link.value }
        }),
        link_count: it.links.len(),
        timers: list(it.timers.iter().take(MOST_LISTED), |timer| {
            object! { event: timer.event, remaining: timer.remaining, period: timer.period }
        }),
    }
}

pub(crate) fn resources(world: &dyn AnyWorld) -> Data {
    let singles = world.blueprint().types.into_iter();
    let singles = singles.filter(|it| matches!(it.role, Role::Resource | Role::System));
    object! { parts: list(singles, |it| object! { role: word(it.role), value: world.get(None, &it.name) }) }
}

pub(crate) fn diagnostics(profile: &Profile, world: &dyn AnyWorld) -> Data {
    let steps = list(&profile.entries, |step| {
        object! {
            name: step.name,
            updates: step.updates,
            update_seconds: step.update_time.as_secs_f64(),
            events: step.events,
            event_seconds: step.event_time.as_secs_f64(),
        }
    });
    let dropped = list(world.dropped(), |it| {
        object! {
            sender: it.sender,
            request: it.request,
            reason: it.reason.to_string(),
            count: it.count,
            last: it.last.map(|last| last.to_string()),
        }
    });
    object! {
        runs: profile.runs,
        seconds: profile.time.as_secs_f64(),
        steps: steps,
        dropped: dropped,
        script_errors: world.script_errors(),
    }
}

impl ToData for Originator {
    fn to_data(&self) -> Data {
        object! { kind: word(self.kind), name: self.name, entity: self.entity, definition: self.definition }
    }
}

pub(crate) fn why(why: &Why) -> Data {
    let chain = list(&why.chain, |cause| {
        object! {
            step: cause.step,
            what: cause.what,
            value: cause.value,
            target: cause.target,
            by: cause.by,
            amended_by: cause.amended_by,
        }
    });
    object! {
        happened: word(why.happened),
        entity: why.entity,
        definition: why.definition,
        name: why.name,
        step: why.step,
        before: why.before,
        after: why.after,
        by: why.by,
        chain: chain,
        whole: why.is_whole,
        skimmed: why.skimmed.as_ref().map(|steps| vec![steps.start, steps.end - 1]),
        text: why.to_string(),
    }
}
