//! Replacing a file in one step.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// Makes `bytes` the contents of `path`. Whatever happens, the file is whole: the old or the new.
pub(super) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace_with(path, |file| file.write_all(bytes))
}

fn replace_with(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    // A link goes on pointing at the save.
    let path = follow_links(path)?;
    let old = fs::metadata(&path).ok();
    // A rename would replace a device or a pipe, rather than write to it.
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, "it is not a regular file"));
    }
    let (draft, mut file) = create_beside(&path)?;
    let finish = || {
        if let Some(old) = old {
            // Some file systems have no permissions, which is no reason to lose a game.
            let _ = file.set_permissions(old.permissions());
        }
        write(&mut file)?;
        file.sync_all().or_else(unless_unsupported)?;
        drop(file);
        fs::rename(&draft, &path)
    };
    finish().inspect_err(|_| drop(fs::remove_file(&draft)))?;
    // This makes the rename last through a power cut, on systems that can open a folder.
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let _ = File::open(folder.unwrap_or(Path::new("."))).and_then(|folder| folder.sync_all());
    Ok(())
}

/// Where `path` leads, whether or not a file is there yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("its links form a loop"))
}

/// Passes the error of a sync on, unless it only says that the file system has no such thing.
fn unless_unsupported(error: io::Error) -> io::Result<()> {
    let codes: &[i32] = match () {
        // `ENOTTY` and `ENOTSUP`, which SMB shares answer to a full sync.
        () if cfg!(target_vendor = "apple") => &[25, 45],
        () if cfg!(unix) => &[25],
        // `ERROR_INVALID_FUNCTION` and `ERROR_NOT_SUPPORTED`.
        () => &[1, 50],
    };
    let is_refusal =
        matches!(error.kind(), io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput)
            || error.raw_os_error().is_some_and(|code| codes.contains(&code));
    if is_refusal { Ok(()) } else { Err(error) }
}

/// A new file in the folder of `path`, which no other writer has.
fn create_beside(path: &Path) -> io::Result<(PathBuf, File)> {
    let mut number = 0_u32;
    loop {
        let draft = path.with_file_name(format!(".save-{number}.tmp"));
        match File::create_new(&draft) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists && number < 10_000 => {
                number += 1;
            }
            file => return Ok((draft, file?)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(target_os = "linux")]
    fn only_a_refused_sync_is_passed_over() {
        let (einval, enotty, enosys, enotsup, eio, enospc) = (22, 25, 38, 95, 5, 28);
        let is_passed = |code| unless_unsupported(io::Error::from_raw_os_error(code)).is_ok();
        assert_eq!([einval, enotty, enosys, enotsup].map(is_passed), [true; 4]);
        assert_eq!([eio, enospc].map(is_passed), [false; 2]);
    }

    #[test]
    fn a_full_disk_or_a_crash_keeps_the_old_save() {
        let folder = std::env::temp_dir().join(format!("ecs-core-replace-{}", std::process::id()));
        fs::create_dir_all(&folder).unwrap();
        let path = folder.join("slot.save");
        replace(&path, b"old").unwrap();

        let full = replace_with(&path, |file| {
            file.write_all(b"ne")?;
            Err(io::ErrorKind::StorageFull.into())
        });
        assert_eq!(full.unwrap_err().kind(), io::ErrorKind::StorageFull);
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);

        // Unwinding skips the clean-up, as a crash would.
        let crash = |file: &mut File| panic!("crashed after {:?}", file.write_all(b"ne"));
        assert!(std::panic::catch_unwind(|| replace_with(&path, crash)).is_err());
        assert_eq!(fs::read(&path).unwrap(), b"old");

        replace(&path, b"new").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"new");
        fs::remove_dir_all(&folder).unwrap();
    }
}
