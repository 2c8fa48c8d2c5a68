//! Mistakes that must fail `cargo check`.
//!
//! `FOLDER/NAME.rs` makes one mistake, `FOLDER/NAME.stderr` is what the compiler says, and
//! `FOLDER/fixed/NAME.rs` is its twin: the same program put right, which is built into this binary,
//! and run unless its `main` is empty. Where the fix gives another case's twin, a line `NAME -> TWIN`
//! in `FOLDER/fixed/shared.txt` stands for the file. Each folder but `core` is tested when this
//! package's feature of the same name is on.
//!
//! ```sh
//! cargo test -p ecs-ui-tests
//! cargo test -p ecs-ui-tests -- mistakes trybuild=NAME   # some of the cases
//! TRYBUILD=overwrite cargo test -p ecs-ui-tests          # new snapshots: read them as a user would
//! ```

mod passing;

use std::collections::{BTreeMap, BTreeSet};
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
fn every_case_has_one_twin() {
    for folder in twins::FOLDERS {
        let (cases, twins) = (names(folder, ".rs"), names(format!("{folder}/fixed"), ".rs"));
        let mut fixed = twins.clone();
        let shared = fs::read_to_string(format!("{folder}/fixed/shared.txt")).unwrap_or_default();
        for line in shared.lines() {
            let (case, twin) = line.split_once(" -> ").expect("a line is `NAME -> TWIN`");
            assert!(twins.contains(twin), "in {folder}: there is no twin {twin}");
            assert!(fixed.insert(case.to_owned()), "in {folder}: {case} has two twins");
        }
        let alone: Vec<_> = cases.symmetric_difference(&fixed).collect();
        assert!(alone.is_empty() && !cases.is_empty(), "in {folder}: {alone:?}");
    }
}

#[test]
fn no_two_twins_have_the_same_code() {
    for folder in twins::FOLDERS {
        let mut seen = BTreeMap::new();
        for name in names(format!("{folder}/fixed"), ".rs") {
            let text = fs::read_to_string(format!("{folder}/fixed/{name}.rs")).unwrap();
            let lines = text.lines().filter(|line| !line.trim_start().starts_with("//"));
            let code: String = lines.flat_map(str::split_whitespace).collect();
            if let Some(first) = seen.insert(code, name.clone()) {
                panic!("replace {name}.rs with `{name} -> {first}` in {folder}/fixed/shared.txt");
            }
        }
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
