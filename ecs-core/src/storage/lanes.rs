//! Four numbers that are worked on at once, and round as they would alone.
//!
//! Left to itself, the compiler vectorised the tests of a spatial index only in part.
#![allow(unsafe_code)]

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
use std::arch::x86_64::*;
use std::ops::{Add, Mul, Sub};

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
#[derive(Clone, Copy)]
pub(crate) struct Lanes(__m128);

#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
#[derive(Clone, Copy)]
pub(crate) struct Lanes([f32; 4]);

/// Defines functions, each by what it does with the numbers of SSE2 and with those of an array.
macro_rules! lanes {
    ($($(#[$doc:meta])* $vis:vis fn $name:ident($($args:tt)*) -> $result:ty = $wide:expr, $plain:expr;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        $vis fn $name($($args)*) -> $result {
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            // SAFETY: the whole build has SSE2, and no instruction here is given an address.
            return unsafe { $wide };
            #[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
            $plain
        }
    )*};
}

impl Lanes {
    #[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
    #[inline(always)]
    fn zip(self, other: Self, each: impl Fn(f32, f32) -> f32) -> Self {
        Self([0, 1, 2, 3].map(|at| each(self.0[at], other.0[at])))
    }

    lanes! {
        pub(crate) fn new(all: [f32; 4]) -> Self = Self(std::mem::transmute::<[f32; 4], __m128>(all)), Self(all);
        pub(crate) fn splat(one: f32) -> Self = Self(_mm_set1_ps(one)), Self([one; 4]);
        pub(crate) fn to_array(self) -> [f32; 4] = std::mem::transmute::<__m128, [f32; 4]>(self.0), self.0;

        /// That of `other` if either is NaN.
        pub(crate) fn max(self, other: Self) -> Self =
            Self(_mm_max_ps(self.0, other.0)), self.zip(other, |a, b| if a > b { a } else { b });

        /// That of `other` if either is NaN.
        pub(crate) fn min(self, other: Self) -> Self =
            Self(_mm_min_ps(self.0, other.0)), self.zip(other, |a, b| if a < b { a } else { b });

        /// The least, of numbers that are not NaN.
        pub(crate) fn least(self) -> f32 = {
            let halves = _mm_min_ps(self.0, _mm_movehl_ps(self.0, self.0));
            _mm_cvtss_f32(_mm_min_ss(halves, _mm_shuffle_ps::<1>(halves, halves)))
        }, self.0.into_iter().fold(f32::INFINITY, f32::min);

        /// A bit for each that is at most `limit`.
        pub(crate) fn at_most(self, limit: Self) -> u32 =
            _mm_movemask_ps(_mm_cmple_ps(self.0, limit.0)).cast_unsigned(),
            (0..4).fold(0, |bits, at| bits | u32::from(self.0[at] <= limit.0[at]) << at);

        /// NaN for each that is at most `limit`.
        pub(crate) fn above(self, limit: Self) -> Self =
            Self(_mm_or_ps(self.0, _mm_cmple_ps(self.0, limit.0))),
            self.zip(limit, |own, limit| if own <= limit { f32::NAN } else { own });

        /// With `first`, and the three numbers after it, in place of the lowest four bits of each.
        pub(crate) fn numbered(self, first: i32) -> Self = {
            let kept = _mm_and_si128(_mm_castps_si128(self.0), _mm_set1_epi32(!15));
            Self(_mm_castsi128_ps(_mm_or_si128(kept, _mm_setr_epi32(first, first + 1, first + 2, first + 3))))
        }, Self([0, 1, 2, 3].map(|at| f32::from_bits(self.0[at].to_bits() & !15 | (first as u32 + at as u32))));
    }
}

macro_rules! operators {
    ($($operator:ident $name:ident $instruction:ident;)*) => {$(
        impl $operator for Lanes {
            type Output = Self;

            lanes! {
                fn $name(self, other: Self) -> Self = Self($instruction(self.0, other.0)), self.zip(other, f32::$name);
            }
        }
    )*};
}

operators! {
    Add add _mm_add_ps;
    Sub sub _mm_sub_ps;
    Mul mul _mm_mul_ps;
}
