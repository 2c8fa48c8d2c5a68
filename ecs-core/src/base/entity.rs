//! The handle that names an entity.

use std::fmt;
use std::num::NonZeroU32;

/// A handle to one entity of a world.
///
/// It is 8 bytes, as is `Option<Entity>`. Once the entity is despawned the handle is stale for
/// good: it never names a later entity.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Entity {
    slot: u32,
    /// Always odd. A slot's own generation is even while it is empty, so that one comparison
    /// tells both that the slot is in use and that it holds this entity.
    generation: NonZeroU32,
}

impl Entity {
    /// A handle that is dead in every world, for a field that is filled in later.
    pub const DEAD: Self = Self::new(u32::MAX, u32::MAX);

    #[inline(always)]
    pub(crate) const fn new(slot: u32, generation: u32) -> Self {
        let generation = NonZeroU32::new(generation | 1).unwrap();
        Self { slot, generation }
    }

    #[inline(always)]
    pub(crate) const fn slot(self) -> u32 {
        self.slot
    }

    #[inline(always)]
    pub(crate) const fn generation(self) -> u32 {
        self.generation.get()
    }

    /// The handle as a number, to hash it or to pass it to another library.
    #[inline]
    pub const fn to_bits(self) -> u64 {
        (self.generation.get() as u64) << 32 | self.slot as u64
    }

    /// The handle that [`to_bits`](Self::to_bits) turned into `bits`, or `None` if no handle has
    /// that number.
    #[inline]
    pub const fn from_bits(bits: u64) -> Option<Self> {
        let generation = (bits >> 32) as u32;
        if generation % 2 == 1 { Some(Self::new(bits as u32, generation)) } else { None }
    }
}

/// Written as the slot, `v`, and how many entities have had that slot: `12v1`.
impl fmt::Display for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}v{}", self.slot, self.generation() / 2 + 1)
    }
}

impl fmt::Debug for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Entity({self})")
    }
}
