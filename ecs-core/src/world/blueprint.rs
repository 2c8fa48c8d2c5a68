//! A world's description of itself.

use crate::base::facts::Sort;
use crate::engine::registry::{Entry, Registry};
use std::fmt::{self, Write};

/// Who reads, writes, posts and hears what, from [`World::blueprint`](crate::World::blueprint).
///
/// `Display` writes it as a short report, and [`mermaid`](Self::mermaid) as a graph.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Blueprint {
    /// The world's name.
    pub name: String,
    /// Each type that the world lists: Attributes, resources, relations, events, then Behaviors and Systems.
    pub types: Vec<BlueprintEntry>,
    /// Each schedule's name and members. The first is `main`.
    pub schedules: Vec<(String, Vec<String>)>,
}

/// What a type in a [`Blueprint`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// `#[attribute]`.
    Attribute,
    /// `#[resource]`.
    Resource,
    /// `#[event]`.
    LocalEvent,
    /// `#[event(game)]`.
    GameEvent,
    /// `#[behavior]`.
    Behavior,
    /// `#[system]`.
    System,
    /// `#[relation]`.
    Relation,
}

impl Role {
    /// That of a listed type.
    pub(crate) fn of(sort: Sort) -> Self {
        match sort {
            Sort::Resource => Self::Resource,
            Sort::LocalEvent => Self::LocalEvent,
            Sort::GameEvent => Self::GameEvent,
            Sort::Behavior => Self::Behavior,
            Sort::System => Self::System,
            Sort::Relation => Self::Relation,
            _ => Self::Attribute,
        }
    }
}

/// One type of a [`Blueprint`], and what it uses. The lists hold names.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BlueprintEntry {
    /// Its name, with generic arguments.
    pub name: String,
    /// What it is.
    pub role: Role,
    /// The entries of `reads`.
    pub reads: Vec<String>,
    /// The entries of `writes`.
    pub writes: Vec<String>,
    /// The entries of `peeks`.
    pub peeks: Vec<String>,
    /// The entries of `on`.
    pub on: Vec<String>,
    /// The entries of `intercepts`.
    pub intercepts: Vec<String>,
    /// The entries of `posts`, and `Changed<T>` for a watched Attribute.
    pub posts: Vec<String>,
    /// The entries of `spawns`.
    pub spawns: Vec<String>,
    /// The entries of `inserts`.
    pub inserts: Vec<String>,
    /// The entries of `links`.
    pub links: Vec<String>,
    /// Whether it declares `despawns`.
    pub despawns: bool,
    /// Whether it declares `parents`.
    pub parents: bool,
    /// Whether it declares `disables`.
    pub disables: bool,
    /// Whether it has `Update`.
    pub updates: bool,
    /// Whether its step can use threads: it is a Behavior that writes no resource and spawns nothing.
    pub threads: bool,
    /// Whether it is an event that is kept for the host.
    pub output: bool,
}

impl BlueprintEntry {
    fn of(registry: &Registry, entry: &Entry) -> Self {
        let uses = &entry.uses;
        let named =
            |list: &[u32]| list.iter().map(|&index| registry.name(index)).collect::<Vec<_>>();
        let mut on: Vec<_> = uses.on.iter().map(|&op| registry.describe(op)).collect();
        on.extend(entry.attached.as_ref().map(|_| "Attached".to_owned()));
        on.extend(entry.detached.as_ref().map(|_| "Detached".to_owned()));
        on.extend(uses.notices.iter().map(|&(what, about)| registry.describe_notice(what, about)));
        let mut posts = named(&uses.posts);
        posts.extend(entry.is_watched().then(|| format!("Changed<{}>", entry.name)));
        Self {
            name: entry.name.to_owned(),
            role: Role::of(entry.sort),
            reads: named(&uses.reads),
            writes: named(&uses.writes),
            peeks: named(&uses.peeks),
            on,
            intercepts: uses.intercepts.iter().map(|&op| registry.describe(op)).collect(),
            posts,
            spawns: uses.spawns.iter().map(|&name| name.to_owned()).collect(),
            inserts: named(&uses.inserts),
            links: named(&uses.links),
            disables: uses.disables,
            despawns: uses.despawns,
            parents: uses.parents,
            updates: entry.step.is_some(),
            threads: entry.step.as_ref().is_some_and(|step| step.is_splittable())
                && uses.spawns.is_empty(),
            output: entry.is_output(),
        }
    }

