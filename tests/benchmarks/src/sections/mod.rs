//! The sections that compare contestants or builds. Those that need ecs-core's own types are in
//! `ours`.

mod cargo;
mod cold_build;
mod large_game;
mod rebuilt;
mod whole_game;

pub use cargo::output;

use crate::suite::{Section, Suite};

pub fn register(suite: &mut Suite) {
    let game = Section { name: "whole game", runs_compiler: false, run: whole_game::run };
    suite.sections.insert(0, game);
    let building = |name, run| Section { name, runs_compiler: true, run };
    suite.sections.extend([
        building("zero cost", rebuilt::zero_cost),
        building("debug build", rebuilt::debug_build),
        building("cold build", cold_build::run),
        building("large game", large_game::run),
    ]);
}
