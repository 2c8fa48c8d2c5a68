//! A whole game's core loop. Each tick:
//!
//! 1. Creatures and bullets move, and wrap round the edges.
//! 2. Bullets go into a grid, and each hits the nearest creature in reach.
//! 3. A hit is a damage event. Armour lessens it, and some bullets set their target on fire.
//! 4. Fire does damage until it burns out, and bullets that hit nothing run out of fuel.
//! 5. Dead creatures and spent bullets are despawned, and as many are spawned.
//!
//! No rule depends on the order of entities, so every library reaches the same state.

#[cfg(feature = "peers")]
pub mod bevy;
pub mod grid;
#[cfg(feature = "peers")]
pub mod hecs;
#[cfg(feature = "peers")]
mod parts;
pub mod rules;
