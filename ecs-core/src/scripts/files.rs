//! Scripts as files of a load, and as parts of its definitions.

use super::call::Caller;
use super::carrier::parts_of;
use super::exposed::Exposed;
use super::host::Answer;
use super::library::{Library, Script, TypeRef, Use};
use super::manifest::Sheet;
use super::stored::{Carrier, ScriptPart, boxed};
use super::value::{Fields, Text, Value};
use super::{Runtime, guard, limits, link, requests, value};
use crate::base::entity::Entity;
use crate::base::order;
use crate::definitions::foreign::{Foreign, TypeOutline};
use crate::definitions::handle::identify;
use crate::definitions::image::image;
use crate::definitions::input::Input;
use crate::definitions::library::LoadedLibrary;
use crate::definitions::part::PlannedPart;
use crate::definitions::requests::Build;
use crate::engine::registry::Registry;
use crate::engine::state::{BesideColumns, State};
use crate::mail::request::Parts;
use crate::world::blueprint::Role;
use ecs_format::file::File;
use ecs_format::node::{self, Node, normal};
use ecs_format::problem::{Place, Problems};
use rhai::Map;
use std::any::Any;
use std::sync::Arc;

/// One load's scripts.
struct Loaded {
    /// The index of the type that holds script parts.
    carrier: u32,
    library: Arc<Library>,
    /// The scripts that this load has added, each with the number of its file.
    added: Vec<(Text, u32)>,
}

pub(super) fn compile(
    registry: &Registry,
    earlier: Option<&dyn Foreign>,
    files: &[(u32, &File)],
    problems: &mut Problems,
) -> Arc<dyn Foreign> {
    let names: Vec<_> = files.iter().map(|(_, file)| normal(file.stem())).collect();
    let mut sheets = Vec::new();
    for ((_, file), name) in files.iter().zip(&names) {
        sheets.push(Sheet { path: &file.name, name, text: &file.text, problems: Vec::new() });
    }
    let exposed = Exposed::of(registry);
    let earlier = earlier.and_then(|it| (it as &dyn Any).downcast_ref::<Loaded>());
    let earlier = earlier.map(|it| it.library.clone()).unwrap_or_default();
    let library = link::link(&earlier, &mut sheets, &exposed.vocabulary(registry));
    for (sheet, &(file, _)) in sheets.into_iter().zip(files) {
        sheet
            .problems
            .into_iter()
            .for_each(|(at, message)| problems.at(Place::new(file, at), message));
    }
    let is_from =
        |name: &str, file: &File| library.script(name).is_some_and(|it| it.path == file.name);
    let added = files.iter().zip(&names).filter(|((_, file), name)| is_from(name, file));
    let added = added.map(|(&(number, _), name)| ((**name).into(), number)).collect();
    Arc::new(Loaded { carrier: exposed.index, library: Arc::new(library), added })
}

impl Loaded {
    fn added(&self) -> impl Iterator<Item = (&Script, u32)> {
        self.added.iter().filter_map(|(name, file)| Some((self.library.script(name)?, *file)))
    }
}

impl Foreign for Loaded {
    fn catalog(&self) -> Vec<TypeOutline> {
        fn names<'a>(entries: impl IntoIterator<Item = &'a Use>) -> Vec<String> {
            entries.into_iter().map(|entry| entry.name.to_string()).collect()
        }