    /// Each key, whether what it names flows in rather than out, and its entries.
    fn lists(&self) -> [(&'static str, bool, &[String]); 9] {
        [
            ("reads", true, &self.reads),
            ("writes", false, &self.writes),
            ("peeks", true, &self.peeks),
            ("on", true, &self.on),
            ("intercepts", true, &self.intercepts),
            ("posts", false, &self.posts),
            ("spawns", false, &self.spawns),
            ("inserts", false, &self.inserts),
            ("links", false, &self.links),
        ]
    }
}

impl Blueprint {
    pub(crate) fn of(registry: &Registry) -> Self {
        let schedules = registry.schedules.iter().map(|schedule| {
            let members = schedule.members.iter().map(|&index| registry.name(index));
            (schedule.name.to_owned(), members.collect())
        });
        Self {
            name: registry.name.to_owned(),
            types: registry
                .entries
                .iter()
                .map(|entry| BlueprintEntry::of(registry, entry))
                .collect(),
            schedules: schedules.collect(),
        }
    }

    /// The type called `name`.
    pub fn get(&self, name: &str) -> Option<&BlueprintEntry> {
        self.types.iter().find(|plan| plan.name == name)
    }

    fn events(&self) -> impl Iterator<Item = &BlueprintEntry> {
        self.types.iter().filter(|plan| matches!(plan.role, Role::LocalEvent | Role::GameEvent))
    }

    /// The events that nothing in the world posts. They can only come from the host.
    pub fn unposted(&self) -> Vec<&str> {
        let posted = |name| self.types.iter().any(|plan| plan.posts.contains(name));
        self.events()
            .map(|event| &event.name)
            .filter(|name| !posted(name))
            .map(|name| &**name)
            .collect()
    }

    /// The events that nothing handles or intercepts, and that are not kept for the host.
    pub fn unheard(&self) -> Vec<&str> {
        let heard = |name| {
            self.types.iter().any(|plan| plan.on.contains(name) || plan.intercepts.contains(name))
        };
        let unheard = self.events().filter(|event| !event.output && !heard(&event.name));
        unheard.map(|event| &*event.name).collect()
    }

    /// The blueprint as a [Mermaid](https://mermaid.js.org) flowchart. Arrows follow the data.
    /// Steps that can use threads have a thick border, and events that nobody posts or hears a
    /// dashed one.
    pub fn mermaid(&self) -> String {
        let mut names: Vec<&str> = self.types.iter().map(|plan| &*plan.name).collect();
        let mut edges = String::new();
        for (own, plan) in self.types.iter().enumerate() {
            for (key, inward, list) in plan.lists() {
                for name in list {
                    let other = names.iter().position(|known| known == name).unwrap_or_else(|| {
                        names.push(name);
                        names.len() - 1
                    });
                    let (from, to) = if inward { (other, own) } else { (own, other) };
                    let _ = writeln!(edges, "    n{from} -->|{key}| n{to}");
                }
            }
        }
        let loose = [self.unposted(), self.unheard()].concat();
        let mut graph = "flowchart LR\n".to_owned();
        for (at, name) in names.iter().enumerate() {
            let plan = self.types.get(at);
            let (open, close) = match plan.map(|plan| plan.role) {
                Some(Role::Attribute | Role::Resource) => ("[(", ")]"),
                Some(Role::LocalEvent | Role::GameEvent) => ("{{", "}}"),
                Some(Role::Behavior) => ("[", "]"),
                Some(Role::System) => ("[[", "]]"),
                Some(Role::Relation) => (">", "]"),
                None => ("([", "])"),
            };
            let class = match plan {
                Some(plan) if plan.threads => ":::threads",
                _ if loose.contains(name) => ":::loose",
                _ => "",
            };
            let label = name.replace('<', "#lt;").replace('>', "#gt;").replace('"', "#quot;");
            let _ = writeln!(graph, "    n{at}{open}\"{label}\"{close}{class}");
        }
        graph
            + &edges
            + "    classDef threads stroke-width:3px\n    classDef loose stroke-dasharray:4\n"
    }
}

impl fmt::Display for Blueprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "world {}", self.name)?;
        for (name, members) in &self.schedules {
            writeln!(f, "schedule {name}: {}", members.join(", "))?;
        }
        for plan in &self.types {
            let lists = plan.lists().into_iter().filter(|(.., list)| !list.is_empty());
            let mut facts: Vec<_> =
                lists.map(|(key, _, list)| format!("{key} {}", list.join(", "))).collect();
            let flags = [
                (plan.despawns, "despawns"),
                (plan.parents, "parents"),
                (plan.disables, "disables"),
                (plan.updates && plan.threads, "updates, on threads"),
                (plan.updates && !plan.threads, "updates, on one thread"),
            ];
            facts.extend(flags.iter().filter(|flag| flag.0).map(|flag| flag.1.to_owned()));
            if !facts.is_empty() {
                writeln!(f, "{}: {}", plan.name, facts.join("; "))?;
            }
        }
        for (label, events) in
            [("only the host posts", self.unposted()), ("nobody hears", self.unheard())]
        {
            if !events.is_empty() {
                writeln!(f, "{label}: {}", events.join(", "))?;
            }
        }
        Ok(())
    }
}
