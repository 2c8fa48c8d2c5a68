//! Replacing a file in one step.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Makes `bytes` the contents of `path`. Whatever happens, the file is whole: the old or the new.
pub(super) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace_with(path, |file| file.write_all(bytes))
}

fn replace_with(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    // A link goes on pointing at the save.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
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
        file.sync_all()?;
        drop(file);
        fs::rename(&draft, &path)
    };
    finish().inspect_err(|_| drop(fs::remove_file(&draft)))?;
    // This makes the rename last through a power cut, on systems that can open a folder.
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let _ = File::open(folder.unwrap_or(Path::new("."))).and_then(|folder| folder.sync_all());
    Ok(())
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
