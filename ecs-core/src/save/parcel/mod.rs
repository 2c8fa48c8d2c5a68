//! Some entities on their way from one world to another of its type, or to the same one.

mod pack;
mod unpack;

use super::proof::Packed;
use crate::base::entity::Entity;
use crate::mail::request::Header;
use crate::mail::terms::Part;
use crate::mail::timers::{Repeat, Timer};
use crate::topics::states::Current;

/// All its handles are those of the world that it comes from.
pub(super) struct Parcel {
    /// Those that have no parent among the members.
    roots: Vec<Entity>,
    /// Parents first, and children in their order.
    members: Vec<Member>,
    /// Each with its source and target, in the order made.
    links: Vec<([Entity; 2], Packed)>,
    /// In the order set.
    timers: Vec<Alarm>,
    /// Whether it stays in its world, and so keeps what leads to other entities.
    stays: bool,
}

struct Member {
    entity: Entity,
    kind: u64,
    parent: Option<Entity>,
    is_switched_off: bool,
    /// By index.
    parts: Vec<Packed>,
    states: Option<Current>,
}

/// A timer that is aimed at a member.
struct Alarm {
    timer: Timer,
    header: Header,
    event: Packed,
    due: f64,
    /// The time up to which it has run.
    time: f64,
    repeat: Option<Repeat>,
    /// The Behaviors that it is bound to.
    owners: Vec<(Entity, Part)>,
}
