//! From a load's files to plans, or to all that is wrong with them.

use super::foreign::Foreign;
use super::handle::{key_of, mentioned};
use super::input::{Mode, Reading, stand_in};
use super::kinds::Kinds;
use super::library::Plan;
use super::part::Filled;
use super::{Definition, LoadError};
use crate::Blueprint;
use crate::marked::Sort;
use crate::world::registry::Registry;
use crate::world::schema::Schema;
use ecs_format::file::{File, Language};
use ecs_format::node::{Node, normal};
use ecs_format::outline::{Name, Outline};
use ecs_format::problem::{Place, Problems};
use ecs_format::resolve::{Resolved, resolve};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// A load that is sound.
pub(crate) struct Compiled<W: Schema> {
    /// By name.
    pub(crate) plans: Vec<Arc<Plan<W>>>,
    pub(crate) abstracts: Vec<String>,
    pub(crate) foreign: Option<Box<dyn Foreign<W>>>,
}

pub(crate) fn compile<W: Schema>(
    registry: &Registry<W>,
    files: &[&File],
) -> Result<Compiled<W>, LoadError> {
    let (mut problems, table) = (Problems::default(), &registry.definitions);
    let outline = Outline::read(files, &mut problems);
    let scripts = (0..)
        .zip(files.iter().copied())
        .filter(|(_, file)| file.language() == Some(Language::Rhai));
    let sound: Vec<_> = scripts.clone().filter(|(_, file)| file.fault.is_none()).collect();
    let foreign = table.dialect.map(|dialect| dialect(&sound, &mut problems));

    let requires = |index: usize| {
        registry.entries[index].requires.iter().map(|&it| registry.name(it)).collect()
    };
    let declared = foreign.as_ref().map_or_else(Vec::new, |foreign| foreign.kinds());
    let mut kinds = Kinds::new(Blueprint::of(registry), requires, declared, &mut problems);
    let stems = scripts.map(|(_, file)| normal(file.stem()));
    if foreign.is_none() {
        kinds.inert = stems.collect();
    } else if !problems.is_empty() {
        kinds.excused = stems.collect();
    }
    let readable = |at: usize| table.readers.get(at).is_none_or(Option::is_some);
    for body in outline.bodies.values() {
        body.visit(&mut |body| kinds.check_body(body, readable, &mut problems));
    }

    let resolved = resolve(&outline, &mut problems);
    let (outline, keys) = (&outline, BTreeMap::new());
    let mut compiler =
        Compiler { registry, outline, kinds, foreign: foreign.as_deref(), problems, keys };
    for (place, text) in foreign.iter().flat_map(|foreign| foreign.mentions()) {
        compiler.check_mention(&Name { text: normal(&text), place });
    }
    let plans = resolved.iter().filter_map(|entity| compiler.plan(entity, false)).collect();
    let problems = compiler.problems;
    if !problems.is_empty() {
        return Err(LoadError { is_cut: problems.is_full(), problems: problems.finish(files) });
    }
    let abstracts = resolved.into_iter().filter(|it| it.is_abstract).map(|it| it.path).collect();
    Ok(Compiled { plans, abstracts, foreign })
}

struct Compiler<'a, W: Schema> {
    registry: &'a Registry<W>,
    outline: &'a Outline,
    kinds: Kinds,
    foreign: Option<&'a dyn Foreign<W>>,
    problems: Problems,
    /// The path that has each key.
    keys: BTreeMap<u64, &'a str>,
}

