//! Reloading files when they are saved.

use super::{Changes, Definitions, LoadError, Source};
use crate::engine::state::unpoisoned;
use ecs_format::file::Language;
use ecs_format::folder::is_ignored;
use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{fmt, io};

/// An editor saves in several steps. Files are read once they have been left alone for this long.
const SETTLE: Duration = Duration::from_millis(100);

/// Notices when a definition file, or any in a folder, is saved, added, renamed or deleted.
///
/// It changes a world only in [`poll`](Self::poll), so the game chooses the moment.
///
/// ```no_run
/// # use ecs_core::definitions::{Source, Watcher};
/// # use ecs_core::prelude::*;
/// # #[world(definitions)] struct Game;
/// let mut game = Game::new();
/// game.load_definitions(Source::path("assets"))?;
/// let mut watcher = Watcher::new("assets")?;
/// loop {
///     match watcher.poll(&mut game) {
///         Some(Ok(changes)) => println!("{changes}"),
///         Some(Err(problems)) => eprintln!("{problems}"),
///         None => {}
///     }
///     game.tick(1.0 / 60.0)?;
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Watcher {
    /// As it was given, for messages.
    path: PathBuf,
    /// With links followed.
    real: PathBuf,
    /// When the files should next be read.
    due: Arc<Mutex<Option<Instant>>>,
    events: RecommendedWatcher,
    /// What the last load failed with.
    failure: Option<LoadError>,
}

impl Watcher {
    /// Starts to watch a file, or a folder and its subfolders.
    ///
    /// # Errors
    /// If `path` does not exist, or the system refuses to watch it.
    pub fn new(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref().to_owned();
        let explain = |kind, cause: &dyn fmt::Display| {
            io::Error::new(kind, format!("cannot watch {}: {cause}", path.display()))
        };
        let refused = |error: notify::Error| explain(io::ErrorKind::Other, &error);
        let real = path.canonicalize().map_err(|error| explain(error.kind(), &error))?;
        // The first poll reads the files, in case they were saved before the watch began.
        let due = Arc::new(Mutex::new(Some(Instant::now())));
        let (root, shared) = (real.clone(), due.clone());
        let handler = move |event: notify::Result<Event>| {
            if event.is_err() || event.is_ok_and(|event| matters(&event, &root)) {
                *unpoisoned(shared.lock()) = Some(Instant::now() + SETTLE);
            }
        };
        let mut events = notify::recommended_watcher(handler).map_err(refused)?;
        // Saving by rename replaces the thing itself, which only its parent sees.
        let outer = real
            .parent()
            .map_or(Ok(()), |parent| events.watch(parent, RecursiveMode::NonRecursive));
        if real.is_dir() { events.watch(&real, RecursiveMode::Recursive) } else { outer }
            .map_err(refused)?;
        Ok(Self { path, real, due, events, failure: None })
    }

    /// Loads the files into `world` if they have changed, as
    /// [`load_definitions`](Definitions::load_definitions) does. Call it once a frame: it does not
    /// wait, and reads nothing until something is saved.
    ///
    /// Returns `None` if there is no news. After an error, the world keeps the last good version.
    pub fn poll<W: Definitions>(&mut self, world: &mut W) -> Option<Result<Changes, LoadError>> {
        unpoisoned(self.due.lock()).take_if(|due| *due <= Instant::now())?;
        if self.real.is_dir() {
            // The folder may be a new one of the same name. If it is gone again, the load says so.
            let _ = self.events.watch(&self.real, RecursiveMode::Recursive);
        }
        let result = world.load_definitions(Source::path(&self.path));
        let earlier = std::mem::replace(&mut self.failure, result.as_ref().err().cloned());
        let is_news =
            earlier != self.failure || result.as_ref().is_ok_and(|changes| changes.is_edit);
        is_news.then_some(result)
    }
}

/// Whether `event` may change what a load of `root` reads.
fn matters(event: &Event, root: &Path) -> bool {
    let is_write = match event.kind {
        EventKind::Access(AccessKind::Close(AccessMode::Write)) => true,
        EventKind::Access(_) => return false,
        EventKind::Modify(kind) => !matches!(kind, ModifyKind::Name(_)),
        _ => false,
    };
    let concerns = |path: &PathBuf| {
        let Ok(inner) = path.strip_prefix(root) else { return false };
        // Anything that comes or goes may be a folder of definitions.
        !inner.iter().any(|name| is_ignored(&name.to_string_lossy()))
            && (!is_write || Language::of(&path.to_string_lossy()).is_some())
    };
    event.need_rescan() || event.paths.iter().any(concerns)
}

impl fmt::Debug for Watcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Watcher").field("path", &self.path).finish_non_exhaustive()
    }
}
