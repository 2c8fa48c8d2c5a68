//! Compiling one file, and running its top level to get its declarations.

use super::engine::instrument::instrument;
use super::engine::program::Program;
use super::engine::{ENGINE, Outcome, PARSER, explain, meter, simplified};
use super::fault::hint;
use super::limits;
use super::value::{Shape, Value};
use crate::base::order;
use rhai::{
    AST, ASTNode, Dynamic, Engine, Expr, Map, NativeCallContext, ParseErrorType, Position, Scope,
};
use std::cell::RefCell;

/// A script's text, and the mistakes found in it so far, each with its byte offset.
pub(super) struct Sheet<'a> {
    pub(super) path: &'a str,
    /// The name of the Behavior or Attribute that it declares.
    pub(super) name: &'a str,
    pub(super) text: &'a str,
    pub(super) problems: Vec<(usize, String)>,
}

impl Sheet<'_> {
    pub(super) fn offset(&self, at: Position) -> usize {
        let lines = self.text.split_inclusive('\n').take(at.line().unwrap_or(1) - 1);
        let start: usize = lines.map(str::len).sum();
        let letters = self.text[start..].chars().take_while(|&letter| letter != '\n');
        start + letters.take(at.position().unwrap_or(1) - 1).map(char::len_utf8).sum::<usize>()
    }

    /// Where `word` first stands alone at or after `from`, or else `from`.
    pub(super) fn find(&self, from: usize, word: &str) -> usize {
        let (rest, joins) = (&self.text[from..], |c: char| c.is_alphanumeric() || c == '_');
        let alone = |&(at, _): &(usize, &str)| {
            !rest[..at].ends_with(joins) && !rest[at + word.len()..].starts_with(joins)
        };
        from + rest.match_indices(word).find(alone).map_or(0, |(at, _)| at)
    }

    pub(super) fn report(&mut self, at: usize, message: impl Into<String>) {
        self.problems.push((at, message.into()));
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Behavior,
    Attribute,
    Event,
}

impl Form {
    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Behavior => "Behavior",
            Self::Attribute => "Attribute",
            Self::Event => "event",
        }
    }

    fn keys(self) -> &'static [&'static str] {
        match self {
            Self::Behavior => &[
                "reads",
                "writes",
                "peeks",
                "on",
                "intercepts",
                "posts",
                "spawns",
                "inserts",
                "links",
                "despawns",
                "parents",
                "disables",
                "state",
                "order",
            ],
            Self::Attribute => &["fields", "posts"],
            Self::Event => &["fields", "game"],
        }
    }
}

/// One string of a list in a declaration.
pub(super) struct Mention {
    pub(super) key: &'static str,
    pub(super) text: String,
    pub(super) at: usize,
}

/// One call of `behavior`, `attribute` or `event`.
pub(super) struct Manifest {
    pub(super) form: Form,
    pub(super) name: String,
    pub(super) at: usize,
    pub(super) mentions: Vec<Mention>,
    /// The keys that are `true`.
    pub(super) flags: Vec<&'static str>,
    pub(super) shape: Shape,
    pub(super) order: i64,
}

type Call = (Form, Option<String>, Map, Position);

thread_local! {
    /// The declarations of the file whose top level is running.
    static CALLS: RefCell<Option<Vec<Call>>> = const { RefCell::new(None) };
}

