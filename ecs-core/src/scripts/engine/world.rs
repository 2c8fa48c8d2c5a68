//! The functions through which a script reaches its world.

use super::numbers::number;
use super::{Outcome, meter};
use crate::base::entity::Entity;
use crate::mail::timers::Timer;
use crate::scripts::host::{self, Answer, Host};
use crate::scripts::limits;
use crate::topics::lifecycle::Descendants;
use crate::topics::relations::table::End;
use rhai::{Array, Dynamic, Engine, EvalAltResult, ImmutableString, Map};
use std::ops::{Range, RangeInclusive};

/// Those in a second.
const NANOSECONDS: f64 = 1e9;

/// What `cancelled()` returns.
#[derive(Clone)]
pub(in crate::scripts) struct Cancelled;

pub(super) fn register(engine: &mut Engine) {
    queries(engine);
    requests(engine);
    lifecycle(engine);
    timers(engine);
    relations(engine);
    search(engine);
    chance(engine);
}

pub(super) fn handles(engine: &mut Engine) {
    fn comparable<T: Clone + PartialEq + Send + Sync + 'static>(engine: &mut Engine, name: &str) {
        engine.register_type_with_name::<T>(name);
        engine.register_fn("==", |a: &mut T, b: T| *a == b);
        engine.register_fn("!=", |a: &mut T, b: T| *a != b);
    }

    comparable::<Entity>(engine, "Entity");
    comparable::<Timer>(engine, "Timer");
    for name in ["to_string", "to_debug"] {
        engine.register_fn(name, |entity: &mut Entity| entity.to_string());
    }
    engine.register_type_with_name::<Cancelled>("Cancelled");
    engine.register_fn("cancelled", || Cancelled);

    // Vector libraries serialize a vector as an array.
    for (at, axis) in ["x", "y", "z", "w"].into_iter().enumerate() {
        let short = move |len| format!("an array of {len} items has no `{axis}`").into();
        engine.register_get(axis, move |items: &mut Array| -> Outcome<Dynamic> {
            items.get(at).cloned().ok_or_else(|| short(items.len()))
        });
        engine.register_set(axis, move |items: &mut Array, value: Dynamic| -> Outcome {
            let len = items.len();
            items.get_mut(at).map(|item| *item = value).ok_or_else(|| short(len))
        });
    }
}

/// Runs `work` with the host of a Behavior's call.
fn ask<T>(work: impl FnOnce(&mut dyn Host) -> Answer<T>) -> Outcome<T> {
    Ok(host::with(|host| host.in_behavior().and_then(|()| work(host)))?)
}

/// `rows`, each of which is about one entity, unless there are too many.
fn served(rows: Array) -> Outcome<Dynamic> {
    let (count, most) = (rows.len(), limits::ROWS);
    let rows = Dynamic::from(rows);
    meter::serve(&rows, count.min(most))?;
    if count > most {
        Err(format!("it found more than the limit of {most} entities").into())
    } else {
        Ok(rows)
    }
}

fn queries(engine: &mut Engine) {
    engine
        .register_fn("entity", || -> Outcome<Entity> { Ok(host::with(|host| Ok(host.entity()))?) });
    engine.register_fn("dt", || ask(|host| Ok(host.entities().clock.dt)));
    engine.register_fn("time", || ask(|host| Ok(host.entities().clock.time as f32)));
    let instant = |host: &mut dyn Host| (host.entities().clock.time * NANOSECONDS) as i64;
    engine.register_fn("instant", move || ask(|host| Ok(instant(host))));
    engine.register_fn("seconds_since", move |start: i64| {
        ask(|host| Ok((instant(host).saturating_sub(start) as f64 / NANOSECONDS) as f32))
    });
    engine.register_fn("ticks", || ask(|host| Ok(host.entities().clock.ticks.cast_signed())));
    engine.register_fn("contains", |entity: Entity| {
        ask(|host| Ok(host.entities().slots.contains(entity)))
    });
    engine.register_fn("parent", |entity: Entity| {
        ask(|host| Ok(host.entities().parent(entity).map_or(Dynamic::UNIT, Dynamic::from)))
    });
    engine.register_fn("children", |entity: Entity| {
        served(ask(|host| {
            Ok(host.entities().children(entity).map(Dynamic::from).take(limits::ROWS + 1).collect())
        })?)
    });
    engine.register_fn("peek", |entity: Entity, name: &str| -> Outcome<Dynamic> {
        let value = ask(|host| host.peek(entity, name))?;
        meter::charge_copy(&value).map(|()| value)
    });
    engine.register_fn("others", |name: &str| served(ask(|host| host.others(&[name]))?));
    engine.register_fn("others", |names: Array| {
        let names = Dynamic::from(names).into_typed_array::<ImmutableString>();
        let names = names.map_err(|_| "`others` takes the names of Attributes, as strings")?;
        served(ask(|host| {
            host.others(&names.iter().map(|name| name.as_str()).collect::<Vec<_>>())
        })?)
    });
}

