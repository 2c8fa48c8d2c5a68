//! The sections that compare contestants or builds. Those that need ecs-core's own types are in
//! `ours`.

mod against_release;
mod build_time;
mod cargo;
mod files;
mod rebuilt;
mod tree;
pub mod whole_game;

pub use build_time::is_build_time;
pub use cargo::output;

use crate::suite::{Section, Suite};

pub fn register(suite: &mut Suite) {
    let game = Section { name: whole_game::NAME, runs_compiler: false, run: whole_game::run };
    suite.sections.insert(0, game);
    let building = |name, run| Section { name, runs_compiler: true, run };
    suite.sections.extend([
        building("zero cost", rebuilt::zero_cost),
        building("debug build", rebuilt::debug_build),
        building("against the release", against_release::compare),
    ]);
    build_time::register(suite);
}
