//! Hashing that is the same on every platform. Saves and replays depend on these exact results.

/// 2^64 divided by the golden ratio: the step of the SplitMix64 generator.
pub(crate) const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;

/// The output function of SplitMix64: a bijection in which each input bit moves each output bit.
#[inline(always)]
pub(crate) const fn scramble(mut x: u64) -> u64 {
    x = (x ^ (x >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    x = (x ^ (x >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    x ^ (x >> 31)
}

/// Folds `word` into `key`. The order of words matters.
#[inline(always)]
pub(crate) const fn combine(key: u64, word: u64) -> u64 {
    scramble(key.wrapping_add(GOLDEN).rotate_left(23) ^ word)
}

/// The key of a name.
pub const fn name_key(name: &str) -> u64 {
    let bytes = name.as_bytes();
    let mut key = 0xCBF2_9CE4_8422_2325_u64;
    let mut at = 0;
    while at < bytes.len() {
        key = (key ^ bytes[at] as u64).wrapping_mul(0x0100_0000_01B3);
        at += 1;
    }
    scramble(key)
}

/// A map for keys that the library makes itself. Nothing may depend on its iteration order.
pub(crate) type Map<K, V> = rustc_hash::FxHashMap<K, V>;
