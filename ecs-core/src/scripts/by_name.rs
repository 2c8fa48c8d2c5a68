//! The parts and events of scripts as plain data, for a host that knows them by name.

use super::exposed::Exposed;
use super::fault::Fault;
use super::library::Home;
use super::parts::{self, parts_mut};
use super::stored::{ScriptGameEvent, ScriptPart, ScriptRequest, ScriptTask};
use super::value::{Fields, Shape, Text, Value, data_of, too_deep};
use super::{Runtime, guard, limits};
use crate::base::data::Data;
use crate::base::entity::Entity;
use crate::base::facts::Sort;
use crate::base::order;
use crate::engine::state::State;
use crate::mail::request::{Origin, Task};
use crate::mail::timers::Timer;
use crate::reflect::data::FromData;
use crate::reflect::handles::parse_entity;
use serde::Deserialize;

pub(super) fn types(state: &State) -> Vec<(String, Sort, Data)> {
    let Some(library) = &Runtime::of(state).library else { return Vec::new() };
    let describe = |(name, home): (&Text, &Home)| {
        let (sort, shape) = match *home {
            Home::Behavior(at) => (Sort::Behavior, &library.behaviors[at].shape),
            Home::Attribute(at) => (Sort::Attribute, &library.attributes[at].shape),
            Home::Event(at) if library.events[at].game => {
                (Sort::GameEvent, &library.events[at].shape)
            }
            Home::Event(at) => (Sort::LocalEvent, &library.events[at].shape),
        };
        (name.to_string(), sort, data_of(Some(shape), &Fields::new()))
    };
    let mut all: Vec<_> = library.homes.iter().map(describe).collect();
    order::sort_by_key(&mut all, |it| it.0.clone());
    all
}

fn part<'a>(state: &'a State, entity: Entity, name: &str) -> Option<&'a ScriptPart> {
    parts::parts(state, entity).iter().find(|part| *part.name == *name)
}

pub(super) fn get(state: &State, entity: Entity, name: &str) -> Option<Data> {
    let script = Runtime::of(state).library.as_ref().and_then(|library| library.script(name));
    Some(data_of(script.map(|script| &script.shape), &part(state, entity, name)?.fields))
}

pub(super) fn set(state: &mut State, entity: Entity, name: &str, to: &Data) -> Result<(), String> {
    let library = Runtime::of(state).library.clone().unwrap_or_default();
    let (script, old) = (library.script(name).zip(part(state, entity, name)))
        .ok_or_else(|| format!("the script `{name}` is not loaded"))?;
    let fields = record(&script.shape, &old.fields, to).map_err(|fault| fault.about(name))?;
    if script.is_behavior {
        let parts = parts_mut(state, entity).into_iter().flatten();
        parts.filter(|it| it.name == script.name).for_each(|it| it.fields.clone_from(&fields));
        return Ok(());
    }
    let fields = guard::constrain(script, fields).map_err(|failure| failure.in_guard())?;
    let failure = parts::merge(state, entity, vec![ScriptPart::new(script.name.clone(), fields)]);
    parts::attached(state, entity);
    failure.map_or(Ok(()), |failure| Err(failure.in_guard()))
}

pub(super) fn send(
    state: &mut State,
    to: Option<Entity>,
    name: &str,
    fields: &Data,
) -> Result<(), String> {
    let library = Runtime::of(state).library.clone().unwrap_or_default();
    let at = library.event(name).ok_or_else(|| format!("the script `{name}` is not loaded"))?;
    let fields = record(&library.events[at].shape, &Fields::new(), fields);
    let (fields, exposed) =
        (fields.map_err(|fault| fault.about(name))?, Exposed::of(state.registry));
    let index = if to.is_some() { exposed.request } else { exposed.game_event };
    match (to, state.queue().new_values(index)) {
        (Some(_), values) => values.push(ScriptRequest(ScriptTask::Event(name.into(), fields))),
        (None, values) => values.push(ScriptGameEvent(name.into(), fields)),
    }
    state.outbox().request(Task::Event(index), to, Origin::HOST);
    Ok(())
}

/// The record that `data` makes of `stored`.
fn record(shape: &Shape, stored: &Fields, data: &Data) -> Result<Fields, Fault> {
    if !matches!(data, Data::Map(_)) {
        return Err(Fault::new("expected a map of its fields"));
    }
    let current = Value::of(&shape.open(stored))?;
    shape.close(&value_like(Some(&current), data, 0)?.to_dynamic(), stored)
}

/// `data` as a value. Data does not tell handles and letters from text, so the `old` value does.
fn value_like(old: Option<&Value>, data: &Data, depth: usize) -> Result<Value, Fault> {
    if depth > limits::VALUE_DEPTH {
        return Err(too_deep());
    }
    Ok(match (data, old) {
        (_, Some(old)) if old.to_data() == *data => old.clone(),
        (Data::Null, _) => Value::Unit,
        (&Data::Bool(truth), _) => Value::Bool(truth),
        (&Data::Int(number), _) => Value::Int(
            number
                .try_into()
                .map_err(|_| Fault::new(format!("{number} is too large for a script")))?,
        ),
        (&Data::Float(number), _) => Value::Float(number as f32),
        (Data::Text(text), Some(Value::Text(_))) => Value::Text(text.as_str().into()),
        (Data::Text(text), Some(Value::Char(_))) if let Ok(it) = text.parse() => Value::Char(it),
        (Data::Text(text), Some(Value::Int(_))) if let Ok(it) = text.parse() => Value::Int(it),
        (Data::Text(text), Some(Value::Float(_))) if let Ok(it) = text.parse() => Value::Float(it),
        (Data::Text(text), _) => {
            parse_entity(text).map_or_else(|| Value::Text(text.as_str().into()), Value::Entity)
        }
        (_, Some(Value::Timer(_))) if let Ok(timer) = Timer::deserialize(FromData::new(data)) => {
            Value::Timer(timer)
        }
        (Data::List(items), _) => {
            let old = if let Some(Value::List(old)) = old { &old[..] } else { &[] };
            let item =
                |(at, it)| value_like(old.get(at), it, depth + 1).map_err(|fault| fault.at(at));
            Value::List(items.iter().enumerate().map(item).collect::<Result<_, _>>()?)
        }
        (Data::Map(entries), _) => {
            let old = if let Some(Value::Map(old)) = old { &old[..] } else { &[] };
            let entry = |(key, data): &(String, Data)| {
                let old = old.iter().find(|it| *it.0 == **key).map(|it| &it.1);
                let value = value_like(old, data, depth + 1).map_err(|fault| fault.under(key))?;
                Ok((key.as_str().into(), value))
            };
            Value::Map(entries.iter().map(entry).collect::<Result<_, Fault>>()?)
        }
    })
}
