//! The first `cargo build` of a minimal program.

use super::cargo::{cargo, ecs_core_dependency, generate, seconds};
use crate::Result;
use crate::options::Options;
use crate::report::{Table, number};
use crate::suite::Suite;
use crate::target::{BEVY, OURS};

const LIMIT: f64 = 0.4;

fn build(name: &str, dependency: &str, source: &str) -> Result<f64> {
    let root = generate(name, dependency, source)?;
    seconds(cargo(&root, &root.join("target")).arg("build"))
}

pub fn run(_: &Suite, _: &Options) -> Result<Table> {
    let ours =
        build("cold-ecs-core", &ecs_core_dependency(), include_str!("programs/ecs_core.rs"))?;
    let bevy = cfg!(feature = "peers")
        .then(|| build("cold-bevy", "bevy_ecs = \"=0.20.1\"", include_str!("programs/bevy_ecs.rs")))
        .transpose()?;
    let ratio = bevy.map(|bevy| ours / bevy);

    let mut table = Table::new(
        "Seconds for one `cargo build` from nothing, with default features and without downloads.",
        &["Program", BEVY, OURS, "Ratio"],
    );
    let [bevy_cell, ratio_cell] = [bevy, ratio].map(|value| value.map(number).unwrap_or_default());
    table.push(
        ["minimal".into(), bevy_cell, number(ours), ratio_cell],
        &format!("at most {LIMIT}x"),
        ratio.map(|ratio| ratio <= LIMIT),
    );
    Ok(table)
}
