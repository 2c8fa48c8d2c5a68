//! Reloading files when they are saved.

mod lookout;

use super::{Changes, Definitions, LoadError, Source};
use crate::engine::state::unpoisoned;
use ecs_format::file::Language;
use ecs_format::folder::is_ignored;
use lookout::{Lookout, Scope};
use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{fmt, io};

/// An editor saves in several steps. Files are read once they have been left alone for this long.
const SETTLE: Duration = Duration::from_millis(100);

/// How often a watcher that gets events looks at what they do not cover.
const LOOK_EVERY: Duration = Duration::from_millis(250);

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
    due: Alarm,
    /// `None` if it only polls.
    events: Option<Events>,
    lookout: Lookout,
    /// What the last load failed with.
    failure: Option<LoadError>,
}

/// When the files should next be read.
#[derive(Clone)]
struct Alarm(Arc<Mutex<Option<Instant>>>);

impl Alarm {
    fn set(&self) {
        *unpoisoned(self.0.lock()) = Some(Instant::now() + SETTLE);
    }

    /// Whether its time has come, after which it is no longer set.
    fn take(&self) -> bool {
        unpoisoned(self.0.lock()).take_if(|due| *due <= Instant::now()).is_some()
    }
}

/// The file system's own reports.
struct Events {
    watcher: RecommendedWatcher,
    /// The watched path, with links followed.
    real: Arc<Mutex<PathBuf>>,
}

impl Events {
    fn start(real: PathBuf, alarm: Alarm) -> notify::Result<Self> {
        let root = Arc::new(Mutex::new(PathBuf::new()));
        let shared = root.clone();
        let handler = move |event: notify::Result<Event>| {
            if event.is_err() || event.is_ok_and(|it| matters(&it, &unpoisoned(shared.lock()))) {
                alarm.set();
            }
        };
        let mut events = Self { watcher: notify::recommended_watcher(handler)?, real: root };
        events.watch(real).map(|()| events)
    }

    fn watch(&mut self, real: PathBuf) -> notify::Result<()> {
        unpoisoned(self.real.lock()).clone_from(&real);
        // Saving by rename replaces the thing itself, which only its parent sees.
        let parent = real.parent().map(|it| self.watcher.watch(it, RecursiveMode::NonRecursive));
        if real.is_dir() {
            self.watcher.watch(&real, RecursiveMode::Recursive)
        } else {
            parent.unwrap_or(Ok(()))
        }
    }
}

impl Watcher {
    /// Starts to watch a file, or a folder and its subfolders, and what links in them lead to.
    ///
    /// # Errors
    /// If `path` does not exist, or the system refuses to watch it.
    pub fn new(path: impl AsRef<Path>) -> io::Result<Self> {
        Self::start(path.as_ref(), Scope::Unwatched, LOOK_EVERY)
    }

    /// As [`new`](Self::new), for a file system that reports no changes, as network shares and the
    /// shared folders of containers may not. A thread reads all the files once in each `interval`.
    ///
    /// # Errors
    /// If `path` does not exist, or no thread can start.
    pub fn polling(path: impl AsRef<Path>, interval: Duration) -> io::Result<Self> {
        // An interval of nothing would keep a core busy.
        Self::start(path.as_ref(), Scope::AllFiles, interval.max(SETTLE / 10))
    }

    fn start(path: &Path, scope: Scope, interval: Duration) -> io::Result<Self> {
        let explain = |kind, cause: &dyn fmt::Display| {
            io::Error::new(kind, format!("cannot watch {}: {cause}", path.display()))
        };
        let failed = |error: io::Error| explain(error.kind(), &error);
        let real = path.canonicalize().map_err(failed)?;
        // The first poll reads the files, in case they were saved before the watch began.
        let due = Alarm(Arc::new(Mutex::new(Some(Instant::now()))));
        let events = (scope == Scope::Unwatched).then(|| Events::start(real, due.clone()));
        let events = events.transpose().map_err(|error| explain(io::ErrorKind::Other, &error))?;
        let lookout =
            Lookout::start(path.to_owned(), scope, interval, due.clone()).map_err(failed)?;
        Ok(Self { path: path.to_owned(), due, events, lookout, failure: None })
    }

    /// Loads the files into `world` if they have changed, as
    /// [`load_definitions`](Definitions::load_definitions) does. Call it once a frame: it does not
    /// wait, and reads nothing until something is saved.
    ///
    /// Returns `None` if there is no news. After an error, the world keeps the last good version.
    pub fn poll<W: Definitions>(&mut self, world: &mut W) -> Option<Result<Changes, LoadError>> {
        if !self.due.take() {
            return None;
        }
        if let Some((events, real)) = self.events.as_mut().zip(self.path.canonicalize().ok()) {
            // The folder may be a new one of the same name. If it is gone again, the load says so.
            let _ = events.watch(real);
        }
        self.lookout.note_load();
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
