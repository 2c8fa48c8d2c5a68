//! The tree that both TOML and RON are read into.

use crate::file::{File, Language};
use crate::limit;
use crate::number::Number;
use crate::problem::{Place, Problems};
use unicode_normalization::UnicodeNormalization;

#[derive(Clone, Debug)]
pub struct Node {
    pub place: Place,
    pub value: Value,
}

#[derive(Clone, Debug)]
pub enum Value {
    Bool(bool),
    /// This and the next two are those of a [`Number`].
    Int(i128),
    Huge(u128),
    Float(f64, f32),
    Text(String),
    List(Vec<Node>),
    /// RON's `(a, b)` and `()`.
    Tuple(Vec<Node>),
    Table(Vec<(Node, Node)>),
    /// RON's `Name`, `Name(a, b)` and `Name(a: 1)`.
    Named(String, Option<Box<Node>>),
    /// Stands for an inherited field that is taken away.
    Removed,
}

impl From<Number> for Value {
    fn from(number: Number) -> Self {
        match number {
            Number::Int(number) => Self::Int(number),
            Number::Huge(number) => Self::Huge(number),
            Number::Float(wide, narrow) => Self::Float(wide, narrow),
        }
    }
}

impl Node {
    /// The string or bare name that this is.
    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Text(text) | Value::Named(text, None) => Some(text),
            _ => None,
        }
    }

    /// The entries of a table. RON's `()` is an empty one.
    pub fn entries(&self) -> Option<&[(Node, Node)]> {
        match &self.value {
            Value::Table(entries) => Some(entries),
            Value::Tuple(items) if items.is_empty() => Some(&[]),
            _ => None,
        }
    }

    /// This node and all inside it.
    pub fn visit<'a>(&'a self, visit: &mut impl FnMut(&'a Node)) {
        visit(self);
        match &self.value {
            Value::List(items) | Value::Tuple(items) => {
                items.iter().for_each(|item| item.visit(visit));
            }
            Value::Table(entries) => {
                entries
                    .iter()
                    .flat_map(|(key, item)| [key, item])
                    .for_each(|node| node.visit(visit));
            }
            Value::Named(_, Some(inner)) => inner.visit(visit),
            _ => {}
        }
    }

    /// The number of values in it, with one more for each 16 bytes of text.
    pub fn weight(&self) -> usize {
        let mut weight = 0;
        self.visit(&mut |node| weight += 1 + node.text().map_or(0, |text| text.len() / 16));
        weight
    }

    /// What it is, for "found ...".
    pub fn describe(&self) -> String {
        let short = |text: &str| text.chars().take(40).collect::<String>();
        match &self.value {
            Value::Bool(value) => format!("`{value}`"),
            Value::Int(value) => format!("`{value}`"),
            Value::Huge(value) => format!("`{value}`"),
            Value::Float(value, _) => format!("`{value:?}`"),
            Value::Text(text) => format!("the string {:?}", short(text)),
            Value::List(items) | Value::Tuple(items) if !items.is_empty() => {
                format!("a list of {}", items.len())
            }
            Value::List(_) => "an empty list".to_owned(),
            Value::Table(entries) if !entries.is_empty() => "a table".to_owned(),
            Value::Table(_) | Value::Tuple(_) | Value::Removed => "no value".to_owned(),
            Value::Named(name, _) => format!("`{}`", short(name)),
        }
    }
}

/// A name in composed form, as Rust's identifiers are, so that names that look the same are.
pub fn normal(name: &str) -> String {
    if name.is_ascii() { name.to_owned() } else { name.nfc().collect() }
}

pub(crate) fn too_deep() -> String {
    format!("values are nested deeper than the limit of {}", limit::NESTING)
}

/// The tree of the file with the given number, unless its syntax is wrong.
pub fn parse(number: u32, file: &File, problems: &mut Problems) -> Option<Node> {
    let parsed = match file.language() {
        Some(Language::Toml) => super::toml::parse(number, &file.text),
        Some(Language::Ron) => {
            super::ron::tree::parse(number, &file.text).map_err(|error| vec![error])
        }
        _ => {
            problems.at(Place::whole(number), "a definition file's name ends in `.toml` or `.ron`");
            return None;
        }
    };
    let report = |(at, message): (usize, String)| {
        problems.at(Place::new(number, at), message + hint(&file.text, at));
    };
    parsed.map_err(|errors| errors.into_iter().for_each(report)).ok()
}

/// The likely cause of a syntax error at `at`, where it is one that is hard to see.
fn hint(text: &str, at: usize) -> &'static str {
    let (before, after) = text.split_at(text.floor_char_boundary(at));
    let before = before.rsplit('\n').next().unwrap_or_default();
    let after = after.split('\n').next().unwrap_or_default();
    let has = |letters: &[char]| before.contains(letters) || after.contains(letters);
    let near = &text.as_bytes()[at.saturating_sub(3).min(text.len())..(at + 3).min(text.len())];
    let is_comma = |three: &[u8]| matches!(three, [b'0'..=b'9', b',', b'0'..=b'9']);
    if before.is_empty() && ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|m| after.starts_with(m)) {
        "; this line is left from a merge conflict"
    } else if has(&['“', '”', '„', '‘', '’']) {
        "; the line has curly quotes, so retype them as \""
    } else if has(&['\u{A0}', '\u{202F}', '\u{200B}', '\u{3000}', '\u{FEFF}']) {
        "; the line has a no-break or invisible space, so retype its spaces"
    } else if has(&['−', '–']) {
        "; the line has a typographic dash, so retype it as -"
    } else if near.windows(3).any(is_comma) {
        "; a number has a decimal point, and no commas"
    } else {
        ""
    }
}
