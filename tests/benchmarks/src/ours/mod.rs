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

pub mod arena;
mod definitions;
mod events;
mod fragmented;
mod growth;
mod idle;
mod loops;
pub mod memory;
mod mixed_events;
mod motion;
mod requests;
mod scripts;
mod small_world;
mod status;
mod threads;
mod variants;

use crate::harness::Case;
use crate::rows::{Row, Workload};
use crate::suite::{Build, Contestant, Section, Suite};
use crate::target::OURS;
use crate::vec3::Vec3;
use variants::{other_crate, plain, wide, with_glam};

/// The rows that must be faster than in the release, and by how much.
pub const SPEED_UPS: [(&str, f64); 2] = [(requests::TIMER, 3.0), (small_world::FRAME, 2.3)];

const ITER: &str = "iter 10k";
const PIPELINE: &str = "pipeline 10k";

pub fn register(suite: &mut Suite) {
    suite.contestants.push(Contestant { name: OURS, build });

    let variants: [(&str, &[&str], Build); 6] = [
        ("other crate", &[ITER, PIPELINE], other_crate::build),
        ("glam", &[ITER, PIPELINE], with_glam::build),
        ("200 types", &[ITER, PIPELINE, "churn"], wide::build),
        ("spawn_batch", &["churn"], loops::churn_in_batches),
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
    suite.rows.extend(requests::rows());
    suite.rows.extend(small_world::rows());

    let section = |name, run| Section { name, runs_compiler: false, run };
    suite.sections.extend([
        section("gameplay", crate::gameplay::run),
        section("combinations", crate::gameplay::combinations::run),
        section("requests", requests::run),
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
        Workload::MixedEvents { entities, hits } => mixed_events::case(entities, hits),
        Workload::Arena(count) => return arena::cases(count),
        _ => return plain::build(workload),
    }]
}

/// ecs-core's case for a workload: the last, if it has several.
fn case(workload: Workload) -> Case {
    build(workload).pop().expect("ecs-core does every workload")
}
