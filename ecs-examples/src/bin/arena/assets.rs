//! Definitions from a folder: reading, checking and reloading them.

use crate::Outcome;
use arena::Arena;
use arena::prelude::*;
use ecs_core::definitions::{Source, Watcher};
use std::collections::BTreeSet;
use std::path::Path;

/// A game with the definitions in `folder`, or else the embedded ones.
pub fn start(folder: Option<&Path>, seed: u64, players: u8) -> Outcome<Arena> {
    let Some(folder) = folder else { return Ok(Arena::start(seed, players)) };
    let arena = Arena::start_with(Source::path(folder), seed, players)?;
    // The load has checked the names in the files, but these two stand in the code.
    match ["level", "player"].into_iter().find(|&name| arena.definition(name).is_none()) {
        Some(name) => Err(format!("error: {} does not define `{name}`", folder.display()).into()),
        None => Ok(arena),
    }
}

pub fn check(folder: &Path) -> Outcome<String> {
    let count = start(Some(folder), 0, 1)?.definitions().len();
    Ok(format!("{}: {count} definitions, and no errors", folder.display()))
}

/// Brings saved edits into the running game.
#[derive(Default)]
pub struct Assets {
    watcher: Option<Watcher>,
    problem: Option<String>,
    /// The places at which scripts have failed since the last reload.
    failed: BTreeSet<(String, usize)>,
}

impl Assets {
    pub fn watch(folder: Option<&Path>) -> Outcome<Self> {
        let Some(folder) = folder else { return Ok(Self::default()) };
        let watcher = Some(Watcher::new(folder)?);
        eprintln!("Watching {} for edits.", folder.display());
        Ok(Self { watcher, ..Self::default() })
    }

    /// Returns whether the definitions have changed.
    pub fn refresh(&mut self, arena: &mut Arena) -> bool {
        for error in arena.take_script_errors() {
            if self.failed.insert((error.file.clone(), error.line)) {
                eprintln!("{error}");
                self.problem = Some(error.to_string());
            }
        }
        let Some(news) = self.watcher.as_mut().and_then(|watcher| watcher.poll(arena)) else {
            return false;
        };
        self.failed.clear();
        match &news {
            Ok(changes) => eprintln!("Reloaded: {changes}"),
            Err(problems) => eprintln!("{problems}\nThe last good definitions stay in use."),
        }
        self.problem = news.err().map(|problems| problems.to_string());
        self.problem.is_none()
    }

    /// Why the files on disk are not the ones in use, or how a script has failed.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub fn problem(&self) -> Option<&str> {
        self.problem.as_deref()
    }
}
