//! From a load's files to plans, or to all that is wrong with them.

use super::catalog::Catalog;
use super::error::LoadError;
use super::family::Kin;
use super::foreign::{Foreign, script_compiler};
use super::handle::{Definition, key_of, mentioned};
use super::input::{Mode, Reading};
use super::library::Plan;
use super::part::{FileType, PlannedPart};
use crate::base::facts::Sort;
use crate::base::order;
use crate::engine::registry::{Entry, Registry};
use crate::reflect::descriptor::descriptors;
use crate::reflect::handles::{standing_for, with_paths};
use crate::reflect::stand_in;
use crate::world::blueprint::Blueprint;
use ecs_format::file::{File, Language};
use ecs_format::node::{Node, normal};
use ecs_format::outline::{Bodies, Name, Outline};
use ecs_format::problem::{Place, Problems};
use ecs_format::resolve::{Resolved, resolve};
use std::collections::HashMap;
use std::sync::Arc;

/// What a load leaves for one that only adds to it, which then costs only what is new.
#[derive(Clone, Default)]
pub(crate) struct Groundwork {
    pub(super) bodies: Bodies,
    /// That of all definitions, written out.
    pub(super) weight: usize,
    pub(super) catalog: Option<Arc<Catalog>>,
    pub(super) foreign: Option<Arc<dyn Foreign>>,
}

/// A load that is sound.
pub(crate) struct Compiled {
    /// By name.
    pub(crate) plans: Vec<Arc<Plan>>,
    pub(crate) abstracts: Vec<String>,
    /// Its `bodies` are only those of this load's files.
    pub(crate) groundwork: Groundwork,
    /// Whether it has new scripts to install.
    pub(crate) is_foreign_new: bool,
}

pub(crate) fn compile(registry: &Registry, files: &[&File]) -> Result<Compiled, LoadError> {
    compile_after(&Groundwork::default(), registry, files).map_err(|problems| LoadError {
        is_cut: problems.is_full(),
        problems: problems.finish(files),
    })
}

/// Compiles `files` on top of `earlier`. The problems are worth showing only if that is empty.
pub(super) fn compile_after(
    earlier: &Groundwork,
    registry: &Registry,
    files: &[&File],
) -> Result<Compiled, Problems> {
    let mut problems = Problems::default();
    // The types that have their own way onto an entity are the library's, and no file names them.
    let file_type = |(descriptor, entry): (_, &Entry)| {
        FileType::of(descriptor).filter(|_| entry.hooks.place.is_none())
    };
    let types = descriptors(registry).iter().copied().zip(&registry.entries);
    let types: Vec<_> = types.map(file_type).collect();
    let outline = Outline::read_after(&earlier.bodies, files, &mut problems);
    let scripts = (0..)
        .zip(files.iter().copied())
        .filter(|(_, file)| file.language() == Some(Language::Rhai));
    let sound: Vec<_> = scripts.clone().filter(|(_, file)| file.fault.is_none()).collect();
    let has_scripts = scripts.clone().next().is_some();
    let is_foreign_new = has_scripts || earlier.foreign.is_none();
    let foreign = match script_compiler(registry).filter(|_| is_foreign_new) {
        Some(it) => Some(it.compile(registry, earlier.foreign.as_deref(), &sound, &mut problems)),
        None => earlier.foreign.clone(),
    };
    let new_foreign = foreign.as_deref().filter(|_| is_foreign_new);

    let requires = |index: usize| {
        registry.entries[index].requires.iter().map(|&it| registry.name(it)).collect()
    };
    let first = || Arc::new(Catalog::new(Blueprint::of(registry), requires, &mut problems));
    let mut catalog = earlier.catalog.clone().unwrap_or_else(first);
    if has_scripts {
        let catalog = Arc::make_mut(&mut catalog);
        let declared = new_foreign.into_iter().flat_map(Foreign::catalog);
        declared.for_each(|outline| catalog.add(outline, &mut problems));
        let stems = scripts.map(|(_, file)| normal(file.stem()));
        if foreign.is_none() {
            catalog.inert.extend(stems);
        } else if !problems.is_empty() {
            catalog.excused.extend(stems);
        }
    }
    let readable = |at: usize| types.get(at).is_none_or(Option::is_some);
    for body in outline.bodies.values() {
        body.visit(&mut |body| catalog.check_body(body, readable, &mut problems));
    }

    let mut weight = earlier.weight;
    let resolved = resolve(&outline, &mut weight, &mut problems);
    let mut compiler = Compiler {
        registry,
        types,
        outline: &outline,
        catalog: &catalog,
        foreign: foreign.as_deref(),
        problems,
        line: Vec::new(),
        keys: HashMap::new(),
    };
    for (place, text) in new_foreign.into_iter().flat_map(Foreign::mentions) {
        compiler.check_mention(&Name { text: normal(&text), place });
    }
    let plans = resolved.iter().filter_map(|entity| compiler.plan(entity, false)).collect();
    if !compiler.problems.is_empty() {
        return Err(compiler.problems);
    }
    let abstracts = resolved.into_iter().filter(|it| it.is_abstract).map(|it| it.path).collect();
    let groundwork = Groundwork { bodies: outline.bodies, weight, catalog: Some(catalog), foreign };
    Ok(Compiled { plans, abstracts, groundwork, is_foreign_new })
}

