//! Writing generated source into the scratch folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::Result;

/// The text of each file, by its path in a package.
pub type Files = BTreeMap<String, String>;

/// Leaves alone the files that are already right, so that Cargo sees only real edits.
pub fn write(root: &Path, files: &Files) -> Result {
    for (path, text) in files {
        let path = root.join(path);
        if !fs::read_to_string(&path).is_ok_and(|old| old == *text) {
            fs::create_dir_all(path.parent().unwrap_or(root))?;
            fs::write(path, text)?;
        }
    }
    Ok(())
}

/// Removes a folder, if it is there.
pub fn remove(folder: &Path) -> Result {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    Ok(())
}

/// The paths from `root` of the Rust files under one of its folders, which need not exist.
pub fn rust_files(root: &Path, folder: &str) -> Result<Vec<String>> {
    let mut paths = Vec::new();
    if root.join(folder).exists() {
        for entry in fs::read_dir(root.join(folder))? {
            let entry = entry?;
            let path = format!("{folder}/{}", entry.file_name().display());
            if entry.file_type()?.is_dir() {
                paths.extend(rust_files(root, &path)?);
            } else if path.ends_with(".rs") {
                paths.push(path);
            }
        }
    }
    Ok(paths)
}
