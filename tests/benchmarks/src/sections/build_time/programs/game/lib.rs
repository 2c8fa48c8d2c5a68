//! A small dungeon game of 35 types: 14 Attributes, 2 resources, 7 events, 11 Behaviors and a System.

pub mod combat;
pub mod items;
pub mod minds;
pub mod motion;
pub mod waves;
pub mod world;
