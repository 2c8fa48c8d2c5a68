//! The checks that constants run on an embedded folder.
//!
//! The macro reads the files, but only the compiler knows the world's types. So the macro writes a
//! call for each thing that a file says about a type. Generic arguments have no names in a
//! constant, so they are left to the load.
#![allow(missing_docs, reason = "this is hidden, for generated code")]

use crate::base::facts::{Facts, PartFacts, Sort};
use crate::check::rules::fail;
use crate::logic::roles::Component;
use ecs_format::outline::{KEYS, LINKS, STATE};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::marker::PhantomData;

/// What the macro on an Attribute or Behavior saw.
#[derive(Clone, Copy)]
pub struct Shape {
    /// The fields that serde knows, if that is certain.
    pub fields: Option<&'static [&'static str]>,
    /// Each entry of a Behavior's keys, with the key.
    pub uses: &'static [(&'static str, Facts)],
}

impl Shape {
    pub const UNKNOWN: Self = Self { fields: None, uses: &[] };
}

pub trait Described {
    const SHAPE: Shape;
}

/// Asks what files can do with `T`, in the manner of a `Probe`.
pub struct AskFiles<T>(PhantomData<T>);

/// The answers for a type that files cannot name.
pub trait Unreadable {
    const READABLE: bool = false;
    const SHAPE: Shape = Shape::UNKNOWN;
}

impl<T> Unreadable for AskFiles<T> {}

impl<T: Component + Clone + Serialize + DeserializeOwned> AskFiles<T> {
    pub const READABLE: bool = true;
}

impl<T: Described> AskFiles<T> {
    pub const SHAPE: Shape = T::SHAPE;
}

/// One of the world's types.
pub struct Listing {
    pub part: PartFacts,
    pub shape: Shape,
    pub readable: bool,
}

/// A name without generic arguments, then a problem's text before and after its message.
pub type Mention = [&'static str; 3];

/// Runs `body` for each item of a slice. `for` is not allowed in a constant.
macro_rules! each {
    ($item:pat in $items:expr => $body:expr) => {
        let mut rest: &[_] = $items;
        while let [first, others @ ..] = rest {
            let $item = first;
            rest = others;
            $body;
        }
    };
}

const fn equal(a: &str, b: &str) -> bool {
    let (a, b) = (a.as_bytes(), b.as_bytes());
    let mut at = 0;
    while a.len() == b.len() && at < a.len() && a[at] == b[at] {
        at += 1;
    }
    a.len() == b.len() && at == a.len()
}

const fn contains(names: &[&str], wanted: &str) -> bool {
    each!(name in names => if equal(name, wanted) { return true });
    false
}

/// The edit distance between two names, in bytes and whatever their case.
const fn distance(a: &str, b: &str) -> usize {
    const LONGEST: usize = 63;
    const fn min(a: usize, b: usize) -> usize {
        if a < b { a } else { b }
    }

    let (a, b) = (a.as_bytes(), b.as_bytes());
    if b.len() > LONGEST || a.len().abs_diff(b.len()) > 3 {
        return usize::MAX;
    }
    let (mut row, mut at) = ([0; LONGEST + 1], 0);
    while at <= b.len() {
        row[at] = at;
        at += 1;
    }
    each!(letter in a => {
        let (mut diagonal, mut at) = (row[0], 0);
        row[0] += 1;
        while at < b.len() {
            let replaced = diagonal + !letter.eq_ignore_ascii_case(&b[at]) as usize;
            diagonal = row[at + 1];
            row[at + 1] = min(replaced, min(row[at], row[at + 1]) + 1);
            at += 1;
        }
    });
    row[b.len()]
}

/// The best of the names that it has been shown.
struct Guess(&'static str, &'static str, usize);

impl Guess {
    const fn new(typed: &'static str) -> Self {
        Self(typed, "", if typed.len() < 4 { 2 } else { 3 })
    }

    const fn consider(&mut self, name: &'static str) {
        let distance = distance(self.0, name);
        if distance < self.2 {
            (self.1, self.2) = (name, distance);
        }
    }

    const fn words(&self) -> [&'static str; 3] {
        if self.1.is_empty() { [""; 3] } else { ["; did you mean `", self.1, "`?"] }
    }
}

const fn is_part(sort: Sort) -> bool {
    matches!(sort, Sort::Attribute | Sort::Behavior)
}

/// The type called `name`, and whether it is the only one. A readable part is preferred.
const fn find<'a>(types: &'a [Listing], name: &str) -> Option<(&'a Listing, bool)> {
    let mut found = None;
    each!(listing in types => if equal(listing.part.facts.stable_name, name) {
        found = match found {
            None => Some((listing, true)),
            Some((first, _)) => Some((if listing.readable { listing } else { first }, false)),
        }
    });
    found
}

