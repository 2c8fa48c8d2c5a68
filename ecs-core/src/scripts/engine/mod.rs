//! Rhai's engines, with their limits and the functions that scripts can call.
//!
//! They hold no state, so all worlds share them.

pub(super) mod instrument;
pub(super) mod meter;
mod numbers;
pub(super) mod program;
mod rhai_features;
mod size;
mod sorting;
mod weighed;
mod world;

pub(super) use rhai_features::simplified;
pub(super) use world::Cancelled;

use super::limits;
use crate::base::order;
use meter::Limit;
use rhai::packages::{Package, StandardPackage};
use rhai::{Dynamic, Engine, EvalAltResult, LexError, Position, Token};
#[allow(unused_imports, reason = "it is used only where Rhai lacks its limits")]
use rhai_features::Unchecked as _;
use std::collections::BTreeSet;
use std::sync::LazyLock;

pub(super) type Outcome<T = ()> = Result<T, Box<EvalAltResult>>;

/// Reads a file as it is written, and holds it to the limits on source.
pub(super) static PARSER: LazyLock<Engine> = LazyLock::new(|| {
    let mut engine = with_own_syntax();
    rhai_features::stop_optimising(&mut engine);
    engine
        .set_max_expr_depths(limits::SOURCE_DEPTH, limits::SOURCE_DEPTH)
        .set_max_functions(limits::FUNCTIONS)
        .set_max_array_size(limits::ITEMS)
        .set_max_map_size(limits::ITEMS)
        .set_max_string_size(limits::TEXT)
        .set_strict_variables(true);
    engine
});

/// Reads a file once it has been instrumented, and runs it.
pub(super) static ENGINE: LazyLock<Engine> = LazyLock::new(|| {
    let mut engine = with_standard_functions();
    weighed::register(&mut engine);
    sorting::register(&mut engine);
    confine(&mut engine);
    super::manifest::register(&mut engine);
    numbers::mathematics(&mut engine);
    world::register(&mut engine);
    engine
});

/// The name of every function that the engine has.
pub(super) static FUNCTIONS: LazyLock<BTreeSet<String>> = LazyLock::new(|| {
    const KEYWORDS: [&str; 7] =
        ["print", "debug", "type_of", "Fn", "call", "is_def_fn", "is_def_var"];
    let named = ENGINE.collect_fn_metadata(None, |info| Some(info.metadata.name.to_string()), true);
    order::tree_of(named.into_iter().chain(KEYWORDS.map(String::from)).filter(|it| it != "sleep"))
});

/// An engine with no functions, except that it compares numbers exactly, also as constants.
fn with_own_syntax() -> Engine {
    let mut engine = Engine::new_raw();
    engine.set_fast_operators(false).disable_symbol("eval");
    numbers::comparisons(&mut engine);
    #[allow(deprecated, reason = "Rhai marks this hook so to say that it may change")]
    engine.on_parse_token(|token, _, _| match token {
        // Nothing measures what a function holds.
        Token::Reserved(word) if *word == "curry" => {
            Token::LexError(Box::new(LexError::Runtime("a script cannot use `curry`".into())))
        }
        // Rhai keeps this word back and does not use it.
        Token::Reserved(word) if *word == "spawn" => Token::Identifier(word),
        other => other,
    });
    engine
}

fn with_standard_functions() -> Engine {
    static STANDARD: LazyLock<StandardPackage> = LazyLock::new(StandardPackage::new);
    let mut engine = with_own_syntax();
    STANDARD.register_into_engine(&mut engine);
    world::handles(&mut engine);
    engine
}

/// The sizes of values are left to the meter. Rhai would measure a whole array at each `push`.
fn confine(engine: &mut Engine) {
    /// The work of writing a line.
    const LINE: u64 = 500;

    // The meter stops a recursion first, and instrumenting adds at most one level to each.
    engine
        .set_max_call_levels(limits::CALL_DEPTH + 2)
        .set_max_expr_depths(2 * limits::SOURCE_DEPTH, 2 * limits::SOURCE_DEPTH)
        .set_max_variables(limits::VARIABLES)
        .on_progress(|_| (!meter::step()).then_some(Dynamic::UNIT))
        .set_fail_on_invalid_map_property(true);
    let print = |line: &str| {
        if meter::charge(LINE + line.len() as u64).is_ok() {
            eprintln!("{line}");
        }
    };
    engine.on_print(print);
    engine.on_debug(move |text, file, at| {
        print(&format!("{}:{}: {text}", file.unwrap_or_default(), at.line().unwrap_or_default()));
    });

    let no_sleep = || -> Outcome { Err("a script cannot sleep; use `post_after`".into()) };
    engine.register_fn("sleep", move |_: i64| no_sleep());
    engine.register_fn("sleep", move |_: f32| no_sleep());

    // A tag would be state that is not saved.
    let no_tags = |_: &mut Dynamic, _: i64| -> Outcome { Err("a script cannot set tags".into()) };
    engine.register_fn("set_tag", no_tags).register_set("tag", no_tags);

    #[allow(deprecated, reason = "Rhai marks these hooks so to say that they may change")]
    {
        // A variable has no index if its function does not declare it.
        engine.on_var(|name, index, cx| {
            meter::sample(&cx)?;
            if index == 0 { program::constant(name, &cx) } else { Ok(None) }
        });
        engine.on_def_var(
            |running, _, cx| if running { meter::sample(&cx).map(|()| true) } else { Ok(true) },
        );
    }
}

/// Where the innermost cause of `error` is, and that cause in words, unless it is a limit that the
/// call has `passed`.
pub(super) fn explain(error: &EvalAltResult, passed: Option<Limit>) -> (Position, String) {
    use EvalAltResult::*;
    let (mut cause, mut at) = (error, error.position());
    while let ErrorInFunctionCall(.., inner, _) = cause {
        cause = inner;
        at = if cause.position().is_none() { at } else { cause.position() };
    }
    let message = match cause {
        _ if passed.is_some() => passed.map(Limit::explain).unwrap_or_default(),
        ErrorStackOverflow(_) => Limit::Calls.explain(),
        ErrorTooManyVariables(_) => {
            format!("it passed the limit of {} variables", limits::VARIABLES)
        }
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
