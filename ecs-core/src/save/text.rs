//! The readable format: the same document, in RON.

use super::error::{SaveError, SaveErrorKind};
use crate::reflect::reader::{self, Read};
use erased_serde::Serialize;
use ron::ser::PrettyConfig;
use std::borrow::Cow;

/// Each value of each entity gets one line.
const LINE_DEPTH: usize = 4;

/// RON counts up to three times as many levels when it reads a value as when it wrote it.
const WRITE_DEPTH: usize = 64;
const READ_DEPTH: usize = 4 * WRITE_DEPTH;

fn options(depth: usize) -> ron::Options {
    ron::Options::default().with_recursion_limit(depth)
}

pub(super) fn write(document: &dyn Serialize) -> Result<String, ron::Error> {
    let layout = PrettyConfig::new().depth_limit(LINE_DEPTH).new_line("\n");
    options(WRITE_DEPTH).to_string_pretty(document, layout)
}

/// One value on one line, for a message.
pub(super) fn show(value: &dyn Serialize) -> String {
    let layout = PrettyConfig::new().depth_limit(0);
    options(WRITE_DEPTH)
        .to_string_pretty(value, layout)
        .unwrap_or_else(|error| format!("<{error}>"))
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
pub(super) fn read<'de>(text: &'de str, read: &mut Read<'_, 'de>) -> Result<(), String> {
    let describe = |error: ron::error::SpannedError| {
        let ron::error::Position { line, col } = error.span.end;
        format!("{}, at line {line}, column {col}", error.code)
    };
    let mut from =
        ron::Deserializer::from_str_with_options(text, &options(READ_DEPTH)).map_err(describe)?;
    reader::erase(&mut from, read)
        .and_then(|()| from.end())
        .map_err(|error| describe(from.span_error(error)))
}

#[cfg(test)]
mod tests {
    use serde::{Deserialize, Serialize};

    #[derive(Serialize, Deserialize, PartialEq, Debug)]
    enum Tree {
        Leaf,
        Wrapped(Box<Tree>),
        Named { inner: Box<Tree> },
        Listed(Vec<Option<Tree>>, u8),
    }

    #[test]
    fn the_deepest_value_that_is_written_can_be_read() {
        let wraps: [fn(Tree) -> Tree; 3] = [
            |tree| Tree::Wrapped(Box::new(tree)),
            |tree| Tree::Named { inner: Box::new(tree) },
            |tree| Tree::Listed(vec![Some(tree)], 0),
        ];
        for wrap in wraps {
            let tree = |depth| (0..depth).fold(Tree::Leaf, |tree, _| wrap(tree));
            let depth = (0..).find(|&depth| super::write(&tree(depth + 1)).is_err()).unwrap();
            let mut read = Tree::Leaf;
            super::read(&super::write(&tree(depth)).unwrap(), &mut |from| {
                Tree::deserialize(from).map(|tree| read = tree)
            })
            .unwrap();
            assert!(depth >= 20 && read == tree(depth));
        }
    }
}
