//! The types in which a world keeps what scripts own. They are ordinary listed types, and refer to
//! scripts by name, so they are cloned, checksummed and saved like any other.
#![allow(missing_docs, reason = "most of this is hidden, for generated code")]

use super::exposed;
use super::exposure::ExposedIn;
use super::value::{Fields, Text};
use crate::base::facts::{Facts, Known, Sort};
use crate::engine::hooks::Install;
use crate::engine::schema::{Listed, Schema, Wired};
use crate::engine::wiring::Wiring;
use crate::logic::marked::{Marked, Plain};
use crate::logic::roles::{Behavior, Component, Logic};
use crate::reflect::descriptor::{Abilities, Ask, Descriptor, Reflect};
use crate::storage::values::Values;
use ecs_macros::event;
use serde::{Deserialize, Serialize};
use std::any::TypeId;
use std::marker::PhantomData;

/// A script Behavior or Attribute on one entity.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename = "Part")]
pub(crate) struct ScriptPart {
    pub(super) name: Text,
    pub(super) fields: Fields,
    /// The last tick in which a handler opened a random stream, and how many it opened then.
    pub(super) rolls: (u64, u64),
    /// Whether it has yet to hear `Attached`. That is only ever so inside one call of the world.
    #[serde(skip)]
    pub(super) fresh: bool,
}

impl ScriptPart {
    pub(super) fn new(name: Text, fields: Fields) -> Self {
        Self { name, fields, rolls: (0, 0), fresh: false }
    }
}

/// All the parts of one entity, in the order of their names. `D` is the world's `#[scripts]`.
#[derive(Serialize, Deserialize)]
#[serde(transparent, bound = "")]
pub struct Scripted<D> {
    pub(super) parts: Vec<ScriptPart>,
    #[serde(skip)]
    declaration: PhantomData<fn() -> D>,
}

/// What a world keeps in the column of any `Scripted`, so that all code about it is compiled here.
pub(super) type Carrier = Scripted<()>;

impl<D> Scripted<D> {
    pub(super) fn new(parts: Vec<ScriptPart>) -> Self {
        Self { parts, declaration: PhantomData }
    }
}

impl<D> Clone for Scripted<D> {
    fn clone(&self) -> Self {
        Self::new(self.parts.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.parts.clone_from(&source.parts);
    }
}

/// What saves, blueprints and counts of dropped requests call the scripts as a whole.
pub(super) const NAME: &str = "Scripts";

impl<D> Known for Scripted<D> {
    const FACTS: Facts = Facts {
        id: crate::base::hash::name_key(module_path!()),
        generic: false,
        ..Facts::foreign(NAME, Sort::Behavior)
    };
}

#[diagnostic::do_not_recommend]
impl<D: 'static> Marked for Scripted<D> {
    type Kind = Plain;
    type Me<'a> = ();
    type Peeks<'a> = ();
    const REACTS: bool = true;
}

#[diagnostic::do_not_recommend]
impl<D: 'static> Component for Scripted<D> {}
#[diagnostic::do_not_recommend]
impl<D: 'static> Logic for Scripted<D> {}
#[diagnostic::do_not_recommend]
impl<D: 'static> Behavior for Scripted<D> {}

impl<D> Reflect for Scripted<D> {
    fn descriptor() -> &'static Descriptor {
        carrier_descriptor()
    }
}

#[inline(never)]
fn carrier_descriptor() -> &'static Descriptor {
    type Can = Ask<Carrier>;
    const ABILITIES: Abilities = Abilities {
        values: [None, Can::CLONE, None],
        default: None,
        writing: Can::WRITING,
        reading: Can::READING,
        copying: None,
        debug: None,
    };
    const { &Descriptor::new::<Carrier>(ABILITIES, Wiring::none) }
}

impl<W: Schema, D: ExposedIn<W>> Wired<W> for Scripted<D>
where
    ScriptRequest: Listed<W>,
    ScriptGameEvent: Listed<W>,
{
    const __COLUMN: TypeId = TypeId::of::<Carrier>();
    const __INSTALL: Option<Install> =
        Some(Install(|registry, index| exposed::install(registry, index, D::exposure())));
}

/// `value`, as the queue takes it.
pub(super) fn boxed<T: Reflect + 'static>(value: T) -> Values {
    let mut values = Values::new(&T::descriptor().declaration.value);
    values.push(value);
    values
}

/// A request that is aimed at one entity, about something that a script declares.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename = "Errand")]
pub(super) enum ScriptTask {
    Event(Text, Fields),
    /// The fields have been through the guard.
    Insert(Text, Fields),
    /// What to remove, and which script asks.
    Remove(Text, Text),
}

#[event(crate = crate)]
#[derive(Clone, Serialize, Deserialize)]
pub struct ScriptRequest(pub(super) ScriptTask);

#[event(game, crate = crate)]
#[derive(Clone, Serialize, Deserialize)]
pub struct ScriptGameEvent(pub(super) Text, pub(super) Fields);
