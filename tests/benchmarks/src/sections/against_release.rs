//! Every run-time row, measured by two builds of this program: one with the release's library, and
//! one with the working tree's.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::cargo::{PACKAGE, cargo, output, run};
use super::files::{self, Files};
use super::tree::Tree;
use super::whole_game;
use crate::Result;
use crate::options::Options;
use crate::ours::{SPEED_UPS, memory};
use crate::report::{Table, number, parse_raw};
use crate::suite::Suite;
use crate::target::Rival::Named;
use crate::target::{OURS, TIE};

/// How often each program runs each row. The rounds are shared out among the turns.
const TURNS: usize = 5;

pub fn compare(suite: &Suite, options: &Options) -> Result<Table> {
    let programs = [build(Tree::Release)?, build(Tree::Working)?];
    let turns = TURNS.min(options.rounds);
    let rounds = options.rounds.div_ceil(turns);
    let mut table = Table::new(
        format!(
            "Least nanoseconds per entity or operation, of {turns} turns of {rounds} rounds each."
        ),
        &["Workload", "Release", "Working tree", "Working tree over release"],
    );

    // What to ask a program for, and the rows that it then prints.
    let rows = suite.rows.iter().map(|row| (row.name.as_str(), vec![row.name.as_str()]));
    for (name, labels) in rows.chain([(whole_game::NAME, whole_game::RAW_ROWS.to_vec())]) {
        let mut printed = [String::new(), String::new()];
        for turn in 0..turns {
            for side in [turn % 2, 1 - turn % 2] {
                let arguments = ["--raw", "--exact", "--rounds", &rounds.to_string(), name];
                printed[side] += &output(Command::new(&programs[side]).args(arguments))?;
            }
        }
        for label in labels {
            let (release, working) = (least(&printed[0], label)?, least(&printed[1], label)?);
            let ratio = working / release;
            let (target, met) = match SPEED_UPS.iter().find(|(row, _)| *row == label) {
                Some((_, factor)) => (format!("{factor}x the release"), ratio * factor <= 1.0),
                None => ("no slower than the release".into(), ratio <= TIE),
            };
            table.push(cells(label, release, working), &target, Some(met));
        }
    }

    let resident =
        |side: usize| memory::growth(&programs[side], &memory::DEFINITIONS).map(|it| it[1]);
    if let (Some(release), Some(working)) = (resident(0)?, resident(1)?) {
        let label = format!("{}, resident MB", memory::DEFINITIONS.name);
        let met = 5.0 * working <= release;
        table.push(cells(&label, release / 1e6, working / 1e6), "5x less", Some(met));
    }
    Ok(table)
}

fn cells(label: &str, release: f64, working: f64) -> [String; 4] {
    [label.into(), number(release), number(working), format!("{:.2}x", working / release)]
}

fn least(printed: &str, row: &str) -> Result<f64> {
    let figures = parse_raw(printed, row)?;
    Ok(Named(OURS).best(&figures).ok_or_else(|| format!("`{row}` has no figure"))?.nanoseconds)
}

/// Builds a copy of this package with a tree's library, and returns the path of the program.
fn build(tree: Tree) -> Result<PathBuf> {
    let (root, target) = (tree.scratch("benchmarks")?, tree.scratch("targets/benchmarks")?);
    let mut source = Files::new();
    for folder in ["src", "behaviors/src"] {
        for path in files::rust_files(Path::new(PACKAGE), folder)? {
            source.insert(path.clone(), read(&path)?);
        }
        // The rest of an earlier copy stays, so that an unchanged program is not built again.
        for path in files::rust_files(&root, folder)? {
            if !source.contains_key(&path) {
                fs::remove_file(root.join(path))?;
            }
        }
    }
    source.insert("Cargo.lock".into(), read("Cargo.lock")?);
    for (manifest, library) in [
        ("Cargo.toml", r#"path = "../../ecs-core""#),
        ("behaviors/Cargo.toml", r#"path = "../../../ecs-core""#),
    ] {
        let text = read(manifest)?;
        if !text.contains(library) {
            return Err(format!("{manifest} does not say `{library}`").into());
        }
        // Cargo would look for these even though they are not built.
        let is_kept =
            |line: &&str| !line.starts_with("arena-game") && !line.starts_with("ecs-inspector");
        let text = text.lines().filter(is_kept).collect::<Vec<_>>().join("\n");
        let text = text.replace(r#""dep:ecs-inspector", "dep:arena-game", "#, "");
        source.insert(manifest.into(), text.replace(library, &tree.library()?));
    }

    files::write(&root, &source)?;
    eprintln!("building the benchmarks for the {}", tree.name());
    let features = if matches!(tree, Tree::Working) { "unreleased" } else { "" };
    let arguments = ["build", "--release", "--no-default-features", "--features", features];
    run(cargo(&root, &target).args(arguments))?;
    Ok(target.join("release").join(env!("CARGO_PKG_NAME")))
}

fn read(path: &str) -> Result<String> {
    let text = fs::read_to_string(Path::new(PACKAGE).join(path));
    Ok(text.map_err(|error| format!("cannot read {path}: {error}"))?)
}
