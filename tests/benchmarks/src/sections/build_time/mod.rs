//! What builds cost, in the release and in the working tree.
//!
//! Each section describes its builds as a [`recipe::Recipe`], which [`sides`] has measured in both
//! trees and [`table`] judges.

mod cpu;
mod edit;
mod first_build;
mod large_game;
mod package;
mod recipe;
mod repository;
mod sides;
mod stored;
mod table;

use crate::suite::{Section, Suite};

pub fn register(suite: &mut Suite) {
    let section = |name, run| Section { name, runs_compiler: true, run };
    suite.sections.extend([
        section("build time: edit", edit::plain),
        section("build time: rapier", edit::with_rapier),
        // `arena` comes after `cargo run`, which builds its dependencies.
        section("build time: cargo run", repository::cargo_run),
        section("build time: arena", repository::arena),
        section("build time: 50 behaviors", large_game::build::<50>),
        section("build time: 200 behaviors", large_game::build::<200>),
        section("build time: cargo check", large_game::check),
        section("build time: cargo test", repository::cargo_test),
        section("build time: first build", first_build::run),
    ]);
}

/// Whether a row or section is one of these.
pub fn is_build_time(name: &str) -> bool {
    name.starts_with("build time: ")
}
