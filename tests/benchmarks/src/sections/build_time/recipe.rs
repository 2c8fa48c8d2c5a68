//! A build to be timed, and the timing of it in one tree.

use std::process::Command;

use super::cpu::timed;
use super::package::Package;
use crate::Result;
use crate::sections::cargo::{cargo, run};
use crate::sections::files::{self, Files};
use crate::sections::tree::Tree;

/// All that decides a build's cost, apart from the tree and the toolchain. Its hash is part of the
/// key of a stored figure.
#[derive(Hash)]
pub struct Recipe {
    /// Names the stored figure, and the package if one is generated.
    pub name: String,
    /// What to build. `None` is the tree itself, with its own manifest and profiles.
    pub package: Option<Package>,
    /// Cargo's arguments.
    pub command: &'static [&'static str],
    pub environment: &'static [(&'static str, &'static str)],
    /// Names the target folder. Recipes that share one share their built dependencies.
    pub target: &'static str,
    pub method: Method,
}

#[derive(Hash)]
pub enum Method {
    /// Times one build into an emptied target folder.
    FromNothing,
    /// Builds everything, and then times one more build of this package alone.
    Rebuild(&'static str),
    /// Builds the generated package, and then times a build after each of these edits.
    Edits(Vec<Files>),
}

/// One timed build.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub seconds: f64,
    pub tests_passed: usize,
}

impl Recipe {
    /// How many samples it gives, if `limit` are allowed.
    pub fn rounds(&self, limit: usize) -> usize {
        match &self.method {
            Method::FromNothing | Method::Rebuild(_) => 1,
            Method::Edits(edits) => edits.len().min(limit),
        }
    }

    pub fn measure(&self, tree: Tree, rounds: usize) -> Result<Vec<Sample>> {
        let root = match &self.package {
            Some(package) => package.write(&self.name, tree)?,
            None => tree.root()?,
        };
        let target = tree.scratch("targets")?.join(self.target);
        let cargo = |arguments: &[&str]| {
            let mut command = cargo(&root, &target);
            command.args(arguments).envs(self.environment.iter().copied());
            command
        };
        let profile = if self.command.contains(&"--release") { "release" } else { "dev" };
        let clean = |package| run(&mut cargo(&["clean", "--profile", profile, "-p", package]));

        run(&mut cargo(&["fetch"]))?;
        match &self.method {
            Method::FromNothing => {
                files::remove(&target)?;
                Ok(vec![sample(cargo(self.command), None)?])
            }
            Method::Rebuild(package) => {
                run(&mut cargo(self.command))?;
                clean(package)?;
                Ok(vec![sample(cargo(self.command), Some(package))?])
            }
            Method::Edits(edits) => {
                // An earlier run's incremental cache has already seen the edits.
                clean(&self.name)?;
                run(&mut cargo(self.command))?;
                let mut samples = Vec::new();
                for edit in &edits[..rounds] {
                    files::write(&root, edit)?;
                    samples.push(sample(cargo(self.command), Some(&self.name))?);
                }
                // A build only counts if the game works.
                if self.command.starts_with(&["build"]) {
                    run(&mut cargo(&["run", "--profile", profile]))?;
                }
                Ok(samples)
            }
        }
    }
}

/// Times a build, which must compile the package `only`, if there is one, and no other.
fn sample(mut command: Command, only: Option<&str>) -> Result<Sample> {
    let (seconds, output) = timed(command.env("CARGO_NET_OFFLINE", "true"))?;
    let log = String::from_utf8_lossy(&output.stderr);
    if let Some(package) = only
        && compiled(&log) != [package]
    {
        return Err(format!("{command:?} should have compiled `{package}` alone:\n{log}").into());
    }
    Ok(Sample { seconds, tests_passed: tests_passed(&String::from_utf8_lossy(&output.stdout)) })
}

/// The packages that Cargo says it has compiled.
fn compiled(log: &str) -> Vec<&str> {
    log.lines()
        .filter_map(|line| {
            let mut words = line.split_whitespace();
            matches!(words.next()?, "Compiling" | "Checking").then(|| words.next())?
        })
        .collect()
}

fn tests_passed(printed: &str) -> usize {
    let count = |line: &str| -> Option<usize> {
        line.strip_prefix("test result: ok. ")?.split_once(" passed")?.0.parse().ok()
    };
    printed.lines().filter_map(count).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_log_tells_what_was_compiled() {
        let log = "   Compiling a v1.0.0\n    Checking b v0.0.0 (/b)\n\n    Finished `dev` profile";
        assert_eq!(compiled(log), ["a", "b"]);
    }

    #[test]
    fn the_tests_of_all_programs_are_counted() {
        let printed = "test a ... ok\ntest result: ok. 12 passed; 0 failed; 1 ignored\n\n\
                       test result: ok. 3 passed; 0 failed; 0 ignored";
        assert_eq!(tests_passed(printed), 15);
    }
}
