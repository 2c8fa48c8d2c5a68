//! All that logic can read besides columns.

use super::clock::Clock;
use super::hierarchy::{Children, Hierarchy};
use super::slot_set::SlotSet;
use super::slots::Slots;
use super::sweep::Isa;
use super::type_map::TypeMap;
use crate::base::entity::Entity;

/// Who is alive, how they are linked, and when. None of it changes while logic runs.
pub struct Entities {
    pub(crate) slots: Slots,
    pub(crate) hierarchy: Hierarchy,
    /// The entities that are switched off, or have an ancestor that is. Passes and queries skip them.
    pub(crate) off: SlotSet,
    pub(crate) clock: Clock,
    pub(crate) isa: Isa,
    /// What the engine's extensions keep for this world.
    pub(crate) extension_data: TypeMap,
}

impl Entities {
    pub(crate) fn new() -> Self {
        Self {
            slots: Slots::default(),
            hierarchy: Hierarchy::default(),
            off: SlotSet::default(),
            clock: Clock::default(),
            isa: Isa::detect(),
            extension_data: TypeMap::default(),
        }
    }

    #[inline]
    pub(crate) fn live_slot(&self, entity: Entity) -> Option<u32> {
        if self.slots.contains(entity) { Some(entity.slot()) } else { None }
    }

    /// Whether `entity` is alive, and not off.
    #[inline(always)]
    pub(crate) fn is_enabled(&self, entity: Entity) -> bool {
        self.slots.contains(entity) && !self.off.has(entity.slot())
    }

    #[inline]
    pub(crate) fn parent(&self, child: Entity) -> Option<Entity> {
        self.live_slot(child).and_then(|_| self.hierarchy.parent(child))
    }

    #[inline]
    pub(crate) fn children(&self, parent: Entity) -> Children<'_> {
        self.hierarchy.children(self.live_slot(parent).map(|_| parent))
    }
}
