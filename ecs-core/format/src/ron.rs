//! RON to a tree.
//!
//! The `ron` crate's own tree has neither places nor the names of variants, and errors and
//! inheritance need both.

use crate::limit;
use crate::node::{Node, Value, normal, too_deep};
use crate::problem::Place;
use std::collections::BTreeSet;
use unicode_ident::{is_xid_continue, is_xid_start};

type Result<T> = std::result::Result<T, (usize, String)>;

pub(crate) fn parse(file: u32, text: &str) -> Result<Node> {
    let mut parser = Parser { file, text, at: 0 };
    // What RON's extensions allow is always allowed, so `#![enable(..)]` changes nothing.
    while parser.eat("#!")? {
        parser.value(0)?;
    }
    if parser.rest().is_empty() {
        return Ok(Node { place: Place::new(file, 0), value: Value::Table(Vec::new()) });
    }
    let node = parser.value(0)?;
    parser.skip()?;
    if parser.rest().is_empty() { Ok(node) } else { parser.expected("the end of the file") }
}

struct Parser<'a> {
    file: u32,
    text: &'a str,
    at: usize,
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn expected<T>(&self, what: &str) -> Result<T> {
        let next = self.rest().chars().next();
        let found = next.map_or("the end of the file".to_owned(), |next| format!("`{next}`"));
        Err((self.at, format!("expected {what}, found {found}")))
    }

    fn take_while(&mut self, wanted: impl FnMut(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.len() - rest.trim_start_matches(wanted).len()];
        self.at += taken.len();
        taken
    }

    /// Takes `token` if it comes at once.
    fn take(&mut self, token: &str) -> bool {
        let found = self.rest().starts_with(token);
        self.at += if found { token.len() } else { 0 };
        found
    }

    fn next(&mut self) -> Option<char> {
        self.rest().chars().next().inspect(|letter| self.at += letter.len_utf8())
    }

    /// Takes `token` if it comes after any spaces and comments.
    fn eat(&mut self, token: &str) -> Result<bool> {
        self.skip()?;
        Ok(self.take(token))
    }

    fn skip(&mut self) -> Result<()> {
        loop {
            self.take_while(char::is_whitespace);
            let start = self.at;
            if self.take("//") {
                self.take_while(|letter| letter != '\n');
                continue;
            }
            let mut open = usize::from(self.take("/*"));
            if open == 0 {
                return Ok(());
            }
            while open != 0 {
                if self.take("/*") {
                    open += 1;
                } else if self.take("*/") {
                    open -= 1;
                } else if self.next().is_none() {
                    return Err((start, "this comment is never closed".to_owned()));
                }
            }
        }
    }

    fn value(&mut self, depth: usize) -> Result<Node> {
        self.skip()?;
        let (start, rest) = (self.at, self.rest());
        if depth > limit::NESTING {
            return Err((start, too_deep()));
        }
        let is_raw = |rest: &str| {
            rest.strip_prefix('r').is_some_and(|rest| rest.trim_start_matches('#').starts_with('"'))
        };
        let value = match rest.chars().next() {
            Some('[') => Value::List(self.items("]", |parser| parser.value(depth + 1))?),
            Some('{') => self.table("}", depth)?,
            Some('(') => self.parenthesised(depth)?,
            Some(quote @ ('"' | '\'')) => Value::Text(self.string(quote)?),
            Some('r') if is_raw(rest) => Value::Text(self.raw_string()?),
            Some('0'..='9' | '+' | '-' | '.') => self.number().map_err(|error| (start, error))?,
            _ => match self.word() {
                None => return self.expected("a value"),
                Some(word @ ("true" | "false")) => Value::Bool(word == "true"),
                Some(word @ ("inf" | "NaN")) => Value::float(word).map_err(|e| (start, e))?,
                Some(word) => {
                    self.skip()?;
                    let inner = self.rest().starts_with('(').then(|| self.value(depth));
                    Value::Named(normal(word), inner.transpose()?.map(Box::new))
                }
            },
        };
        Ok(Node { place: Place::new(self.file, start), value })
    }

    fn word(&mut self) -> Option<&'a str> {
        if self.take("r#") {
            let word = self.take_while(|letter| is_xid_continue(letter) || ".+-".contains(letter));
            return Some(word).filter(|word| !word.is_empty());
        }
        let starts = self.rest().starts_with(|first| is_xid_start(first) || first == '_');
        starts.then(|| self.take_while(is_xid_continue))
    }

    /// The comma-separated items from the bracket that comes next to `close`.
    fn items<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let (start, mut items) = (self.at, Vec::new());
        self.next();
        let mut separated = true;
        while !self.eat(close)? {
            if self.rest().is_empty() {
                return Err((start, format!("this bracket is never closed; add a `{close}`")));
            } else if !separated {
                return self.expected(&format!("`,` or `{close}`"));
            }
            items.push(item(self)?);
            separated = self.eat(",")?;
        }
        Ok(items)
    }

    /// A struct if a name and a colon come first, otherwise a tuple.
    fn parenthesised(&mut self, depth: usize) -> Result<Value> {
        let start = self.at;
        self.next();
        self.skip()?;
        let named = if self.rest().starts_with('"') {
            self.string('"').is_ok()
        } else {
            self.word().is_some()
        };
        let is_struct = named && (self.eat(":")? || self.eat("=")?);
        self.at = start;
        if is_struct {
            return self.table(")", depth);
        }
        self.items(")", |parser| parser.value(depth + 1)).map(Value::Tuple)
    }

    fn table(&mut self, close: &str, depth: usize) -> Result<Value> {
        let mut seen = BTreeSet::new();
        let entries = self.items(close, |parser| {
            let key = parser.value(depth + 1)?;
            let name = match &key.value {
                Value::Int(number) => Some(number.to_string()),
                _ => key.text().map(str::to_owned),
            };
            if !parser.eat(":")? {
                return parser.expected("`:`");
            }
            if let Some(name) = name.and_then(|name| seen.replace(name)) {
                return Err((key.place.at as usize, format!("`{name}` is given twice")));
            }
            Ok((key, parser.value(depth + 1)?))
        });
        entries.map(Value::Table)
    }

    fn number(&mut self) -> std::result::Result<Value, String> {
        let token = self.take_while(|it| it.is_ascii_alphanumeric() || "+-._".contains(it));
        let token = token.replace('_', "");
        let (sign, body) = token.split_at(usize::from(token.starts_with(['+', '-'])));
        let radix = [("0x", 16), ("0o", 8), ("0b", 2)]
            .into_iter()
            .find_map(|(prefix, radix)| Some((body.strip_prefix(prefix)?, radix)));
        let (digits, radix) = radix.unwrap_or((body, 10));
        let suffixes = ["i8", "i16", "i32", "i64", "i128", "u8", "u16", "u32", "u64", "u128"];
        let digits = suffixes.iter().find_map(|end| digits.strip_suffix(end)).unwrap_or(digits);
        if radix != 10 || digits.bytes().all(|digit| digit.is_ascii_digit()) {
            return Value::int(&format!("{sign}{digits}"), radix);
        }
        Value::float(
            ["f32", "f64"].iter().find_map(|end| token.strip_suffix(end)).unwrap_or(&token),
        )
    }

    fn string(&mut self, quote: char) -> Result<String> {
        let (start, mut text) = (self.at, String::new());
        self.next();
        loop {
            let at = self.at;
            match self.next() {
                None => return Err((start, "this string is never closed".to_owned())),
                Some(letter) if letter == quote => return Ok(text),
                Some('\\') => text.push(self.escape().ok_or_else(|| {
                    (at, "this is not an escape; write a backslash as `\\\\`".to_owned())
                })?),
                Some(letter) => text.push(letter),
            }
        }
    }

    fn escape(&mut self) -> Option<char> {
        let code = |digits| u32::from_str_radix(digits, 16).ok().and_then(char::from_u32);
        match self.next()? {
            letter @ ('"' | '\'' | '\\') => Some(letter),
            'n' => Some('\n'),
            'r' => Some('\r'),
            't' => Some('\t'),
            '0' => Some('\0'),
            'x' => code(self.rest().get(..2)?).filter(char::is_ascii).inspect(|_| self.at += 2),
            'u' if self.take("{") => {
                code(self.take_while(|digit| digit.is_ascii_hexdigit())).filter(|_| self.take("}"))
            }
            _ => None,
        }
    }

    fn raw_string(&mut self) -> Result<String> {
        let start = self.at;
        self.next();
        let close = format!("\"{}", self.take_while(|letter| letter == '#'));
        self.next();
        let Some((text, _)) = self.rest().split_once(&close) else {
            return Err((start, "this string is never closed".to_owned()));
        };
        self.at += text.len() + close.len();
        Ok(text.to_owned())
    }
}
