//! Loading the saves of earlier versions of a game.

use crate::base::entity::Entity;
use crate::base::hash::Map;
use crate::base::tuples::for_tuples;
use crate::engine::schema::{Listed, Schema};
use crate::logic::marked::Marked;
use crate::reflect::reader::{ReadError, Reader};
use crate::storage::values::Values;
use serde::de::DeserializeOwned;
use std::cell::RefCell;
use std::error::Error;
use std::fmt;
use std::marker::PhantomData;
use std::rc::Rc;

/// Gives a world's saves a version, and says how to load those of earlier versions.
///
/// Implement it for the world. Without it, saves have version 0.
///
/// ```
/// # use ecs_core::prelude::*;
/// # use ecs_core::{Migrate, Migration};
/// # use serde::{Deserialize, Serialize};
/// # #[attribute] #[derive(Serialize, Deserialize)] struct Health(f32);
/// # #[world(attributes = Health)] #[derive(Serialize, Deserialize)] struct Game;
/// impl Migrate for Game {
///     const VERSION: u32 = 2;
///
///     fn migrate(save: &mut Migration<Self>) {
///         if save.version() < 2 {
///             save.convert("Hearts", |hearts: u8| Health(f32::from(hearts) * 25.0));
///             save.drop("Mana");
///         }
///     }
/// }
/// ```
pub trait Migrate: Schema {
    /// Written into each save. A save with a higher one is refused.
    const VERSION: u32;

    /// Called at the start of every load and import, and by a save that has a value which would not load.
    fn migrate(save: &mut Migration<Self>);
}

/// Implemented for a world that derives `Serialize` or `Deserialize`.
pub trait Versioned: Schema {
    const GAME_VERSION: u32;
    const MIGRATE: fn(&mut Migration<Self>);
}

/// Asks whether a world has [`Migrate`], in the manner of a `Probe`.
pub struct AskMigrate<W>(PhantomData<W>);

/// The answers for a world without [`Migrate`].
pub trait NoMigration<W: Schema> {
    const GAME_VERSION: u32 = 0;
    const MIGRATE: fn(&mut Migration<W>) = |_| ();
}

impl<W: Schema> NoMigration<W> for AskMigrate<W> {}

impl<W: Migrate> AskMigrate<W> {
    pub const GAME_VERSION: u32 = W::VERSION;
    pub const MIGRATE: fn(&mut Migration<W>) = W::migrate;
}

/// What [`Migration::convert`] can turn an old value into: a type that the world lists, or a tuple of
/// such types.
#[diagnostic::on_unimplemented(
    message = "a saved value cannot be converted to `{Self}`",
    label = "expected a type that the world `{W}` lists, or a tuple of these"
)]
pub trait Converted<W: Schema> {
    #[doc(hidden)]
    fn list(indices: &mut Vec<u32>);
    /// `values` has a list for each type of the world.
    #[doc(hidden)]
    fn push(self, values: &mut [Values]);
}

impl<W: Schema, T: Marked + Listed<W>> Converted<W> for T {
    fn list(indices: &mut Vec<u32>) {
        indices.push(T::INDEX);
    }

    fn push(self, values: &mut [Values]) {
        values[T::INDEX as usize].push(self);
    }
}

macro_rules! tuple_converted {
    ($($ty:ident $name:ident $at:tt),*) => {
        impl<W: Schema, $($ty: Converted<W>),*> Converted<W> for ($($ty,)*) {
            fn list(indices: &mut Vec<u32>) {
                $($ty::list(indices);)*
            }

            fn push(self, values: &mut [Values]) {
                $(self.$at.push(values);)*
            }
        }
    };
}
for_tuples!(tuple_converted);

/// What an old type has become.
pub(super) struct Conversion {
    /// Its place among the rules.
    pub(super) number: usize,
    pub(super) types: Vec<u32>,
    pub(super) read: Box<Convert>,
}

/// Reads an old value, and pushes each new one on the list of its type.
type Convert = dyn Fn(Reader<'_, '_>, &mut [Values]) -> Result<(), ReadError>;
/// Reads the old value of an entity, and keeps it for a hook.
type Take = dyn Fn(Reader<'_, '_>, Entity) -> Result<(), ReadError>;
/// Pushes a new value.
type Supply = dyn FnMut(&mut Values);

