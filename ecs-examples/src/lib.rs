//! The simulation of *arena*, a top-down survival shooter for one or two players.
//!
//! It knows nothing of a window. A host makes an [`Arena`], calls [`Arena::step`] sixty times a
//! second with the players' [`Input`](input::Input), and draws what queries show. Each module is one
//! feature. The files in `assets` put the features together as enemies, weapons and pickups.

pub mod blasts;
pub mod bot;
pub mod bullets;
pub mod collision;
pub mod cues;
pub mod defence;
pub mod enemies;
pub mod fire;
pub mod health;
pub mod input;
pub mod lifetime;
pub mod look;
pub mod loot;
mod migration;
pub mod motion;
#[cfg(feature = "net")]
pub mod net;
pub mod pickups;
pub mod player;
pub mod power;
pub mod prelude;
pub mod referee;
pub mod score;
pub mod sprint;
pub mod waves;
pub mod weapons;
mod world;

pub use world::{Arena, Paused, STEP};
