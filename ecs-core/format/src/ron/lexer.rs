//! The words, numbers and strings of RON.

use crate::number::Number;
use std::borrow::Cow;
use unicode_ident::{is_xid_continue, is_xid_start};

/// The offset of a mistake, and what it is.
pub type SyntaxError = (usize, String);
type Result<T> = std::result::Result<T, SyntaxError>;

/// The start of a value, which for most is all of it.
pub enum Token<'a> {
    Bool(bool),
    Number(Number),
    /// Its start and its end. Only its type tells whether the end is included.
    Range(Option<Number>, Option<Number>),
    Char(char),
    Text(Cow<'a, str>),
    Bytes(Vec<u8>),
    /// The name of a struct or a variant, and whether a parenthesis follows.
    Name(&'a str, bool),
    /// One of `(`, `[` and `{`.
    Open(char),
}

#[derive(Clone, Copy)]
pub struct Lexer<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0 }
    }

    /// The offset of what comes next.
    pub fn at(&self) -> usize {
        self.at
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn expected<T>(&self, what: &str) -> Result<T> {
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
    #[inline]
    fn take(&mut self, token: &str) -> bool {
        let found = self.rest().starts_with(token);
        self.at += if found { token.len() } else { 0 };
        found
    }

    fn next(&mut self) -> Option<char> {
        self.rest().chars().next().inspect(|letter| self.at += letter.len_utf8())
    }

    /// Takes `token` if it comes after any spaces and comments.
    #[inline]
    pub fn eat(&mut self, token: &str) -> Result<bool> {
        self.skip()?;
        Ok(self.take(token))
    }

    /// Takes `token`, which has to come after any spaces and comments.
    pub fn demand(&mut self, token: &str) -> Result<()> {
        if self.eat(token)? { Ok(()) } else { self.expected(&format!("`{token}`")) }
    }

    /// Passes over spaces and comments.
    pub fn skip(&mut self) -> Result<()> {
        loop {
            // RON counts the two marks of direction as spaces.
            self.take_while(|it| it.is_whitespace() || matches!(it, '\u{200E}' | '\u{200F}'));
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

    /// Takes the `#![...]` lines that start a file, and returns the extensions that they enable.
    pub fn header(&mut self) -> Result<Vec<&'a str>> {
        let mut enabled = Vec::new();
        while self.eat("#")? {
            self.demand("!")?;
            self.demand("[")?;
            if self.word()?.is_none() {
                return self.expected("`enable`, `type` or `schema`");
            } else if self.eat("=")? {
                self.token()?;
            } else if self.eat("(")? {
                while let Some(extension) = self.word()? {
                    enabled.push(extension);
                    self.eat(",")?;
                }
                self.demand(")")?;
            }
            self.demand("]")?;
        }
        Ok(enabled)
    }

    /// Takes a name, if one comes next. It may be one that elsewhere means a value, such as `inf`.
    pub fn word(&mut self) -> Result<Option<&'a str>> {
        self.skip()?;
        if self.is_at_string() {
            return Ok(None);
        }
        if self.take("r#") {
            let word = self.take_while(|letter| is_xid_continue(letter) || ".+-".contains(letter));
            return Ok(Some(word).filter(|word| !word.is_empty()));
        }
        let starts = self.rest().starts_with(|first| is_xid_start(first) || first == '_');
        Ok(starts.then(|| self.take_while(is_xid_continue)))
    }

    /// Whether a raw string, a byte or a byte string comes at once. Each starts like a name.
    fn is_at_string(&self) -> bool {
        let rest = self.rest();
        let raw = rest.strip_prefix('b').unwrap_or(rest).strip_prefix('r');
        raw.is_some_and(|raw| raw.trim_start_matches('#').starts_with('"'))
            || matches!(rest.as_bytes(), [b'b', b'"' | b'\'', ..])
    }

    /// Whether the name of a field and its colon come next. A wrong `=` counts, for a better error.
    pub fn is_at_field(&self) -> Result<bool> {
        let mut ahead = *self;
        let is_named = ahead.word()?.is_some() || ahead.take("\"") && ahead.quoted('"').is_ok();
        Ok(is_named && (ahead.eat(":")? || ahead.eat("=")?))
    }

    /// Whether one value comes next, and then the parenthesis that closes those which are open.
    pub fn is_at_last_item(&self) -> Result<bool> {
        let (mut ahead, mut open, mut is_empty) = (*self, 0_usize, true);
        loop {
            ahead.skip()?;
            match ahead.rest().bytes().next() {
                Some(b')' | b']' | b'}') if open == 0 => return Ok(!is_empty),
                Some(b':') if open == 0 => return Ok(false),
                Some(b',') if open == 0 => return Ok(ahead.take(",") && ahead.eat(")")?),
                Some(b',' | b':') => ahead.at += 1,
                Some(b')' | b']' | b'}') => (ahead.at, open) = (ahead.at + 1, open - 1),
                _ => open += usize::from(matches!(ahead.token()?, Token::Open(_))),
            }
            is_empty = false;
        }
    }

    pub fn token(&mut self) -> Result<Token<'a>> {
        self.skip()?;
        let (start, rest) = (*self, self.rest());
        match rest.as_bytes() {
            [open @ (b'(' | b'[' | b'{'), ..] => {
                self.at += 1;
                Ok(Token::Open(char::from(*open)))
            }
            [b'0'..=b'9' | b'+' | b'-' | b'.', ..] | [b'b', b'\'', ..] => self.number_or_range(),
            [b'"' | b'\'', ..] => self.string(),
            _ if self.is_at_string() => self.string(),
            _ => {
                let Some(word) = self.word()? else { return self.expected("a value") };
                let (has_contents, is_raw) = ({ *self }.eat("(")?, rest.starts_with("r#"));
                match word {
                    _ if has_contents || is_raw => Ok(Token::Name(word, has_contents)),
                    "true" | "false" => Ok(Token::Bool(word == "true")),
                    _ if is_float_word(word) => {
                        *self = start;
                        self.number_or_range()
                    }
                    _ => Ok(Token::Name(word, false)),
                }
            }
        }
    }

    fn number_or_range(&mut self) -> Result<Token<'a>> {
        let start = if self.rest().starts_with("..") { None } else { Some(self.number()?) };
        if let (Some(number), false) = (start, self.take("..")) {
            return Ok(Token::Number(number));
        }
        let has_end = self.take("=")
            || self.rest().starts_with(|next: char| next.is_alphanumeric() || "+-.".contains(next));
        Ok(Token::Range(start, has_end.then(|| self.number()).transpose()?))
    }

    fn number(&mut self) -> Result<Number> {
        let start = self.at;
        if self.take("b'") {
            return match *self.quoted('\'')? {
                [byte] => Ok(Number::Int(byte.into())),
                _ => Err((start, "this is not one byte".to_owned())),
            };
        }
        let token = self.take_while(|it| it.is_ascii_alphanumeric() || "+-._".contains(it));
        let token = token.split_once("..").map_or(token, |(first, _)| first);
        self.at = start + token.len();
        let token =
            if token.contains('_') { token.replace('_', "").into() } else { Cow::from(token) };
        parse_number(&token).map_err(|error| (start, error))
    }

    /// A character, or a string of any kind.
    fn string(&mut self) -> Result<Token<'a>> {
        let (start, is_bytes) = (self.at, self.take("b"));
        let quote = self.next();
        let bytes = match quote {
            Some(quote @ ('"' | '\'')) => self.quoted(quote)?,
            _ => self.raw(start)?.as_bytes().into(),
        };
        let text = match bytes {
            _ if is_bytes => return Ok(Token::Bytes(bytes.into_owned())),
            Cow::Borrowed(bytes) => str::from_utf8(bytes).ok().map(Cow::from),
            Cow::Owned(bytes) => String::from_utf8(bytes).ok().map(Cow::from),
        };
        let text = text.ok_or_else(|| (start, "its `\\x` escapes are not UTF-8".to_owned()))?;
        Ok(match text.parse() {
            Ok(letter) if quote == Some('\'') => Token::Char(letter),
            _ => Token::Text(text),
        })
    }

    /// What follows an opening `quote`, up to the closing one.
    fn quoted(&mut self, quote: char) -> Result<Cow<'a, [u8]>> {
        let (start, mut bytes) = (self.at - 1, Cow::Borrowed(&[][..]));
        loop {
            let plain = self.take_while(|letter| letter != quote && letter != '\\').as_bytes();
            if bytes.is_empty() {
                bytes = plain.into();
            } else {
                bytes.to_mut().extend(plain);
            }
            let at = self.at;
            match self.next() {
                None => return Err((start, "this string is never closed".to_owned())),
                Some('\\') => self.escape(bytes.to_mut()).ok_or_else(|| {
                    (at, "this is not an escape; write a backslash as `\\\\`".to_owned())
                })?,
                Some(_) => return Ok(bytes),
            }
        }
    }

    fn escape(&mut self, into: &mut Vec<u8>) -> Option<()> {
        let letter = match self.next()? {
            letter @ ('"' | '\'' | '\\') => letter,
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            '0' => '\0',
            'u' if self.take("{") => {
                let digits = self.take_while(|digit| digit.is_ascii_hexdigit());
                char::from_u32(u32::from_str_radix(digits, 16).ok()?).filter(|_| self.take("}"))?
            }
            'x' => {
                into.push(u8::from_str_radix(self.rest().get(..2)?, 16).ok()?);
                self.at += 2;
                return Some(());
            }
            '\n' | '\r' => {
                self.take_while(|space| space.is_ascii_whitespace());
                return Some(());
            }
            _ => return None,
        };
        into.extend(letter.encode_utf8(&mut [0; 4]).as_bytes());
        Some(())
    }

    /// What follows the `r` of the raw string at `start`.
    fn raw(&mut self, start: usize) -> Result<&'a str> {
        let close = format!("\"{}", self.take_while(|letter| letter == '#'));
        self.next();
        let Some((text, _)) = self.rest().split_once(&close) else {
            return Err((start, "this string is never closed".to_owned()));
        };
        self.at += text.len() + close.len();
        Ok(text)
    }
}

fn without_float_suffix(token: &str) -> &str {
    ["f32", "f64"].iter().find_map(|end| token.strip_suffix(end)).unwrap_or(token)
}

fn is_float_word(word: &str) -> bool {
    matches!(without_float_suffix(word), "inf" | "NaN")
}

fn parse_number(token: &str) -> std::result::Result<Number, String> {
    let (sign, body) = token.split_at(usize::from(token.starts_with(['+', '-'])));
    if body.bytes().all(|digit| digit.is_ascii_digit()) {
        return Number::int(token, 10);
    }
    let radix = [("0x", 16), ("0o", 8), ("0b", 2)]
        .into_iter()
        .find_map(|(prefix, radix)| Some((body.strip_prefix(prefix)?, radix)));
    let (digits, radix) = radix.unwrap_or((body, 10));
    let suffixes = ["i8", "i16", "i32", "i64", "i128", "u8", "u16", "u32", "u64", "u128"];
    let digits = suffixes.iter().find_map(|end| digits.strip_suffix(end)).unwrap_or(digits);
    if radix != 10 || digits.bytes().all(|digit| digit.is_ascii_digit()) {
        return Number::int(&format!("{sign}{digits}"), radix);
    }
    Number::float(without_float_suffix(token))
}
