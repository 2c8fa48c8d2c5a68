//! Has the definitions embedded and checked again when a file is added to their folder.

fn main() {
    println!("cargo::rerun-if-changed=assets");
    println!("cargo::rerun-if-changed=examples/definitions/monsters");
    println!("cargo::rerun-if-changed=examples/colony/assets");
}
