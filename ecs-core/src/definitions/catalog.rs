//! The types that a load's files can name, and the checks that need no values.

use super::foreign::TypeOutline;
use crate::base::order;
use crate::world::blueprint::{Blueprint, Role};
use ecs_format::hints::{did_you_mean, listed};
use ecs_format::outline::{Body, KEYS, LINKS, Name, STATE, Stated, USES, squeezed};
use ecs_format::problem::{Place, Problems};
use ecs_format::resolve::Resolved;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

/// The world's own types by their indices, then the foreign ones.
#[derive(Clone, Default)]
pub(crate) struct Catalog {
    all: Vec<Arc<TypeOutline>>,
    by_name: HashMap<String, usize>,
    /// The names that several of the world's types have.
    shared: HashSet<String>,
    /// The stems of scripts that declared nothing, whose own problems have been reported.
    pub(crate) excused: HashSet<String>,
    /// The stems of scripts, in a world that runs none.
    pub(crate) inert: HashSet<String>,
}

fn noun(role: Role) -> &'static str {
    match role {
        Role::Attribute => "an Attribute",
        Role::Resource => "a resource",
        Role::LocalEvent | Role::GameEvent => "an event",
        Role::Behavior => "a Behavior",
        Role::System => "a System",
        Role::Relation => "a relation",
    }
}

fn is_part(role: Role) -> bool {
    matches!(role, Role::Attribute | Role::Behavior)
}

impl Catalog {
    /// `requires` gives the names of what the type with an index requires.
    pub(crate) fn new(
        blueprint: Blueprint,
        requires: impl Fn(usize) -> Vec<String>,
        problems: &mut Problems,
    ) -> Self {
        let own = blueprint.types.into_iter().enumerate().map(|(index, it)| TypeOutline {
            name: it.name,
            role: it.role,
            place: None,
            requires: requires(index),
            uses: [
                it.reads,
                it.writes,
                it.peeks,
                it.on,
                it.intercepts,
                it.posts,
                it.spawns,
                it.inserts,
            ],
        });
        let mut catalog = Self::default();
        own.for_each(|outline| catalog.add(outline, problems));
        catalog
    }

    pub(crate) fn add(&mut self, mut outline: TypeOutline, problems: &mut Problems) {
        let TypeOutline { name, requires, uses, .. } = &mut outline;
        let names = uses.iter_mut().flatten().chain(requires).chain([name]);
        names.for_each(|name| *name = squeezed(name));
        let (TypeOutline { name, role, place, .. }, at) = (&outline, self.all.len());
        let first = *self.by_name.entry(name.clone()).or_insert(at);
        match place {
            _ if first == at => {}
            Some(place) => problems.at(*place, format!("there is already a type named `{name}`")),
            None if !is_part(*role) => {}
            None if is_part(self.all[first].role) => drop(self.shared.insert(name.clone())),
            None => drop(self.by_name.insert(name.clone(), at)),
        }
        self.all.push(Arc::new(outline));
    }

    pub(crate) fn index(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }

    /// Whether `name` is `state` or `links`, and the game has no type of that name.
    pub(crate) fn is_key(&self, name: &str) -> bool {
        [STATE, LINKS].contains(&name) && self.index(name).is_none()
    }

    /// The type that `name` is, if `wanted` holds for its role.
    pub(super) fn expect(
        &self,
        name: &Name,
        wanted: fn(Role) -> bool,
        what: &str,
        keys: &[&str],
        problems: &mut Problems,
    ) -> Option<usize> {
        let text = &name.text;
        let message = match self.index(text) {
            _ if self.shared.contains(text) => format!(
                "the world has several types named `{text}`; give each its own with `name = \"...\"`"
            ),
            Some(at) if wanted(self.all[at].role) => return Some(at),
            Some(at) if self.all[at].role == Role::Relation && !keys.is_empty() => {
                format!("`{text}` is a relation; put it under `links`")
            }
            Some(at) => format!("`{text}` is {}, not {what}", noun(self.all[at].role)),
            None if self.inert.contains(text) => format!(
                "`{text}` is a script, and the world runs none; put a `#[scripts]` in its schedule"
            ),
            None if self.excused.contains(text) || problems.is_full() => return None,
            None => {
                let known = self
                    .all
                    .iter()
                    .filter(|outline| wanted(outline.role))
                    .map(|outline| &*outline.name);
                format!(
                    "unknown type `{text}`{}",
                    did_you_mean(text, known.chain(keys.iter().copied()))
                )
            }
        };
        problems.at(name.place, message);
        None
    }

