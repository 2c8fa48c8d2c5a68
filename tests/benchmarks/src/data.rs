//! The inputs that every contestant gets, and the checksums of what it makes of them.

pub const DT: f32 = 1.0 / 60.0;
pub const FULL_HEALTH: i32 = 100;
pub const CRITICAL_HEALTH: i32 = 25;
pub const HEAT: f32 = 3.0;
pub const TRANSFORM: [f32; 16] = [1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1.];

// Starting values are cheap to compute, since the spawning rows time them too.

#[inline]
pub fn position(id: usize) -> [f32; 3] {
    [id as u32 as f32, (id % 128) as f32, 0.0]
}

#[inline]
pub fn velocity(id: usize) -> [f32; 3] {
    [1.0, (id % 8) as f32, -2.0]
}

pub const ROTATION: [f32; 3] = [0.0, 1.0, 0.0];
pub const ACCELERATION: [f32; 3] = [0.5, 0.25, -0.5];
pub const TURN: [f32; 3] = [0.1, 0.2, 0.3];

/// Calls a macro with the names of the fragmented row's kinds.
macro_rules! with_kinds {
    ($then:ident) => {
        $then! {
            K0 K1 K2 K3 K4 K5 K6 K7 K8 K9 K10 K11 K12 K13 K14 K15 K16 K17 K18 K19 K20 K21 K22 K23
            K24 K25
        }
    };
}
pub(crate) use with_kinds;

/// Scrambles a number (the SplitMix64 finaliser).
#[inline]
pub fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

/// `count` different numbers below `limit`, in random order.
pub fn sample(count: usize, limit: usize, seed: u64) -> Vec<usize> {
    let mut numbers: Vec<usize> = (0..limit).collect();
    for index in 0..count {
        let roll = mix(mix(seed).wrapping_add(index as u64)) as usize;
        numbers.swap(index, index + roll % (limit - index));
    }
    numbers[..count].to_vec()
}

/// A random tenth of the handles.
pub fn tenth<H: Copy>(handles: &[H]) -> impl Iterator<Item = H> {
    sample(handles.len() / 10, handles.len(), 1).into_iter().map(|index| handles[index])
}

/// The events row's targets and amounts. Half of a volley heals, and the next volley does the
/// opposite, so health keeps crossing the critical mark however long the row runs.
pub struct Volleys<H> {
    volleys: [Vec<(H, i32)>; 2],
    fired: usize,
}

impl<H: Copy> Volleys<H> {
    pub fn new(handles: &[H], hits: usize) -> Self {
        let volleys = [1, -1].map(|sign| {
            let hit = |roll: u64| {
                let amount = (roll >> 32) % (2 * FULL_HEALTH as u64 + 1);
                (
                    handles[roll as u32 as usize % handles.len()],
                    sign * (amount as i32 - FULL_HEALTH),
                )
            };
            (0..hits as u64).map(mix).map(hit).collect()
        });
        Self { volleys, fired: 0 }
    }

    pub fn fire(&mut self) -> &[(H, i32)] {
        self.fired += 1;
        &self.volleys[self.fired % 2]
    }
}

/// The checksum of one entity's numbers.
pub fn digest(parts: &[&[f32]]) -> u64 {
    parts.iter().copied().flatten().fold(0, |hash, value| mix(hash ^ u64::from(value.to_bits())))
}

/// Combines entities' checksums, whatever their order.
pub fn total(digests: impl Iterator<Item = u64>) -> u64 {
    digests.fold(0, u64::wrapping_add)
}

/// Folds positions into one number, at next to no cost beyond reading them.
#[inline]
pub fn absorb(sum: u32, [x, y, z]: [f32; 3]) -> u32 {
    sum.wrapping_add(x.to_bits() ^ y.to_bits() ^ z.to_bits())
}

/// What one hit of the mixed events' row is.
#[derive(Clone, Copy)]
pub enum Hit {
    Damage(i32),
    Heal(i32),
    Taunt,
}

impl Hit {
    /// Half are damage, a quarter heal and a quarter taunt.
    #[inline]
    pub fn of(amount: i32) -> Self {
        match amount {
            0.. => Self::Damage(amount),
            _ if amount % 2 == 0 => Self::Heal(-2 * amount),
            _ => Self::Taunt,
        }
    }
}

/// How much of each blow the entity `id` of the mixed events' row blocks, if it has a shield.
pub fn shield(id: usize) -> Option<i32> {
    id.is_multiple_of(3).then_some(5)
}

/// The checksum of an entity of that row. Libraries roll differently, so it only counts that one did.
pub fn digest_fighter(health: i32, scares: u32, stagger: f32) -> u64 {
    digest(&[&[health as f32, scares as f32, stagger.ceil()]])
}
