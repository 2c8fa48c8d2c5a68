//! Each layer of ecs-core's source imports only those above it.

use std::fs;
use std::path::{Path, PathBuf};

/// The folders of `ecs-core/src`, in order. The book's map of the source says what each is for.
const LAYERS: [&str; 14] = [
    "base",
    "storage",
    "mail",
    "logic",
    "engine",
    "check",
    "reflect",
    "world",
    "topics",
    "save",
    "host",
    "timeline",
    "definitions",
    "scripts",
];

/// The features of these layers, which no layer above them may ask about.
const TOPICS: [(&str, &str); 3] =
    [("definitions", "definitions"), ("hot-reload", "definitions"), ("scripts", "scripts")];

fn place(layer: &str) -> Option<usize> {
    LAYERS.iter().position(|known| *known == layer)
}

/// What is wrong with `text`, which is the file `path` under `src`.
fn breaches(path: &str, text: &str) -> Vec<String> {
    let own = path.split('/').next().and_then(place).expect("each file is in a layer");
    let depth = path.trim_end_matches("/mod.rs").split('/').count();
    let (mut found, mut in_module) = (Vec::new(), false);
    for (number, line) in (1..).zip(text.lines()) {
        let code = line.split("//").next().unwrap_or_default();
        if !code.is_empty() && !code.starts_with(' ') {
            in_module = code.contains("mod ") && code.ends_with('{');
        }
        let mut report = |what: &str| found.push(format!("{path}:{number}: {what}"));
        // `$crate` is for the code that a macro writes in a game.
        for (at, _) in code.match_indices("crate::").filter(|(at, _)| !code[..*at].ends_with('$')) {
            let mut rest = code[at + "crate::".len()..].split(|c: char| !c.is_alphanumeric());
            match rest.next().and_then(place) {
                None => report("it goes through the root"),
                Some(other) if other > own => report(&format!("it imports `{}`", LAYERS[other])),
                Some(_) => {}
            }
        }
        if code.contains(&"super::".repeat(depth + usize::from(in_module))) {
            report("it goes through the root");
        }
        for (feature, layer) in TOPICS {
            if code.contains(&format!("feature = \"{feature}\"")) && place(layer) > Some(own) {
                report(&format!("it asks about the feature `{feature}`"));
            }
        }
    }
    found
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

#[test]
fn no_import_goes_against_the_layers() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("../ecs-core/src");
    let (mut found, mut seen) = (Vec::new(), [false; LAYERS.len()]);
    for file in files(&source).iter().filter(|file| **file != source.join("lib.rs")) {
        let path = file.strip_prefix(&source).unwrap().to_str().unwrap().replace('\\', "/");
        found.extend(breaches(&path, &fs::read_to_string(file).unwrap()));
        seen[path.split('/').next().and_then(place).unwrap()] = true;
    }
    assert!(found.is_empty(), "{}", found.join("\n"));
    assert_eq!(seen, [true; LAYERS.len()]);
}

#[test]
fn each_way_round_them_is_noticed() {
    for (path, line) in [
        ("storage/slots.rs", "use crate::engine::state::State;"),
        ("storage/slots.rs", "let state: crate::engine::state::State;"),
        ("engine/state.rs", "use crate::Entity;"),
        ("engine/state.rs", "use crate::{base::entity::Entity, world::api::World};"),
        ("engine/state.rs", "use super::super::World;"),
        ("engine/mod.rs", "use super::World;"),
        ("engine/mod.rs", "mod inner {\n    use super::super::World;\n}"),
        ("engine/mod.rs", "mod inner {\n    use super::state;\n}\nuse super::World;"),
        ("engine/state.rs", "#[cfg(feature = \"scripts\")]"),
        ("definitions/reload.rs", "#[cfg(feature = \"scripts\")]"),
    ] {
        assert_eq!(breaches(path, line).len(), 1, "{path}: {line}");
    }
    let sound = "/// See [`World`](crate::World).\nuse crate::mail::queue;\nuse super::state;";
    assert_eq!(breaches("engine/build.rs", sound), [""; 0]);
}
