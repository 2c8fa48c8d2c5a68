//! The sections that compare contestants or builds. Those that need ecs-core's own types are in
//! `ours`.

mod build_time;
mod cargo;
mod files;
mod rebuilt;
mod tree;
mod whole_game;

pub use build_time::is_build_time;
pub use cargo::output;

use crate::suite::{Section, Suite};

pub fn register(suite: &mut Suite) {
    let game = Section { name: "whole game", runs_compiler: false, run: whole_game::run };
    suite.sections.insert(0, game);
    let building = |name, run| Section { name, runs_compiler: true, run };
    suite.sections.extend([
        building("zero cost", rebuilt::zero_cost),
        building("debug build", rebuilt::debug_build),
    ]);
    build_time::register(suite);
}