    /// Checks the names in one body. `readable` says whether files can give a value to a type.
    pub(crate) fn check_body(
        &self,
        body: &Body,
        readable: impl Fn(usize) -> bool,
        problems: &mut Problems,
    ) {
        let keys = [&KEYS[..], &[STATE, LINKS]].concat();
        for name in body.parts.iter().map(|part| &part.name).filter(|name| !self.is_key(&name.text))
        {
            let found = self.expect(name, is_part, "an Attribute or a Behavior", &keys, problems);
            if found.is_some_and(|at| !readable(at)) {
                let remedy = "derive `Clone`, `Serialize` and `Deserialize` for it";
                problems.at(name.place, format!("files cannot name `{}`; {remedy}", name.text));
            }
        }
        for name in &body.requires {
            self.expect(name, |role| role == Role::Attribute, "an Attribute", &[], problems);
        }
        body.depends.iter().for_each(|stated| self.check_stated(stated, problems));
    }

    fn check_stated(&self, Stated { behavior, key, names }: &Stated, problems: &mut Problems) {
        // An unknown name is reported where it stands as a part, or as one that the entity lacks.
        let Some(outline) = self.index(&behavior.text).map(|at| &self.all[at]) else { return };
        let owner = &outline.name;
        if outline.role != Role::Behavior {
            let message = format!(
                "`{owner}` is {}, and only a Behavior has dependencies",
                noun(outline.role)
            );
            return problems.at(behavior.place, message);
        }
        let lists = USES.iter().zip(&outline.uses).enumerate();
        let lists = lists.filter(|&(at, (own, _))| key.map_or(at < 3, |key| key == *own));
        let declared: BTreeSet<&str> =
            order::tree_of(lists.flat_map(|(_, (_, list))| list).map(|name| &**name));
        let under = key.map_or("`reads`, `writes` or `peeks`".to_owned(), |key| format!("`{key}`"));
        let mut wrong: Vec<(Place, String)> = Vec::new();
        for Name { text, place } in names.iter().filter(|name| !declared.contains(&*name.text)) {
            let message = match self.index(text).map(|at| self.all[at].role) {
                Some(role @ (Role::Behavior | Role::System)) => format!(
                    "`{text}` is {}, and a Behavior never depends on one; share an Attribute or post an event",
                    noun(role)
                ),
                _ if problems.is_full() || wrong.len() > 20 => break,
                _ => match did_you_mean(text, declared.iter().copied()) {
                    guess if guess.is_empty() => {
                        format!(
                            "`{owner}` has no `{text}` under {under}; it has {}",
                            listed(&declared)
                        )
                    }
                    guess => format!("`{owner}` has no `{text}` under {under}{guess}"),
                },
            };
            wrong.push((*place, message));
        }
        let unstated: Vec<_> =
            declared.iter().filter(|it| names.iter().all(|name| name.text != **it)).collect();
        if wrong.is_empty() && !unstated.is_empty() {
            let message =
                format!("`{owner}` also has {} under {under}; add that here", listed(unstated));
            wrong.push((behavior.place, message));
        }
        wrong.into_iter().for_each(|(place, message)| problems.at(place, message));
    }

    /// Checks that each Behavior of `entity` has the Attributes that it requires.
    pub(crate) fn check_whole(&self, entity: &Resolved, problems: &mut Problems) {
        let has =
            |name: &str| entity.parts.contains_key(name) || entity.requires.contains_key(name);
        // A misspelt Attribute has been reported as that.
        let unknown =
            entity.parts.keys().filter(|name| self.index(name).is_none() && !self.is_key(name));
        let is_misspelt =
            |name: &str| unknown.clone().any(|typed| !did_you_mean(typed, [name]).is_empty());
        for (name, layers) in &entity.parts {
            let Some(outline) = self.index(name).map(|at| &self.all[at]) else { continue };
            for lacked in outline.requires.iter().filter(|name| !has(name) && !is_misspelt(name)) {
                let message = format!(
                    "`{name}` requires `{lacked}`, which `{}` lacks; add it, or list it under `requires`",
                    entity.path
                );
                problems.at(layers.name.place, message);
            }
        }
    }
}
