//! A set of scripts that has been checked against a world. It never changes, and worlds share it.

use super::engine::program::Program;
use super::fault::hint;
use super::host::Answer;
use super::stored::ScriptPart;
use super::value::{Shape, Text};
use crate::base::hash::Map;
use crate::base::order;
use rhai::Position;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use std::sync::Arc;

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
    pub(super) program: Program,
    pub(super) is_behavior: bool,
    /// Behaviors run by this, and then by name.
    pub(super) order: i64,
    /// A Behavior's state, or an Attribute's fields.
    pub(super) shape: Shape,
    /// Its `reads` and `writes`.
    pub(super) access: Vec<Use>,
    /// The keys of `this`, in the order that a map keeps them in.
    pub(super) members: Vec<(Text, Member)>,
    pub(super) peeks: Vec<Use>,
    pub(super) posts: Vec<Use>,
    pub(super) inserts: Vec<Use>,
    pub(super) links: Vec<Use>,
    pub(super) on: Vec<(Use, Function)>,
    pub(super) intercepts: Vec<(Use, Function)>,
    /// The definitions that it names, each with where.
    pub(super) spawns: Vec<(String, usize)>,
    pub(super) spawns_any: bool,
    /// Those of `despawns`, `parents` and `disables` that it has.
    pub(super) flags: Vec<&'static str>,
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

    /// Its handler, or its interceptor, for the event `ty`.
    pub(super) fn listener(&self, ty: TypeRef, intercepts: bool) -> Option<&Function> {
        let list = if intercepts { &self.intercepts } else { &self.on };
        list.iter().find(|(event, _)| event.ty == ty).map(|(_, function)| function)
    }

    /// The entry `name` under `key`, which is `peeks`, `posts`, `links` or `inserts`.
    pub(super) fn declared(&self, key: &str, name: &str) -> Answer<&Use> {
        let list = match key {
            "peeks" => &self.peeks,
            "posts" => &self.posts,
            "links" => &self.links,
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

    /// Checks the flag `key`, which is `despawns`, `parents` or `disables`.
    pub(super) fn may(&self, key: &str) -> Answer {
        if self.flags.contains(&key) {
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
    pub(super) shape: Shape,
    pub(super) game: bool,
}

/// Where a library has what a name stands for.
#[derive(Clone, Copy)]
pub(super) enum Home {
    Behavior(usize),
    Attribute(usize),
    Event(usize),
}

#[derive(Clone, Default)]
pub(crate) struct Library {
    /// In running order.
    pub(super) behaviors: Vec<Arc<Script>>,
    /// These two only ever grow at their ends, since scripts refer to them by place.
    pub(super) attributes: Vec<Arc<Script>>,
    pub(super) events: Vec<Arc<Message>>,
    pub(super) homes: Map<Text, Home>,
    /// The place of each Behavior, by the hash of its name.
    pub(super) ranks: Map<u64, usize>,
    /// The events that any script hears, each with whether it intercepts it.
    pub(super) heard: FxHashSet<(TypeRef, bool)>,
}

impl Library {
    pub(super) fn script(&self, name: &str) -> Option<&Script> {
        match *self.homes.get(name)? {
            Home::Behavior(at) => Some(&self.behaviors[at]),
            Home::Attribute(at) => Some(&self.attributes[at]),
            Home::Event(_) => None,
        }
    }

    pub(super) fn attribute(&self, name: &str) -> Option<&Script> {
        self.script(name).filter(|script| !script.is_behavior)
    }

    /// The place of the Behavior `name` in the running order.
    #[inline]
    pub(super) fn rank(&self, name: &str) -> Option<usize> {
        if let Home::Behavior(at) = *self.homes.get(name)? { Some(at) } else { None }
    }

    /// The Behaviors among `parts`, in running order.
    pub(super) fn behaviors_of(&self, parts: &[ScriptPart]) -> SmallVec<[&Script; 4]> {
        let mut ranks: SmallVec<[_; 4]> =
            parts.iter().filter_map(|it| self.rank(&it.name)).collect();
        order::sort(&mut ranks);
        ranks.into_iter().map(|rank| &*self.behaviors[rank]).collect()
    }

    pub(super) fn event(&self, name: &str) -> Option<usize> {
        if let Home::Event(at) = *self.homes.get(name)? { Some(at) } else { None }
    }
}