        let outline = |(script, file): (&Script, u32)| {
            let mut on = names(script.on.iter().map(|(event, _)| event));
            on.extend(script.attached.as_ref().map(|_| "Attached".to_owned()));
            on.extend(script.detached.as_ref().map(|_| "Detached".to_owned()));
            TypeOutline {
                name: script.name.to_string(),
                role: if script.is_behavior { Role::Behavior } else { Role::Attribute },
                place: Some(Place::new(file, 0)),
                requires: names(script.requires()),
                uses: [
                    names(script.access.iter().filter(|entry| !entry.writes)),
                    names(script.access.iter().filter(|entry| entry.writes)),
                    names(&script.peeks),
                    on,
                    names(script.intercepts.iter().map(|(event, _)| event)),
                    names(&script.posts),
                    script.spawns.iter().map(|(name, _)| name.clone()).collect(),
                    names(&script.inserts),
                ],
            }
        };
        self.added().map(outline).collect()
    }

    fn build(&self, inputs: &[(&str, Input<'_>)]) -> Vec<PlannedPart> {
        let part = |(name, input): &(&str, Input)| {
            let script = self.library.script(name).expect("a catalog has listed it");
            let mut fields = Fields::new();
            for (at, given) in input.fields(&script.shape.names().collect::<Vec<_>>()) {
                let (name, default) = &script.shape.0[at];
                read(default, given)
                    .into_iter()
                    .for_each(|given| value::set(&mut fields, name, given));
            }
            let fields = guard::constrain(script, fields);
            let fields =
                fields.map_err(|failure| input.complain_at(input.place(), failure.in_guard()));
            ScriptPart::new(script.name.clone(), fields.unwrap_or_default())
        };
        let mut parts: Vec<_> = inputs.iter().map(part).collect();
        order::sort_by(&mut parts, |a, b| a.name.cmp(&b.name));
        let image = image(&parts).expect("a script's values are plain data");
        vec![PlannedPart::carrier(self.carrier, boxed(Carrier::new(parts)), image)]
    }

    fn mentions(&self) -> Vec<(Place, String)> {
        let mut mentions = Vec::new();
        for (script, file) in self.added() {
            mentions.extend(
                script.spawns.iter().map(|(name, at)| (Place::new(file, *at), name.clone())),
            );
        }
        mentions
    }

    fn install(&self, state: &mut State) -> Vec<String> {
        let old = Runtime::of(state).library.clone().unwrap_or_default();
        Runtime::of_mut(state).install(Some(self.library.clone()));
        state.is_hooked |= Exposed::of(state.registry).is_noticed_by(&self.library);
        let is_edited =
            |new: &&Script| old.script(&new.name).is_none_or(|old| old.text_key != new.text_key);
        let mut edited: Vec<_> =
            self.added().map(|it| it.0).filter(is_edited).map(|it| it.name.to_string()).collect();
        order::sort(&mut edited);
        edited
    }
}

/// A definition's value for a field with this `default`. Any mistake is recorded in `input`.
fn read(default: &Value, input: Input) -> Option<Value> {
    match default {
        Value::Bool(_) => input.read().map(Value::Bool),
        Value::Int(_) => input.read().map(Value::Int),
        Value::Float(_) => input.read().map(Value::Float),
        Value::Char(_) => input.read().map(Value::Char),
        Value::Text(_) => input.read().map(Value::Text),
        // Its entries are inherited one by one, as a struct's fields are.
        Value::Map(defaults) if !defaults.is_empty() => {
            let mut fields = defaults.clone();
            for (at, given) in
                input.fields(&defaults.iter().map(|field| &*field.0).collect::<Vec<_>>())
            {
                fields[at].1 = read(&defaults[at].1, given)?;
            }
            Some(Value::Map(fields))
        }
        _ => {
            let value = plain(input.top(), default).and_then(|value| {
                let within_limits = Value::of(&value.to_dynamic());
                within_limits
                    .and_then(|value| default.fit(value))
                    .map_err(|fault| fault.to_string())
            });
            value.map_err(|message| input.complain_at(input.place(), message)).ok()
        }
    }
}

/// `node` as it is written, but with decimal numbers where `like` has them.
fn plain(node: &Node, like: &Value) -> Answer<Value> {
    Ok(match &node.value {
        node::Value::Bool(truth) => Value::Bool(*truth),
        node::Value::Int(number) if matches!(like, Value::Float(_)) => Value::Float(*number as f32),
        node::Value::Int(number) => {
            Value::Int((*number).try_into().map_err(|_| "this number is too large")?)
        }
        node::Value::Float(_, number) => Value::Float(*number),
        node::Value::Text(text) | node::Value::Named(text, None) => Value::Text((**text).into()),
        node::Value::Tuple(items) if items.is_empty() && matches!(like, Value::Map(_)) => {
            Value::Map(Vec::new())
        }
        node::Value::Tuple(items) if items.is_empty() && !matches!(like, Value::List(_)) => {
            Value::Unit
        }
        node::Value::List(items) | node::Value::Tuple(items) => {
            let models = if let Value::List(models) = like { &models[..] } else { &[] };
            let item =
                |(at, item)| plain(item, models.get(at).or(models.last()).unwrap_or(&Value::Unit));
            Value::List(items.iter().enumerate().map(item).collect::<Answer<_>>()?)
        }
        node::Value::Table(entries) if entries.len() <= limits::ITEMS => {
            let mut fields = Fields::new();
            for (key, item) in entries {
                let key = key.text().ok_or("a script's maps have strings as their keys")?;
                value::set(&mut fields, &key.into(), plain(item, &Value::Unit)?);
            }
            Value::Map(fields)
        }
        _ => return Err(format!("a script cannot hold {}", node.describe())),
    })
}

impl Caller<'_> {
    /// Requests that `definition` be spawned, or applied to `on`.
    pub(super) fn request_definition(
        &mut self,
        (on, parent): (Option<Entity>, Option<Entity>),
        definition: &str,
        overrides: &Map,
    ) -> Answer<Entity> {
        let (script, exposed, origin) = (self.script, self.exposed, self.origin());
        let definitions = LoadedLibrary::of(&self.state.entities).library().clone();
        let plan = definitions.find(identify(&definition));
        let plan = plan.ok_or_else(|| definitions.explain(definition).to_string())?;

        let (mut given, mut values, mut records) = (Parts::new(), Vec::new(), Vec::new());
        for (name, value) in overrides {
            let entry = script.declared("inserts", name)?;
            match entry.ty {
                TypeRef::Compiled(at) => {
                    let made = exposed.data[at]
                        .maker
                        .expect("checked at load")
                        .make(value, &mut self.wide);
                    values.push(made.map_err(|fault| fault.about(name))?);
                    given.push(exposed.data[at].index);
                }
                TypeRef::Script(at) => {
                    let fields = requests::guarded(&self.library.attributes[at], value)?;
                    records.push(ScriptPart::new(entry.name.clone(), fields));
                }
            }
        }
        if !records.is_empty() {
            let own = parts_of(plan, exposed.index).iter();
            let own: Vec<_> =
                own.filter(|part| !overrides.contains_key(&*part.name)).cloned().collect();
            records.extend(own);
            order::sort_by(&mut records, |a, b| a.name.cmp(&b.name));
            given.push(exposed.index);
            values.push(boxed(Carrier::new(records)));
        }
        if let (None, Some(&lacked)) =
            (on, plan.requires.iter().find(|index| !given.contains(index)))
        {
            if lacked == exposed.index {
                return Err(format!(
                    "`{definition}` requires a script Attribute; pass it, as in `#{{ Name: ... }}`"
                ));
            }
            let lacked = self.state.registry.name(lacked);
            return Err(format!(
                "`{definition}` requires `{lacked}`; pass it, as in `#{{ {lacked}: ... }}`"
            ));
        }

        let entity = on.unwrap_or_else(|| {
            let slot = self.state.allocator().reserve(plan.kind);
            self.promised.push(self.state.entities.slots.entity(slot));
            self.state.entities.slots.entity(slot)
        });
        let key = plan.key;
        self.request(Box::new(move |state| {
            let (_, BesideColumns { entities, outbox, .. }) = state.split();
            let queue = outbox.queue.get_mut();
            for (&index, value) in given.iter().zip(&mut values) {
                queue.new_values(index).take_last(value);
            }
            let build =
                Build { plan: &definitions.plans[&key], target: on, entity, origin, parent };
            build.request(LoadedLibrary::of(entities), &given, queue);
        }))?;
        Ok(entity)
    }
}