pub(super) struct Compiler<'a> {
    pub(super) registry: &'a Registry,
    /// By index.
    types: Vec<Option<FileType>>,
    outline: &'a Outline<'a>,
    pub(super) catalog: &'a Catalog,
    foreign: Option<&'a dyn Foreign>,
    pub(super) problems: Problems,
    /// The entity in hand, after its ancestors.
    pub(super) line: Vec<&'a Resolved<'a>>,
    /// The path that has each key.
    keys: HashMap<u64, &'a str>,
}

impl<'a> Compiler<'a> {
    /// Checks `entity` and its children. Returns its plan, unless it is abstract or the load has
    /// already failed.
    fn plan(&mut self, entity: &'a Resolved<'a>, is_child: bool) -> Option<Arc<Plan>> {
        if self.problems.is_full() {
            return None;
        }
        let key = key_of(&entity.path);
        if let Some(other) = self.keys.insert(key, &entity.path) {
            let message = format!("`{}` has the same hash as `{other}`; rename one", entity.path);
            self.problems.at(entity.name.place, message);
        }
        if !entity.is_abstract {
            self.catalog.check_whole(entity, &mut self.problems);
        }
        self.line.push(entity);
        let ((parts, kin), mut terms) = (self.parts(entity), self.terms(entity));
        let children: Vec<_> =
            entity.children.iter().filter_map(|child| self.plan(child, true)).collect();
        self.line.pop();
        terms.family = (!is_child && (!kin.is_empty() || children.iter().any(|it| it.names_kin())))
            .then_some(key);
        if entity.is_abstract || !self.problems.is_empty() {
            return None;
        }
        let registry = self.registry;
        let requires = entity.requires.keys().filter_map(|name| self.catalog.index(name));
        // A foreign Attribute stands as the type that carries it.
        let carrier = script_compiler(registry).map(|it| it.carrier());
        let requires = requires
            .filter_map(|at| if at < registry.entries.len() { Some(at as u32) } else { carrier });
        let name_keys = parts.iter().map(|part| registry.name_key(part.index));
        Some(Arc::new(Plan {
            definition: Definition::intern(&entity.path),
            key,
            kind: if is_child { name_keys.fold(key_of("/"), u64::wrapping_add) } else { key },
            attributes: parts
                .partition_point(|it| registry.entry(it.index).sort == Sort::Attribute),
            hears_attached: parts.iter().any(|part| registry.entry(part.index).attached.is_some()),
            requires: requires.collect(),
            parts,
            children,
            terms,
            kin,
        }))
    }

    /// The typed values of `entity`, in the order of their types, and whom of its family it names.
    fn parts(&mut self, entity: &Resolved) -> (Vec<PlannedPart>, Kin) {
        let reading = Reading::new(if entity.is_abstract { Mode::Partial } else { Mode::Whole });
        let (mut parts, mut foreign, mut written) = (Vec::new(), Vec::new(), Vec::new());
        let mut kin = Kin { links: self.links(entity, &reading), ..Kin::default() };
        for (name, layers) in &entity.parts {
            let Some(at) = self.catalog.index(name) else { continue };
            let input = reading.input(&layers.values);
            match self.types.get(at) {
                Some(Some(ty)) => {
                    let ((part, mentions), paths) =
                        with_paths(|| mentioned(|| ty.read(at as u32, input)));
                    self.note_paths(at as u32, &layers.values, paths, &mut kin);
                    parts.extend(part);
                    self.report(&format!("in `{name}`: "), &reading, &layers.values, mentions);
                }
                Some(None) => {}
                None => {
                    foreign.push((*name, input));
                    written.extend(&layers.values);
                }
            }
        }
        if let Some(scripts) = self.foreign.filter(|_| !foreign.is_empty()) {
            let (carriers, mentions) = mentioned(|| scripts.build(&foreign));
            parts.extend(carriers);
            self.report("", &reading, &written, mentions);
        }
        order::sort_by_key(&mut parts, |part| part.index);
        (parts, kin)
    }

    /// Checks the `paths` that were read as entities in the `layers` of the part `index`.
    fn note_paths(&mut self, index: u32, layers: &[&Node], mut paths: Vec<String>, kin: &mut Kin) {
        order::sort(&mut paths);
        paths.dedup();
        for path in paths {
            let mut place = None;
            for layer in layers {
                layer.visit(&mut |node| {
                    place = (node.text() == Some(&path)).then_some(node.place).or(place)
                });
            }
            // One that is written nowhere is a stand-in for a wrong value.
            if let Some(aim) = place.and_then(|place| self.aim(&path, place)) {
                kin.stand_ins.push((standing_for(&path), aim));
                kin.parts.extend((kin.parts.last() != Some(&index)).then_some(index));
            }
        }
    }

    /// Passes on the mistakes of a reading, and checks the definitions that it named.
    pub(super) fn report(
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
            |name: &&str| self.outline.get(name).is_some_and(|body| !body.is_abstract);
        let mut wrong: Vec<_> =
            mentions.iter().map(|it| it.name()).filter(|name| !is_spawnable(name)).collect();
        if wrong.is_empty() {
            return;
        }
        order::sort(&mut wrong);
        wrong.dedup();
        let mut places = HashMap::<String, Place>::new();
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
