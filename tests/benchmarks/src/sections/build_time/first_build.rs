//! The first `cargo build` of a minimal program.

use super::package::{Package, main_file};
use super::recipe::{Method, Recipe};
use super::sides::Sides;
use super::table::{BuildTable, Goal};
use crate::Result;
use crate::options::Options;
use crate::report::Table;
use crate::suite::Suite;
use crate::target::{BEVY, OURS};

fn recipe(name: &'static str, package: Package) -> Recipe {
    Recipe {
        name: name.into(),
        package: Some(package),
        command: &["build"],
        environment: &[],
        target: name,
        method: Method::FromNothing,
    }
}

pub fn run(_: &Suite, options: &Options) -> Result<Table> {
    let program = Package::program(include_str!("programs/ecs_core.rs"));
    let ours = Sides::of(&recipe("first-ecs-core", program), options)?.seconds();
    let table = BuildTable::new(
        "one `cargo build` of a minimal program from nothing, with default features and without \
         downloads.",
    );
    // Both sides are divided by the same figure, so the verdict does not need it.
    if !cfg!(feature = "peers") {
        return Ok(table.row(OURS, ours, Some(Goal::NoWorse)).0);
    }

    let program = Package {
        dependencies: "bevy_ecs = \"=0.20.1\"".into(),
        files: main_file(include_str!("programs/bevy_ecs.rs")),
    };
    let bevy = Sides::of_release(&recipe("first-bevy", program), options)?.seconds();
    let ratio = ours.over(Sides { working: Some(bevy.release), ..bevy });
    let table = table.row(OURS, ours, None).row(BEVY, bevy, None);
    Ok(table.row(&format!("{OURS} over {BEVY}"), ratio, Some(Goal::NoWorse)).0)
}