pub(super) fn register(engine: &mut Engine) {
    fn declare(cx: &NativeCallContext, form: Form, name: Option<&str>, keys: Map) -> Outcome {
        CALLS.with_borrow_mut(|calls| {
            let calls = calls.as_mut().ok_or("a declaration belongs at the top of a file")?;
            calls.push((form, name.map(String::from), keys, cx.call_position()));
            Ok(())
        })
    }

    for (word, form) in [("behavior", Form::Behavior), ("attribute", Form::Attribute)] {
        engine.register_fn(word, move |cx: NativeCallContext, keys: Map| {
            declare(&cx, form, None, keys)
        });
        engine.register_fn(word, move |cx: NativeCallContext| declare(&cx, form, None, Map::new()));
        engine.register_fn(word, move |_: &str, _: Map| -> Outcome {
            Err(format!("its name is that of its file, so write `{word}(#{{ ... }})`").into())
        });
    }
    engine.register_fn("event", |cx: NativeCallContext, name: &str, keys: Map| {
        declare(&cx, Form::Event, Some(name), keys)
    });
    engine.register_fn("event", |cx: NativeCallContext, name: &str| {
        declare(&cx, Form::Event, Some(name), Map::new())
    });
}

/// A file's functions.
#[derive(Default)]
pub(super) struct Code {
    /// Without instruments, for the checks.
    pub(super) written: AST,
    pub(super) running: Program,
}

fn unknown_variable(name: &str) -> String {
    format!(
        "there is no variable `{name}` here; a function sees only its parameters, its own \
         variables and `this`"
    )
}

fn parse(sheet: &mut Sheet, engine: &Engine, text: &str, scope: &Scope) -> Option<AST> {
    let error = match engine.compile_with_scope(scope, text) {
        Ok(ast) => return Some(ast),
        Err(error) => error,
    };
    let message = match error.err_type() {
        ParseErrorType::ExprTooDeep => {
            format!("this is nested past the limit of {} levels", limits::SOURCE_DEPTH)
        }
        ParseErrorType::TooManyFunctions => {
            format!("a file has a limit of {} functions", limits::FUNCTIONS)
        }
        ParseErrorType::VariableUndefined(name) => unknown_variable(name),
        other => other.to_string(),
    };
    sheet.report(sheet.offset(error.position()), message);
    None
}

/// Each word of `text` that follows a `const`, which the parser is to take on trust.
fn likely_constants(text: &str) -> Scope<'static> {
    let words =
        text.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|it| !it.is_empty());
    let names = words.clone().zip(words.skip(1)).filter(|pair| pair.0 == "const");
    names.map(|(_, name)| (name.to_owned(), Dynamic::UNIT)).collect()
}

/// Reports each variable in the functions of `ast` that was taken on trust and is not among `constants`.
fn check_constants(sheet: &mut Sheet, ast: &AST, constants: &Map) {
    ast.walk(&mut |path| {
        if let Some(ASTNode::Expr(Expr::Variable(it, None, at))) = path.last()
            && it.0.is_none()
            && !constants.contains_key(it.1.as_str())
            && ast.iter_fn_def().all(|function| function.name != it.1)
        {
            sheet.report(sheet.offset(*at), unknown_variable(&it.1));
        }
        sheet.problems.len() < ecs_format::limit::PROBLEMS
    });
}

/// Runs the top level of `ast`, and returns its declarations and its constants.
fn run_top(sheet: &mut Sheet, ast: &AST) -> Option<(Vec<Call>, Map)> {
    let mut scope = Scope::new();
    CALLS.set(Some(Vec::new()));
    let ((outcome, passed), _) =
        meter::metered(|| (ENGINE.run_ast_with_scope(&mut scope, ast), meter::passed()));
    let calls = CALLS.take().unwrap_or_default();
    if let Some(error) = outcome.err().or_else(|| passed.map(meter::stop)) {
        let (at, message) = explain(&error, passed);
        sheet.report(sheet.offset(at), message);
        return None;
    }
    let constants = scope.into_iter().filter(|(_, value, _)| value.is_read_only());
    Some((calls, order::tree_of(constants.map(|(name, value, _)| (name.into(), value)))))
}

