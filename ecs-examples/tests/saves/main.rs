//! Arena's saves, and its play over a network.

mod format_1;
#[cfg(feature = "net")]
mod network;
#[cfg(feature = "net")]
mod online;

use std::path::PathBuf;
use std::process::{Command, Output};

fn arena(flags: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_arena"));
    command.current_dir(env!("CARGO_TARGET_TMPDIR")).arg("--headless").args(flags.split(' '));
    command
}

/// The value on the line `name: value` of a run that succeeded.
fn value(output: &Output, name: &str) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let text = String::from_utf8_lossy(&output.stdout);
    text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": ")).unwrap().to_owned()
}

fn checksum(flags: &str) -> String {
    value(&arena(flags).output().unwrap(), "checksum")
}

#[test]
fn a_save_and_a_load_change_nothing() {
    let whole = checksum("--seed 3 --players 2 --ticks 1000");
    for file in ["halfway.save", "halfway.ron"] {
        let halfway = checksum(&format!("--seed 3 --players 2 --ticks 400 --save {file}"));
        assert_ne!(halfway, whole);
        assert_eq!(checksum(&format!("--load {file} --ticks 600 --threads 2")), whole);
    }
}

#[test]
fn a_damaged_save_is_reported_and_left_alone() {
    checksum("--ticks 5 --save cut.save");
    let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("cut.save");
    let cut = &std::fs::read(&path).unwrap()[..500];
    std::fs::write(&path, cut).unwrap();
    let output = arena("--load cut.save --save cut.save").output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(output.stderr.starts_with(b"cut.save: the save is damaged: it has 500 bytes"));
    assert_eq!(std::fs::read(&path).unwrap(), cut);
}
