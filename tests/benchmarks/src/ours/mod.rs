//! ecs-core, written as the book teaches it: plain per-entity Behaviors and no `#[inline]`.
//!
//! To time something that only ecs-core does, write a function that returns its [`Case`], and add
//! a row with [`Workload::Alone`] to [`register`].

/// Ticks a world of any type.
macro_rules! tick {
    ($game:expr) => {
        $game.tick($crate::data::DT).expect("no workload has an endless cascade")
    };
}

/// Makes a world of any type that runs on one thread.
macro_rules! one_thread {
    ($world:ty) => {{
        let mut game = <$world>::new();
        game.set_threads(1);
        game
    }};
}

mod arena;
mod definitions;
mod events;
mod fragmented;
mod growth;
mod idle;
mod loops;
mod memory;
mod motion;
mod requests;
mod scripts;
mod status;
mod threads;
mod variants;

use crate::harness::Case;
use crate::rows::{Row, Workload};
use crate::suite::{Build, Contestant, Section, Suite};
use crate::target::OURS;
use crate::vec3::Vec3;
use variants::{other_crate, plain, wide, with_glam};

const ITER: &str = "iter 10k";
const PIPELINE: &str = "pipeline 10k";

pub fn register(suite: &mut Suite) {
    suite.contestants.push(Contestant { name: OURS, build });

    let variants: [(&str, &[&str], Build); 5] = [
        ("other crate", &[ITER, PIPELINE], other_crate::build),
        ("glam", &[ITER, PIPELINE], with_glam::build),
        ("200 types", &[ITER, PIPELINE, "churn"], wide::build),
        ("query_mut", &[ITER], loops::through_query),
        ("join", &[ITER], loops::through_join),
    ];
    for (variant, bases, build) in variants {
        for base in bases {
            let row = suite.rows.iter().find(|row| row.name == *base).expect("a standard row");
            suite.rows.push(Row { name: format!("{base}, {variant}"), ours: Some(build), ..*row });
        }
    }
    suite.rows.push(Row {
        name: "empty tick, 200 types".into(),
        workload: Workload::Alone(1),
        target: None,
        ours: Some(|_| vec![idle::empty_tick()]),
    });
    let requests: [(&str, Build); 5] = [
        ("request: a plain event", |_| vec![requests::plain_event()]),
        ("request: an event whose handler rolls", |_| vec![requests::rolling_event()]),
        ("request: a timer, set and fired", |_| vec![requests::timers()]),
        ("request: a spawn and a despawn", |_| vec![requests::spawn_from_logic()]),
        ("request: the same by the host", |_| vec![requests::spawn_from_host()]),
    ];
    suite.rows.extend(requests.map(|(name, build)| Row {
        name: name.into(),
        workload: Workload::Alone(requests::COUNT),
        target: None,
        ours: Some(build),
    }));

    let section = |name, run| Section { name, runs_compiler: false, run };
    suite.sections.extend([
        section("gameplay", crate::gameplay::run),
        section("threads", threads::run),
        section("idle", idle::run),
        section("memory", memory::run),
        section("definitions", definitions::run),
        section("scripts", scripts::run),
        section("growth", growth::run),
    ]);
    suite.probes.extend(memory::PROBES);
}

fn build(workload: Workload) -> Vec<Case> {
    vec![match workload {
        Workload::Fragmented => fragmented::case(),
        Workload::AddRemove(count) => status::add_remove(count),
        Workload::Status(count) => status::burning(count),
        Workload::Events { entities, hits } => events::case(entities, hits),
        Workload::Arena(count) => arena::case(count),
        _ => return plain::build(workload),
    }]
}

/// ecs-core's case for a workload.
fn case(workload: Workload) -> Case {
    build(workload).pop().expect("ecs-core does every workload")
}
