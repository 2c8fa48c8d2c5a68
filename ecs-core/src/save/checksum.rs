//! The checksums of a world.

use super::Section;
use super::api::Saved;
use super::ledger::Stretch;
use super::write::Document;
use crate::base::hash::{combine, name_key};
use crate::engine::state::State;
use crate::reflect::digest::digest;
use crate::reflect::stack::with_enough_stack;

pub(crate) fn checksum(state: &State) -> u64 {
    with_enough_stack(&|| {
        let document = Document::of(state, 0);
        hash(&document, digest(&document.ledger()))
    })
}

/// A further method on a world that has a [`checksum`](crate::Save::checksum).
pub trait QuickChecksum: Saved {
    /// A hash of the same state, for peers that run one build. Its values may change with the
    /// library's version, so do not store them. It saves about a microsecond for each 256 slots,
    /// which is much in a world of many kinds and few entities.
    fn quick_checksum(&self) -> u64 {
        quick_checksum(&self.__state().state)
    }
}

impl<W: Saved> QuickChecksum for W {}

fn quick_checksum(state: &State) -> u64 {
    with_enough_stack(&|| {
        let document = Document::of(state, 0);
        let mut ledger = document.ledger();
        let slots = ledger.slots.drain(..).fold(0, |all, Stretch { kind, generations }| {
            combine(combine(all, kind), digest_page(&generations))
        });
        hash(&document, combine(digest(&ledger), slots))
    })
}

/// In a checksum, each generation waits for the hash of the one before it. Here none does.
fn digest_page(generations: &[u32]) -> u64 {
    let (lines, _) = generations.as_chunks::<16>();
    let used = (0..).zip(lines).filter(|(_, line)| line.iter().fold(0, |any, it| any | it) != 0);
    let pairs = used.flat_map(|(line, all)| (line * 8..).zip(all.as_chunks().0));
    let digests = pairs.map(|(at, &[a, b])| combine(at, u64::from(a) << 32 | u64::from(b)));
    digests.fold(0, u64::wrapping_add)
}

const SECTION_KEYS: [u64; Section::ALL.len()] = {
    let (mut keys, mut at) = ([0; Section::ALL.len()], 0);
    while at < keys.len() {
        keys[Section::ALL[at] as usize] = name_key(Section::ALL[at].name());
        at += 1;
    }
    keys
};

/// Folds all but the ledger into the hash of that, which is `all`.
fn hash(document: &Document<'_>, mut all: u64) -> u64 {
    let (state, queue) = (document.state, document.outbox.queue.borrow());
    if let Some(topics) = document.topics(|entry| entry.name) {
        all = combine(all, digest(&topics));
    }
    for &index in &state.registry.kept_by_name {
        for &section in document.sections(&queue, index) {
            let Some(values) = document.values(&queue, index, section) else { continue };
            let hash = match (section, values.writing.digest) {
                (Section::Value | Section::Entities, Some(digest)) => {
                    let mut hash = 0;
                    values.column.for_each_run(|slot, run| hash = digest(slot, run, hash));
                    hash
                }
                _ => values.all().fold(0, |all, (_, value)| combine(all, digest(&value))),
            };
            let place = [state.registry.name_key(index), SECTION_KEYS[section as usize]];
            all = place.into_iter().chain([hash]).fold(all, combine);
        }
    }
    all
}
