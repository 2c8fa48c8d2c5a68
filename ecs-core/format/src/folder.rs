//! Finding and reading the files under a path.

use crate::file::{File, Language};
use crate::limit;
use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// Whether a file or folder is hidden, or is what an editor keeps beside a file that is open.
pub fn is_ignored(name: &str) -> bool {
    name.starts_with(['.', '#', '~']) || name.ends_with('~')
}

/// The file at `path`, or all under that folder that are in a known language, ordered by name.
/// Their names start with `title`. What cannot be read comes back as a file with a fault.
pub fn read(path: &Path, title: &str) -> Vec<(PathBuf, File)> {
    if !path.is_dir() {
        return vec![(path.to_owned(), read_file(path, title.to_owned()))];
    }
    let mut found = Vec::new();
    let title = title.trim_end_matches(['/', '\\']);
    if let Err(message) = walk(path, title, &mut found) {
        return vec![(path.to_owned(), File::faulty(title.to_owned(), message))];
    }
    found.sort_by(|a, b| a.1.name.cmp(&b.1.name));
    found
}

fn walk(root: &Path, title: &str, found: &mut Vec<(PathBuf, File)>) -> Result<(), String> {
    let mut folders = vec![(root.to_owned(), title.to_owned())];
    // Links can lead to one folder twice, or in a circle.
    let mut seen = BTreeSet::new();
    let (mut entries, mut bytes) = (0, 0);
    while let Some((folder, title)) = folders.pop() {
        if fs::canonicalize(&folder).is_ok_and(|real| !seen.insert(real)) {
            continue;
        }
        let names = fs::read_dir(&folder).and_then(|list| {
            let list = list.take(limit::FOLDER_ENTRIES + 1);
            list.map(|entry| Ok(entry?.file_name())).collect::<io::Result<BTreeSet<_>>>()
        });
        let names = match names {
            Ok(names) => names,
            Err(error) => {
                let message = format!("the folder cannot be read: {error}");
                found.push((folder, File::faulty(title, message)));
                continue;
            }
        };
        entries += names.len();
        if entries > limit::FOLDER_ENTRIES {
            let most = limit::FOLDER_ENTRIES;
            return Err(format!("the folder holds more than the limit of {most} entries"));
        }
        for name in names {
            let (path, name) = (folder.join(&name), name.to_string_lossy());
            let title = format!("{title}/{name}");
            if is_ignored(&name) {
                continue;
            } else if path.is_dir() {
                folders.push((path, title));
            } else if Language::of(&name).is_some() {
                let file = read_file(&path, title);
                bytes += file.text.len();
                found.push((path, file));
            } else if name
                .to_ascii_lowercase()
                .strip_suffix(".txt")
                .and_then(Language::of)
                .is_some()
            {
                let message = "an editor seems to have added `.txt` to this name; take it off";
                found.push((path, File::faulty(title, message.to_owned())));
            }
            if bytes > limit::FOLDER_BYTES {
                let most = limit::FOLDER_BYTES >> 20;
                return Err(format!("the folder's files are larger than the limit of {most} MiB"));
            }
        }
    }
    Ok(())
}

fn read_file(path: &Path, title: String) -> File {
    let mut bytes = Vec::new();
    let read = fs::metadata(path).and_then(|metadata| {
        // Opening a pipe could wait for ever.
        if !metadata.is_file() {
            return Err(io::Error::other("it is not an ordinary file"));
        }
        fs::File::open(path)?.take(limit::FILE_BYTES as u64 + 1).read_to_end(&mut bytes)
    });
    match read {
        Ok(_) => File::decode(title, &bytes),
        Err(error) => File::faulty(title, format!("this cannot be read: {error}")),
    }
}
