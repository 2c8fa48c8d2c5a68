//! Reading each value back before it is saved, to find a style from which it loads.

use super::Section;
use super::encoding::Encoding;
use super::error::{SaveError, SaveErrorKind};
use super::plain::Plain;
use super::text;
use super::trail::Notes;
use super::write::{Document, SectionValues};
use crate::engine::registry::Registry;
use crate::reflect::descriptor::{Descriptor, descriptors};
use crate::reflect::reader::{Hint, ReadError, Reader};
use crate::reflect::serde_calls::{Reading, Writing};
use crate::reflect::tree::Tree;
use crate::storage::value::ValueRef;
use crate::storage::values::Values;
use erased_serde::Serialize as Erased;
use serde::de::Error;

/// Values are written and read this many at a time, which keeps their bytes in the cache.
const BATCH: usize = 512;

/// Whether a migration reads the values of the type with this name in a way of its own.
pub(super) type IsMigrated<'a> = &'a dyn Fn(&str) -> bool;

/// The indices of the types that have to be written in the plain style.
///
/// # Errors
/// If a value comes back from neither style.
pub(super) fn plain_types(
    document: &Document<'_>,
    encoding: Encoding,
    is_migrated: IsMigrated<'_>,
) -> Result<Vec<u32>, SaveError> {
    let (state, queue, mut plain) = (document.state, document.outbox.queue.borrow(), Vec::new());
    for &index in &state.registry.kept_by_name {
        let (entry, reading) =
            (state.registry.entry(index), descriptors(state.registry)[index as usize].reading);
        let sections: Vec<_> =
            Section::ALL.iter().filter_map(|&it| document.values(&queue, index, it)).collect();
        let prove = |is_plain, reading| {
            let read = Values::new(entry.value_type());
            let mut proof = Proof { encoding, is_plain, reading, read };
            sections.iter().try_for_each(|section| proof.section(section))
        };
        let Err(failure) = prove(false, reading) else { continue };
        if is_migrated(entry.saved_name) && prove(false, None).is_ok() {
            continue;
        }
        prove(true, reading).map_err(|_| {
            let error = SaveError::new(SaveErrorKind::Unsaveable, failure);
            error.within(format_args!("`{}` cannot be saved", entry.saved_name))
        })?;
        plain.push(index);
    }
    Ok(plain)
}

/// One value in the compact encoding, which is known to load.
pub(super) struct Packed {
    /// That of its type.
    pub(super) index: u32,
    bytes: Vec<u8>,
    is_plain: bool,
}

impl Packed {
    /// `value` is of the type `index`.
    pub(super) fn new(
        registry: &Registry,
        index: u32,
        value: ValueRef<'_>,
    ) -> Result<Self, String> {
        let Descriptor { writing, reading, .. } = *descriptors(registry)[index as usize];
        let (writing, reading) =
            writing.zip(reading).ok_or("it lacks `Serialize` or `Deserialize`")?;
        let (value, encoding) = ((writing.view)(value), Encoding::Compact);
        let pack = |is_plain| {
            let plain = Plain(value);
            let bytes = encoding.write_value(if is_plain { &plain } else { value })?;
            let (read, notes) = (Values::new(registry.entry(index).value_type()), Notes::default());
            let mut proof = Proof { encoding, is_plain, reading: Some(reading), read };
            notes.is_plain.set(is_plain);
            encoding
                .read_value(&bytes, &notes, &mut |from| {
                    proof.value(from, reading, value, writing, &notes)
                })
                .map_err(|problem| format!("it would not load: {problem}"))?;
            Ok(Self { index, bytes, is_plain })
        };
        pack(false).or_else(|failure| pack(true).map_err(|_: String| failure))
    }

    /// Pushes the value on `into`.
    pub(super) fn unpack(&self, registry: &Registry, into: &mut Values) -> Result<(), String> {
        let reading =
            descriptors(registry)[self.index as usize].reading.expect("`new` has checked");
        let notes = Notes::default();
        notes.is_plain.set(self.is_plain);
        Encoding::Compact.read_value(&self.bytes, &notes, &mut |from| reading.read_from(from, into))
    }
}

/// One try at the values of one type.
struct Proof {
    encoding: Encoding,
    is_plain: bool,
    /// Without it, values are only written.
    reading: Option<Reading>,
    /// Room for the value that comes back.
    read: Values,
}

impl Proof {
    fn section(&mut self, section: &SectionValues<'_>) -> Result<(), String> {
        let (mut all, mut batch) = (section.all(), Vec::new());
        loop {
            batch.clear();
            batch.extend(all.by_ref().take(BATCH).map(|(at, item)| (at, item.value)));
            if batch.is_empty() {
                return Ok(());
            }
            self.batch(section, &batch)?;
        }
    }

    /// `batch` has values of `section`, each with its slot or place.
    fn batch(
        &mut self,
        section: &SectionValues<'_>,
        batch: &[(usize, &dyn Erased)],
    ) -> Result<(), String> {
        let values = batch.iter().map(|it| it.1);
        let written = match self.is_plain {
            true => self.encoding.write_value(&values.map(Plain).collect::<Vec<_>>()),
            false => self.encoding.write_value(&values.collect::<Vec<_>>()),
        }?;
        let Some(reading) = self.reading else { return Ok(()) };
        let (notes, mut failure) = (Notes::default(), None);
        notes.is_plain.set(self.is_plain);
        let read = self.encoding.read_value(&written, &notes, &mut |from| {
            from.items(Hint::Seq, "a list", &mut |mut items| {
                batch.iter().try_for_each(|&(at, value)| {
                    let read = items.read_next(&mut |from| {
                        self.value(from, reading, value, section.writing, &notes)
                    });
                    read.map(drop).inspect_err(|error| {
                        failure = Some(format!("{}{error}", section.place(at)))
                    })
                })
            })
        });
        read.map_err(|problem| format!("it would not load: {}", failure.unwrap_or(problem)))
    }

    /// Reads what has been written of `value`, and compares the two.
    fn value(
        &mut self,
        from: Reader<'_, '_>,
        reading: Reading,
        value: &dyn Erased,
        writing: Writing,
        notes: &Notes,
    ) -> Result<(), ReadError> {
        self.encoding.attempt(from, &mut |from| reading.read_from(from, &mut self.read))?;
        // Only a type that is not told what to expect can take its value for another. The numbers are
        // not compared, nor is a type that passes over its own fields: each may change by design.
        let may_differ = notes.was_untyped.take() || self.is_plain;
        let is_whole = notes.ignored.borrow_mut().drain(..).len() == 0;
        let read = (writing.view)(self.read.last(1));
        if may_differ && is_whole && Tree::shape_of(value) != Tree::shape_of(read) {
            let (value, read) = (text::show(value), text::show(read));
            return Err(Error::custom(format_args!(
                "`{value:.200}` comes back as another value, `{read:.200}`; an untagged enum takes \
                 the first variant that fits"
            )));
        }
        self.read.drop_last();
        Ok(())
    }
}
