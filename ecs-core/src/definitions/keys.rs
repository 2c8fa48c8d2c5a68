//! The keys `state` and `links` of a definition, and the paths by which it names its family.

use super::compile::Compiler;
use super::family::{Aim, PlannedLink};
use super::handle::{key_of, mentioned};
use super::input::Reading;
use super::part::FileType;
use crate::base::hash::name_key;
use crate::mail::terms::{Part, StateOutline, Terms};
use crate::reflect::descriptor::descriptors;
use crate::topics::relations::linking::is_many;
use crate::world::blueprint::Role;
use ecs_format::hints::did_you_mean;
use ecs_format::node::{Node, Value, normal};
use ecs_format::outline::{LINKS, Name, STATE, squeezed};
use ecs_format::problem::Place;
use ecs_format::resolve::{Resolved, SaidState};

impl<'a> Compiler<'a> {
    fn part(&self, name: &str) -> Option<Part> {
        let at = self.catalog.index(name)?;
        Some(if at < self.registry.entries.len() {
            Part::Listed(at as u32)
        } else {
            Part::Foreign(name_key(name))
        })
    }

    /// The states that `entity` enters.
    pub(super) fn terms(&mut self, entity: &Resolved) -> Terms {
        let mut terms = Terms::default();
        if self.catalog.is_key(STATE) {
            terms.states.extend(entity.states.iter().filter_map(|state| self.state(entity, state)));
        }
        if !terms.states.is_empty() {
            let parts = entity.parts.keys().filter_map(|name| self.part(name));
            terms.foreign.extend(parts.filter(|part| matches!(part, Part::Foreign(_))));
        }
        terms
    }

    fn state(&mut self, entity: &Resolved, said: &SaidState) -> Option<StateOutline> {
        let place = said.machine.place;
        let Some(text) = said.machine.text().map(|text| squeezed(&normal(text))) else {
            self.problems.at(place, "`state` takes the name of an Attribute".to_owned());
            return None;
        };
        let name = Name { text, place };
        self.catalog.expect(
            &name,
            |role| role == Role::Attribute,
            "an Attribute",
            &[],
            &mut self.problems,
        )?;
        let machine = &*name.text;
        if !entity.is_abstract && !entity.parts.contains_key(machine) {
            let message = format!(
                "`{}` is a state of `{machine}`, which it lacks; give it one, or take `state` out",
                entity.path
            );
            self.problems.at(place, message);
        }
        let own = said
            .parts
            .iter()
            .copied()
            .filter(|&name| name != machine && entity.parts.contains_key(name));
        Some(StateOutline {
            machine: self.part(machine)?,
            parts: own.chain([machine]).filter_map(|name| self.part(name)).collect(),
            requires: said.requires.iter().filter_map(|name| self.part(name)).collect(),
        })
    }

    /// What `path`, which is written at `place`, leads to from the entity in hand.
    pub(super) fn aim(&mut self, path: &str, place: Place) -> Option<Aim> {
        let (mut line, path) = (self.line.clone(), normal(path));
        // What extends it may add the children.
        let is_abstract = line[0].is_abstract;
        for step in path.split('/') {
            let children = line.last().map_or(&[][..], |here| &here.children[..]);
            let name = |child: &'a Resolved| child.path.rsplit('/').next().unwrap_or_default();
            let message = match (children.iter().find(|child| name(child) == step), step) {
                _ if line.is_empty() => {
                    format!("the path `{path}` leads beyond the parent of the whole definition")
                }
                (Some(child), _) => {
                    line.push(child);
                    continue;
                }
                (None, "." | "self") => continue,
                (None, ".." | "parent") => {
                    line.pop();
                    continue;
                }
                (None, _) => {
                    let guess =
                        did_you_mean(step, children.iter().map(name).chain(["self", "parent"]));
                    format!("`{}` has no child `{step}`{guess}", line[line.len() - 1].path)
                }
            };
            if !is_abstract {
                self.problems.at(place, message);
            }
            return None;
        }
        Some(line.last().map_or(Aim::Parent, |member| Aim::Member(key_of(&member.path))))
    }

    /// The links of `entity`. A later layer replaces an earlier one's, relation by relation.
    pub(super) fn links(&mut self, entity: &Resolved, reading: &Reading) -> Vec<PlannedLink> {
        let layers = entity.parts.get(LINKS).filter(|_| self.catalog.is_key(LINKS));
        let mut relations: Vec<(Name, &Node)> = Vec::new();
        for layer in layers.iter().flat_map(|layers| &layers.values) {
            let Some(entries) = layer.entries() else {
                self.problems.at(layer.place, "`links` takes a table of relations".to_owned());
                continue;
            };
            for (key, targets) in entries {
                let name = Name {
                    text: squeezed(&normal(key.text().unwrap_or_default())),
                    place: key.place,
                };
                relations.retain(|(other, _)| other.text != name.text);
                relations
                    .extend((!matches!(targets.value, Value::Removed)).then_some((name, targets)));
            }
        }
        relations
            .into_iter()
            .flat_map(|(name, targets)| self.links_of(&name, targets, reading))
            .collect()
    }

    fn links_of(&mut self, name: &Name, targets: &Node, reading: &Reading) -> Vec<PlannedLink> {
        let found = self.catalog.expect(
            name,
            |role| role == Role::Relation,
            "a relation",
            &[],
            &mut self.problems,
        );
        let Some(index) = found else { return Vec::new() };
        let Some(ty) = FileType::of_any_sort(descriptors(self.registry)[index]) else {
            let remedy = "derive `Clone`, `Serialize` and `Deserialize` for it";
            self.problems.at(name.place, format!("files cannot name `{}`; {remedy}", name.text));
            return Vec::new();
        };
        let nothing = Node { place: targets.place, value: Value::Table(Vec::new()) };
        let targets: Vec<(&Node, &Node)> = match &targets.value {
            Value::Table(entries) => entries.iter().map(|(path, value)| (path, value)).collect(),
            Value::List(paths) | Value::Tuple(paths) => {
                paths.iter().map(|path| (path, &nothing)).collect()
            }
            _ => vec![(targets, &nothing)],
        };
        if let Some((second, _)) = targets.get(1).filter(|_| !is_many(self.registry, index as u32))
        {
            self.problems
                .at(second.place, format!("`{}` is not `many`, so it takes one target", name.text));
        }
        let mut links = Vec::new();
        for (path, value) in targets {
            let Some(text) = path.text() else {
                self.problems.at(
                    path.place,
                    format!("expected a path, such as \"parent\", found {}", path.describe()),
                );
                continue;
            };
            let (read, mentions) = mentioned(|| reading.input(&[value]).read_with(ty));
            self.report(&format!("in `{}`: ", name.text), reading, &[value], mentions);
            let to = self.aim(text, path.place);
            if to == self.line.last().map(|own| Aim::Member(key_of(&own.path))) {
                self.problems.at(path.place, "an entity cannot be linked to itself".to_owned());
            }
            links.extend(to.zip(read).map(|(to, value)| PlannedLink {
                relation: index as u32,
                to,
                digest: ty.digest(&value),
                value,
            }));
        }
        links
    }
}