/// Checks the name of a part, or with `is_required` an entry of `requires`.
#[track_caller]
pub const fn name(
    types: &[Listing],
    scripts: &[&'static str],
    [name, head, tail]: Mention,
    is_required: bool,
) {
    let Some((listing, _)) = find(types, name) else {
        if !is_required && contains(&[STATE, LINKS], name) {
            return;
        }
        let mut guess = Guess::new(name);
        each!(it in types => if is_part(it.part.facts.sort) { guess.consider(it.part.facts.stable_name) });
        each!(script in scripts => guess.consider(script));
        each!(key in &KEYS => guess.consider(key));
        each!(key in &[STATE, LINKS] => guess.consider(key));
        let [a, b, c] = guess.words();
        fail(&[head, "unknown type `", name, "`", a, b, c, tail]);
    };
    let sort = listing.part.facts.sort;
    if is_required && !matches!(sort, Sort::Attribute) {
        fail(&[head, "`", name, "` is not an Attribute", tail]);
    } else if !is_part(sort) {
        fail(&[head, "`", name, "` is not an Attribute or a Behavior", tail]);
    } else if !is_required && !listing.readable {
        let remedy = "`; derive `Clone`, `Serialize` and `Deserialize` for it";
        fail(&[head, "files cannot name `", name, remedy, tail]);
    }
}

/// Checks the name of one of the fields of `owner`.
#[track_caller]
pub const fn field(types: &[Listing], owner: &str, [name, head, tail]: Mention) {
    if let Some((Listing { shape: Shape { fields: Some(fields), .. }, .. }, true)) =
        find(types, owner)
        && !contains(fields, name)
    {
        let mut guess = Guess::new(name);
        each!(field in fields => guess.consider(field));
        let [a, b, c] = guess.words();
        fail(&[head, "in `", owner, "`: unknown field `", name, "`", a, b, c, tail]);
    }
}

/// Checks that the entity `path`, which has or requires `all`, has what each of `parts` requires.
#[track_caller]
pub const fn whole(types: &[Listing], path: &str, all: &[&'static str], parts: &[Mention]) {
    /// Whether one of `all` is a slip for `name`, and so has been reported as that.
    const fn is_misspelt(types: &[Listing], all: &[&str], name: &str) -> bool {
        each!(typed in all => if distance(typed, name) < 3 && find(types, typed).is_none() { return true });
        false
    }

    each!(&[name, head, tail] in parts => if let Some((listing, true)) = find(types, name) {
        each!(need in listing.part.needs => {
            let lacked = need.stable_name;
            if matches!(need.sort, Sort::Attribute) && !contains(all, lacked) && !is_misspelt(types, all, lacked) {
                let remedy = "` lacks; add it, or list it under `requires`";
                fail(&[head, "`", name, "` requires `", lacked, "`, which `", path, remedy, tail]);
            }
        });
    });
}

/// Checks that a Behavior has exactly `stated` under `keys`, which `under` puts in words.
#[track_caller]
pub const fn stated(
    types: &[Listing],
    [owner, head, tail]: Mention,
    keys: &[&str],
    under: &str,
    stated: &[Mention],
) {
    const fn title(facts: &Facts) -> &'static str {
        if matches!(facts.sort, Sort::Changed(_)) { "Changed" } else { facts.stable_name }
    }

    let Some((listing, true)) = find(types, owner) else { return };
    if !matches!(listing.part.facts.sort, Sort::Behavior) {
        fail(&[
            head,
            "`",
            owner,
            "` is not a Behavior, and only a Behavior has dependencies",
            tail,
        ]);
    }
    let uses = listing.shape.uses;
    each!(&[name, head, tail] in stated => {
        let (mut guess, mut is_declared) = (Guess::new(name), false);
        each!((key, facts) in uses => if contains(keys, key) {
            // An entry that is a generic parameter could be anything.
            is_declared |= equal(title(facts), name) || matches!(facts.sort, Sort::Unmarked);
            guess.consider(title(facts));
        });
        if is_declared {
            continue;
        }
        if let Some((other, _)) = find(types, name)
            && matches!(other.part.facts.sort, Sort::Behavior | Sort::System)
        {
            let remedy = "`, since a Behavior never depends on other logic; share an Attribute or post an event";
            fail(&[head, "`", owner, "` cannot depend on `", name, remedy, tail]);
        }
        let [a, b, c] = guess.words();
        fail(&[head, "`", owner, "` has no `", name, "` under ", under, a, b, c, tail]);
    });
    each!((key, facts) in uses => if contains(keys, key) && !matches!(facts.sort, Sort::Unmarked) {
        let mut is_stated = false;
        each!([name, ..] in stated => is_stated |= equal(name, title(facts)));
        if !is_stated {
            fail(&[head, "`", owner, "` also has `", title(facts), "` under ", under, "; add that here", tail]);
        }
    });
}
