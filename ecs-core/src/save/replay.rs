//! The file of a timeline. The book specifies it.

use super::compact;
use super::error::{SaveError, SaveErrorKind};
use super::file;
use super::plain::Plain;
use super::trail::Notes;
use crate::reflect::reader::Read;
use crate::reflect::tree::Tree;
use erased_serde::Serialize as Erased;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;

const MAGIC: [u8; 8] = *b"\x89RPL\r\n\x1a\n";
/// The version of the format that is written.
const FORMAT: u32 = 1;

/// All that a replay holds.
#[derive(Default)]
pub(crate) struct Replay {
    /// From [`write_inputs`].
    pub(crate) inputs: Vec<u8>,
    /// By step, before any edit there.
    pub(crate) checksums: BTreeMap<u64, u64>,
    /// The checksum of each set of definition files that was in use.
    pub(crate) contents: Vec<u64>,
    /// The steps that have panicked. Each has a save of what it left.
    pub(crate) panics: Vec<u64>,
    /// By step, the saves of the start and of each edit.
    pub(crate) saves: BTreeMap<u64, Vec<u8>>,
}

impl Replay {
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let Self { inputs, checksums, contents, panics, saves } = self;
        let mut bytes = compact::head(MAGIC, FORMAT);
        let mut put = |words: &[u64], rest: &[u8]| {
            bytes.extend(words.iter().flat_map(|word| word.to_le_bytes()));
            bytes.extend_from_slice(rest);
        };
        put(&[inputs.len() as u64], inputs);
        put(&[checksums.len() as u64], &[]);
        checksums.iter().for_each(|(&step, &checksum)| put(&[step, checksum], &[]));
        for list in [contents, panics] {
            put(&[list.len() as u64], &[]);
            put(list, &[]);
        }
        saves.iter().for_each(|(&step, save)| put(&[step, save.len() as u64], save));
        compact::seal(bytes)
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self, SaveError> {
        if !compact::resembles(bytes, MAGIC) {
            let what = if compact::claims(bytes) { "a save, and " } else { "" };
            let message = format_args!("this is {what}not a replay");
            return Err(SaveError::new(SaveErrorKind::NotASave, message));
        }
        let (format, body) = compact::unseal(bytes, MAGIC, "replay")?;
        if format > FORMAT {
            let message = format_args!(
                "the replay is in format {format}, and this build reads up to format {FORMAT}"
            );
            return Err(SaveError::new(SaveErrorKind::Newer, message));
        }
        let replay = Self::parse(Body(body)).filter(|Self { saves, panics, .. }| {
            saves.contains_key(&0)
                && panics.iter().all(|step| *step != 0 && saves.contains_key(step))
        });
        replay.ok_or_else(|| SaveError::invalid("the replay lacks some of its parts"))
    }

    fn parse(mut body: Body<'_>) -> Option<Self> {
        let mut replay = Self { inputs: body.bytes()?, ..Self::default() };
        for _ in 0..body.word()? {
            replay.checksums.insert(body.word()?, body.word()?);
        }
        (replay.contents, replay.panics) = (body.words()?, body.words()?);
        while !body.0.is_empty() {
            replay.saves.insert(body.word()?, body.bytes()?);
        }
        Some(replay)
    }

    /// Checks that nothing in it lies past its `steps`.
    pub(crate) fn expect_steps(&self, steps: u64) -> Result<(), SaveError> {
        match self.checksums.keys().chain(self.saves.keys()).find(|&&step| step > steps) {
            Some(step) => Err(SaveError::invalid(format_args!(
                "the replay has {steps} steps, but tells of step {step}"
            ))),
            None => Ok(()),
        }
    }
}

struct Body<'a>(&'a [u8]);

impl Body<'_> {
    fn word(&mut self) -> Option<u64> {
        Some(u64::from_le_bytes(*self.0.split_off(..8)?.as_array()?))
    }

    fn words(&mut self) -> Option<Vec<u64>> {
        (0..self.word()?).map(|_| self.word()).collect()
    }

    fn bytes(&mut self) -> Option<Vec<u8>> {
        let length = usize::try_from(self.word()?).ok()?;
        self.0.split_off(..length).map(<[u8]>::to_vec)
    }
}

/// A byte for their style, and the list of `inputs`, which is known to load as it is.
pub(crate) fn write_inputs<I>(inputs: &[I]) -> Result<Vec<u8>, SaveError>
where
    I: Serialize + DeserializeOwned,
{
    let write = |is_plain: bool| {
        let plain = Plain(&inputs);
        let list = compact::write_value(if is_plain { &plain } else { &inputs });
        let bytes = [&[is_plain.into()], &*list.map_err(|problem| problem.to_string())?].concat();
        let (back, was_untyped) = read_list::<I>(&bytes)?;
        let differs = |(one, other): (&I, &I)| Tree::shape_of(one) != Tree::shape_of(other);
        match was_untyped.then(|| inputs.iter().zip(&back).position(differs)).flatten() {
            Some(at) => Err(format!("that of step {} comes back as another value", at + 1)),
            None => Ok(bytes),
        }
    };
    write(false).or_else(|failure| write(true).map_err(|_| failure)).map_err(|failure| {
        SaveError::new(SaveErrorKind::Unsaveable, failure).within("the inputs cannot be saved")
    })
}

pub(crate) fn read_inputs<I: DeserializeOwned>(bytes: &[u8]) -> Result<Vec<I>, SaveError> {
    read_list(bytes).map(|(inputs, _)| inputs).map_err(|failure| {
        SaveError::invalid(failure).within("the replay's inputs are not those of this game")
    })
}

/// The inputs, and whether any could have been taken for another value.
fn read_list<I: DeserializeOwned>(bytes: &[u8]) -> Result<(Vec<I>, bool), String> {
    let (notes, mut inputs) = (Notes::default(), Vec::new());
    read_with(bytes, &notes, &mut |from| Vec::deserialize(from).map(|all| inputs = all))?;
    Ok((inputs, notes.was_untyped.get() || notes.is_plain.get()))
}

fn read_with<'de>(
    bytes: &'de [u8],
    notes: &'de Notes,
    read: &mut Read<'_, 'de>,
) -> Result<(), String> {
    let (&style, list) = bytes.split_first().ok_or("there are none")?;
    notes.is_plain.set(style != 0);
    compact::read(list, notes, read)
}

/// How many bytes a save has for `value`.
pub(crate) fn size_of_value(value: &dyn Erased) -> usize {
    compact::write_value(value).map_or(0, |bytes| bytes.len())
}

pub(crate) fn write_file(path: &Path, bytes: &[u8]) -> Result<(), SaveError> {
    file::replace(path, bytes).map_err(|error| SaveError::io_of("replay", "written", &error))
}

pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>, SaveError> {
    std::fs::read(path).map_err(|error| SaveError::io_of("replay", "read", &error))
}
