//! The compact format: an envelope around one value in a self-describing encoding.
//!
//! Names of fields and variants are spelt once and then referred to by number, so values can gain
//! and lose fields at a byte each. Lists and maps end with a mark and state no count, so no reader
//! can be told to allocate more than the data fills.

mod decode;
mod encode;

use super::FORMAT;
use super::error::{SaveError, SaveErrorKind};
use super::trail::{DOCUMENT_DEPTH, Notes};
use crate::reflect::problem::Problem;
use crate::reflect::reader::{self, Read};
use decode::Decoder;

/// No text starts like this, and a transfer that rewrites line ends spoils it.
const MAGIC: [u8; 8] = *b"\x89ECS\r\n\x1a\n";
/// The magic, the format's version and the body's length.
const HEAD: usize = 8 + 4 + 8;
/// The CRC-32 of all before it.
const TAIL: usize = 4;

/// The longest name that can be referred to, in bytes.
const MAX_NAME: usize = 255;

/// The first byte of a value. Those below `UNIT` are the integers 0 to 127.
mod tag {
    pub const UNIT: u8 = 0x80;
    pub const FALSE: u8 = 0x81;
    pub const TRUE: u8 = 0x82;
    pub const POSITIVE: u8 = 0x83;
    pub const NEGATIVE: u8 = 0x84;
    pub const F32: u8 = 0x85;
    pub const F64: u8 = 0x86;
    pub const STRING: u8 = 0x87;
    pub const BYTES: u8 = 0x88;
    pub const NONE: u8 = 0x89;
    pub const SOME: u8 = 0x8A;
    pub const LIST: u8 = 0x8B;
    pub const MAP: u8 = 0x8C;
    pub const END: u8 = 0x8D;
    pub const NEW_NAME: u8 = 0x8E;
    pub const NAME: u8 = 0x8F;
    /// This and all above it are the first names.
    pub const FIRST_NAME: u8 = 0x90;
}

pub(super) fn write(document: &dyn erased_serde::Serialize) -> Result<Vec<u8>, Problem> {
    let mut encoder = encode::Encoder::after(head(MAGIC, FORMAT), 0);
    erased_serde::serialize(document, &mut encoder)?;
    Ok(seal(encoder.finish()))
}

/// The start of an envelope, whose body is to be appended.
pub(super) fn head(magic: [u8; 8], format: u32) -> Vec<u8> {
    [&magic[..], &format.to_le_bytes(), &[0; 8]].concat()
}

/// Finishes the envelope whose head and body are `bytes`.
pub(super) fn seal(mut bytes: Vec<u8>) -> Vec<u8> {
    let length = (bytes.len() - HEAD) as u64;
    bytes[HEAD - 8..HEAD].copy_from_slice(&length.to_le_bytes());
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// A list of values, which takes the place of a section, without an envelope.
pub(super) fn write_value(value: &dyn erased_serde::Serialize) -> Result<Vec<u8>, Problem> {
    let mut encoder = encode::Encoder::after(Vec::new(), DOCUMENT_DEPTH - 1);
    erased_serde::serialize(value, &mut encoder).map(|()| encoder.finish())
}

/// Runs `read` on the one value in `body`.
pub(super) fn read<'de>(
    body: &'de [u8],
    notes: &'de Notes,
    read: &mut Read<'_, 'de>,
) -> Result<(), String> {
    let mut decoder = Decoder::new(body, notes);
    let done = reader::erase(&mut decoder, read).and_then(|()| decoder.end());
    done.map_err(|problem| problem.to_string())
}

/// Whether `bytes` are meant to be in this format, though they may be cut or have a byte changed.
pub(super) fn claims(bytes: &[u8]) -> bool {
    resembles(bytes, MAGIC)
}

/// The same for an envelope that starts with `magic`.
pub(super) fn resembles(bytes: &[u8], magic: [u8; 8]) -> bool {
    let wrong = bytes.iter().zip(magic).filter(|&(&byte, magic)| byte != magic).count();
    wrong <= usize::from(bytes.len() >= magic.len()) || bytes.starts_with(&magic[..4])
}

/// Checks the envelope, which is the same in every version of the format, and returns the body.
pub(super) fn open(bytes: &[u8]) -> Result<&[u8], SaveError> {
    match unseal(bytes, MAGIC, "save")? {
        (format, _) if format > FORMAT => Err(SaveError::newer_format(format)),
        (_, body) => Ok(body),
    }
}

