//! How things look. The simulation only carries this for whoever draws it.

use crate::prelude::*;

/// An entity's appearance. Its size is its [`Radius`](crate::motion::Radius).
#[attribute]
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Look {
    /// Its outline.
    pub shape: Shape,
    /// Red, green and blue.
    pub color: [u8; 3],
    /// The name of a pickup.
    #[serde(default)]
    pub label: String,
}

/// The outlines. Later ones are drawn over earlier ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each is what it says")]
pub enum Shape {
    Pool,
    Vent,
    Gem,
    Crate,
    Pillar,
    Barrel,
    Triangle,
    Diamond,
    Pentagon,
    Hexagon,
    Star,
    Arrow,
    Hull,
    Turret,
    Ship,
    Bolt,
    Orb,
    Flame,
}
