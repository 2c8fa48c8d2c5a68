//! The random stream behind `cx.rng()`.

use super::hash::{GOLDEN, scramble};
use std::ops::{Range, RangeInclusive};

/// A stream of pseudo-random numbers that is the same on every platform (SplitMix64).
///
/// [`Cx::rng`](crate::Cx::rng) gives one. With the `rand` feature it implements the `rand` traits.
/// It is not fit for cryptography.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Random(pub(crate) u64);

impl Random {
    /// The stream for `seed`, for host code such as a level generator.
    #[inline]
    pub const fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(GOLDEN);
        scramble(self.0)
    }

    /// A number from 0 up to, but not including, 1.
    #[inline]
    pub fn fraction(&mut self) -> f32 {
        (self.bits() >> 40) as f32 / (1 << 24) as f32
    }

    /// `true` with the given probability.
    #[inline]
    pub fn chance(&mut self, probability: f32) -> bool {
        self.fraction() < probability
    }

    /// A number in `range`: `a..b` of floats or integers, or `a..=b` of integers.
    ///
    /// # Panics
    /// If the range is empty.
    #[inline]
    #[track_caller]
    pub fn range<T>(&mut self, range: impl Sample<T>) -> T {
        range.sample(self).expect("`Random::range` was given an empty range")
    }

    /// One of `items`, or `None` if there are none.
    #[inline]
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get((0..items.len()).sample(self)?)
    }

    /// Puts `items` in a random order. Each order is as likely as any other.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.range(0..=last));
        }
    }
}

/// A range that [`Random::range`] can draw from.
#[diagnostic::on_unimplemented(
    message = "`range` cannot draw a `{T}` from `{Self}`",
    note = "it takes `a..b` of floats or integers, or `a..=b` of integers"
)]
pub trait Sample<T> {
    fn sample(self, random: &mut Random) -> Option<T>;
}

macro_rules! sample_integers {
    ($($int:ty)*) => {$(
        impl Sample<$int> for RangeInclusive<$int> {
            #[inline]
            fn sample(self, random: &mut Random) -> Option<$int> {
                let (low, high) = (*self.start() as i128, *self.end() as i128);
                (low <= high).then(|| {
                    let offset = (u128::from(random.bits()) * (high - low + 1) as u128) >> 64;
                    (low + offset as i128) as $int
                })
            }
        }

        impl Sample<$int> for Range<$int> {
            #[inline]
            fn sample(self, random: &mut Random) -> Option<$int> {
                (self.start..=self.end.checked_sub(1)?).sample(random)
            }
        }
    )*};
}
sample_integers!(i8 i16 i32 i64 isize u8 u16 u32 u64 usize);

macro_rules! sample_floats {
    ($($float:ty)*) => {$(
        impl Sample<$float> for Range<$float> {
            #[inline]
            fn sample(self, random: &mut Random) -> Option<$float> {
                (self.start < self.end).then(|| {
                    let digits = <$float>::MANTISSA_DIGITS;
                    let unit = (random.bits() >> (64 - digits)) as $float / (1_u64 << digits) as $float;
                    let value = self.start * (1.0 - unit) + self.end * unit;
                    // Rounding can land on the excluded end.
                    if self.contains(&value) { value } else { self.start }
                })
            }
        }
    )*};
}
sample_floats!(f32 f64);

#[cfg(feature = "rand")]
impl rand_core::TryRng for Random {
    type Error = std::convert::Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Self::Error> {
        Ok((self.bits() >> 32) as u32)
    }

    fn try_next_u64(&mut self) -> Result<u64, Self::Error> {
        Ok(self.bits())
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Self::Error> {
        for chunk in bytes.chunks_mut(8) {
            chunk.copy_from_slice(&self.bits().to_le_bytes()[..chunk.len()]);
        }
        Ok(())
    }
}
