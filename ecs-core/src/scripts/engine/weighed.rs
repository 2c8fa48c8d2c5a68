//! Rhai's functions for arrays, maps, strings and blobs, each charged by the size of its values.
//!
//! Each is hidden behind one of the same signature, which weighs its arguments, has a second engine
//! call the original, and weighs the result. One that takes a callback is left as it is, since the
//! callback's steps are counted.

use super::size::Size;
use super::{Outcome, meter};
use rhai::{Array, Blob, Caches, Dynamic, Engine, EvalContext, FnPtr, ImmutableString, Map, Scope};
use std::any::TypeId;
use std::sync::LazyLock;

/// It has the originals.
static INNER: LazyLock<Engine> = LazyLock::new(super::with_standard_functions);

/// These cost the same whatever they are called on.
const FREE: [&str; 5] = ["len", "is_empty", "push", "set", "type_of"];

/// These at most move the items of what they are called on. Their other values are weighed.
const MOVING: [&str; 10] =
    ["get", "pop", "shift", "remove", "insert", "take", "append", "mixin", "fill_with", "+="];

/// These take the name of a callback, which only the script's own engine can find.
const CALLING: [&str; 12] = [
    "map",
    "filter",
    "some",
    "all",
    "reduce",
    "reduce_rev",
    "sort",
    "dedup",
    "drain",
    "retain",
    "index_of",
    "find",
];

pub(super) fn register(engine: &mut Engine) {
    let [array, map, blob, text, any] = [
        TypeId::of::<Array>(),
        TypeId::of::<Map>(),
        TypeId::of::<Blob>(),
        TypeId::of::<ImmutableString>(),
        TypeId::of::<Dynamic>(),
    ];
    let signature =
        |it: rhai::FuncInfo| Some((it.metadata.name.to_string(), it.metadata.param_types.to_vec()));
    // These operators are built into the interpreter, and so are not listed.
    let built_in = [
        ("+", [text, text]),
        ("+", [blob, blob]),
        ("+=", [text, text]),
        ("+=", [blob, blob]),
        ("+=", [blob, text]),
        ("+=", [array, array]),
        ("+=", [array, any]),
    ];
    let built_in = built_in.map(|(name, types)| (name.to_owned(), types.to_vec()));
    for (name, types) in
        INNER.collect_fn_metadata(None, signature, true).into_iter().chain(built_in)
    {
        let is_sized = types.iter().any(|it| [array, map, blob, text].contains(it));
        let calls_back = types.contains(&TypeId::of::<FnPtr>())
            || CALLING.contains(&&*name) && types.starts_with(&[array, text]);
        let is_free = FREE.contains(&&*name) || name.contains('$');
        if (is_sized || matches!(&*name, "blob" | "take")) && !calls_back && !is_free {
            let is_moving = MOVING.contains(&&*name) || name == "contains" && types[0] == map;
            // The engine prints what a function of one of these names returns.
            let inner = match &*name {
                "print" => "to_string".to_owned(),
                "debug" => "to_debug".to_owned(),
                _ => name.clone(),
            };
            engine.register_raw_fn(name, types, move |_, values| call(&inner, is_moving, values));
        }
    }
    // `instrument` puts this before each value that is copied.
    engine.register_fn("+", |value: Dynamic| meter::charge_copy(&value).map(|()| value));
}

fn call(name: &str, is_moving: bool, values: &mut [&mut Dynamic]) -> Outcome<Dynamic> {
    let mut work = 0;
    for (at, value) in values.iter().enumerate() {
        work += match value.as_array_ref() {
            _ if at != 0 || !is_moving => meter::measure(value)?.of_scan(),
            Ok(items) => items.len() as u64 / 128,
            Err(_) => 0,
        };
    }
    meter::charge(work)?;
    foresee(name, values)?;
    let (mut global, mut caches, mut scope) =
        (INNER.new_global_runtime_state(), Caches::new(), Scope::new());
    let mut cx = EvalContext::new(&INNER, &mut global, &mut caches, &mut scope, None);
    let result = cx.call_native_fn_raw(name, true, values)?;
    if !is_moving || values[0].is_string() {
        meter::measure(values[0])?;
    }
    meter::charge(meter::measure(&result)?.of_copy()).map(|()| result)
}

/// Refuses a call whose result could be many times larger than its arguments, before that is built.
fn foresee(name: &str, values: &[&mut Dynamic]) -> Outcome {
    let count = |value: &Dynamic| value.as_int().unwrap_or(0).max(0).cast_unsigned();
    let size = match (name, values) {
        ("blob", [len, ..]) => Size { items: count(len), ..Size::NONE },
        ("pad", [text, len, _]) if text.is_string() => Size { text: count(len), ..Size::NONE },
        ("pad", [list, len, item]) => {
            let own = list.as_array_ref().map_or(0, |items| items.len() as u64);
            let (item, more) = (meter::measure(item)?, count(len).saturating_sub(own));
            Size { items: item.items + 1, ..item }.times(more)
        }
        ("replace", [text, from, to]) => {
            let [text, from, to] = [text, from, to].map(ToString::to_string);
            let growth =
                text.matches(&from).count().saturating_mul(to.len().saturating_sub(from.len()));
            Size { text: growth.saturating_add(text.len()) as u64, ..Size::NONE }
        }
        _ => return Ok(()),
    };
    meter::admit(size)?;
    meter::charge(size.of_scan())
}
