//! Running Cargo on this package and on generated ones.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use crate::Result;

pub const PACKAGE: &str = env!("CARGO_MANIFEST_DIR");

/// A directory for builds that must not disturb the usual one.
pub fn scratch(name: &str) -> PathBuf {
    Path::new(PACKAGE).join("target/sections").join(name)
}

/// Cargo, free of the settings that would make one machine's builds unlike another's.
pub fn cargo(package: &Path, target: &Path) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.current_dir(package).env("CARGO_TARGET_DIR", target);
    command.env("RUSTC_WRAPPER", "").env("RUSTFLAGS", "").env_remove("CARGO_ENCODED_RUSTFLAGS");
    command
}

/// Runs a command and returns what it printed.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command.output().map_err(|error| format!("cannot run {command:?}: {error}"))?;
    if !output.status.success() {
        return Err(
            format!("{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr)).into()
        );
    }
    Ok(String::from_utf8(output.stdout)?)
}

pub fn seconds(command: &mut Command) -> Result<f64> {
    let start = Instant::now();
    output(command)?;
    Ok(start.elapsed().as_secs_f64())
}

pub fn ecs_core_dependency() -> String {
    format!("ecs-core = {{ path = {:?} }}", format!("{PACKAGE}/../../ecs-core"))
}

/// Writes a program with one dependency into an emptied directory, and downloads what it needs.
pub fn generate(name: &str, dependency: &str, source: &str) -> Result<PathBuf> {
    let root = scratch(name);
    if root.exists() {
        fs::remove_dir_all(&root)?;
    }
    fs::create_dir_all(root.join("src"))?;
    let manifest = format!(
        "[package]\nname = \"{name}\"\nedition = \"2024\"\n\n[workspace]\n\n[dependencies]\n{dependency}\n"
    );
    fs::write(root.join("Cargo.toml"), manifest)?;
    fs::write(root.join("src/main.rs"), source)?;
    fs::copy(Path::new(PACKAGE).join("Cargo.lock"), root.join("Cargo.lock"))?;
    output(cargo(&root, &root.join("target")).arg("fetch"))?;
    Ok(root)
}
