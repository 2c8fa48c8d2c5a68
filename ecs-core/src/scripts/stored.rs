//! The types in which a world keeps what scripts own. They are ordinary listed types, and refer to
//! scripts by name, so they are cloned, checksummed and saved like any other.
#![allow(missing_docs, reason = "most of this is hidden, for generated code")]

use super::value::{Fields, Text};
use crate::marked::{Facts, Known, Marked, Plain, Sort};
use crate::{Behavior, Component, Logic, event};
use serde::{Deserialize, Serialize};
use std::marker::PhantomData;

/// A script Behavior or Attribute on one entity.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Part {
    pub(super) name: Text,
    pub(super) fields: Fields,
    /// The last tick in which a handler opened a random stream, and how many it opened then.
    pub(super) rolls: (u64, u64),
    /// Whether it has yet to hear `Attached`. That is only ever so inside one call of the world.
    #[serde(skip)]
    pub(super) fresh: bool,
}

impl Part {
    pub(super) fn new(name: Text, fields: Fields) -> Self {
        Self { name, fields, rolls: (0, 0), fresh: false }
    }
}

/// All the parts of one entity, in the order of their names. `D` is the world's `#[scripts]`.
#[derive(Serialize, Deserialize)]
#[serde(transparent, bound = "")]
pub struct Scripted<D> {
    pub(super) parts: Vec<Part>,
    #[serde(skip)]
    declaration: PhantomData<fn() -> D>,
}

impl<D> Scripted<D> {
    pub(super) fn new(parts: Vec<Part>) -> Self {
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
        id: crate::hash::name_key(module_path!()),
        generic: false,
        ..Facts::foreign(NAME, Sort::Behavior)
    };
}

#[diagnostic::do_not_recommend]
impl<D: 'static> Marked for Scripted<D> {
    type Kind = Plain;
    type Me<'a> = ();
    type Ports<'a> = ();
    type Peeks<'a> = ();
    const REACTS: bool = true;

    fn shorten<'a: 'b, 'b>((): Self::Ports<'a>) -> Self::Ports<'b> {}
}

#[diagnostic::do_not_recommend]
impl<D: 'static> Component for Scripted<D> {}
#[diagnostic::do_not_recommend]
impl<D: 'static> Logic for Scripted<D> {}
#[diagnostic::do_not_recommend]
impl<D: 'static> Behavior for Scripted<D> {}

/// A request that is aimed at one entity, about something that a script declares.
#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Errand {
    Event(Text, Fields),
    /// The fields have been through the guard.
    Insert(Text, Fields),
    /// What to remove, and which script asks.
    Remove(Text, Text),
}

#[event(crate = crate)]
#[derive(Clone, Serialize, Deserialize)]
pub struct ScriptRequest(pub(super) Errand);

#[event(game, crate = crate)]
#[derive(Clone, Serialize, Deserialize)]
pub struct ScriptGameEvent(pub(super) Text, pub(super) Fields);
