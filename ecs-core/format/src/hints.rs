//! Help for somebody who has mistyped a name.

use crate::limit;
use std::fmt;

/// The one of `known` that `typed` is most likely a slip for.
pub fn closest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    closest_of(typed, &mut known.into_iter())
}

/// The same, compiled once.
fn closest_of<'a>(typed: &str, known: &mut dyn Iterator<Item = &'a str>) -> Option<&'a str> {
    if typed.len() > 4 * limit::NAME_CHARS {
        return None;
    }
    let typed = typed.to_lowercase();
    let length = typed.chars().count();
    let most = (length / 3).clamp(1, 3);
    let near = known.take(5_000).filter(|name| name.chars().count().abs_diff(length) <= most);
    let near = near.map(|name| (strsim::osa_distance(&typed, &name.to_lowercase()), name));
    near.filter(|&(distance, _)| distance <= most && distance < length).min().map(|near| near.1)
}

/// "; did you mean `Health`?", or nothing.
pub fn did_you_mean<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    closest(typed, known).map(|name| format!("; did you mean `{name}`?")).unwrap_or_default()
}

/// "`a`, `b`, `c`", or "nothing".
pub fn listed(names: impl IntoIterator<Item = impl fmt::Display>) -> String {
    let names: Vec<_> = names.into_iter().map(|name| format!("`{name}`")).collect();
    if names.is_empty() { "nothing".to_owned() } else { names.join(", ") }
}
