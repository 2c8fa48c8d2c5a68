//! A definition file in RON, as a tree.

use super::lexer::{Lexer, SyntaxError, Token};
use crate::limit;
use crate::node::{Node, Value, normal, too_deep};
use crate::problem::Place;
use std::collections::BTreeSet;

type Result<T> = std::result::Result<T, SyntaxError>;

pub(crate) fn parse(file: u32, text: &str) -> Result<Node> {
    let mut parser = Parser { file, lexer: Lexer::new(text) };
    // What RON's extensions allow is always allowed, so `#![enable(..)]` changes nothing.
    parser.lexer.header()?;
    if parser.lexer.rest().is_empty() {
        return Ok(Node { place: Place::new(file, 0), value: Value::Table(Vec::new()) });
    }
    let node = parser.value(0)?;
    parser.lexer.skip()?;
    match parser.lexer.rest() {
        "" => Ok(node),
        _ => parser.lexer.expected("the end of the file"),
    }
}

struct Parser<'a> {
    file: u32,
    lexer: Lexer<'a>,
}

impl Parser<'_> {
    fn place(&mut self) -> Result<Place> {
        self.lexer.skip()?;
        Ok(Place::new(self.file, self.lexer.at()))
    }

    fn value(&mut self, depth: usize) -> Result<Node> {
        let place = self.place()?;
        if depth > limit::NESTING {
            return Err((self.lexer.at(), too_deep()));
        }
        let node = |value| Node { place, value };
        let is_raw = self.lexer.rest().starts_with("r#");
        let value = match self.lexer.token()? {
            Token::Bool(truth) => Value::Bool(truth),
            Token::Number(number) => number.into(),
            Token::Range(None, None) => Value::Tuple(Vec::new()),
            Token::Range(start, end) => {
                let bounds = [("start", start), ("end", end)].into_iter();
                let field = |(name, bound): (&str, Option<_>)| {
                    Some((node(Value::Text(name.to_owned())), node(Value::from(bound?))))
                };
                Value::Table(bounds.filter_map(field).collect())
            }
            Token::Char(letter) => Value::Text(letter.into()),
            Token::Text(text) => Value::Text(text.into_owned()),
            Token::Bytes(bytes) => {
                Value::List(bytes.into_iter().map(|byte| node(Value::Int(byte.into()))).collect())
            }
            // These are variants, and must not be taken for those of an `Option`.
            Token::Name("None", false) if is_raw => Value::Text("None".to_owned()),
            Token::Name("Some", true) if is_raw => {
                Value::Table(vec![(node(Value::Text("Some".to_owned())), self.value(depth)?)])
            }
            Token::Name(name, has_contents) => {
                let contents = has_contents.then(|| self.value(depth)).transpose()?;
                Value::Named(normal(name), contents.map(Box::new))
            }
            Token::Open('[') => Value::List(self.items("]", |parser| parser.value(depth + 1))?),
            Token::Open('{') => self.table("}", depth)?,
            Token::Open(_) if self.lexer.is_at_field()? => self.table(")", depth)?,
            Token::Open(_) => Value::Tuple(self.items(")", |parser| parser.value(depth + 1))?),
        };
        Ok(node(value))
    }

    /// The comma-separated items from the bracket that has just been taken to `close`.
    fn items<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let (start, mut items, mut separated) = (self.lexer.at() - 1, Vec::new(), true);
        while !self.lexer.eat(close)? {
            if self.lexer.rest().is_empty() {
                return Err((start, format!("this bracket is never closed; add a `{close}`")));
            } else if !separated {
                return self.lexer.expected(&format!("`,` or `{close}`"));
            }
            items.push(item(self)?);
            separated = self.lexer.eat(",")?;
        }
        Ok(items)
    }

    /// The name of a field, which may be one such as `inf`.
    fn field(&mut self, depth: usize) -> Result<Node> {
        let place = self.place()?;
        match self.lexer.word()? {
            Some(name) => Ok(Node { place, value: Value::Named(normal(name), None) }),
            None => self.value(depth),
        }
    }

    fn table(&mut self, close: &str, depth: usize) -> Result<Value> {
        let mut seen = BTreeSet::new();
        let entries = self.items(close, |parser| {
            let key = if close == ")" { parser.field(depth + 1) } else { parser.value(depth + 1) }?;
            let name = match &key.value {
                Value::Int(number) => Some(number.to_string()),
                _ => key.text().map(str::to_owned),
            };
            parser.lexer.demand(":")?;
            if let Some(name) = name.and_then(|name| seen.replace(name)) {
                return Err((key.place.at as usize, format!("`{name}` is given twice")));
            }
            Ok((key, parser.value(depth + 1)?))
        });
        entries.map(Value::Table)
    }
}
