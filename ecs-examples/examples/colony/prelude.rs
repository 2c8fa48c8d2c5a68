//! What every feature imports.

pub use ecs_core::{host::*, lifecycle::*, prelude::*, relations::*, search::*, timers::*};
pub use glam::{Vec2, vec2};
pub use serde::{Deserialize, Serialize};
