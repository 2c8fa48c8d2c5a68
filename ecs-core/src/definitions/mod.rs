//! Entities that are described in TOML or RON files. The book specifies the format.
//!
//! ```
//! use ecs_core::definitions::Source;
//! use ecs_core::prelude::*;
//! use serde::{Deserialize, Serialize};
//!
//! #[attribute]
//! #[derive(Clone, Serialize, Deserialize)]
//! struct Health(u32);
//!
//! #[attribute]
//! struct Position(f32);
//!
//! #[world(attributes = (Health, Position), definitions)]
//! struct Game;
//!
//! let mut game = Game::new();
//! game.load_definitions(Source::text("enemies.toml", "[goblin]\nHealth = 30"))?;
//! let goblin = game.spawn_definition("goblin", Position(4.0))?;
//! assert_eq!(game.get::<Health>(goblin).map(|health| health.0), Some(30));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod api;
mod catalog;
mod compile;
mod embedded;
mod error;
mod family;
pub(crate) mod foreign;
pub(crate) mod handle;
pub(crate) mod image;
pub(crate) mod input;
mod keys;
pub(crate) mod library;
pub(crate) mod lineage;
pub(crate) mod part;
mod reading;
mod reload;
pub(crate) mod requests;
mod sets;
mod source;
mod sources;
mod spawn;
#[cfg(feature = "hot-reload")]
mod watch;

pub use api::{Definitions, checksum};
pub use ecs_format::problem::Problem;
pub use error::{LoadError, SpawnError};
pub use handle::{Definition, Named};
pub use reading::{CxDefinitionValues, WorldDefinitionValues};
pub use reload::Changes;
pub use requests::Overrides;
pub use source::Source;
#[cfg(feature = "hot-reload")]
pub use watch::Watcher;

/// What generated code uses.
#[doc(hidden)]
pub mod __private {
    pub use super::embedded::{AskFiles, Unreadable};
    pub use super::embedded::{Described, Listing, Shape, field, name, stated, whole};
    pub use super::library::INSTALL;
    pub use super::lineage::Lineage;
}
