//! Running Cargo and other programs.

use std::env;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Output};

use crate::Result;

pub const PACKAGE: &str = env!("CARGO_MANIFEST_DIR");

/// A directory for builds that must not disturb the usual one.
pub fn scratch(name: &str) -> Result<PathBuf> {
    let root = match env::var_os("ECS_BENCH_SCRATCH").filter(|root| !root.is_empty()) {
        Some(root) => path::absolute(root)?,
        None => Path::new(PACKAGE).join("target/sections"),
    };
    Ok(root.join(name))
}

/// Cargo, free of the settings that would make one machine's builds unlike another's.
pub fn cargo(package: &Path, target: &Path) -> Command {
    const SETTINGS: [&str; 6] = [
        "CARGO_BUILD_",
        "CARGO_ENCODED_RUSTFLAGS",
        "CARGO_INCREMENTAL",
        "CARGO_PROFILE_",
        "CARGO_TERM_",
        "RUST_BACKTRACE",
    ];
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    for (name, _) in env::vars_os() {
        if SETTINGS.iter().any(|setting| name.to_string_lossy().starts_with(setting)) {
            command.env_remove(name);
        }
    }
    command.current_dir(package).env("CARGO_TARGET_DIR", target).env("CARGO_TERM_COLOR", "never");
    command.env("RUSTC_WRAPPER", "").env("RUSTFLAGS", "");
    command
}

/// Runs a command that must succeed.
pub fn run(command: &mut Command) -> Result<Output> {
    let output = command.output().map_err(|error| format!("cannot run {command:?}: {error}"))?;
    if !output.status.success() {
        let [out, err] = [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
        return Err(format!("{command:?} failed:\n{out}{err}").into());
    }
    Ok(output)
}

/// Runs a command and returns what it printed.
pub fn output(command: &mut Command) -> Result<String> {
    Ok(String::from_utf8(run(command)?.stdout)?)
}
