//! What every feature imports.

pub use ecs_core::Timer;
pub use ecs_core::{prelude::*, relations::*, search::*, timers::*};
pub use glam::{Vec2, vec2};
pub use serde::{Deserialize, Serialize};
