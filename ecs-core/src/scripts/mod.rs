//! Behaviors, Attributes and events that are written in Rhai.
//!
//! At load, `manifest` compiles each file, `link` and `lint` check it against what the world has
//! `exposed`, and the result is a `library`; `files` joins that to definition files. At run time
//! `run` and `parts` find whom to `call`, and values cross by `to_script` and `from_script`.

mod budget;
mod by_name;
mod call;
mod carrier;
mod engine;
mod exposed;
pub(crate) mod exposure;
mod extension;
mod fault;
mod files;
mod from_script;
mod guard;
mod host;
mod lent;
mod library;
mod limits;
mod link;
mod lint;
mod loaded;
mod log;
mod manifest;
mod parts;
mod requests;
mod run;
mod search;
pub(crate) mod stored;
mod to_script;
mod value;
mod wide;

pub use log::ScriptError;

use crate::base::entity::Entity;
use crate::base::error::{Error, Result};
use crate::base::order;
use crate::engine::state::{State, clear_on_panic};
use crate::world::api::World;
use library::{Library, Script};
use rhai::Dynamic;
use serde::de::DeserializeOwned;
use std::sync::Arc;

/// The methods of a world that has [`#[scripts]`](macro@crate::scripts) in its schedule.
///
/// Scripts are loaded with the definition files beside them, and put on entities by definitions.
///
/// ```
/// use ecs_core::definitions::Source;
/// use ecs_core::prelude::*;
///
/// #[attribute]
/// #[derive(Clone, serde::Serialize, serde::Deserialize)]
/// struct Height(f32);
///
/// #[scripts(writes = Height)]
/// struct Mods;
///
/// #[world(attributes = Height, schedule = ..Mods, definitions)]
/// struct Game;
///
/// let grow = r#"
///     behavior(#{ writes: "Height", state: #{ rate: 1.0 } });
///     fn update(dt) { this.height += this.rate * dt; }
/// "#;
/// let mut game = Game::new();
/// game.load_definitions(Source::text("Grow.rhai", grow))?;
/// game.load_definitions(Source::text("plants.toml", "[fern]\nHeight = 1\nGrow = { rate = 4 }"))?;
/// let fern = game.spawn_definition("fern", ())?;
/// game.tick(0.5)?;
/// assert_eq!(game.take_script_errors(), []);
/// assert_eq!(game.get::<Height>(fern).map(|height| height.0), Some(3.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Scripting: World {
    /// Hands over the calls of scripts that have failed since the last time, counted by place.
    ///
    /// A failing script does not make [`tick`](World::tick) fail, so call this once a frame.
    fn take_script_errors(&mut self) -> Vec<ScriptError> {
        let runtime = self.__state_mut().state.entities.extension_data.get_mut::<Runtime>();
        runtime.map_or_else(Vec::new, |runtime| runtime.log.take_errors())
    }

    /// Whether `entity` has the script Behavior or Attribute `name`.
    fn has_script(&self, entity: Entity, name: &str) -> bool {
        self.contains(entity) && parts::has(&self.__state().state, entity, name)
    }

    /// The field `field` of the script Attribute `name` on `entity`, or of that Behavior's state.
    ///
    /// It is `None` if there is no such value, or if it cannot be read as a `T`.
    fn script_field<T: DeserializeOwned>(
        &self,
        entity: Entity,
        name: &str,
        field: &str,
    ) -> Option<T> {
        let value = field_of(&self.__state().state, entity, name, field)?;
        from_script::from_script(&value, &mut Default::default()).ok()
    }

    /// Takes the script Behavior or Attribute `name` off `entity`.
    ///
    /// # Errors
    /// As for [`remove`](World::remove).
    fn remove_script(&mut self, entity: Entity, name: &str) -> Result {
        let state = &mut self.__state_mut().state;
        state.entities.live_slot(entity).ok_or(Error::Dead { entity })?;
        clear_on_panic(state, |state| parts::remove(state, entity, name))
    }
}

impl<W: World> Scripting for W {}

fn field_of(state: &State, entity: Entity, name: &str, field: &str) -> Option<Dynamic> {
    state.entities.live_slot(entity)?;
    let part = parts::parts(state, entity).iter().find(|part| *part.name == *name)?;
    let shape = &Runtime::of(state).library.as_ref()?.script(name)?.shape;
    Some(shape.get(shape.names().position(|known| known == field)?, &part.fields).to_dynamic())
}

/// What a world needs to run scripts. None of it is saved.
struct Runtime {
    /// The index of the carrier.
    index: u32,
    library: Option<Arc<Library>>,
    log: log::Log,
    /// The `this` of each script's last call, by the script's key, for its memory.
    buffers: crate::base::hash::Map<u64, Dynamic>,
    budgets: budget::Budgets,
    /// While the scripts' step runs, the entities that have gained parts since it last looked.
    gainers: Option<Vec<Entity>>,
}

const NOT_INSTALLED: &str = "only a world with `#[scripts]` runs scripts";

impl Runtime {
    fn new(index: u32) -> Self {
        let (log, buffers, budgets) = Default::default();
        Self { index, library: None, log, buffers, budgets, gainers: None }
    }

    #[inline]
    fn of(state: &State) -> &Self {
        state.entities.extension_data.get().expect(NOT_INSTALLED)
    }

    #[inline]
    fn of_mut(state: &mut State) -> &mut Self {
        state.entities.extension_data.get_mut().expect(NOT_INSTALLED)
    }

    /// Runs the same scripts as `source` from now on.
    fn follow(&mut self, source: &Self) {
        if self.library.as_ref().map(Arc::as_ptr) != source.library.as_ref().map(Arc::as_ptr) {
            self.install(source.library.clone());
        }
    }

    fn install(&mut self, library: Option<Arc<Library>>) {
        self.library = library;
        self.buffers.clear();
        self.log.forget_history();
    }

    /// A map with the keys of the `this` of `script`.
    fn take_buffer(&mut self, script: &Script) -> Dynamic {
        self.buffers.get_mut(&script.key).map(Dynamic::take).filter(Dynamic::is_map).unwrap_or_else(
            || {
                let keys =
                    script.members.iter().map(|(field, _)| ((**field).into(), Dynamic::UNIT));
                Dynamic::from_map(order::tree_of(keys))
            },
        )
    }

    fn keep_buffer(&mut self, script: &Script, this: Dynamic) {
        self.buffers.insert(script.key, this);
    }
}
