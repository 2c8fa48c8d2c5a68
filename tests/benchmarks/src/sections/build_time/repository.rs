//! Builds of the repository itself: the README's commands, and arena.

use super::recipe::{Method, Recipe};
use super::sides::Sides;
use super::table::BuildTable;
use super::table::Goal::Faster;
use crate::Result;
use crate::options::Options;
use crate::report::Table;
use crate::suite::Suite;

/// `cargo build` would choose other targets than `cargo run` does, so arena is started, and told to
/// print its usage and stop.
fn run_arena(name: &str, method: Method) -> Recipe {
    Recipe {
        name: name.into(),
        package: None,
        command: &["run", "--release", "--", "--help"],
        environment: &[],
        target: "cargo-run",
        method,
    }
}

pub fn cargo_run(_: &Suite, options: &Options) -> Result<Table> {
    let sides = Sides::of(&run_arena("cargo-run", Method::FromNothing), options)?;
    let table = BuildTable::new("the README's command, from nothing and without downloads.");
    Ok(table.row("`cargo run --release`", sides.seconds(), Some(Faster(2.0))).0)
}

pub fn arena(_: &Suite, options: &Options) -> Result<Table> {
    let sides = Sides::of(&run_arena("arena", Method::Rebuild("ecs-examples")), options)?;
    let table = BuildTable::new("arena's library and binary in release, with dependencies built.");
    Ok(table.row("arena", sides.seconds(), Some(Faster(4.0))).0)
}

pub fn cargo_test(_: &Suite, options: &Options) -> Result<Table> {
    let recipe = Recipe {
        name: "cargo-test".into(),
        package: None,
        command: &["test"],
        environment: &[],
        target: "cargo-test",
        method: Method::FromNothing,
    };
    let sides = Sides::of(&recipe, options)?;
    let table = BuildTable::new(
        "the README's command, building and running, from nothing and without downloads. One test \
         can hold many cases, so the counts are not judged.",
    )
    .row("`cargo test`", sides.seconds(), Some(Faster(2.0)))
    .count("tests passed", sides.map(|sample| sample.tests_passed as f64));
    Ok(table.0)
}