impl<'a, W: Schema> Compiler<'a, W> {
    /// Checks `entity` and its children. Returns its plan, unless it is abstract or the load has
    /// already failed.
    fn plan(&mut self, entity: &'a Resolved<'a>, is_child: bool) -> Option<Arc<Plan<W>>> {
        if self.problems.is_full() {
            return None;
        }
        let key = key_of(&entity.path);
        if let Some(other) = self.keys.insert(key, &entity.path) {
            let message = format!("`{}` has the same hash as `{other}`; rename one", entity.path);
            self.problems.at(entity.name.place, message);
        }
        if !entity.is_abstract {
            self.kinds.check_whole(entity, &mut self.problems);
        }
        let parts = self.parts(entity);
        let children = entity.children.iter().filter_map(|child| self.plan(child, true)).collect();
        if entity.is_abstract || !self.problems.is_empty() {
            return None;
        }
        let registry = self.registry;
        let requires = entity.requires.keys().filter_map(|name| self.kinds.index(name));
        // A foreign Attribute stands as the type that carries it.
        let carrier = self.foreign.map(Foreign::carrier);
        let requires = requires
            .filter_map(|at| if at < registry.entries.len() { Some(at as u32) } else { carrier });
        let name_keys = parts.iter().map(|filled| registry.name_keys[filled.index as usize]);
        Some(Arc::new(Plan {
            definition: Definition::intern(&entity.path),
            key,
            kind: if is_child { name_keys.fold(key_of("/"), u64::wrapping_add) } else { key },
            attributes: parts
                .partition_point(|it| registry.entry(it.index).sort == Sort::Attribute),
            greets: parts.iter().any(|filled| registry.entry(filled.index).attached.is_some()),
            requires: requires.collect(),
            parts,
            children,
        }))
    }

    /// The typed values of `entity`, in the order of their types.
    fn parts(&mut self, entity: &Resolved) -> Vec<Filled<W>> {
        let readers = &self.registry.definitions.readers;
        let reading = Reading::new(if entity.is_abstract { Mode::Partial } else { Mode::Whole });
        let (mut parts, mut foreign, mut written) = (Vec::new(), Vec::new(), Vec::new());
        for (name, layers) in &entity.parts {
            let Some(at) = self.kinds.index(name) else { continue };
            let input = reading.input(&layers.values);
            match readers.get(at) {
                Some(Some(reader)) => {
                    let (part, mentions) = mentioned(|| (reader.0)(input));
                    parts.extend(part.map(|part| Filled { index: at as u32, part }));
                    self.report(&format!("in `{name}`: "), &reading, &layers.values, mentions);
                }
                Some(None) => {}
                None => {
                    foreign.push((at - readers.len(), input));
                    written.extend(&layers.values);
                }
            }
        }
        if let Some(scripts) = self.foreign.filter(|_| !foreign.is_empty()) {
            let (carriers, mentions) = mentioned(|| scripts.build(&foreign));
            parts.extend(carriers);
            self.report("", &reading, &written, mentions);
        }
        parts.sort_by_key(|filled| filled.index);
        parts
    }

    /// Passes on the mistakes of a reading, and checks the definitions that it named.
    fn report(
        &mut self,
        prefix: &str,
        reading: &Reading,
        layers: &[&Node],
        mentions: Vec<Definition>,
    ) {
        for (place, message) in reading.take_mistakes() {
            self.problems.at(place, format!("{prefix}{message}"));
        }
        let is_spawnable =
            |name: &&str| self.outline.bodies.get(*name).is_some_and(|body| !body.is_abstract);
        let wrong: BTreeSet<_> =
            mentions.iter().map(|it| it.name()).filter(|name| !is_spawnable(name)).collect();
        if wrong.is_empty() {
            return;
        }
        let mut places = BTreeMap::<String, Place>::new();
        for layer in layers {
            layer.visit(&mut |node| {
                places.extend(node.text().map(|text| (normal(text), node.place)))
            });
        }
        for name in wrong {
            // A name that is written nowhere is a stand-in for a wrong value, or a field's default.
            let default = layers.last().filter(|_| name != stand_in::TEXT).map(|top| top.place);
            if let Some(place) = places.get(name).copied().or(default) {
                self.check_mention(&Name { text: name.to_owned(), place });
            }
        }
    }

    fn check_mention(&mut self, name: &Name) {
        if self.outline.find(name, &mut self.problems).is_some_and(|body| body.is_abstract) {
            let message = format!("`{}` is abstract; name a definition that extends it", name.text);
            self.problems.at(name.place, message);
        }
    }
}
