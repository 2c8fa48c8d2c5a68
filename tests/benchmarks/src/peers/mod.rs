//! The other libraries, each written in the fastest way that it allows.

mod bevy;
mod bevy_events;
mod evenio;
mod gecs;
mod hecs;
mod shipyard;
mod sparsey;

use crate::suite::Contestant;
use crate::target::{BEVY, HECS};

pub const ALL: [Contestant; 6] = [
    Contestant { name: BEVY, build: bevy::build },
    Contestant { name: HECS, build: hecs::build },
    Contestant { name: "shipyard", build: shipyard::build },
    Contestant { name: "sparsey", build: sparsey::build },
    Contestant { name: "gecs", build: gecs::build },
    Contestant { name: "evenio", build: evenio::build },
];

/// What sets the fragmented row's kinds apart.
#[expect(dead_code, reason = "the values are stored and never read")]
mod kinds {
    macro_rules! declare {
        ($($kind:ident)*) => { crate::components::components! { $($kind(f32))* } };
    }
    crate::data::with_kinds!(declare);
}
