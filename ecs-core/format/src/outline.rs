//! What each definition says, as it is written.

use crate::file::{File, Language};
use crate::hints::{did_you_mean, listed};
use crate::limit;
use crate::node::{self, Node, Value, normal};
use crate::problem::{Place, Problems};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// The keys of a definition that are not the names of its parts.
pub const KEYS: [&str; 6] = ["extends", "abstract", "requires", "remove", "depends", "children"];

/// Further keys. They are read as parts, since a game's own type of such a name wins.
pub const STATE: &str = "state";
pub const LINKS: &str = "links";

/// The keys of a Behavior's macro that a file can state. The first three name what it uses.
pub const USES: [&str; 8] =
    ["reads", "writes", "peeks", "on", "intercepts", "posts", "spawns", "inserts"];

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub place: Place,
}

/// One Attribute or Behavior, and its value.
pub struct Part {
    pub name: Name,
    pub value: Node,
}

/// What a file states about one Behavior's dependencies.
pub struct Stated {
    pub behavior: Name,
    /// One of `USES`, or `None` for all that it reads, writes and peeks at.
    pub key: Option<&'static str>,
    pub names: Vec<Name>,
}

/// An entry of `remove`.
pub enum Removal {
    Part(Name),
    Child(Name),
    /// The part, and a layer for its value that takes one field away.
    Field(Part),
}

/// A definition or a child.
pub struct Body {
    pub name: Name,
    pub is_abstract: bool,
    pub extends: Vec<Name>,
    pub requires: Vec<Name>,
    pub remove: Vec<Removal>,
    pub depends: Vec<Stated>,
    pub parts: Vec<Part>,
    pub children: Vec<Body>,
    /// What one use of it adds to a load, its children's own weight aside.
    pub weight: usize,
}

impl Body {
    fn new(name: Name) -> Self {
        Self {
            name,
            is_abstract: false,
            extends: Vec::new(),
            requires: Vec::new(),
            remove: Vec::new(),
            depends: Vec::new(),
            parts: Vec::new(),
            children: Vec::new(),
            weight: 1,
        }
    }

    /// This body and those of its descendants.
    pub fn visit<'a>(&'a self, visit: &mut impl FnMut(&'a Body)) {
        visit(self);
        self.children.iter().for_each(|child| child.visit(visit));
    }
}

/// Definitions by name.
pub type Bodies = BTreeMap<String, Arc<Body>>;

/// All the definitions of a load.
pub struct Outline<'a> {
    pub bodies: Bodies,
    /// Those of earlier loads that this one only adds to. They are known to be sound.
    pub earlier: &'a Bodies,
    /// Whether a file could not be read, so that a name which is not here may yet be right.
    pub has_gaps: bool,
}

impl<'a> Outline<'a> {
    /// Reads every file but the scripts.
    pub fn read(files: &[&File], problems: &mut Problems) -> Self {
        static NONE: Bodies = Bodies::new();
        Self::read_after(&NONE, files, problems)
    }

    /// As `read`, on top of `earlier`. A problem's place may then be in a file that is not among `files`.
    pub fn read_after(earlier: &'a Bodies, files: &[&File], problems: &mut Problems) -> Self {
        let mut outline = Self { bodies: Bodies::new(), earlier, has_gaps: false };
        for (number, file) in (0..).zip(files) {
            if let Some((at, message)) = &file.fault {
                problems.at(at.map_or(Place::whole(number), |at| Place::new(number, at)), message);
                outline.has_gaps = true;
            } else if file.language() != Some(Language::Rhai) {
                match node::parse(number, file, problems) {
                    Some(root) => outline.add(&root, files, problems),
                    None => outline.has_gaps = true,
                }
            }
        }
        outline
    }

    fn add(&mut self, root: &Node, files: &[&File], problems: &mut Problems) {
        let Some(entries) = root.entries() else {
            self.has_gaps = true;
            let message = "expected definitions by name, as in `{ \"goblin\": (Health: 30) }`";
            return problems.at(root.place, message);
        };
        for (key, value) in entries {
            let Some(body) = Reader(problems).definition(key, value) else { continue };
            match self.bodies.get(&body.name.text) {
                Some(_) if problems.is_full() => {}
                Some(first) => {
                    let (name, first) = (&body.name.text, first.name.place.describe(files));
                    problems.at(key.place, format!("`{name}` is already defined at {first}"));
                }
                None if self.earlier.contains_key(&body.name.text) => {
                    problems.at(key.place, "this is already defined");
                }
                None => drop(self.bodies.insert(body.name.text.clone(), Arc::new(body))),
            }
        }
    }

    pub fn get(&self, name: &str) -> Option<&Body> {
        self.bodies.get(name).or_else(|| self.earlier.get(name)).map(|body| &**body)
    }

    /// The definition that `name` refers to.
    pub fn find(&self, name: &Name, problems: &mut Problems) -> Option<&Body> {
        let found = self.get(&name.text);
        if found.is_none() && !self.has_gaps && !problems.is_full() {
            let guess = did_you_mean(&name.text, self.bodies.keys().map(|name| &**name));
            problems.at(name.place, format!("no definition is named `{}`{guess}", name.text));
        }
        found
    }
}

struct Reader<'a>(&'a mut Problems);

