//! The one Rhai engine, with its limits and the functions that scripts can call.

pub(super) mod gauge;

use super::host::{self, Answer, Host};
use super::limits;
use crate::base::entity::Entity;
use crate::mail::timers::Timer;
use rhai::packages::{Package, StandardPackage};
use rhai::{
    Array, Dynamic, Engine, EvalAltResult, ImmutableString, LexError, Map, Position, Token,
};
use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};
use std::sync::LazyLock;

pub(super) type Outcome<T = ()> = Result<T, Box<EvalAltResult>>;

/// It holds no state, so all worlds share it.
pub(super) static ENGINE: LazyLock<Engine> = LazyLock::new(|| {
    let mut engine = Engine::new_raw();
    StandardPackage::new().register_into_engine(&mut engine);
    confine(&mut engine);
    super::manifest::register(&mut engine);
    handles(&mut engine);
    mathematics(&mut engine);
    queries(&mut engine);
    requests(&mut engine);
    chance(&mut engine);
    engine
});

/// The name of every function that the engine has.
pub(super) static FUNCTIONS: LazyLock<BTreeSet<String>> = LazyLock::new(|| {
    const KEYWORDS: [&str; 7] =
        ["print", "debug", "type_of", "Fn", "call", "is_def_fn", "is_def_var"];
    let named = ENGINE.collect_fn_metadata(None, |info| Some(info.metadata.name.to_string()), true);
    named.into_iter().chain(KEYWORDS.map(String::from)).filter(|name| name != "sleep").collect()
});

/// What `cancelled()` returns.
#[derive(Clone)]
pub(super) struct Cancelled;

fn confine(engine: &mut Engine) {
    engine
        .set_max_operations(limits::OPERATIONS)
        .set_max_call_levels(limits::CALL_DEPTH)
        .set_max_expr_depths(limits::SOURCE_DEPTH, limits::SOURCE_DEPTH)
        .set_max_variables(limits::VARIABLES)
        .set_max_functions(limits::FUNCTIONS)
        .set_max_array_size(limits::ITEMS)
        .set_max_map_size(limits::ITEMS)
        .set_max_string_size(limits::TEXT)
        .set_strict_variables(true)
        .set_fail_on_invalid_map_property(true)
        .disable_symbol("eval");
    engine.on_print(|text| eprintln!("{text}"));
    engine.on_debug(|text, file, at| {
        eprintln!("{}:{}: {text}", file.unwrap_or_default(), at.line().unwrap_or_default());
    });

    let no_sleep = || -> Outcome { Err("a script cannot sleep; use `post_after`".into()) };
    engine.register_fn("sleep", move |_: i64| no_sleep());
    engine.register_fn("sleep", move |_: f32| no_sleep());

    // A tag would be state that is not saved.
    let no_tags = |_: &mut Dynamic, _: i64| -> Outcome { Err("a script cannot set tags".into()) };
    engine.register_fn("set_tag", no_tags).register_set("tag", no_tags);

    // Rhai's own would build the whole result, up to the square of the limit, before checking it.
    fn replace(text: &mut ImmutableString, from: &str, to: &str) -> Outcome {
        let growth = text.matches(from).count().saturating_mul(to.len().saturating_sub(from.len()));
        if growth.saturating_add(text.len()) > limits::TEXT {
            return Err(EvalAltResult::ErrorDataTooLarge("string".into(), Position::NONE).into());
        }
        *text = text.replace(from, to).into();
        Ok(())
    }
    engine.register_fn("replace", replace);
    engine.register_fn("replace", |text: &mut ImmutableString, from: char, to: &str| {
        replace(text, from.encode_utf8(&mut [0; 4]), to)
    });

    #[allow(deprecated, reason = "Rhai marks these hooks so to say that they may change")]
    {
        engine.on_var(|_, _, cx| gauge::sample(cx).map(|()| None));
        engine.on_def_var(
            |running, _, cx| if running { gauge::sample(cx).map(|()| true) } else { Ok(true) },
        );
        engine.on_parse_token(|token, _, _| match token {
            // Nothing measures what a function holds.
            Token::Reserved(word) if *word == "curry" => {
                Token::LexError(Box::new(LexError::Runtime("a script cannot use `curry`".into())))
            }
            // Rhai keeps this word back and does not use it.
            Token::Reserved(word) if *word == "spawn" => Token::Identifier(word),
            other => other,
        });
    }
}

