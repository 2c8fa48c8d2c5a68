//! From a part's layers of values to a typed value.
//!
//! The layers are merged while the type reads them, because only the type knows whether a table is
//! a struct, whose fields are inherited one by one, or an enum's variant, which replaces another.

mod access;
mod deserializer;

use crate::reflect::guesses::Guesses;
use crate::reflect::stand_in::StandIn;
use ecs_format::hints::{closest, did_you_mean, listed};
use ecs_format::node::{Node, Value};
use ecs_format::problem::Place;
use serde::de::{self, DeserializeOwned, DeserializeSeed};
use smallvec::SmallVec;
use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::marker::PhantomData;
use std::{fmt, ptr};

/// The most basic first. Never empty.
type Layers<'a> = SmallVec<[&'a Node; 4]>;

/// What values are being read for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Whole,
    /// For an abstract definition, which may leave fields to those that extend it.
    Partial,
    /// From what the type itself serialized.
    Trusted,
}

/// The reading of one part.
pub(crate) struct Reading {
    mode: Mode,
    mistakes: RefCell<BTreeSet<(Place, String)>>,
    /// How often a mistake has been met or a stand-in used.
    patches: Cell<usize>,
    /// What gets a stand-in: a value, by its address, or a field that it lacks.
    excused: RefCell<Vec<(usize, Option<&'static str>)>>,
    guesses: RefCell<Guesses>,
}

impl Reading {
    pub(crate) fn new(mode: Mode) -> Self {
        Self {
            mode,
            mistakes: RefCell::default(),
            patches: Cell::new(0),
            excused: RefCell::default(),
            guesses: RefCell::default(),
        }
    }

    pub(crate) fn input<'a>(&'a self, layers: &[&'a Node]) -> Input<'a> {
        Input { layers: layers.into(), reading: self, depth: 0, is_key: false, fed: 0 }
    }

    pub(crate) fn take_mistakes(&self) -> BTreeSet<(Place, String)> {
        self.mistakes.take()
    }

    fn patch(&self) {
        self.patches.update(|count| count + 1);
    }
}

/// Lets `seed` read a stand-in. Whatever it objects to is not the file's mistake.
fn feed_stand_in<'de, S: DeserializeSeed<'de>>(seed: S) -> Result<S::Value, Fault> {
    let patched = |problem| Fault { cause: Cause::Patched, ..de::Error::custom(problem) };
    seed.deserialize(StandIn::WHOLE).map_err(patched)
}

/// A value with all that it inherits. Mistakes in it are recorded, with their places.
#[derive(Clone)]
pub(crate) struct Input<'a> {
    layers: Layers<'a>,
    reading: &'a Reading,
    /// A recursive type can go down for ever without using up any of the value.
    depth: usize,
    /// TOML's keys are all strings, so a key may be a number in quotes.
    is_key: bool,
    /// The address of the value that was last handed to a type.
    fed: usize,
}

impl<'a> Input<'a> {
    const MOST_DEPTH: usize = 200;
    const MOST_TRIES: usize = 32;

    /// As `read_with`, for a type that is known here.
    pub(crate) fn read<T: DeserializeOwned>(self) -> Option<T> {
        self.read_with(PhantomData)
    }

    /// What `seed` reads, or `None` if the value has a mistake or, being abstract, lacks a field.
    ///
    /// serde stops at the first error. To find the others, the value is read again with a stand-in
    /// for each that has been found.
    pub(crate) fn read_with<'de, S: DeserializeSeed<'de> + Copy>(
        self,
        seed: S,
    ) -> Option<S::Value> {
        let Reading { mode, excused, patches, .. } = self.reading;
        let before = patches.get();
        let value = loop {
            let fault = match self.feed_guessing(seed) {
                Ok(value) => break Some(value).filter(|_| patches.get() == before),
                Err(fault) => fault,
            };
            let field = if let Cause::Missing(field) = fault.cause { Some(field) } else { None };
            let mut excused = excused.borrow_mut();
            if excused.contains(&(fault.fed, field)) || excused.len() == Self::MOST_TRIES {
                break None;
            }
            excused.push((fault.fed, field));
            match fault.cause {
                Cause::Missing(_) if *mode == Mode::Partial => {}
                Cause::Patched => {}
                _ => self.complain_at(fault.place.unwrap_or(self.place()), fault.to_string()),
            }
        };
        excused.borrow_mut().clear();
        value
    }

