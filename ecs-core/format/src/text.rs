//! From bytes to text, for definition files and readable saves.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use std::borrow::Cow;

/// Decoded bytes. Line ends are as they were.
#[derive(Debug)]
pub struct Decoded<'a> {
    /// Without the byte order mark, and with each invalid character replaced.
    pub text: Cow<'a, str>,
    /// `UTF-8` or `UTF-16`.
    pub encoding: &'static str,
    /// The offset in `text` of the first invalid character.
    pub invalid: Option<usize>,
}

/// Reads what the byte order mark names, or else UTF-8.
pub fn decode(bytes: &[u8]) -> Decoded<'_> {
    decode_or(UTF_8, bytes)
}

/// The same, but also knows UTF-16 with no mark. It is only for text that has no U+0000, which a
/// save may have: RON writes a `char` unescaped.
pub fn decode_guessing(bytes: &[u8]) -> Decoded<'_> {
    let zeros = |side| bytes.iter().skip(side).step_by(2).filter(|&&byte| byte == 0).count();
    // Every file has some ASCII, and in UTF-16 each such character has a zero byte.
    let unmarked = match [0, 1].map(zeros) {
        [even, odd] if (even + odd) * 16 <= bytes.len() => UTF_8,
        [even, odd] if even < odd => UTF_16LE,
        _ => UTF_16BE,
    };
    decode_or(unmarked, bytes)
}

fn decode_or<'a>(unmarked: &'static Encoding, bytes: &'a [u8]) -> Decoded<'a> {
    let (text, encoding, malformed) = unmarked.decode(bytes);
    let invalid = malformed.then(|| {
        // This decoder stops at the first invalid character. It needs room for one to spare.
        let mut valid = String::with_capacity(text.len() + char::MAX_LEN_UTF8);
        let mut decoder = encoding.new_decoder_with_bom_removal();
        let _ = decoder.decode_to_string_without_replacement(bytes, &mut valid, true);
        valid.len()
    });
    Decoded { text, encoding: if encoding == UTF_8 { "UTF-8" } else { "UTF-16" }, invalid }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn encodings(text: &str) -> [Vec<u8>; 3] {
        let wide = |unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
        [text.into(), wide(u16::to_le_bytes), wide(u16::to_be_bytes)]
    }

    #[test]
    fn a_mark_is_dropped_and_nothing_else_changes() {
        let text = "('\0', '\0', '\r', 'ö', '𝄞')\r\n";
        for bytes in encodings(&format!("\u{FEFF}{text}")).into_iter().chain([text.into()]) {
            let decoded = decode(&bytes);
            assert_eq!((&*decoded.text, decoded.invalid), (text, None));
        }
    }

    #[test]
    fn a_guess_needs_no_mark() {
        let text = "ゴブリン.Größe = '𝄞'";
        for bytes in encodings(text) {
            assert_eq!(decode_guessing(&bytes).text, text);
        }
    }

    #[test]
    fn the_first_invalid_character_is_told_from_a_written_replacement() {
        let valid = "\u{FFFD}𝄞ö";
        let [narrow, little, big] = encodings(&format!("\u{FEFF}{valid}"));
        for (start, end, encoding) in [
            (&narrow, &b"\xE9"[..], "UTF-8"),
            (&narrow, b"\xFFa\xFF", "UTF-8"),
            (&little, b"a", "UTF-16"),
            (&little, b"\0\xD8a\0", "UTF-16"),
            (&big, b"\xDC\0", "UTF-16"),
        ] {
            let bytes = [start, end].concat();
            let decoded = decode(&bytes);
            assert_eq!((decoded.invalid, decoded.encoding), (Some(valid.len()), encoding));
        }
    }
}
