//! Rows of the main table, measured by another build of this program.

use std::path::Path;

use super::cargo::{PACKAGE, cargo, output, scratch};
use crate::Result;
use crate::options::Options;
use crate::report::{Table, parse_raw};
use crate::suite::Suite;
use crate::target::Rival::Named;
use crate::target::{HAND, Target};

struct Build {
    caption: &'static str,
    profile: &'static str,
    rustflags: &'static str,
    rows: &'static [&'static str],
    target: Target,
}

pub fn zero_cost(suite: &Suite, options: &Options) -> Result<Table> {
    let build = Build {
        caption: "Nanoseconds per entity, with every contestant built with `target-cpu=native`.",
        profile: "release",
        rustflags: "-C target-cpu=native",
        rows: &["iter 10k", "iter 1M", "pipeline 10k", "pipeline 1M"],
        target: Target::Within(1.05, Named(HAND)),
    };
    build.run(suite, options)
}

pub fn debug_build(suite: &Suite, options: &Options) -> Result<Table> {
    let build = Build {
        caption: "Nanoseconds per entity, with every contestant unoptimised.",
        profile: "dev",
        rustflags: "",
        rows: &["pipeline 10k"],
        target: Target::Within(2.5, Named(HAND)),
    };
    build.run(suite, options)
}

impl Build {
    fn run(&self, suite: &Suite, options: &Options) -> Result<Table> {
        let mut command = cargo(Path::new(PACKAGE), &scratch("rebuilt")?);
        command.env("RUSTFLAGS", self.rustflags).args(["run", "--profile", self.profile]);
        if !cfg!(feature = "peers") {
            command.arg("--no-default-features");
        }
        command.args(["--", "--raw", "--exact", "--rounds", &options.rounds.to_string()]);
        let raw = output(command.args(self.rows))?;

        let names: Vec<_> = suite.contestants.iter().map(|contestant| contestant.name).collect();
        let mut table = Table::comparing(self.caption, &names);
        for row in self.rows {
            table.push_figures(row, &parse_raw(&raw, row)?, Some(self.target));
        }
        Ok(table)
    }
}