    /// As `feed`, with other guesses at ambiguous RON until it succeeds. The fault is that of the
    /// likeliest reading.
    fn feed_guessing<'de, S: DeserializeSeed<'de> + Copy>(
        &self,
        seed: S,
    ) -> Result<S::Value, Fault> {
        let guesses = &self.reading.guesses;
        guesses.borrow_mut().clear();
        self.clone().feed(seed).or_else(|first| {
            while guesses.borrow_mut().next() {
                if let Ok(value) = self.clone().feed(seed) {
                    return Ok(value);
                }
            }
            Err(first)
        })
    }

    /// Which of its `meanings` this value has, where no type tells.
    fn guess(&self, meanings: u8) -> u8 {
        let place = ptr::from_ref(self.top()).addr() as u64;
        self.reading.guesses.borrow_mut().pick(place, meanings)
    }

    /// The value as a struct with the fields `names`: each field that is given, by its place in
    /// `names`.
    pub(crate) fn fields(&self, names: &[&str]) -> Vec<(usize, Self)> {
        self.struct_fields(None, names).unwrap_or_else(|fault| {
            self.complain_at(fault.place.unwrap_or(self.place()), fault.to_string());
            Vec::new()
        })
    }

    pub(crate) fn complain_at(&self, place: Place, message: String) {
        self.reading.patch();
        if !self.is_hopeless() {
            self.reading.mistakes.borrow_mut().insert((place, message));
        }
    }

    /// The last layer, which has the last word.
    pub(crate) fn top(&self) -> &'a Node {
        self.layers[self.layers.len() - 1]
    }

    pub(crate) fn place(&self) -> Place {
        self.top().place
    }

    fn inner(&self, layers: impl IntoIterator<Item = &'a Node>) -> Self {
        let layers = layers.into_iter().collect();
        Self {
            layers,
            reading: self.reading,
            depth: self.depth + 1,
            is_key: self.is_key,
            fed: self.fed,
        }
    }

    /// Lets `seed` read this, and places any error that has no place yet.
    fn feed<'de, S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Fault> {
        let (reading, place, fed) = (self.reading, self.place(), ptr::from_ref(self.top()).addr());
        let before = reading.patches.get();
        let result = if reading.excused.borrow().contains(&(fed, None)) {
            reading.patch();
            feed_stand_in(seed)
        } else {
            self.check_depth().and_then(|()| seed.deserialize(Self { fed, ..self }))
        };
        result.map_err(|fault| match fault {
            Fault { fed: 1.., .. } => fault,
            Fault { cause: Cause::Refused(_), .. } if reading.patches.get() != before => {
                Fault { fed, cause: Cause::Patched, ..fault }
            }
            _ => Fault { fed, ..fault.at(place) },
        })
    }

    /// The fields that this value was found to lack, which are about to get stand-ins.
    fn lacked_fields(&self) -> Vec<&'static str> {
        let excused = self.reading.excused.borrow();
        let fields = excused.iter().filter(|gap| gap.0 == self.fed).filter_map(|gap| gap.1);
        fields.inspect(|_| self.reading.patch()).collect()
    }

    fn check_depth(&self) -> Result<(), Fault> {
        if self.depth > Self::MOST_DEPTH {
            return Err(Fault::wrong("the value is nested too deeply for its type".to_owned()));
        }
        Ok(())
    }

    fn is_trusted(&self) -> bool {
        self.reading.mode == Mode::Trusted
    }

    /// Whether so much is wrong that the rest would never be shown.
    fn is_hopeless(&self) -> bool {
        self.reading.mistakes.borrow().len() > ecs_format::limit::PROBLEMS
    }

    /// Merges the layers as those of the struct `name`.
    fn struct_fields(
        &self,
        name: Option<&str>,
        names: &[&str],
    ) -> Result<Vec<(usize, Self)>, Fault> {
        let mut fields = BTreeMap::<usize, Layers>::new();
        for &layer in &self.layers {
            let Some(layer) = untitled(layer, name) else { continue };
            let entries = match (&layer.value, layer.entries()) {
                (_, Some(entries)) => entries,
                (Value::Bool(true), _) => &[],
                (Value::List(items) | Value::Tuple(items), _) if items.len() == names.len() => {
                    (0..)
                        .zip(items)
                        .for_each(|(at, item)| fields.entry(at).or_default().push(item));
                    continue;
                }
                _ if names.is_empty() => {
                    return Err(Fault::expected("`true` or an empty table", layer));
                }
                _ => return Err(Fault::expected(&format!("a table of {}", listed(names)), layer)),
            };
            for (key, item) in entries {
                let Some(at) = self.field_named(key, names, entries) else { continue };
                if !matches!(item.value, Value::Removed) {
                    fields.entry(at).or_default().push(item);
                } else if fields.remove(&at).is_none() {
                    self.complain_at(
                        key.place,
                        format!("no `{}` is inherited, to remove", names[at]),
                    );
                }
            }
        }
        Ok(fields.into_iter().map(|(at, layers)| (at, self.inner(layers))).collect())
    }

    /// The field that `key` is, or was most likely meant to be, so that it is not missed as well.
    fn field_named(&self, key: &Node, names: &[&str], all: &[(Node, Node)]) -> Option<usize> {
        let typed = key.text().map_or_else(|| key.describe(), ecs_format::node::normal);
        let find = |wanted: &str| names.iter().position(|name| *name == wanted);
        if find(&typed).is_some() || self.is_trusted() || self.is_hopeless() {
            return find(&typed);
        }
        let guess = closest(&typed, names.iter().copied());
        let help = match guess {
            Some(guess) => format!("did you mean `{guess}`?"),
            None if names.is_empty() => "there are no fields".to_owned(),
            None => format!("the fields are {}", listed(names)),
        };
        self.complain_at(key.place, format!("unknown field `{typed}`; {help}"));
        guess.filter(|&guess| all.iter().all(|(key, _)| key.text() != Some(guess))).and_then(find)
    }
}

