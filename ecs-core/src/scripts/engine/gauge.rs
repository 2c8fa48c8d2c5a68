//! The limits on values that Rhai does not keep by itself.
//!
//! After `map[key] = value` it measures only `value`, it never counts keys, and it lets values nest
//! until copying one overflows the stack. So all of a call's values are measured here, now and then.

use super::Outcome;
use crate::base::order;
use crate::scripts::limits;
use crate::scripts::manifest::Sheet;
use rhai::{AST, ASTNode, Dynamic, EvalAltResult, EvalContext, Position, Stmt};

/// Operations between measurements.
const INTERVAL: i64 = 256;

/// Runs whenever a variable is made or used. The tag holds the count of operations at the last
/// measurement.
#[inline]
pub(in crate::scripts) fn sample(mut cx: EvalContext) -> Outcome {
    let now = cx.global_runtime_state().num_operations.cast_signed();
    if now - cx.tag().as_int().unwrap_or(0) < INTERVAL {
        return Ok(());
    }
    *cx.tag_mut() = now.into();
    let mut values = cx.scope().iter_raw().map(|(.., value)| value).chain(cx.this_ptr());
    values.try_for_each(|value| {
        measure(value, 0, &mut 0)?;
        cx.engine().ensure_data_size_within_limits(value)
    })
}

fn measure(value: &Dynamic, depth: usize, key_bytes: &mut usize) -> Outcome {
    let past =
        |what: &str| Err(EvalAltResult::ErrorDataTooLarge(what.into(), Position::NONE).into());
    // `this` is one level more than what it holds.
    if depth > limits::VALUE_DEPTH + 1 {
        return past("nesting");
    }
    if let Ok(items) = value.as_array_ref() {
        return items.iter().try_for_each(|item| measure(item, depth + 1, key_bytes));
    }
    let Ok(map) = value.as_map_ref() else { return Ok(()) };
    map.iter().try_for_each(|(key, item)| {
        // Short keys are stored in their entries, which are counted.
        *key_bytes += key.len().saturating_sub(24);
        if *key_bytes > limits::TEXT { past("string") } else { measure(item, depth + 1, key_bytes) }
    })
}

/// The text of `sheet`, on the same lines, with a variable made in each loop. Without one, a loop
/// that uses only `this` would never be sampled. `None` if it has no loops.
pub(in crate::scripts) fn instrument(sheet: &Sheet, ast: &AST) -> Option<String> {
    let mut bodies = Vec::new();
    ast.walk(&mut |path| {
        match path.last() {
            Some(ASTNode::Stmt(Stmt::While(it, ..) | Stmt::Do(it, ..))) => {
                bodies.push(it.body.position())
            }
            Some(ASTNode::Stmt(Stmt::For(it, ..))) => bodies.push(it.2.body.position()),
            _ => {}
        }
        true
    });
    let mut starts: Vec<_> = bodies.iter().map(|at| (at.line(), at.position())).collect();
    order::sort(&mut starts);
    let mut text = String::new();
    for (line, number) in sheet.text.split_inclusive('\n').zip(1..) {
        for (letter, column) in line.chars().zip(1..) {
            text.push(letter);
            if letter == '{' && starts.binary_search(&(Some(number), Some(column))).is_ok() {
                text.push_str("let __gauge;");
            }
        }
    }
    (!starts.is_empty()).then_some(text)
}