/// The functions of `sheet` and its declarations, or `None` if it does not get that far.
pub(super) fn compile(sheet: &mut Sheet) -> Option<(Code, Vec<Manifest>)> {
    let parsed = parse(sheet, &PARSER, sheet.text, &likely_constants(sheet.text))?;
    let mut ast = parse(sheet, &ENGINE, &instrument(sheet.text, &parsed), &Scope::new())?;
    let mut written = simplified(&PARSER, parsed);
    ast.set_source(sheet.path);
    let (calls, constants) = run_top(sheet, &ast)?;
    ast.clear_statements();
    written.clear_statements();
    check_constants(sheet, &written, &constants);

    let mut manifests: Vec<Manifest> = Vec::new();
    for call in calls {
        let next = read(sheet, call);
        let mut earlier = manifests.iter().map(|manifest| manifest.form);
        let clash = earlier.find_map(|form| match (form, next.form) {
            (Form::Behavior, Form::Event) | (Form::Event, Form::Behavior) => Some(
                "a Behavior's file cannot declare an event, or deleting the Behavior would break \
                 those who hear it; move the event to another file, such as `events.rhai`",
            ),
            (Form::Event, _) | (_, Form::Event) => None,
            _ => Some(
                "a file declares one Behavior or one Attribute; move this to a file of its own",
            ),
        });
        if let Some(message) = clash {
            sheet.report(next.at, message);
        }
        if clash.is_none() || next.form == Form::Event {
            manifests.push(next);
        }
    }
    if manifests.is_empty() {
        sheet.report(0, "this script declares nothing; start it with `behavior(#{ ... });`, `attribute(#{ ... });` or `event(\"Name\");`");
    }
    Some((Code { written, running: Program::new(ast, constants) }, manifests))
}

fn read(sheet: &mut Sheet, (form, name, keys, at): Call) -> Manifest {
    let (name, at) = (name.unwrap_or_else(|| sheet.name.to_owned()), sheet.offset(at));
    if name.is_empty() || !name.chars().all(|letter| letter.is_alphanumeric() || letter == '_') {
        let remedy = if form == Form::Event { "" } else { ", so rename the file" };
        sheet.report(at, format!("`{name}` cannot be a name: a name is made of letters, digits and underscores{remedy}"));
    }
    let (mentions, flags, shape) = Default::default();
    let mut manifest = Manifest { form, name, at, mentions, flags, shape, order: 0 };
    for (key, value) in keys {
        let at = sheet.find(at, &key);
        let Some(&key) = form.keys().iter().find(|&&known| key == known) else {
            let mut help = hint(&key, form.keys().iter().copied());
            if help.is_empty() {
                help = format!("; its keys are `{}`", form.keys().join("`, `"));
            }
            sheet.report(at, format!("a script {} has no key `{key}`{help}", form.noun()));
            continue;
        };
        if let Err(expected) = read_key(sheet, &mut manifest, key, value, at) {
            sheet.report(at, expected);
        }
    }
    manifest
}

fn read_key(
    sheet: &Sheet,
    manifest: &mut Manifest,
    key: &'static str,
    value: Dynamic,
    at: usize,
) -> Result<(), String> {
    let takes = |what| format!("`{key}` takes {what}");
    match key {
        "order" => manifest.order = value.as_int().map_err(|_| takes("a whole number"))?,
        "despawns" | "parents" | "disables" | "game" | "spawns" if value.is_bool() => {
            manifest.flags.extend((value.as_bool() == Ok(true)).then_some(key));
        }
        "despawns" | "parents" | "disables" | "game" => return Err(takes("`true` or `false`")),
        "state" | "fields" => match Value::of(&value).map_err(|fault| fault.about(key))? {
            Value::Map(fields) => manifest.shape = Shape(fields),
            _ => {
                return Err(takes("a map of fields and their defaults, such as `#{ speed: 1.0 }`"));
            }
        },
        _ => {
            for item in if value.is_array() { value.cast() } else { vec![value] } {
                let text = item
                    .into_string()
                    .map_err(|_| takes("a name in quotes, or an array of them"))?;
                manifest.mentions.push(Mention { key, at: sheet.find(at, &text), text });
            }
        }
    }
    Ok(())
}
