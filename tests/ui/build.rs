//! Lists the folders of cases, and makes a module of each twin, with a test if its `main` has a body.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).expect("the folder is readable");
    let mut paths: Vec<_> = entries.map(|entry| entry.expect("so is its list").path()).collect();
    paths.sort();
    paths
}

fn stem(path: &Path) -> &str {
    path.file_stem().and_then(|stem| stem.to_str()).expect("names are UTF-8")
}

fn main() -> std::fmt::Result {
    println!("cargo::rerun-if-changed=.");
    let root = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").expect("Cargo sets it"));
    let (mut code, mut folders) = (String::new(), Vec::new());
    for folder in entries(&root).iter().filter(|folder| folder.join("fixed").is_dir()) {
        let name = stem(folder);
        let feature = format!("CARGO_FEATURE_{}", name.to_uppercase());
        if name != "core" && env::var_os(feature).is_none() {
            continue;
        }
        folders.push(name.to_owned());
        for twin in entries(&folder.join("fixed")) {
            if twin.extension().is_some_and(|extension| extension == "rs") {
                let text = fs::read_to_string(&twin).expect("a twin is text");
                let idle = text.lines().any(|line| line == "fn main() {}");
                let test = if idle { "" } else { "#[test] fn runs() { main() }" };
                writeln!(code, "mod {name}_{} {{ include!({twin:?}); {test} }}", stem(&twin))?;
            }
        }
    }
    writeln!(code, "pub const FOLDERS: &[&str] = &{folders:?};")?;
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
    // Left alone when it is unchanged, so that a new snapshot does not rebuild the twins.
    let out = out.join("twins.rs");
    if fs::read_to_string(&out).ok().as_ref() != Some(&code) {
        fs::write(out, code).expect("the output folder is writable");
    }
    Ok(())
}
