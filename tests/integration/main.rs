//! Tests of ecs-core as its users see it. They share one binary, to keep builds short.

mod allocations;
mod definitions;
mod follow_ups;
#[allow(dead_code, reason = "the program never reads who cried for help")]
mod goblin;
mod hierarchy;
mod host;
mod inspection;
mod inspector;
mod last_change;
mod layers;
mod limits;
mod memory;
mod model;
mod names;
mod panics;
mod paths;
mod peeks;
mod random;
mod requests;
mod rules;
mod saves;
mod schedules;
mod scripts;
mod search;
mod shapes;
mod situations;
mod soundness;
mod support;
mod threads;
mod timeline;
mod timers;
mod topics;
mod views;
