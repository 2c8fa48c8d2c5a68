//! The sources that a world has loaded.

use super::source::{Identity, Mark};
use crate::base::hash::{combine, name_key};
use ecs_format::file::File;
use std::collections::HashMap;
use std::sync::Arc;

#[derive(Clone, Default)]
pub(crate) struct Sources {
    /// In the order of their first loads.
    all: Vec<(Identity, Arc<[File]>)>,
    /// The place in `all` of the first source with each mark.
    places: HashMap<Mark, usize>,
}

impl Sources {
    /// The place of the source that has been loaded as `identity`.
    pub(super) fn find(&self, identity: &Identity) -> Option<usize> {
        identity.0.iter().filter_map(|mark| self.places.get(mark).copied()).min()
    }

    pub(super) fn files_of(&self, at: usize) -> &[File] {
        &self.all[at].1
    }

    pub(super) fn files(&self) -> Vec<&File> {
        self.all.iter().flat_map(|(_, files)| files.iter()).collect()
    }

    pub(super) fn checksum(&self) -> u64 {
        let hash = |file: &File| combine(name_key(file.stem()), name_key(&file.text));
        self.files().into_iter().map(hash).fold(0, u64::wrapping_add)
    }

    pub(super) fn push(&mut self, identity: Identity, files: Arc<[File]>) {
        for mark in &identity.0 {
            self.places.entry(mark.clone()).or_insert(self.all.len());
        }
        self.all.push((identity, files));
    }

    /// The same, with `identity` and `files` in the place `at`, or else at the end.
    pub(super) fn with(&self, at: Option<usize>, identity: Identity, files: Arc<[File]>) -> Self {
        let mut all = self.all.clone();
        match at {
            Some(at) => all[at] = (identity, files),
            None => all.push((identity, files)),
        }
        let mut sources = Self::default();
        all.into_iter().for_each(|(identity, files)| sources.push(identity, files));
        sources
    }
}
