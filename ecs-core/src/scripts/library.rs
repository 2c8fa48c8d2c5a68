//! A set of scripts that has been checked against a world. It never changes, and worlds share it.

use super::fault::hint;
use super::host::Answer;
use super::value::{Shape, Text};
use crate::base::hash::Map;
use rhai::{AST, Position};

/// An Attribute, resource or event.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(super) enum TypeRef {
    /// A place among the `data` or the `events` of the world's declaration.
    Compiled(usize),
    /// A place among the library's `attributes` or `events`.
    Script(usize),
}

/// One entry of a list in a script's declaration.
#[derive(Clone)]
pub(super) struct Use {
    pub(super) name: Text,
    pub(super) ty: TypeRef,
    /// Its name in `this`, or in a row of `others`.
    pub(super) field: Text,
    pub(super) writes: bool,
    pub(super) optional: bool,
    /// A resource, or a game-level event.
    pub(super) single: bool,
}

/// A function that the world calls.
#[derive(Clone)]
pub(super) struct Function {
    pub(super) name: String,
    pub(super) arity: usize,
    pub(super) at: Position,
}

/// What a key of `this` stands for.
#[derive(Clone, Copy)]
pub(super) enum Member {
    /// A place in the script's `shape`.
    State(usize),
    /// A place in its `access`.
    Access(usize),
}

/// A Behavior or an Attribute.
#[derive(Default)]
pub(super) struct Script {
    pub(super) name: Text,
    /// The hash of its name.
    pub(super) key: u64,
    pub(super) path: String,
    /// The hash of its text.
    pub(super) text_key: u64,
    pub(super) ast: AST,
    pub(super) is_behavior: bool,
    /// A Behavior's state, or an Attribute's fields.
    pub(super) shape: Shape,
    /// Its `reads` and `writes`.
    pub(super) access: Vec<Use>,
    /// The keys of `this`, in the order that a map keeps them in.
    pub(super) members: Vec<(Text, Member)>,
    pub(super) peeks: Vec<Use>,
    pub(super) posts: Vec<Use>,
    pub(super) inserts: Vec<Use>,
    pub(super) on: Vec<(Use, Function)>,
    pub(super) intercepts: Vec<(Use, Function)>,
    /// The definitions that it names, each with where.
    pub(super) spawns: Vec<(String, usize)>,
    pub(super) spawns_any: bool,
    pub(super) despawns: bool,
    pub(super) parents: bool,
    /// Whether it peeks at something that it writes.
    pub(super) shadowed: bool,
    pub(super) update: Option<Function>,
    pub(super) attached: Option<Function>,
    pub(super) detached: Option<Function>,
    pub(super) constrain: Option<Function>,
    pub(super) notify: Option<Function>,
}

impl Script {
    /// The Attributes that it cannot be attached without.
    pub(super) fn requires(&self) -> impl Iterator<Item = &Use> {
        self.access.iter().filter(|entry| !entry.optional && !entry.single)
    }

    /// The entry `name` under `key`, which is `peeks`, `posts` or `inserts`.
    pub(super) fn declared(&self, key: &str, name: &str) -> Answer<&Use> {
        let list = match key {
            "peeks" => &self.peeks,
            "posts" => &self.posts,
            _ => &self.inserts,
        };
        list.iter().find(|entry| *entry.name == *name).ok_or_else(|| {
            let help = hint(name, list.iter().map(|entry| &*entry.name));
            let help = if help.is_empty() { "; add it there" } else { &help };
            format!("`{}` does not have `{name}` under `{key}`{help}", self.name)
        })
    }

    pub(super) fn may_spawn(&self, definition: &str) -> Answer {
        if self.spawns_any || self.spawns.iter().any(|(name, _)| name == definition) {
            return Ok(());
        }
        Err(format!("`{}` does not have `{definition}` under `spawns`; add it there", self.name))
    }

    /// Checks the flag `key`, which is `despawns` or `parents`.
    pub(super) fn may(&self, key: &str) -> Answer {
        if if key == "despawns" { self.despawns } else { self.parents } {
            return Ok(());
        }
        Err(format!("`{}` does not declare this request; add `{key}: true`", self.name))
    }

    pub(super) fn undeclared(&self, field: &str) -> String {
        let help = hint(field, self.members.iter().map(|(name, _)| &**name));
        let help =
            if help.is_empty() { "; declare it under `reads`, `writes` or `state`" } else { &help };
        format!("`{}` has no `this.{field}`{help}", self.name)
    }

    pub(super) fn only_reads(&self, entry: &Use) -> String {
        format!(
            "`{}` changes `{}`, which it only reads; move it to `writes`",
            self.name, entry.name
        )
    }
}

/// An event that a script declares.
pub(super) struct Message {
    pub(super) name: Text,
    pub(super) shape: Shape,
    pub(super) game: bool,
}

/// One function that hears an event.
pub(super) struct Listener {
    /// A place in `behaviors`.
    pub(super) script: usize,
    pub(super) function: Function,
}

#[derive(Default)]
pub(crate) struct Library {
    /// In running order.
    pub(super) behaviors: Vec<Script>,
    /// These two are in the order of their names.
    pub(super) attributes: Vec<Script>,
    pub(super) events: Vec<Message>,
    /// By event, and whether they intercept it. Each list is in running order.
    pub(super) listeners: Map<(TypeRef, bool), Vec<Listener>>,
}

impl Library {
    pub(super) fn scripts(&self) -> impl Iterator<Item = &Script> {
        self.attributes.iter().chain(&self.behaviors)
    }

    pub(super) fn script(&self, name: &str) -> Option<&Script> {
        self.scripts().find(|script| *script.name == *name)
    }

    pub(super) fn event(&self, name: &Text) -> Option<usize> {
        self.events.binary_search_by(|event| event.name.cmp(name)).ok()
    }
}
