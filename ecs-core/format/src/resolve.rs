//! Inheritance and children, written out.

use crate::hints::did_you_mean;
use crate::limit;
use crate::node::Node;
use crate::outline::{Body, Name, Outline, Removal, STATE};
use crate::problem::Problems;
use std::collections::{BTreeMap, BTreeSet};
use std::ptr;

/// One entity of a definition, with all that it inherits.
pub struct Resolved<'a> {
    /// The definition's name, and for a child those on the way to it: `tank/turret`.
    pub path: String,
    /// Where it was last written about.
    pub name: &'a Name,
    /// Whether it is, or is inside, a definition that is only there to be extended.
    pub is_abstract: bool,
    pub parts: BTreeMap<&'a str, Layers<'a>>,
    /// The Attributes that it leaves to its target or to overrides.
    pub requires: BTreeMap<&'a str, &'a Name>,
    /// Each definition among itself and its ancestors that says `state`, the most basic first.
    pub states: Vec<SaidState<'a>>,
    pub children: Vec<Resolved<'a>>,
}

/// A definition that says `state`, with what it has and requires, what it inherits included.
pub struct SaidState<'a> {
    pub machine: &'a Node,
    pub parts: BTreeSet<&'a str>,
    pub requires: BTreeSet<&'a str>,
}

/// What is said about one part, the most basic value first.
pub struct Layers<'a> {
    /// The last mention.
    pub name: &'a Name,
    pub values: Vec<&'a Node>,
}

/// Every definition whose inheritance and children can be followed, by name. Their weight is added to
/// `weight`.
pub fn resolve<'a>(
    outline: &'a Outline<'a>,
    weight: &mut usize,
    problems: &mut Problems,
) -> Vec<Resolved<'a>> {
    let mut resolver =
        Resolver { outline, problems, weight: *weight, entities: 0, above: Vec::new() };
    let mut all = Vec::new();
    for (name, body) in &outline.bodies {
        if resolver.weight > limit::VALUES || resolver.problems.is_full() {
            return Vec::new();
        }
        resolver.entities = 0;
        resolver.above.clear();
        all.extend(resolver.entity(name.clone(), &[body], body, body.is_abstract));
    }
    *weight = resolver.weight;
    all
}

struct Resolver<'a, 'b> {
    outline: &'a Outline<'a>,
    problems: &'b mut Problems,
    weight: usize,
    /// Of the definition in hand.
    entities: usize,
    /// The bodies that were written for each ancestor of the entity in hand.
    above: Vec<Vec<&'a Body>>,
}

