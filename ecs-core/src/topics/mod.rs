//! Topics that every world has, and that cost it nothing until it uses them.

pub mod lifecycle;
pub mod relations;
pub mod search;
pub(crate) mod states;
pub mod timers;

use crate::engine::hooks::Install;
use crate::engine::schema::Schema;
use crate::logic::cx::Cx;
use crate::logic::marked::Marked;
use crate::mail::timers::Timer;
use crate::world::trial::Requests;

/// What `#[world]` installs in each world.
pub const INSTALL: Install = Install(|registry, _| {
    registry.add_extension(lifecycle::switching::Switching);
    registry.add_extension(states::Machines);
    registry.add_extension(timers::binding::Timing);
});

/// A type that topics add methods to. Other crates cannot name this, so those traits can grow.
pub trait Extended {}

impl<B: Marked> Extended for Cx<'_, B> {}
impl<W: Schema> Extended for Requests<W> {}
impl Extended for Timer {}

/// Implements what lets a built-in event stand under `on`.
macro_rules! notice {
    ($event:ident $(<$about:ident: $sort:ident>)? = |$notice:pat_param| $make:expr) => {
        #[allow(unused_imports, reason = "some are for events that are about a type")]
        const _: () = {
            use crate::base::facts::{About, Facts, Known, Sort};
            use crate::engine::notices::{Happening, Notice};
            use crate::engine::schema::{Audible, Listed, Schema};
            use crate::engine::wiring::{Channel, Channelled, sealed::Sealed};
            use crate::logic::marked::Marked;
            use std::any::TypeId;

            impl$(<$about: Marked>)? Sealed for $event$(<$about>)? {}

            impl$(<$about: Marked>)? Channelled for $event$(<$about>)? {
                const CHANNEL: Channel =
                    Channel::Notice(Happening::$event, [$(Some(TypeId::of::<$about>()),)? None][0]);

                fn of_notice($notice: &Notice) -> Option<Self> {
                    Some($make)
                }
            }

            impl$(<$about: Marked>)? Known for $event$(<$about>)? {
                const FACTS: Facts = {
                    let misfits = [$(match $about::FACTS.sort {
                        Sort::$sort => None,
                        _ => Some(About::$sort),
                    },)? None];
                    Facts::foreign(stringify!($event), Sort::Notice(misfits[0]))
                };
            }

            impl<W: Schema $(, $about: Listed<W>)?> Audible<W> for $event$(<$about>)? {}
        };
    };
}
pub(crate) use notice;
