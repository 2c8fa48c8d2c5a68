//! The readable format: the same document, in RON.

mod access;
mod decode;

use super::error::{SaveError, SaveErrorKind};
use super::trail::{DOCUMENT_DEPTH, MAX_DEPTH, Notes, too_deep};
use crate::reflect::reader::{self, Hint, Read, ReadError, Reader};
use decode::{ATTEMPTS, Decoder};
use erased_serde::Serialize;
use ron::ser::PrettyConfig;
use std::borrow::Cow;

/// Each value of each entity gets one line.
const LINE_DEPTH: usize = 4;

fn options(depth: usize) -> ron::Options {
    ron::Options::default().with_recursion_limit(depth)
}

/// A document whose values have each been through [`write_value`].
pub(super) fn write(document: &dyn Serialize) -> Result<String, ron::Error> {
    let layout = PrettyConfig::new().depth_limit(LINE_DEPTH).new_line("\n");
    options(MAX_DEPTH).to_string_pretty(document, layout)
}

/// A list of values, which takes the place of a section.
pub(super) fn write_value(value: &dyn Serialize) -> Result<String, String> {
    let layout = PrettyConfig::new().depth_limit(0);
    let written = options(MAX_DEPTH + 1 - DOCUMENT_DEPTH).to_string_pretty(value, layout);
    written.map_err(|error| match error {
        ron::Error::ExceededRecursionLimit => too_deep().to_string(),
        other => other.to_string(),
    })
}

/// One value on one line, for a message.
pub(super) fn show(value: &dyn Serialize) -> String {
    write_value(value).unwrap_or_else(|error| format!("<{error}>"))
}

/// The text of a save, as any editor may have written it.
pub(super) fn open(bytes: &[u8]) -> Result<Cow<'_, str>, SaveError> {
    let decoded = ecs_format::text::decode(bytes);
    let text = decoded.invalid.is_none().then_some(decoded.text);
    // A comment, an extension, or the document with or without its name.
    let starts = ["(", "//", "/*", "#!", "Save"];
    text.filter(|text| starts.iter().any(|start| text.trim_start().starts_with(start))).ok_or_else(|| {
        let message = "this is not a save: it is neither in the compact format nor RON in UTF-8 or UTF-16";
        SaveError::new(SaveErrorKind::NotASave, message)
    })
}

/// Runs `read` on `text`. An error names the line and column.
pub(super) fn read<'de>(
    text: &'de str,
    notes: &'de Notes,
    read: &mut Read<'_, 'de>,
) -> Result<(), String> {
    let mut decoder = Decoder::new(text, notes);
    let done = decoder.start().and_then(|()| reader::erase(&mut decoder, read));
    done.and_then(|()| decoder.end()).map_err(|problem| {
        let before = &text[..decoder.blamed.unwrap_or(decoder.lexer.at())];
        let line = before.split('\n').count();
        let column = before.chars().rev().take_while(|&letter| letter != '\n').count() + 1;
        format!("{problem}, at line {line}, column {column}")
    })
}

/// Runs `read` on the next value of a RON decoder, with other guesses until it succeeds. The error is
/// that of the likeliest reading.
pub(super) fn attempt<'de>(
    from: Reader<'_, 'de>,
    read: &mut Read<'_, 'de>,
) -> Result<(), ReadError> {
    from.items(Hint::NewtypeStruct(ATTEMPTS), "a value", &mut |mut attempts| {
        let Err(first) = attempts.read_next(read) else { return Ok(()) };
        loop {
            match attempts.read_next(read) {
                Ok(true) => return Ok(()),
                Ok(false) => return Err(first),
                Err(_) => {}
            }
        }
    })
}
