//! TOML to a tree.

use crate::limit;
use crate::node::{Node, Value, too_deep};
use crate::number::Number;
use crate::problem::Place;
use toml::de::{DeTable, DeValue};
use toml_parser::lexer::TokenKind;

/// An offset and a message.
type Error = (usize, String);

pub(crate) fn parse(file: u32, text: &str) -> Result<Node, Vec<Error>> {
    check_nesting(text).map_err(|error| vec![error])?;
    let (table, errors) = DeTable::parse_recoverable(text);
    let mut errors: Vec<_> = errors.iter().filter_map(|error| reword(text, error)).collect();
    if errors.is_empty() {
        let value = convert_table(file, table.get_ref(), 0).map_err(|error| vec![error])?;
        return Ok(Node { place: Place::new(file, 0), value });
    }
    // Further errors on one line, and all after an open bracket or quote, follow from the first.
    errors.sort_by_key(|error| error.0);
    errors.truncate(limit::PROBLEMS);
    errors.dedup_by(|next, first| text.get(first.0..next.0).is_none_or(|gap| !gap.contains('\n')));
    let is_open = |error: &Error| error.1.contains("unclosed") || error.1.contains("missing comma");
    let open = errors.iter().position(is_open);
    errors.truncate(open.map_or(10, |at| at.min(9) + 1));
    Err(errors)
}

/// Refuses a tree that is too deep before it is built, since even dropping it takes stack.
fn check_nesting(text: &str) -> Result<(), Error> {
    // The depth at each open bracket. Each dot in a key adds a level, until its entry ends.
    let (mut open, mut depth) = (Vec::new(), 0);
    for token in toml_parser::Source::new(text).lex() {
        match token.kind() {
            TokenKind::Dot => depth += 1,
            TokenKind::LeftCurlyBracket | TokenKind::LeftSquareBracket => {
                depth += 1;
                open.push(depth);
            }
            TokenKind::RightCurlyBracket | TokenKind::RightSquareBracket => {
                depth = open.pop().map_or(0, |depth| depth - 1);
            }
            TokenKind::Comma | TokenKind::Newline => depth = open.last().copied().unwrap_or(0),
            _ => {}
        }
        if depth > limit::NESTING + 1 {
            return Err((token.span().start(), too_deep()));
        }
    }
    Ok(())
}

/// `None` for a bare key in another script than Latin, which is allowed here.
fn reword(text: &str, error: &toml::de::Error) -> Option<Error> {
    let span = error.span().unwrap_or_default();
    let culprit = text.get(span.clone()).unwrap_or_default();
    let message = match error.message() {
        message if message.starts_with("invalid unquoted key") => {
            if !culprit.is_empty() && culprit.chars().all(unicode_ident::is_xid_continue) {
                return None;
            }
            "a name with this character in it needs quotes".to_owned()
        }
        "duplicate key" => format!("`{culprit}` is given twice"),
        message => message.to_owned(),
    };
    Some((span.start, message))
}

fn convert_table(file: u32, table: &DeTable, depth: usize) -> Result<Value, Error> {
    let mut entries = Vec::with_capacity(table.len());
    for (key, item) in table {
        let place = Place::new(file, key.span().start);
        let key = Node { place, value: Value::Text(key.get_ref().to_string()) };
        entries.push((key, convert(file, item.span().start, item.get_ref(), depth + 1)?));
    }
    entries.sort_by_key(|entry| entry.0.place);
    Ok(Value::Table(entries))
}

fn convert(file: u32, at: usize, value: &DeValue, depth: usize) -> Result<Node, Error> {
    if depth > limit::NESTING {
        return Err((at, too_deep()));
    }
    let placed = |message| (at, message);
    let value = match value {
        DeValue::String(text) => Value::Text(text.to_string()),
        DeValue::Integer(number) => {
            Number::int(number.as_str(), number.radix()).map_err(placed)?.into()
        }
        DeValue::Float(number) => Number::float(number.as_str()).map_err(placed)?.into(),
        DeValue::Boolean(value) => Value::Bool(*value),
        DeValue::Datetime(moment) => Value::Text(moment.to_string()),
        DeValue::Array(items) => {
            let items =
                items.iter().map(|it| convert(file, it.span().start, it.get_ref(), depth + 1));
            Value::List(items.collect::<Result<_, _>>()?)
        }
        DeValue::Table(table) => convert_table(file, table, depth)?,
    };
    Ok(Node { place: Place::new(file, at), value })
}