/// An event, an Attribute or a relation without fields needs no value.
macro_rules! with_or_without_value {
    ($engine:ident, $name:literal, |$($arg:ident: $ty:ty),*; $value:ident| $body:expr) => {
        let function = |$($arg: $ty,)* $value: Dynamic| $body;
        $engine.register_fn($name, function);
        $engine.register_fn($name, move |$($arg: $ty),*| function($($arg,)* Dynamic::UNIT));
    };
}

fn requests(engine: &mut Engine) {
    // The one request that a guard can make.
    with_or_without_value!(engine, "post", |name: &str; event| {
        host::with(|host| host.post(None, name, &event)).map_err(Box::<EvalAltResult>::from)
    });
    with_or_without_value!(engine, "send", |to: Entity, name: &str; event| {
        ask(|host| host.post(Some(to), name, &event))
    });
    with_or_without_value!(engine, "post_after", |seconds: Dynamic, name: &str; event| {
        ask(|host| host.post_after(number(&seconds)?, None, name, &event))
    });
    with_or_without_value!(engine, "send_after", |seconds: Dynamic, to: Entity, name: &str; event| {
        ask(|host| host.post_after(number(&seconds)?, Some(to), name, &event))
    });
    with_or_without_value!(engine, "insert", |on: Entity, name: &str; value| {
        ask(|host| host.insert(on, name, Some(&value)))
    });
    engine.register_fn("remove", |on: Entity, name: &str| ask(|host| host.insert(on, name, None)));
    engine.register_fn("cancel", |timer: Timer| ask(|host| host.cancel(timer)));
    let spawn = |name: &str, with: Map| ask(|host| host.build(None, name, &with));
    engine.register_fn("spawn", spawn);
    engine.register_fn("spawn", move |name: &str| spawn(name, Map::new()));
    let apply =
        |on: Entity, name: &str, with: Map| ask(|host| host.build(Some(on), name, &with).map(drop));
    engine.register_fn("apply", apply);
    engine.register_fn("apply", move |on: Entity, name: &str| apply(on, name, Map::new()));
    engine.register_fn("detach", || ask(|host| host.detach()));
    engine.register_fn("despawn", |entity: Entity| ask(|host| host.despawn(entity)));
    engine.register_fn("set_parent", |child: Entity, parent: Entity| {
        ask(|host| host.set_parent(child, Some(parent)))
    });
    engine.register_fn("remove_parent", |child: Entity| ask(|host| host.set_parent(child, None)));
}

fn lifecycle(engine: &mut Engine) {
    let spawn =
        |parent: Entity, name: &str, with: Map| ask(|host| host.spawn_child(parent, name, &with));
    engine.register_fn("spawn_child", spawn);
    engine.register_fn("spawn_child", move |parent: Entity, name: &str| {
        spawn(parent, name, Map::new())
    });
    engine.register_fn("descendants", |entity: Entity| {
        served(ask(|host| {
            Ok(Descendants::of(host.entities(), entity)
                .map(Dynamic::from)
                .take(limits::ROWS + 1)
                .collect())
        })?)
    });
    engine.register_fn("set_enabled", |entity: Entity, on: bool| {
        ask(|host| host.set_enabled(entity, on))
    });
    engine.register_fn("is_enabled", |entity: Entity| {
        ask(|host| Ok(host.entities().is_enabled(entity)))
    });
}

