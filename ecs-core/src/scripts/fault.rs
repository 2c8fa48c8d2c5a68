//! Why a value cannot cross between a script and the world.

use std::fmt;

/// A message, and the way from the outermost value to the one that it is about.
#[derive(Debug)]
pub struct Fault(Box<(String, String)>);

impl Fault {
    #[cold]
    pub(super) fn new(message: impl fmt::Display) -> Self {
        Self(Box::new((String::new(), message.to_string())))
    }

    /// The same fault, seen from the map that has the value under `key`.
    #[cold]
    pub(super) fn under(mut self, key: &str) -> Self {
        self.0.0.insert_str(0, &format!(".{key}"));
        self
    }

    /// The same fault, seen from the array that has the value at `index`.
    #[cold]
    pub(super) fn at(mut self, index: usize) -> Self {
        self.0.0.insert_str(0, &format!("[{index}]"));
        self
    }

    /// In words, given what the outermost value is called.
    #[cold]
    pub(super) fn about(&self, root: &str) -> String {
        format!("`{root}{}`: {}", self.0.0, self.0.1)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.1)
    }
}

impl std::error::Error for Fault {}

impl serde::ser::Error for Fault {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::new(message)
    }
}

impl serde::de::Error for Fault {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::new(message)
    }

    fn unknown_field(field: &str, known: &'static [&'static str]) -> Self {
        Self::no_field(field, known.iter().copied())
    }
}

impl Fault {
    #[cold]
    pub(super) fn no_field<'a>(field: &str, known: impl Iterator<Item = &'a str>) -> Self {
        Self::new(format!("there is no field `{field}`{}", hint(field, known)))
    }
}

/// "Did you mean", as the end of a sentence, if one of `known` is close to `name`.
pub(super) fn hint<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> String {
    ecs_format::hints::did_you_mean(name, known)
}