impl Reader<'_> {
    fn expected(&mut self, what: &str, node: &Node) {
        self.0.at(node.place, format!("expected {what}, found {}", node.describe()));
    }

    fn name(&mut self, node: &Node) -> Option<Name> {
        let Some(text) = node.text() else {
            self.expected("a name", node);
            return None;
        };
        if text.chars().count() > limit::NAME_CHARS {
            let most = limit::NAME_CHARS;
            self.0
                .at(node.place, format!("this name is longer than the limit of {most} characters"));
            return None;
        }
        Some(Name { text: normal(text), place: node.place })
    }

    /// One name, or a list of them.
    fn names(&mut self, node: &Node) -> Vec<Name> {
        let items = match &node.value {
            Value::List(items) | Value::Tuple(items) => items,
            _ => std::slice::from_ref(node),
        };
        items.iter().filter_map(|item| self.name(item)).collect()
    }

    /// The name of a new definition or child.
    fn own_name(&mut self, node: &Node) -> Option<Name> {
        let name = self.name(node)?;
        if name.text.is_empty() || name.text.trim() != name.text {
            self.0.at(name.place, "a name cannot be empty, or start or end with a space");
        } else if name.text.contains(|letter: char| letter == '/' || letter.is_control()) {
            self.0.at(name.place, "a name cannot have a `/` or a control character in it");
        }
        Some(name)
    }

    fn definition(&mut self, key: &Node, value: &Node) -> Option<Body> {
        let mut body = Body::new(self.own_name(key)?);
        let Some(entries) = value.entries() else {
            let (name, found) = (&body.name.text, value.describe());
            let message = format!(
                "`{name}` stands where a definition's name belongs, so it needs a table of \
                 Attributes and Behaviors, not {found}"
            );
            self.0.at(key.place, message);
            return None;
        };
        let mut seen = BTreeSet::new();
        for (key, value) in entries {
            let Some(name) = self.name(key) else { continue };
            if !seen.insert(squeezed(&name.text)) {
                self.0.at(name.place, format!("`{}` is given twice", name.text));
                continue;
            }
            body.weight += if name.text == "children" { 0 } else { value.weight() };
            match (&*name.text, &value.value) {
                ("extends", _) => body.extends = self.names(value),
                ("abstract", &Value::Bool(is_abstract)) => body.is_abstract = is_abstract,
                ("abstract", _) => self.expected("`true` or `false`", value),
                ("requires", _) => body.requires = self.type_names(value),
                ("remove", _) => body.remove = self.names(value).into_iter().map(removal).collect(),
                ("depends", _) => body.depends = self.depends(value),
                ("children", _) => body.children = self.children(value),
                _ => body.parts.push(Part { name: type_name(name), value: value.clone() }),
            }
        }
        body.weight += body.children.len();
        Some(body)
    }

    fn type_names(&mut self, node: &Node) -> Vec<Name> {
        self.names(node).into_iter().map(type_name).collect()
    }

    fn children(&mut self, node: &Node) -> Vec<Body> {
        let extending = |name, parent| Body { extends: vec![parent], ..Body::new(name) };
        let Some(entries) = node.entries() else {
            let mut counts = BTreeMap::new();
            let child = |parent: Name| {
                let count = counts.entry(parent.text.clone()).and_modify(|n| *n += 1).or_insert(1);
                let mut name = parent.clone();
                if *count > 1 {
                    name.text = format!("{}#{count}", name.text);
                }
                extending(name, parent)
            };
            if let Value::List(items) = &node.value
                && let Some(table) = items.iter().find(|item| item.entries().is_some())
            {
                let message =
                    "a child with values of its own needs a name; make `children` a table";
                self.0.at(table.place, message);
                return Vec::new();
            }
            return self.names(node).into_iter().map(child).collect();
        };
        let child = |(key, value): &(Node, Node)| {
            if value.text().is_some() {
                return Some(extending(self.own_name(key)?, self.name(value)?));
            }
            let body = self.definition(key, value)?;
            if body.is_abstract {
                self.0
                    .at(key.place, "a child is spawned with its parent, so it cannot be abstract");
            }
            Some(body)
        };
        entries.iter().filter_map(child).collect()
    }

    fn depends(&mut self, node: &Node) -> Vec<Stated> {
        let Some(entries) = node.entries() else {
            self.expected("a table with a list for each Behavior", node);
            return Vec::new();
        };
        let mut all = Vec::new();
        for (key, value) in entries {
            let Some(behavior) = self.name(key).map(type_name) else { continue };
            let Some(lists) = value.entries() else {
                all.push(Stated { behavior, key: None, names: self.type_names(value) });
                continue;
            };
            for (key, value) in lists {
                let Some(Name { text, place }) = self.name(key) else { continue };
                let key = USES.into_iter().find(|known| *known == text);
                if key.is_none() {
                    let guess = Some(did_you_mean(&text, USES)).filter(|guess| !guess.is_empty());
                    let help = guess.unwrap_or_else(|| format!("; the keys are {}", listed(USES)));
                    self.0.at(place, format!("unknown key `{text}`{help}"));
                    continue;
                }
                all.push(Stated { behavior: behavior.clone(), key, names: self.type_names(value) });
            }
        }
        all
    }
}

/// A type's name in the form that names are compared in: `Pool<Fire, 3>` needs no exact spacing.
pub fn squeezed(name: &str) -> String {
    if name.contains('<') { name.replace(' ', "") } else { name.to_owned() }
}

fn type_name(name: Name) -> Name {
    Name { text: squeezed(&name.text), ..name }
}

fn removal(name: Name) -> Removal {
    let place = name.place;
    let named = |text: &str| Name { text: text.to_owned(), place };
    match name.text.split_once('.') {
        None => Removal::Part(type_name(name)),
        Some(("children", child)) => Removal::Child(named(child)),
        Some((part, path)) => {
            let node = |value| Node { place, value };
            let value = path.rsplit('.').fold(node(Value::Removed), |inner, field| {
                node(Value::Table(vec![(node(Value::Text(field.to_owned())), inner)]))
            });
            Removal::Field(Part { name: type_name(named(part)), value })
        }
    }
}