/// The format and the body of an envelope that starts with `own`. Errors call it `noun`.
pub(super) fn unseal<'a>(
    bytes: &'a [u8],
    own: [u8; 8],
    noun: &str,
) -> Result<(u32, &'a [u8]), SaveError> {
    let damaged = |what: &str| {
        Err(SaveError::new(SaveErrorKind::Damaged, format_args!("the {noun} is damaged: {what}")))
    };
    let size = bytes.len();
    let parts = bytes.split_last_chunk::<TAIL>().and_then(|(checked, crc)| {
        let (magic, rest) = checked.split_first_chunk::<8>()?;
        let (format, rest) = rest.split_first_chunk()?;
        let (length, body) = rest.split_first_chunk()?;
        let intact = *magic == own && crc32fast::hash(checked) == u32::from_le_bytes(*crc);
        Some((intact, u32::from_le_bytes(*format), u64::from_le_bytes(*length), body))
    });
    match parts {
        None if size == 0 => damaged("it is empty"),
        None => damaged(&format!("it is cut short, after {size} bytes")),
        Some((.., length, body)) if length != body.len() as u64 => {
            let whole = length.saturating_add((HEAD + TAIL) as u64);
            damaged(&format!("it has {size} bytes, and its header says {whole}"))
        }
        Some((false, ..)) => damaged("it fails its integrity check"),
        Some((_, format, _, body)) => Ok((format, body)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::entity::Entity;
    use serde::de::{DeserializeOwned, IgnoredAny};
    use serde::{Deserialize, Serialize};
    use std::collections::BTreeMap;

    fn through<B: DeserializeOwned>(value: &impl Serialize) -> Result<B, String> {
        let bytes = write(value).map_err(|problem| problem.to_string())?;
        let notes = Notes::default();
        let mut decoder = Decoder::new(open(&bytes).unwrap(), &notes);
        let value = B::deserialize(&mut decoder).and_then(|value| decoder.end().map(|()| value));
        value.map_err(|problem| problem.to_string())
    }

    #[derive(Serialize, Deserialize, Debug, PartialEq, Clone)]
    enum Shape {
        Dot,
        Ring(f32),
        Line(i8, char),
        Named { name: String, inner: Option<Box<Shape>> },
    }

    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    #[serde(tag = "type")]
    enum Tagged {
        Chase { whom: Entity, how: Shape, or: Shape },
    }

    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    struct Flat {
        #[serde(flatten)]
        rest: BTreeMap<String, u8>,
    }

    #[test]
    fn every_shape_of_serde_comes_back() {
        let named = Shape::Named { name: "né".into(), inner: Some(Box::new(Shape::Dot)) };
        let value = (
            (u128::MAX, i128::MIN, u64::MAX, i64::MIN, -1_i8, 127_u8, 128_u8, true, ()),
            (Some(None::<u8>), Some(()), None::<()>, f64::INFINITY),
            vec![Shape::Dot, Shape::Ring(0.1), Shape::Line(-5, '√'), named.clone(), named.clone()],
            BTreeMap::from([((1, 2), vec![1_u8]), ((3, 4), vec![])]),
            Tagged::Chase { whom: Entity::DEAD, how: Shape::Dot, or: named },
            Flat { rest: BTreeMap::from([("a".into(), 1)]) },
            std::ffi::CString::new("bytes").unwrap(),
        );
        assert_eq!(through(&value).as_ref(), Ok(&value));
        assert!(through::<IgnoredAny>(&value).is_ok());
        let odd = f32::from_bits(0xFFC0_1234);
        assert_eq!(through::<f32>(&odd).unwrap().to_bits(), odd.to_bits());
    }

    #[test]
    fn names_past_the_short_ones_come_back() {
        struct Wide(Vec<&'static str>);

        impl Serialize for Wide {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                use serde::ser::SerializeStruct;
                let mut fields = serializer.serialize_struct("Wide", self.0.len())?;
                self.0.iter().try_for_each(|name| fields.serialize_field(name, &name.len()))?;
                fields.end()
            }
        }

        let wide = Wide((1..300).map(|length| &*"x".repeat(length).leak()).collect());
        let [first, second]: [BTreeMap<String, usize>; 2] = through(&[&wide, &wide]).unwrap();
        assert!(first == second && first.len() == 299);
        assert!(first.iter().all(|(name, &length)| name.len() == length));
    }

    #[test]
    fn what_nests_too_deeply_is_neither_written_nor_read() {
        let wrap = |inner, _| Shape::Named { name: String::new(), inner: Some(Box::new(inner)) };
        assert!(through::<Shape>(&(0..45).fold(Shape::Dot, wrap)).is_ok());
        assert!(write(&(0..46).fold(Shape::Dot, wrap)).unwrap_err().to_string().contains("nests"));
        for tag in [tag::LIST, tag::MAP, tag::SOME] {
            let (bytes, notes) = ([tag; 100_000], Notes::default());
            let problem = IgnoredAny::deserialize(&mut Decoder::new(&bytes, &notes)).unwrap_err();
            assert!(problem.to_string().contains("nests"));
        }
    }

    #[test]
    fn a_list_that_is_too_long_for_its_type_is_refused() {
        assert_eq!(through::<[u8; 2]>(&[1, 2, 3]), Err("more items than its type holds".into()));
    }
}
