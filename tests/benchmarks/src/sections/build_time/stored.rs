//! Figures that do not depend on the working tree, kept in the scratch folder between runs.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::process::Command;

use super::recipe::{Recipe, Sample};
use crate::Result;
use crate::sections::cargo::{output, scratch};
use crate::sections::tree::{RELEASE, Tree};

/// The file for one recipe, release and toolchain. It has a line for each sample.
pub struct Stored(PathBuf);

impl Stored {
    pub fn of(recipe: &Recipe) -> Result<Self> {
        let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()));
        let toolchain = output(rustc.current_dir(Tree::Release.root()?).arg("-vV"))?;
        // The algorithm only changes with the toolchain, which is part of the key anyway.
        let mut key = DefaultHasher::new();
        (RELEASE, toolchain, recipe).hash(&mut key);
        Ok(Self(scratch("stored")?.join(format!("{}-{:016x}.tsv", recipe.name, key.finish()))))
    }

    /// The first `rounds` samples, if that many are stored.
    pub fn read(&self, rounds: usize) -> Option<Vec<Sample>> {
        let sample = |line: &str| {
            let (seconds, tests) = line.split_once('\t')?;
            Some(Sample { seconds: seconds.parse().ok()?, tests_passed: tests.parse().ok()? })
        };
        let text = fs::read_to_string(&self.0).ok()?;
        let samples: Vec<_> = text.lines().take(rounds).map(sample).collect::<Option<_>>()?;
        (samples.len() == rounds).then_some(samples)
    }

    pub fn write(&self, samples: &[Sample]) -> Result {
        let line = |sample: &Sample| format!("{}\t{}\n", sample.seconds, sample.tests_passed);
        fs::create_dir_all(scratch("stored")?)?;
        Ok(fs::write(&self.0, samples.iter().map(line).collect::<String>())?)
    }
}
