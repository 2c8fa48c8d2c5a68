//! The language of the search box.

use crate::call::{Outcome, Refusal};
use crate::json::number;
use ecs_core::host::{AnyWorld, Data};
use ecs_core::{Entity, Role};
use std::cmp::Ordering;

const MOST_TERMS: usize = 16;

/// Each test, and whether an entity has to pass it or to fail it.
pub(crate) struct Filter(Vec<(Test, bool)>);

enum Test {
    /// The start of a handle as it is written, such as `12v`.
    Handle(String),
    Off,
    Part(String),
    Definition(String),
    /// A piece of a definition's name in lower case, and the parts whose names have it too.
    Word(String, Vec<String>),
    Value {
        name: String,
        path: Vec<String>,
        comparison: Comparison,
    },
}

struct Comparison {
    /// The orders of a value against the operand that pass. With none, it has to contain the operand.
    passes: &'static [Ordering],
    /// In lower case.
    operand: String,
}

const OPERATORS: [(&str, &[Ordering]); 7] = [
    ("<=", &[Ordering::Less, Ordering::Equal]),
    (">=", &[Ordering::Greater, Ordering::Equal]),
    ("!=", &[Ordering::Less, Ordering::Greater]),
    ("<", &[Ordering::Less]),
    (">", &[Ordering::Greater]),
    ("=", &[Ordering::Equal]),
    ("~", &[]),
];

impl Filter {
    pub(crate) fn parse(query: &str, world: &dyn AnyWorld) -> Outcome<Self> {
        let terms: Vec<_> = query.split_whitespace().take(MOST_TERMS + 1).collect();
        if terms.len() > MOST_TERMS {
            return Err(Refusal::unfit(format_args!("a search can have up to {MOST_TERMS} terms")));
        }
        let types = if terms.is_empty() { Vec::new() } else { world.types() };
        let parts =
            types.into_iter().filter(|it| matches!(it.role, Role::Attribute | Role::Behavior));
        let parts: Vec<_> = parts.map(|part| part.name).collect();
        let parse = |term: &str| match term.strip_prefix('-') {
            Some(rest) => Ok((Test::parse(rest, &parts)?, false)),
            None => Ok((Test::parse(term, &parts)?, true)),
        };
        let mut tests = terms.into_iter().map(parse).collect::<Outcome<Vec<_>>>()?;
        tests.sort_by_key(|(test, _)| matches!(test, Test::Value { .. }));
        Ok(Self(tests))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn admits(&self, world: &dyn AnyWorld, entity: Entity) -> bool {
        self.0.iter().all(|(test, wanted)| test.passes(world, entity) == *wanted)
    }
}

impl Test {
    fn parse(term: &str, parts: &[String]) -> Outcome<Self> {
        // The name of a generic type has `<` and `>` of its own.
        let named =
            parts.iter().filter(|name| term.starts_with(&***name)).max_by_key(|name| name.len());
        let (head, rest) = term.split_at(named.map_or(0, String::len));
        let Some(at) = rest.find(['<', '>', '=', '!', '~']) else {
            return Ok(Self::without_value(term, named.filter(|_| rest.is_empty()), parts));
        };
        let (place, comparison) = (format!("{head}{}", &rest[..at]), &rest[at..]);
        let mut keys = place.split('.').map(String::from);
        let typed = keys.next().unwrap_or_default();
        let name = parts.iter().find(|name| name.eq_ignore_ascii_case(&typed));
        let name =
            name.ok_or_else(|| Refusal::unfit(format_args!("no entity can have a `{typed}`")))?;
        let mut operators = OPERATORS.iter();
        let comparison = operators.find_map(|&(sign, passes)| {
            Some(Comparison { passes, operand: comparison.strip_prefix(sign)?.to_lowercase() })
        });
        let comparison =
            comparison.ok_or_else(|| Refusal::unfit("compare with =, !=, <, <=, >, >= or ~"))?;
        Ok(Self::Value { name: name.clone(), path: keys.collect(), comparison })
    }

    fn without_value(term: &str, part: Option<&String>, parts: &[String]) -> Self {
        if let Some(name) = part {
            Self::Part(name.clone())
        } else if let Some(name) = term.strip_prefix("def:") {
            Self::Definition(name.to_owned())
        } else if term == "is:off" {
            Self::Off
        } else if term.starts_with(|it: char| it.is_ascii_digit()) {
            Self::Handle(term.to_owned())
        } else {
            let word = term.to_lowercase();
            let parts =
                parts.iter().filter(|name| name.to_lowercase().contains(&word)).cloned().collect();
            Self::Word(word, parts)
        }
    }

    fn passes(&self, world: &dyn AnyWorld, entity: Entity) -> bool {
        match self {
            Self::Handle(start) => entity.to_string().starts_with(start),
            Self::Off => !world.is_enabled(entity),
            Self::Part(name) => world.has(entity, name),
            Self::Definition(name) => world.definition_of(entity) == Some(name),
            Self::Word(word, parts) => {
                world.definition_of(entity).is_some_and(|name| name.to_lowercase().contains(word))
                    || parts.iter().any(|name| world.has(entity, name))
            }
            Self::Value { name, path, comparison } => {
                let Some(value) = world.get(Some(entity), name) else { return false };
                match &value.data {
                    Some(data) => data.at(path).is_some_and(|data| comparison.holds_for(data)),
                    None => path.is_empty() && comparison.holds_for(&Data::Text(value.to_string())),
                }
            }
        }
    }
}

impl Comparison {
    fn holds_for(&self, data: &Data) -> bool {
        let text = || match data {
            Data::Text(text) => text.to_lowercase(),
            other => other.to_string().to_lowercase(),
        };
        let order = match (data, number(data).zip(self.operand.parse::<f64>().ok())) {
            _ if self.passes.is_empty() => return text().contains(&self.operand),
            (Data::Int(whole), _) if let Ok(operand) = self.operand.parse() => {
                Some(whole.cmp(&operand))
            }
            (_, Some((value, operand))) => value.partial_cmp(&operand),
            _ => Some(text().cmp(&self.operand)),
        };
        order.is_some_and(|order| self.passes.contains(&order))
    }
}
