//! What enemies are made of. Each kind is a definition that picks some of these Behaviors.
//!
//! They agree through [`Mood`](mind::Mood) and [`Prey`](mind::Prey), and none knows which others are there.

pub mod attack;
pub mod charge;
pub mod chase;
pub mod flee;
pub mod help;
pub mod mind;
pub mod patrol;
pub mod toughen;
pub mod turret;
