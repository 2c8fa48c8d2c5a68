//! A definition file or a script, as editors save it.

use crate::limit;
use crate::text::{Decoded, decode_guessing};

/// What a file's extension says that it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Toml,
    Ron,
    Rhai,
}

impl Language {
    pub fn of(name: &str) -> Option<Self> {
        match &*name.rsplit_once('.')?.1.to_ascii_lowercase() {
            "toml" => Some(Self::Toml),
            "ron" => Some(Self::Ron),
            "rhai" => Some(Self::Rhai),
            _ => None,
        }
    }
}

/// One file of a load.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct File {
    /// How messages refer to it.
    pub name: String,
    /// Without a byte order mark, and with `\n` ending each line.
    pub text: String,
    /// Why it cannot be used, and the offset in `text` if the cause has one.
    pub fault: Option<(Option<usize>, String)>,
}

impl File {
    pub fn faulty(name: String, message: String) -> Self {
        Self { name, text: String::new(), fault: Some((None, message)) }
    }

    /// Reads UTF-8 or UTF-16, with or without a byte order mark.
    pub fn decode(name: String, bytes: &[u8]) -> Self {
        if bytes.len() > limit::FILE_BYTES {
            let most = limit::FILE_BYTES >> 20;
            let message = format!("the file is larger than the limit of {most} MiB; split it");
            return Self::faulty(name, message);
        }
        if let [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] | [_, 0, 0, 0, ..] | [0, 0, 0, ..] =
            bytes
        {
            let message = "the file is UTF-32, or not text at all; save it as UTF-8";
            return Self::faulty(name, message.to_owned());
        }
        let Decoded { text, encoding, invalid } = decode_guessing(bytes);
        let fault = invalid.map(|at| {
            let message = format!("this character is not valid {encoding}; save the file as UTF-8");
            (Some(tidy(&text[..at]).len()), message)
        });
        Self { name, text: tidy(&text), fault }
    }

    pub fn language(&self) -> Option<Language> {
        Language::of(&self.name)
    }

    /// The name without folders or extension.
    pub fn stem(&self) -> &str {
        let last = self.name.rsplit(['/', '\\']).next().unwrap_or_default();
        last.rsplit_once('.').map_or(last, |(stem, _)| stem)
    }
}

/// Drops byte order marks and a DOS end-of-file mark, and makes all line ends `\n`.
fn tidy(text: &str) -> String {
    let text = text.trim_start_matches('\u{FEFF}').trim_end_matches('\u{1A}');
    text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
}