impl<'a> Resolver<'a, '_> {
    fn refuse<T>(&mut self, name: &Name, message: String) -> Option<T> {
        self.problems.at(name.place, message);
        None
    }

    /// Adds what `body` extends and then `body` to `line`, each once. `chain` leads to `body`.
    fn inherit(
        &mut self,
        body: &'a Body,
        chain: &mut Vec<&'a Body>,
        line: &mut Vec<&'a Body>,
    ) -> Option<()> {
        chain.push(body);
        let mut whole = true;
        for name in &body.extends {
            let Some(parent) = self.outline.find(name, self.problems) else {
                whole = false;
                continue;
            };
            if let Some(start) = chain.iter().position(|&other| ptr::eq(other, parent)) {
                return self.cycle(&chain[start..]);
            }
            if line.iter().any(|&other| ptr::eq(other, parent)) {
                continue;
            }
            if chain.len() + line.len() > limit::ANCESTORS {
                let (name, most) = (&chain[0].name, limit::ANCESTORS);
                let message = format!(
                    "`{}` inherits from more than the limit of {most} definitions",
                    name.text
                );
                return self.refuse(name, message);
            }
            self.inherit(parent, chain, line)?;
        }
        chain.pop();
        line.push(body);
        whole.then_some(())
    }

    /// The state that `body` is.
    fn state(&mut self, body: &'a Body, machine: &'a Node) -> Option<SaidState<'a>> {
        let (mut line, mut state) =
            (Vec::new(), SaidState { machine, parts: BTreeSet::new(), requires: BTreeSet::new() });
        self.inherit(body, &mut Vec::new(), &mut line)?;
        for body in line {
            self.weight += body.parts.len();
            for removal in &body.remove {
                if let Removal::Part(name) = removal {
                    state.parts.remove(&*name.text);
                }
            }
            state.parts.extend(body.parts.iter().map(|part| &*part.name.text));
            state.requires.extend(body.requires.iter().map(|name| &*name.text));
        }
        Some(state)
    }

    /// Reports a ring of `extends`, in the same words from whichever member it is met.
    fn cycle(&mut self, ring: &[&Body]) -> Option<()> {
        let first = (0..ring.len()).min_by_key(|&at| ring[at].name.place)?;
        let names =
            (0..=ring.len()).map(|at| format!("`{}`", ring[(first + at) % ring.len()].name.text));
        let names = names.collect::<Vec<_>>().join(" extends ");
        self.refuse(&ring[first].name, format!("inheritance goes in a circle: {names}"))
    }

    /// Refuses an entity that is its own descendant, or is past a limit.
    fn admit(&mut self, path: &str, written: &[&'a Body], root: &Body) -> Option<()> {
        let same = |other: &Vec<&Body>| {
            other.len() == written.len() && other.iter().zip(written).all(|(&a, &b)| ptr::eq(a, b))
        };
        let name = &root.name;
        self.entities += 1;
        let message = if self.above.iter().any(same) {
            let child = &written.last()?.name;
            let message =
                format!("the child `{}` holds itself, so its entities would never end", child.text);
            return self.refuse(child, message);
        } else if self.above.len() > limit::CHILD_DEPTH {
            format!(
                "`{path}` is deeper than the limit of {} levels of children",
                limit::CHILD_DEPTH
            )
        } else if self.entities > limit::ENTITIES {
            format!("`{}` has more than the limit of {} entities", name.text, limit::ENTITIES)
        } else if self.weight > limit::VALUES {
            let most = limit::VALUES;
            format!(
                "with `{}` written out, the definitions pass the limit of {most} values",
                name.text
            )
        } else {
            return Some(());
        };
        self.refuse(name, message)
    }

    fn entity(
        &mut self,
        path: String,
        written: &[&'a Body],
        root: &Body,
        is_abstract: bool,
    ) -> Option<Resolved<'a>> {
        /// What an entity weighs without any parts.
        const BARE: usize = 16;

        let mut line = Vec::new();
        let inherited = written.iter().try_for_each(|body| {
            self.weight += body.extends.len();
            self.inherit(body, &mut Vec::new(), &mut line)
        });
        self.weight += BARE + path.len() / 16 + line.iter().map(|body| body.weight).sum::<usize>();
        self.admit(&path, written, root)?;
        inherited?;

        let name = &written.last()?.name;
        let (parts, requires, children) = (BTreeMap::new(), BTreeMap::new(), Vec::new());
        let mut entity =
            Resolved { path, name, is_abstract, parts, requires, states: Vec::new(), children };
        let mut children = Children::new();
        let mut order = 0..;
        for &body in &line {
            self.remove(body, &mut entity, &mut children, &line);
            for part in &body.parts {
                let (name, values) = (&part.name, Vec::new());
                let layers = entity.parts.entry(&name.text).or_insert(Layers { name, values });
                layers.name = name;
                layers.values.push(&part.value);
            }
            entity.requires.extend(body.requires.iter().map(|name| (&*name.text, name)));
            for child in &body.children {
                let (_, written) =
                    children.entry(&child.name.text).or_insert((order.next(), Vec::new()));
                // A child that says what it is replaces the inherited one. Any other adjusts it.
                if !child.extends.is_empty() {
                    written.clear();
                }
                written.push(child);
            }
            for name in body.depends.iter().map(|stated| &stated.behavior) {
                if !entity.parts.contains_key(&*name.text) {
                    let guess = did_you_mean(&name.text, entity.parts.keys().copied());
                    let message = format!(
                        "`depends` names `{}`, which `{}` does not have{guess}",
                        name.text, body.name.text
                    );
                    self.problems.at(name.place, message);
                }
                if self.problems.is_full() {
                    return None;
                }
            }
        }
        entity.requires.retain(|name, _| !entity.parts.contains_key(name));
        for &machine in entity.parts.get(STATE).iter().flat_map(|layers| &layers.values) {
            let says_it =
                |body: &&&Body| body.parts.iter().any(|part| ptr::eq(&part.value, machine));
            entity
                .states
                .extend(line.iter().find(says_it).and_then(|body| self.state(body, machine)));
        }
        if let Some(lacked) =
            entity.requires.keys().next().filter(|_| !self.above.is_empty() && !is_abstract)
        {
            let message = format!(
                "the child `{}` requires `{lacked}`, and nothing else can give a child one; add it",
                name.text
            );
            self.problems.at(name.place, message);
        }

        let mut children: Vec<_> = children.into_iter().collect();
        children.sort_by_key(|(_, (order, _))| *order);
        self.above.push(written.to_vec());
        for (name, (_, written)) in children {
            let path = format!("{}/{name}", entity.path);
            entity.children.push(self.entity(path, &written, root, is_abstract)?);
        }
        self.above.pop();
        Some(entity)
    }

    fn remove(
        &mut self,
        body: &'a Body,
        entity: &mut Resolved<'a>,
        children: &mut Children<'a>,
        line: &[&'a Body],
    ) {
        // Two parents may each remove what they both inherit, so a removal is wrong only if
        // nothing before it ever had the name.
        let earlier = || line.iter().take_while(|&&other| !ptr::eq(other, body));
        let parts = || earlier().flat_map(|body| &body.parts).map(|part| &*part.name.text);
        let kin = || earlier().flat_map(|body| &body.children).map(|child| &*child.name.text);
        for removal in &body.remove {
            let (name, removed) = match removal {
                Removal::Part(name) => (name, entity.parts.remove(&*name.text).is_some()),
                Removal::Child(name) => (name, children.remove(&*name.text).is_some()),
                Removal::Field(part) => {
                    let layers = entity.parts.get_mut(&*part.name.text);
                    (&part.name, layers.map(|layers| layers.values.push(&part.value)).is_some())
                }
            };
            if removed || self.problems.is_full() || self.weight > limit::VALUES {
                continue;
            }
            let is_child = matches!(removal, Removal::Child(_));
            let known: Vec<_> = if is_child { kin().collect() } else { parts().collect() };
            self.weight += known.len();
            if !known.contains(&&*name.text) {
                let guess = did_you_mean(&name.text, known);
                let message =
                    format!("`{}` inherits no `{}` to remove{guess}", body.name.text, name.text);
                self.problems.at(name.place, message);
            }
        }
    }
}

/// For each child's name, its place in the order and the bodies that were written for it.
type Children<'a> = BTreeMap<&'a str, (Option<usize>, Vec<&'a Body>)>;
