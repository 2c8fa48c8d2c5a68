//! The processor time of a command.

use std::process::{Command, Output};

use crate::Result;
use crate::sections::cargo::run;

/// Runs a command, and returns the user and system seconds of it and all its descendants. No other
/// child of this process may end meanwhile.
pub fn timed(command: &mut Command) -> Result<(f64, Output)> {
    let before = seconds_of_children()?;
    let output = run(command)?;
    Ok((seconds_of_children()? - before, output))
}

#[cfg(unix)]
fn seconds_of_children() -> Result<f64> {
    use nix::sys::resource::{UsageWho, getrusage};
    use nix::sys::time::TimeValLike;

    let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    Ok((usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6)
}

#[cfg(not(unix))]
fn seconds_of_children() -> Result<f64> {
    Err("build times can only be measured on Unix; use `--skip-builds`".into())
}