fn timers(engine: &mut Engine) {
    fn every(period: &Dynamic, to: Option<Entity>, name: &str, event: &Dynamic) -> Outcome<Timer> {
        ask(|host| {
            let period = number(period)?;
            let timer = host.post_after(period, to, name, event)?;
            host.repeat(timer, period, name).map(|()| timer)
        })
    }

    with_or_without_value!(engine, "post_every", |period: Dynamic, name: &str; event| every(&period, None, name, &event));
    with_or_without_value!(engine, "send_every", |period: Dynamic, to: Entity, name: &str; event| {
        every(&period, Some(to), name, &event)
    });
    engine.register_fn("remaining", |timer: Timer| {
        let left = ask(|host| Ok(host.timers().remaining(timer, host.entities().clock.time)));
        left.map(|left| left.map_or(Dynamic::UNIT, Dynamic::from))
    });
    engine.register_fn("bind", |timer: Timer| ask(|host| host.bind(timer).map(|()| timer)));
}

fn relations(engine: &mut Engine) {
    with_or_without_value!(engine, "link", |source: Entity, target: Entity, name: &str; value| {
        ask(|host| host.link(source, target, name, &value))
    });
    engine.register_fn("unlink", |source: Entity, target: Entity, name: &str| {
        ask(|host| host.unlink(source, Some(target), name))
    });
    engine.register_fn("unlink_all", |source: Entity, name: &str| {
        ask(|host| host.unlink(source, None, name))
    });
    for (function, end) in [("targets", End::Source), ("sources", End::Target)] {
        engine.register_fn(function, move |entity: Entity, name: &str| {
            served(ask(|host| host.related(entity, end, name, limits::ROWS + 1))?)
        });
    }
    engine.register_fn("linked", |source: Entity, name: &str| -> Outcome<Dynamic> {
        let first = ask(|host| host.related(source, End::Source, name, 1))?.pop();
        Ok(first.and_then(|row| row.cast::<Map>().remove("entity")).unwrap_or_default())
    });
}

fn search(engine: &mut Engine) {
    fn near(
        name: &str,
        at: &Array,
        radius: &Dynamic,
        by_distance: bool,
        most: i64,
    ) -> Outcome<Dynamic> {
        if !(2..=3).contains(&at.len()) {
            return Err("a point is an array of two or three numbers".into());
        }
        let axis = |axis| at.get(axis).map_or(Ok(0.0), number);
        let around = ([axis(0)?, axis(1)?, axis(2)?], number(radius)?);
        let most = most.clamp(0, limits::ROWS as i64 + 1) as usize;
        served(ask(|host| host.near(name, around, by_distance, most))?)
    }

    engine.register_fn("within", |name: &str, at: Array, radius: Dynamic| {
        near(name, &at, &radius, false, i64::MAX)
    });
    engine.register_fn("nearest", |name: &str, at: Array, radius: Dynamic| {
        near(name, &at, &radius, true, i64::MAX)
    });
    engine.register_fn("nearest", |name: &str, at: Array, radius: Dynamic, most: i64| {
        near(name, &at, &radius, true, most)
    });
    engine.register_fn("find", |name: &str, value: Dynamic| {
        served(ask(|host| host.find(name, &value))?)
    });
}

fn chance(engine: &mut Engine) {
    fn draw<T>(range: impl crate::base::random::Sample<T>) -> Outcome<T> {
        ask(|host| range.sample(host.random()).ok_or_else(|| "the range is empty".to_owned()))
    }

    engine.register_fn("random", || ask(|host| Ok(host.random().fraction())));
    engine.register_fn("random", |range: Range<i64>| draw(range));
    engine.register_fn("random", |range: RangeInclusive<i64>| draw(range));
    engine.register_fn("random", |low: i64, high: i64| draw(low..high));
    engine.register_fn("random", |low: Dynamic, high: Dynamic| draw(number(&low)?..number(&high)?));
    engine.register_fn("chance", |odds: Dynamic| {
        ask(|host| Ok(host.random().chance(number(&odds)?)))
    });
    engine.register_fn("pick", |items: &mut Array| -> Outcome<Dynamic> {
        let item = ask(|host| Ok(host.random().pick(items).cloned().unwrap_or_default()))?;
        meter::charge_copy(&item).map(|()| item)
    });
}
