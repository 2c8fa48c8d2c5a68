//! Looking now and then at what the file system sends no events about.

use super::Alarm;
use ecs_format::folder;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

/// What a [`Lookout`] looks at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    AllFiles,
    /// The folder itself, which may have been replaced along with its parent, and the files that
    /// links lead to.
    Unwatched,
}

/// A thread that sets an alarm when what it looks at has changed. It ends with this handle.
pub(super) struct Lookout(Sender<()>);

impl Lookout {
    pub(super) fn start(
        path: PathBuf,
        scope: Scope,
        every: Duration,
        alarm: Alarm,
    ) -> io::Result<Self> {
        let (sender, loads) = mpsc::channel();
        let mut linked = linked_files(&path, scope);
        let mut last = fingerprint(&path, scope, &linked);
        let look = move || {
            loop {
                match loads.recv_timeout(every) {
                    Ok(()) => linked = linked_files(&path, scope),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return,
                }
                let now = fingerprint(&path, scope, &linked);
                if std::mem::replace(&mut last, now) != now {
                    alarm.set();
                }
            }
        };
        std::thread::Builder::new().name("ecs-core lookout".to_owned()).spawn(look)?;
        Ok(Self(sender))
    }

    /// Has it look for links again.
    pub(super) fn note_load(&self) {
        // Its thread ends only when this handle is dropped.
        let _ = self.0.send(());
    }
}

/// The files under `root` that are, or are reached through, links.
fn linked_files(root: &Path, scope: Scope) -> Vec<PathBuf> {
    let real = root.canonicalize().ok().filter(|real| scope == Scope::Unwatched && real.is_dir());
    let files = real.iter().flat_map(|real| folder::read(real, "")).map(|found| found.0);
    files.filter(|path| !path.canonicalize().is_ok_and(|real| real == *path)).collect()
}

/// Contents are compared rather than times, which some file systems round to two seconds.
fn fingerprint(root: &Path, scope: Scope, linked: &[PathBuf]) -> u64 {
    let mut hasher = DefaultHasher::new();
    let is_read = scope == Scope::AllFiles || !root.is_dir();
    if !is_read {
        let times = root.metadata().ok().map(|it| (it.created().ok(), it.modified().ok()));
        (root.canonicalize().ok(), times).hash(&mut hasher);
    }
    for path in linked.iter().map(PathBuf::as_path).chain(is_read.then_some(root)) {
        folder::read(path, "").hash(&mut hasher);
    }
    hasher.finish()
}