/// `node` without the struct's name that RON allows before it, or `None` if it is only that name.
fn untitled<'a>(node: &'a Node, name: Option<&str>) -> Option<&'a Node> {
    match &node.value {
        Value::Named(title, inner) if name.is_none_or(|name| name == title) => inner.as_deref(),
        _ => Some(node),
    }
}

/// `node` without RON's parentheses around a single value.
fn unwrapped(node: &Node) -> &Node {
    match &node.value {
        Value::Tuple(items) if items.len() == 1 => &items[0],
        _ => node,
    }
}

/// What stops the reading of a value.
#[derive(Debug)]
pub(crate) struct Fault {
    place: Option<Place>,
    /// The address of the innermost value that was being read, or 0.
    fed: usize,
    cause: Cause,
}

#[derive(Debug)]
enum Cause {
    Missing(&'static str),
    /// The value has the wrong shape.
    Wrong(String),
    /// The type objects to the value.
    Refused(String),
    /// The type objects to a value with a stand-in in it, which may be all that it objects to.
    Patched,
}

impl Fault {
    fn wrong(message: String) -> Self {
        Self { place: None, fed: 0, cause: Cause::Wrong(message) }
    }

    fn expected(what: &str, found: &Node) -> Self {
        Self::wrong(format!("expected {what}, found {}", found.describe())).at(found.place)
    }

    fn at(self, place: Place) -> Self {
        Self { place: self.place.or(Some(place)), ..self }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.cause {
            Cause::Missing(field) => write!(f, "the field `{field}` needs a value"),
            Cause::Wrong(message) | Cause::Refused(message) => f.write_str(message),
            Cause::Patched => f.write_str("the value has a mistake in it"),
        }
    }
}

impl std::error::Error for Fault {}

impl de::Error for Fault {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self { place: None, fed: 0, cause: Cause::Refused(message.to_string()) }
    }

    fn missing_field(field: &'static str) -> Self {
        Self { place: None, fed: 0, cause: Cause::Missing(field) }
    }

    fn unknown_variant(typed: &str, known: &'static [&'static str]) -> Self {
        Self::wrong(format!("unknown variant `{typed}`{}", choices(typed, known)))
    }

    fn unknown_field(typed: &str, known: &'static [&'static str]) -> Self {
        Self::wrong(format!("unknown field `{typed}`{}", choices(typed, known)))
    }
}

fn choices(typed: &str, known: &[&str]) -> String {
    let guess = did_you_mean(typed, known.iter().copied());
    if guess.is_empty() { format!("; the choices are {}", listed(known)) } else { guess }
}
