//! The error of a [`Reader`](super::Reader), and the way back to the format's own.

use serde::de::{self, Expected, Unexpected};
use std::fmt;

type Name = &'static str;

/// It keeps what serde said, so that the format can put it in its own words.
#[derive(Clone, Debug)]
pub struct ReadError(Box<Cause>);

#[derive(Clone, Debug)]
enum Cause {
    Custom(String),
    /// The format's own error, by its number, with its message.
    Format(usize, String),
    InvalidType(Met, String),
    InvalidValue(Met, String),
    InvalidLength(usize, String),
    UnknownVariant(String, &'static [Name]),
    UnknownField(String, &'static [Name]),
    MissingField(Name),
    DuplicateField(Name),
}

/// An [`Unexpected`] that borrows nothing.
#[derive(Clone, Debug)]
enum Met {
    Plain(Unexpected<'static>),
    Str(String),
    Other(String),
}

impl Met {
    fn new(met: Unexpected<'_>) -> Self {
        match met {
            Unexpected::Bool(it) => Self::Plain(Unexpected::Bool(it)),
            Unexpected::Unsigned(it) => Self::Plain(Unexpected::Unsigned(it)),
            Unexpected::Signed(it) => Self::Plain(Unexpected::Signed(it)),
            Unexpected::Float(it) => Self::Plain(Unexpected::Float(it)),
            Unexpected::Char(it) => Self::Plain(Unexpected::Char(it)),
            Unexpected::Str(it) => Self::Str(it.to_owned()),
            other => Self::Other(other.to_string()),
        }
    }

    fn get(&self) -> Unexpected<'_> {
        match self {
            Self::Plain(met) => *met,
            Self::Str(text) => Unexpected::Str(text),
            Self::Other(words) => Unexpected::Other(words),
        }
    }
}

impl ReadError {
    #[cold]
    fn new(cause: Cause) -> Self {
        Self(Box::new(cause))
    }

    #[cold]
    pub(super) fn misuse() -> Self {
        de::Error::custom("a value was read twice, or not at all")
    }

    /// Stands for the format's error `number`.
    pub(super) fn of_format(number: usize, error: &dyn fmt::Display) -> Self {
        Self::new(Cause::Format(number, error.to_string()))
    }

    pub(super) fn format_number(&self) -> Option<usize> {
        if let Cause::Format(number, _) = *self.0 { Some(number) } else { None }
    }

    /// The same error, as if it had been made for the format.
    pub(super) fn remake<E: de::Error>(&self) -> E {
        match &*self.0 {
            Cause::Custom(message) | Cause::Format(_, message) => E::custom(message),
            Cause::InvalidType(met, expected) => E::invalid_type(met.get(), &&**expected),
            Cause::InvalidValue(met, expected) => E::invalid_value(met.get(), &&**expected),
            Cause::InvalidLength(len, expected) => E::invalid_length(*len, &&**expected),
            Cause::UnknownVariant(name, known) => E::unknown_variant(name, known),
            Cause::UnknownField(name, known) => E::unknown_field(name, known),
            Cause::MissingField(name) => E::missing_field(name),
            Cause::DuplicateField(name) => E::duplicate_field(name),
        }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.remake::<de::value::Error>().fmt(f)
    }
}

impl std::error::Error for ReadError {}

impl de::Error for ReadError {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::new(Cause::Custom(message.to_string()))
    }

    fn invalid_type(met: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::new(Cause::InvalidType(Met::new(met), expected.to_string()))
    }

    fn invalid_value(met: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::new(Cause::InvalidValue(Met::new(met), expected.to_string()))
    }

    fn invalid_length(len: usize, expected: &dyn Expected) -> Self {
        Self::new(Cause::InvalidLength(len, expected.to_string()))
    }

    fn unknown_variant(name: &str, known: &'static [Name]) -> Self {
        Self::new(Cause::UnknownVariant(name.to_owned(), known))
    }

    fn unknown_field(name: &str, known: &'static [Name]) -> Self {
        Self::new(Cause::UnknownField(name.to_owned(), known))
    }

    fn missing_field(name: Name) -> Self {
        Self::new(Cause::MissingField(name))
    }

    fn duplicate_field(name: Name) -> Self {
        Self::new(Cause::DuplicateField(name))
    }
}

/// Keeps the format's last error while a [`ReadError`] stands for it, so that it comes back whole,
/// with its place and its cause.
pub(super) struct Errors<E> {
    last: std::cell::Cell<Option<E>>,
    count: std::cell::Cell<usize>,
}

impl<E: de::Error> Errors<E> {
    pub(super) fn new() -> Self {
        Self { last: None.into(), count: 0.into() }
    }

    #[cold]
    #[inline(never)]
    pub(super) fn hide(&self, error: E) -> ReadError {
        self.count.update(|count| count + 1);
        let hidden = ReadError::of_format(self.count.get(), &error);
        self.last.set(Some(error));
        hidden
    }

    #[cold]
    #[inline(never)]
    pub(super) fn reveal(&self, error: ReadError) -> E {
        let own = self.last.take().filter(|_| error.format_number() == Some(self.count.get()));
        own.unwrap_or_else(|| error.remake())
    }
}
