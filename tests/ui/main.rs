//! Mistakes that must fail `cargo check`.
//!
//! `FOLDER/NAME.rs` makes one mistake, `FOLDER/NAME.stderr` is what the compiler says, and
//! `FOLDER/fixed/NAME.rs` is its twin: the same program put right, which is built into this binary
//! and run. Each folder but `core` is tested when this package's feature of the same name is on.
//!
//! ```sh
//! cargo test -p ecs-ui-tests
//! cargo test -p ecs-ui-tests -- mistakes trybuild=NAME   # some of the cases
//! TRYBUILD=overwrite cargo test -p ecs-ui-tests          # new snapshots: read them as a user would
//! ```

mod passing;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

#[allow(dead_code, reason = "a twin is as short as its case")]
mod twins {
    include!(concat!(env!("OUT_DIR"), "/twins.rs"));
}

/// The names of the files in `folder` that end in `suffix`, without it.
fn names(folder: impl AsRef<Path>, suffix: &str) -> BTreeSet<String> {
    let files = fs::read_dir(folder).unwrap().map(|file| file.unwrap().file_name());
    files.filter_map(|file| Some(file.to_str()?.strip_suffix(suffix)?.to_owned())).collect()
}

/// With no `pass` case among them, trybuild runs `cargo check`, as an editor does.
#[test]
fn mistakes_fail_cargo_check() {
    let cases = trybuild::TestCases::new();
    for folder in twins::FOLDERS {
        cases.compile_fail(format!("{folder}/*.rs"));
    }
}

#[test]
fn every_case_has_a_twin() {
    for folder in twins::FOLDERS {
        let (cases, twins) = (names(folder, ".rs"), names(format!("{folder}/fixed"), ".rs"));
        let alone: Vec<_> = cases.symmetric_difference(&twins).collect();
        assert!(alone.is_empty() && !cases.is_empty(), "in {folder}: {alone:?}");
    }
}

/// Each snapshot's name and text.
fn snapshots() -> impl Iterator<Item = (String, String)> {
    twins::FOLDERS.iter().flat_map(|folder| {
        names(folder, ".stderr").into_iter().map(move |name| {
            let text = fs::read_to_string(format!("{folder}/{name}.stderr")).unwrap();
            (format!("{folder}/{name}"), text)
        })
    })
}

#[test]
fn the_first_error_is_in_the_users_file() {
    for (name, text) in snapshots() {
        let mut lines = text.lines().skip_while(|line| !line.starts_with("error"));
        let place = lines.find_map(|line| line.trim_start().strip_prefix("--> "));
        assert!(place.is_some_and(|place| place.starts_with(&name)), "{name}: {place:?}");
    }
}

/// rustc quotes the standard library only where `rust-src` is installed.
#[test]
fn no_snapshot_quotes_the_standard_library() {
    for (name, text) in snapshots() {
        assert!(!text.contains("$RUST/"), "{name}");
    }
}