/// What a [`Migration`] says about types, which it knows by their indices.
#[derive(Default)]
pub(super) struct Rules {
    /// For a name, what it has become, or `None` to drop it.
    pub(super) successors: Map<String, Option<Conversion>>,
    /// Who takes the values of a name that is otherwise dropped.
    pub(super) takers: Map<String, Box<Take>>,
    pub(super) supplies: Map<u32, Box<Supply>>,
    /// Whether any code is to run on the loaded world.
    pub(super) has_hooks: bool,
}

impl Rules {
    fn succeed(&mut self, name: &str, successor: Option<Conversion>) {
        self.successors.entry(name.to_owned()).or_insert(successor);
    }

    fn supply(&mut self, index: u32, supply: Box<Supply>) {
        self.supplies.entry(index).or_insert(supply);
    }
}

type Hook<W> = dyn FnOnce(&mut W) -> Result<(), Box<dyn Error>>;

/// What to do about the types of one save. See [`Migrate`].
///
/// Types in the save are known by their stable names. If several calls are about one name, the first
/// holds, so steps can be listed from the oldest version to the newest.
pub struct Migration<W: Schema> {
    version: u32,
    pub(super) rules: Rules,
    pub(super) hooks: Vec<Box<Hook<W>>>,
}

impl<W: Schema> Migration<W> {
    pub(super) fn new(version: u32) -> Self {
        Self { version, rules: Rules::default(), hooks: Vec::new() }
    }

    /// The [`VERSION`](Migrate::VERSION) of the game that wrote the save.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// Reads what the save calls `name` as `T`.
    pub fn rename<T: Listed<W> + DeserializeOwned>(&mut self, name: &str) {
        self.convert(name, |value: T| value);
    }

    /// Reads each value that the save has under `name` as `Old`, and turns it into a `T`: those on
    /// entities, and those in waiting requests, timers and outputs.
    ///
    /// If `T` is a tuple, the old type is split. Each entity that had it gets every part, and a
    /// waiting request about it is about them all. An event cannot be split.
    pub fn convert<Old: DeserializeOwned, T: Converted<W>>(
        &mut self,
        name: &str,
        convert: impl Fn(Old) -> T + 'static,
    ) {
        let read: Box<Convert> = Box::new(move |from, values| {
            Old::deserialize(from).map(|old| convert(old).push(values))
        });
        let (number, mut types) = (self.rules.successors.len(), Vec::new());
        T::list(&mut types);
        self.rules.succeed(name, Some(Conversion { number, types, read }));
    }

    /// Leaves out what the save has under `name`, with the requests and timers for it.
    pub fn drop(&mut self, name: &str) {
        self.rules.succeed(name, None);
    }

    /// Takes the Attribute or Behavior `name` off each entity, and calls `hook` with the loaded world,
    /// that entity and its value as `Old`. So a stored handle can become a link, or a flag a state.
    ///
    /// The calls are in slot order, and stand among the hooks of [`then`](Self::then). Waiting requests
    /// about `name` are left out, as by [`drop`](Self::drop).
    pub fn take<Old: DeserializeOwned + 'static>(
        &mut self,
        name: &str,
        mut hook: impl FnMut(&mut W, Entity, Old) -> Result<(), Box<dyn Error>> + 'static,
    ) {
        if self.rules.successors.contains_key(name) {
            return;
        }
        let taken = Rc::new(RefCell::new(Vec::new()));
        let kept = Rc::clone(&taken);
        let take: Box<Take> = Box::new(move |from, entity| {
            Old::deserialize(from).map(|old| kept.borrow_mut().push((entity, old)))
        });
        self.drop(name);
        self.rules.takers.insert(name.to_owned(), take);
        self.then(move |world| {
            taken.take().into_iter().try_for_each(|(entity, old)| hook(world, entity, old))
        });
    }

    /// Makes the `T`s that the save lacks: an Attribute for each entity with a Behavior that now
    /// requires it, or a new resource or System.
    pub fn supply<T: Listed<W>>(&mut self, mut make: impl FnMut() -> T + 'static) {
        self.rules.supply(T::INDEX, Box::new(move |values| values.push(make())));
    }

    /// Runs `hook` on the loaded world, once it is whole and before it replaces the running one.
    /// Hooks run in the order given. An error fails the load.
    pub fn then(&mut self, hook: impl FnOnce(&mut W) -> Result<(), Box<dyn Error>> + 'static) {
        self.hooks.push(Box::new(hook));
    }
}

impl<W: Schema> fmt::Debug for Migration<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Migration").field("version", &self.version).finish_non_exhaustive()
    }
}