fn handles(engine: &mut Engine) {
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

/// Rhai's own versions call the platform's library, whose last bits differ between platforms.
fn mathematics(engine: &mut Engine) {
    type Unary = fn(f32) -> f32;
    let unary: [(&str, Unary); 15] = [
        ("sin", libm::sinf),
        ("cos", libm::cosf),
        ("tan", libm::tanf),
        ("asin", libm::asinf),
        ("acos", libm::acosf),
        ("atan", libm::atanf),
        ("sinh", libm::sinhf),
        ("cosh", libm::coshf),
        ("tanh", libm::tanhf),
        ("asinh", libm::asinhf),
        ("acosh", libm::acoshf),
        ("atanh", libm::atanhf),
        ("exp", libm::expf),
        ("ln", libm::logf),
        ("log", libm::log10f),
    ];
    for (name, function) in unary {
        engine.register_fn(name, function);
    }
    engine.register_fn("atan", libm::atan2f);
    engine.register_fn("hypot", libm::hypotf);
    engine.register_fn("log", |x: f32, base: f32| libm::logf(x) / libm::logf(base));
    engine.register_fn("pow", |x: Dynamic, y: Dynamic| -> Outcome<f32> {
        Ok(libm::powf(number(&x)?, number(&y)?))
    });
}

fn number(value: &Dynamic) -> Answer<f32> {
    let number = value.as_float().or_else(|_| value.as_int().map(|number| number as f32));
    number.map_err(|found| format!("expected a number, but found a value of the type `{found}`"))
}

/// Runs `work` with the host of a Behavior's call.
fn ask<T>(work: impl FnOnce(&mut dyn Host) -> Answer<T>) -> Outcome<T> {
    Ok(host::with(|host| host.in_behavior().and_then(|()| work(host)))?)
}

fn queries(engine: &mut Engine) {
    engine
        .register_fn("entity", || -> Outcome<Entity> { Ok(host::with(|host| Ok(host.entity()))?) });
    engine.register_fn("dt", || ask(|host| Ok(host.entities().clock.dt)));
    engine.register_fn("time", || ask(|host| Ok(host.entities().clock.time as f32)));
    engine.register_fn("ticks", || ask(|host| Ok(host.entities().clock.ticks.cast_signed())));
    engine.register_fn("contains", |entity: Entity| {
        ask(|host| Ok(host.entities().slots.contains(entity)))
    });
    engine.register_fn("parent", |entity: Entity| {
        ask(|host| Ok(host.entities().parent(entity).map_or(Dynamic::UNIT, Dynamic::from)))
    });
    engine.register_fn("children", |entity: Entity| {
        ask(|host| Ok(host.entities().children(entity).map(Dynamic::from).collect::<Array>()))
    });
    engine.register_fn("peek", |entity: Entity, name: &str| ask(|host| host.peek(entity, name)));
    engine.register_fn("others", |name: &str| ask(|host| host.others(&[name])));
    engine.register_fn("others", |names: Array| {
        let names = Dynamic::from(names).into_typed_array::<ImmutableString>();
        let names = names.map_err(|_| "`others` takes the names of Attributes, as strings")?;
        ask(|host| host.others(&names.iter().map(|name| name.as_str()).collect::<Vec<_>>()))
    });
}

fn requests(engine: &mut Engine) {
    // An event or Attribute without fields needs no value.
    macro_rules! with_or_without_value {
        ($name:literal, |$($arg:ident: $ty:ty),*; $value:ident| $body:expr) => {
            let function = |$($arg: $ty,)* $value: Dynamic| $body;
            engine.register_fn($name, function);
            engine.register_fn($name, move |$($arg: $ty),*| function($($arg,)* Dynamic::UNIT));
        };
    }

    // The one request that a guard can make.
    with_or_without_value!("post", |name: &str; event| {
        host::with(|host| host.post(None, name, &event)).map_err(Box::<EvalAltResult>::from)
    });
    with_or_without_value!("send", |to: Entity, name: &str; event| {
        ask(|host| host.post(Some(to), name, &event))
    });
    with_or_without_value!("post_after", |seconds: Dynamic, name: &str; event| {
        ask(|host| host.post_after(number(&seconds)?, None, name, &event))
    });
    with_or_without_value!("send_after", |seconds: Dynamic, to: Entity, name: &str; event| {
        ask(|host| host.post_after(number(&seconds)?, Some(to), name, &event))
    });
    with_or_without_value!("insert", |on: Entity, name: &str; value| {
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
    engine.register_fn("pick", |items: Array| {
        ask(|host| Ok(host.random().pick(&items).cloned().unwrap_or_default()))
    });
}

/// Where the innermost cause of `error` is, and that cause in words.
pub(super) fn explain(error: &EvalAltResult) -> (Position, String) {
    use EvalAltResult::*;
    let (mut cause, mut at) = (error, error.position());
    while let ErrorInFunctionCall(.., inner, _) = cause {
        cause = inner;
        at = if cause.position().is_none() { at } else { cause.position() };
    }
    let message = match cause {
        ErrorTooManyOperations(_) => {
            format!(
                "it passed the limit of {} operations; is there an endless loop?",
                limits::OPERATIONS
            )
        }
        ErrorStackOverflow(_) => format!(
            "it passed the limit of {} nested calls; is there an endless recursion?",
            limits::CALL_DEPTH
        ),
        ErrorTooManyVariables(_) => {
            format!("it passed the limit of {} variables", limits::VARIABLES)
        }
        ErrorDataTooLarge(what, _) if what.contains("string") => {
            format!("a value passed the limit of {} bytes of text", limits::TEXT)
        }
        ErrorDataTooLarge(what, _) if what == "nesting" => {
            format!("a value is nested past the limit of {} levels", limits::VALUE_DEPTH)
        }
        ErrorDataTooLarge(..) => format!("a value passed the limit of {} items", limits::ITEMS),
        ErrorRuntime(thrown, _) => thrown.to_string(),
        ErrorPropertyNotFound(name, _) => format!("there is no field `{name}` here"),
        ErrorFunctionNotFound(signature, _) => format!("there is no function `{signature}`"),
        other => {
            let text = other.to_string();
            text.strip_suffix(&format!(" ({})", other.position())).unwrap_or(&text).to_owned()
        }
    };
    (at, message)
}
