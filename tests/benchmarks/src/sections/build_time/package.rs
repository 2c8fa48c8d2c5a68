//! A generated package, which is the same for both trees but for the path of ecs-core.

use std::fs;
use std::path::PathBuf;

use crate::Result;
use crate::sections::files::{self, Files};
use crate::sections::tree::Tree;

/// Stands for the `path` key of ecs-core in [`Package::dependencies`].
pub const LIBRARY: &str = "<library>";

#[derive(Hash)]
pub struct Package {
    /// The lines of the manifest's `[dependencies]`.
    pub dependencies: String,
    pub files: Files,
}

impl Package {
    /// A program of one file that uses ecs-core with its default features.
    pub fn program(source: &str) -> Self {
        Self { dependencies: format!("ecs-core = {{ {LIBRARY} }}"), files: main_file(source) }
    }

    /// Writes the package into an emptied folder. It sets no profile, and so has Cargo's defaults.
    pub fn write(&self, name: &str, tree: Tree) -> Result<PathBuf> {
        let root = tree.scratch("games")?.join(name);
        files::remove(&root)?;
        files::write(&root, &self.files)?;
        let dependencies = self.dependencies.replace(LIBRARY, &tree.library()?);
        let manifest = format!(
            "[package]\nname = \"{name}\"\nedition = \"2024\"\n\n[workspace]\n\n[dependencies]\n{dependencies}\n"
        );
        fs::write(root.join("Cargo.toml"), manifest)?;
        fs::copy(tree.root()?.join("tests/benchmarks/Cargo.lock"), root.join("Cargo.lock"))?;
        Ok(root)
    }
}

pub fn main_file(source: &str) -> Files {
    Files::from([("src/main.rs".into(), source.into())])
}
