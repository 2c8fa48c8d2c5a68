//! What is wrong with a file, and where.

use crate::file::File;
use crate::limit;
use std::collections::BTreeSet;
use std::fmt;

/// A byte offset in one of a load's files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub file: u32,
    pub at: u32,
}

impl Place {
    const WHOLE: u32 = u32::MAX;

    pub fn new(file: u32, at: usize) -> Self {
        Self { file, at: at as u32 }
    }

    /// A file as a whole.
    pub fn whole(file: u32) -> Self {
        Self { file, at: Self::WHOLE }
    }

    /// As `file:line`.
    pub fn describe(self, files: &[&File]) -> String {
        let Problem { file, line, .. } = locate(files, self, String::new());
        if line == 0 { file } else { format!("{file}:{line}") }
    }
}

/// One mistake in a definition file. `Display` writes its place, its message and its line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// The file's path, or the name that a string was given.
    pub file: String,
    /// The line, counted from 1. It is 0 if the problem is with the file as a whole.
    pub line: usize,
    /// The column, counted in characters from 1. It is 0 if `line` is.
    pub column: usize,
    /// The cause, and where there is one the remedy.
    pub message: String,
    /// The line, or of a long one the piece around the column.
    pub excerpt: String,
    /// How many characters of `excerpt` come before the column.
    caret: usize,
}

/// The problem `message`, with the line and column of `place`. It is no method, because `ecs-core`
/// exports [`Problem`].
pub fn locate(files: &[&File], place: Place, message: String) -> Problem {
    /// How many characters are shown on each side of the column.
    const REACH: usize = 80;

    let File { name, text, .. } = files[place.file as usize];
    let file = name.clone();
    if place.at == Place::WHOLE {
        return Problem { file, line: 0, column: 0, message, excerpt: String::new(), caret: 0 };
    }
    let (before, after) = text.split_at(text.floor_char_boundary(place.at as usize));
    let line = before.matches('\n').count() + 1;
    let before = before.rsplit('\n').next().unwrap_or_default();
    let column = before.chars().count() + 1;
    let caret = (column - 1).min(REACH);
    let after = after.chars().take_while(|&letter| letter != '\n').take(REACH);
    let excerpt = before.chars().skip(column - 1 - caret).chain(after).map(printable).collect();
    Problem { file, line, column, message, excerpt, caret }
}

/// Keeps a file's control characters away from the terminal.
fn printable(letter: char) -> char {
    match letter {
        '\t' => ' ',
        _ if letter.is_control() => char::REPLACEMENT_CHARACTER,
        _ => letter,
    }
}

impl std::error::Error for Problem {}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, line, column, message, excerpt, caret } = self;
        if *line == 0 {
            return write!(f, "{file}: {message}");
        }
        let margin = line.to_string().len();
        writeln!(f, "{file}:{line}:{column}: {message}")?;
        write!(f, "  {line} | {excerpt}\n  {:margin$} | {:caret$}^", "", "")
    }
}

/// The problems of one load. One that is met again, as an inherited one is, counts once.
#[derive(Default)]
pub struct Problems {
    found: BTreeSet<(Place, String)>,
    /// How often `at` was called.
    pub reports: usize,
}

impl Problems {
    pub fn at(&mut self, place: Place, message: impl Into<String>) {
        self.reports += 1;
        if !self.is_full() {
            self.found.insert((place, message.into().chars().take(600).map(printable).collect()));
        }
    }

    /// Whether further problems would not be listed, so that looking for them can stop.
    pub fn is_full(&self) -> bool {
        // One mistake can be inherited very often, and each time costs a search for a suggestion.
        self.found.len() >= limit::PROBLEMS || self.reports > 50 * limit::PROBLEMS
    }

    pub fn is_empty(&self) -> bool {
        self.found.is_empty()
    }

    /// In the order of files and lines.
    pub fn finish(self, files: &[&File]) -> Vec<Problem> {
        self.found.into_iter().map(|(place, message)| locate(files, place, message)).collect()
    }
}
