//! Tests of ecs-core as its users see it. They share one binary, to keep builds short.

#[allow(dead_code, reason = "the program never reads who cried for help")]
mod goblin;
mod model;
mod paths;
mod rules;
mod saves;
mod support;
