//! The mistakes that show in spelling alone. The offending entry is reported and left out, so that
//! it causes no further errors. Aliases are beyond a macro's sight: `codegen::checks` covers those.

use crate::model::{Entry, Errors, Item, Key};
use crate::names::{field_name, spelling};
use std::collections::BTreeMap;
use syn::ext::IdentExt;

pub fn item(item: &mut Item, errors: &mut Errors) {
    let owner = &item.input.ident;
    let mut kept: Vec<Entry> = Vec::new();
    let mut places = BTreeMap::<_, usize>::new();
    let mut fields = BTreeMap::new();
    for entry in std::mem::take(&mut item.args.entries) {
        let (name, key) = (entry.spelling(), entry.key.name());
        if let Some(&at) = places.get(&(shelf(entry.key), name.clone())) {
            let first = &mut kept[at];
            let problem = match (first.key, entry.key) {
                (Key::Reads, Key::Writes) | (Key::Writes, Key::Reads) => {
                    first.key = Key::Writes;
                    "under both `reads` and `writes`; keep it under `writes`, which also reads"
                        .to_owned()
                }
                (Key::Events, Key::Outputs) | (Key::Outputs, Key::Events) => {
                    first.key = Key::Outputs;
                    "under both `events` and `outputs`; keep it under `outputs` alone".to_owned()
                }
                (a, b) if a == b => format!("twice under `{key}`; take one out"),
                (other, _) => format!("under both `{}` and `{key}`; take one out", other.name()),
            };
            errors.at(&entry.ty, format!("`{owner}` lists `{name}` {problem}"));
            continue;
        }
        if matches!(entry.key, Key::Reads | Key::Writes) {
            let field = field_name(&entry).unraw().to_string();
            if let Some(other) = fields.insert(field.clone(), name.clone()) {
                let message = format!(
                    "`{other}` and `{name}` would both be `me.{field}`; name one, as in `{key} = (other_{field}: {name})`"
                );
                errors.at(&entry.ty, message);
                continue;
            }
        }
        // Whether a type may be scheduled twice depends on what it is.
        if entry.key != Key::Schedule {
            places.insert((shelf(entry.key), name), kept.len());
        }
        kept.push(entry);
    }
    item.args.entries = kept;

    if let Some(second) = item.args.under(Key::State).nth(1) {
        errors.at(&second.ty, format!("`{owner}` can be a state of one machine only; nest a prefab that is a state of the other"));
    }
    for key in [Key::Acyclic, Key::DespawnWithTarget] {
        if let Some(flag) = item.args.flag(Key::Symmetric).and(item.args.flag(key)) {
            errors.at(flag, format!("`{owner}` is `symmetric`, so its links have no direction for `{flag}`; take one out"));
        }
    }
    for (at, name) in item.args.schedules.iter().enumerate() {
        if item.args.schedules[..at].iter().any(|other| spelling(other) == spelling(name)) {
            errors.at(
                name,
                format!("`{owner}` has two schedules named `{}`; join them", spelling(name)),
            );
        }
    }
    if let Some(name) = item.args.name.take_if(|name| !is_identifier(&name.value())) {
        errors.at(
            name,
            "a `name` is made of letters, digits and underscores, so that files can spell it",
        );
    }
}

/// Keys that share a shelf cannot both list one type.
fn shelf(key: Key) -> Key {
    match key {
        Key::Writes => Key::Reads,
        Key::Resources | Key::Relations | Key::Events | Key::Outputs | Key::Needs => {
            Key::Attributes
        }
        other => other,
    }
}

fn is_identifier(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
}
