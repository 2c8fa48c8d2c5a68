//! The two versions of the repository that are compared.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::cargo::{PACKAGE, run, scratch};
use super::files;
use crate::Result;

/// The commit of the last release.
pub const RELEASE: &str = "62cad1467df1f5de781c2cf7a2aa83f5479570c9";

#[derive(Clone, Copy, PartialEq)]
pub enum Tree {
    Release,
    Working,
}

impl Tree {
    pub fn name(self) -> &'static str {
        match self {
            Self::Release => "release",
            Self::Working => "working tree",
        }
    }

    /// A place in the scratch folder that belongs to this tree.
    pub fn scratch(self, name: &str) -> Result<PathBuf> {
        let folder = match self {
            Self::Release => &format!("release-{}", &RELEASE[..7]),
            Self::Working => "working",
        };
        Ok(scratch(folder)?.join(name))
    }

    /// The root of the repository. The release is taken from git when it is first needed.
    pub fn root(self) -> Result<PathBuf> {
        let working = Path::new(PACKAGE).ancestors().nth(2).ok_or("there is no repository")?;
        if self == Self::Working {
            return Ok(working.to_owned());
        }
        let root = self.scratch("source")?;
        if !root.exists() {
            let archive = run(Command::new("git").current_dir(working).args(["archive", RELEASE]))?;
            // An interrupted run must not leave half a tree under the final name.
            let partial = root.with_extension("partial");
            files::remove(&partial)?;
            tar::Archive::new(archive.stdout.as_slice()).unpack(&partial)?;
            fs::rename(partial, &root)?;
        }
        Ok(root)
    }

    /// The `path` key of a dependency on this tree's ecs-core.
    pub fn library(self) -> Result<String> {
        Ok(format!("path = {:?}", self.root()?.join("ecs-core")))
    }
}
