//! From bytes, as editors save them, to text.

use crate::limit;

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
#[derive(Clone, Debug, PartialEq, Eq)]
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
        let (text, encoding) = match bytes {
            [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] | [_, 0, 0, 0, ..] | [0, 0, 0, ..] => {
                let message = "the file is UTF-32, or not text at all; save it as UTF-8";
                return Self::faulty(name, message.to_owned());
            }
            [0xFF, 0xFE, ..] => (utf16(bytes, u16::from_le_bytes), "UTF-16"),
            [0xFE, 0xFF, ..] => (utf16(bytes, u16::from_be_bytes), "UTF-16"),
            // Every file has some ASCII, and in UTF-16 each such character has a zero byte.
            _ => match [0, 1].map(|side| zeros(bytes, side)) {
                [even, odd] if (even + odd) * 16 <= bytes.len() => (utf8(bytes), "UTF-8"),
                [even, odd] if even < odd => (utf16(bytes, u16::from_le_bytes), "UTF-16"),
                _ => (utf16(bytes, u16::from_be_bytes), "UTF-16"),
            },
        };
        let bad = text.1.map(|at| tidy(&text.0[..at]).len());
        let fault = bad.map(|at| {
            (Some(at), format!("this character is not valid {encoding}; save the file as UTF-8"))
        });
        Self { name, text: tidy(&text.0), fault }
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

fn zeros(bytes: &[u8], side: usize) -> usize {
    bytes.iter().skip(side).step_by(2).filter(|&&byte| byte == 0).count()
}

/// Text with each invalid character replaced, and the offset of the first.
type Decoded = (String, Option<usize>);

fn utf8(bytes: &[u8]) -> Decoded {
    let bad = str::from_utf8(bytes).err().map(|error| error.valid_up_to());
    (String::from_utf8_lossy(bytes).into_owned(), bad)
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Decoded {
    let (pairs, rest) = bytes.as_chunks::<2>();
    let letters = char::decode_utf16(pairs.iter().map(|&pair| unit(pair))).map(Result::ok);
    let (mut text, mut bad) = (String::new(), None);
    for letter in letters.chain(rest.iter().map(|_| None)) {
        if letter.is_none() {
            bad.get_or_insert(text.len());
        }
        text.push(letter.unwrap_or(char::REPLACEMENT_CHARACTER));
    }
    (text, bad)
}

/// Drops byte order marks and a DOS end-of-file mark, and makes all line ends `\n`.
fn tidy(text: &str) -> String {
    let text = text.trim_start_matches('\u{FEFF}').trim_end_matches('\u{1A}');
    text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
}
