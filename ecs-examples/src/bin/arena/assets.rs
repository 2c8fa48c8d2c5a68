//! Where the definitions come from.

use crate::Outcome;
use arena::Arena;
use std::path::Path;

const BUILT_IN: &str = "this build has only its built-in definitions";

#[derive(Default)]
pub struct Assets {}

impl Assets {
    pub fn open(folder: Option<&Path>, _: &mut Arena) -> Outcome<Self> {
        folder.map_or(Ok(Self {}), |_| Err(BUILT_IN.into()))
    }

    pub fn refresh(&mut self, _: &mut Arena) {}

    #[cfg(feature = "window")]
    pub fn problem(&self) -> Option<&str> {
        None
    }
}

pub fn check(_: &Path) -> Outcome<String> {
    Err(BUILT_IN.into())
}
