//! Typed links between entities, which never dangle.
//! `use ecs_core::relations::*` brings the macro, the events, and the methods for worlds and for `cx`.
//!
//! A link leads from a *source* to a *target*, and has a value of its relation's type.

mod api;
pub(crate) mod linking;
pub(crate) mod table;

pub use crate::engine::notices::UnlinkReason;
pub use api::{CxRelations, Related, RelationRequests, WorldRelations};
pub use ecs_macros::relation;

use super::notice;
use crate::base::dropped::{DropReason, Refusal};
use crate::base::entity::Entity;
use crate::logic::marked::Marked;
use std::fmt;
use std::marker::PhantomData;

/// A type marked [`#[relation]`](macro@relation).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a relation",
    note = "a relation is a struct or enum with `#[relation]` on it"
)]
pub trait Relation: Marked {}

macro_rules! link_events {
    ($($(#[$doc:meta])* $event:ident { $($(#[$field_doc:meta])* reason: $reason:ty = |$notice:ident| $make:expr)? })*) => {$(
        $(#[$doc])*
        ///
        /// A System hears it once, and [`cx.target()`](crate::Cx::target) is the first end that hears it.
        pub struct $event<R> {
            /// Where the link starts.
            pub source: Entity,
            /// Where it ends.
            pub target: Entity,
            $($(#[$field_doc])* pub reason: $reason,)?
            relation: PhantomData<fn() -> R>,
        }

        notice!($event<R: Relation> = |notice| Self {
            source: notice.source,
            target: notice.target,
            $(reason: { let $notice = notice; $make },)?
            relation: PhantomData,
        });

        impl<R> Clone for $event<R> {
            fn clone(&self) -> Self {
                Self { $(reason: <$reason>::clone(&self.reason),)? ..*self }
            }
        }

        impl<R> PartialEq for $event<R> {
            fn eq(&self, other: &Self) -> bool {
                (self.source, self.target) == (other.source, other.target)
                    $(&& <$reason>::eq(&self.reason, &other.reason))?
            }
        }

        impl<R> Eq for $event<R> {}

        impl<R> fmt::Debug for $event<R> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let mut event = f.debug_struct(stringify!($event));
                event.field("source", &self.source).field("target", &self.target);
                $(event.field("reason", &self.reason as &$reason);)?
                event.finish()
            }
        }
    )*};
}

link_events! {
    /// A link has been made. The Behaviors of its source hear it, and then those of its target.
    Linked {}

    /// A link has been cut. The Behaviors of each end that is alive hear it, the source's first.
    Unlinked {
        /// Why.
        reason: UnlinkReason = |notice| notice.reason
    }

    /// A request to link has been dropped. The Behaviors of its source hear it.
    LinkRefused {
        /// `Dead`, `SameEnds`, `Cycle` or `Taken`.
        reason: DropReason = |notice| explain(notice.refusal)
    }
}

/// Why a link has been refused.
pub(crate) fn explain(refusal: Refusal) -> DropReason {
    match refusal {
        Refusal::SameEnds => DropReason::SameEnds,
        Refusal::Cycle => DropReason::Cycle,
        Refusal::Taken => DropReason::Taken,
        _ => DropReason::Dead,
    }
}
