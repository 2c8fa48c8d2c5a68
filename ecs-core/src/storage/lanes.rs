//! Eight numbers that are worked on at once, and round as they would alone.
//!
//! Left to itself, the compiler vectorised the tests of a spatial index only in part.
#![allow(unsafe_code)]

use super::sweep::Isa;
use std::array::from_fn;

pub(crate) const LANES: usize = 8;

/// The instructions that a processor has for it. A value of the type proves that it has them.
pub(crate) trait Lanes: Copy {
    type Floats: Copy;

    fn load(self, all: &[f32; LANES]) -> Self::Floats;
    fn splat(self, one: f32) -> Self::Floats;
    fn to_array(self, all: Self::Floats) -> [f32; LANES];
    fn add(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    fn sub(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    fn square(self, all: Self::Floats) -> Self::Floats;
    /// That of `b` where either is NaN.
    fn max(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    /// That of `b` where either is NaN.
    fn min(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    /// The least of numbers that are not NaN, in every lane.
    fn least(self, all: Self::Floats) -> Self::Floats;
    /// A bit for each that is at most `limit`.
    fn at_most(self, all: Self::Floats, limit: Self::Floats) -> u8;
    /// With NaN in each lane whose label is `label`.
    fn strike(self, all: Self::Floats, labels: &[u32; LANES], label: u32) -> Self::Floats;
    /// Those of `all` that have a bit, in order, and then any.
    fn pack(self, all: &[u32; LANES], bits: u8) -> [u32; LANES];
}

/// Work that is compiled once for each sort of [`Lanes`], with all that is inlined into it.
pub(crate) trait Job {
    fn run<L: Lanes>(self, lanes: L);
}

#[inline(always)]
pub(crate) fn run(isa: Isa, job: impl Job) {
    #[cfg(target_arch = "x86_64")]
    if isa.is_wide() {
        // SAFETY: `Isa` has found these features.
        return unsafe { wide::run(job) };
    }
    _ = isa;
    run_plainly(job);
}

#[inline(never)]
fn run_plainly(job: impl Job) {
    job.run(Plain);
}

/// For each set of bits, the places of those that are set.
static PLACES: [[u8; LANES]; 256] = {
    let (mut table, mut at) = ([[0; LANES]; 256], 0);
    while at < 256 * LANES {
        let (bits, place) = (at / LANES, at % LANES);
        table[bits][(bits & ((1 << place) - 1)).count_ones() as usize] = place as u8;
        at += 1;
    }
    table
};

/// Defines methods that are always inlined.
macro_rules! methods {
    ($(fn $name:ident($($args:tt)*) -> $result:ty = $body:expr;)*) => {$(
        #[inline(always)]
        fn $name($($args)*) -> $result {
            $body
        }
    )*};
}

#[derive(Clone, Copy)]
struct Plain;

impl Lanes for Plain {
    type Floats = [f32; LANES];

    methods! {
        fn load(self, all: &[f32; LANES]) -> Self::Floats = *all;
        fn splat(self, one: f32) -> Self::Floats = [one; LANES];
        fn to_array(self, all: Self::Floats) -> [f32; LANES] = all;
        fn add(self, a: Self::Floats, b: Self::Floats) -> Self::Floats = from_fn(|at| a[at] + b[at]);
        fn sub(self, a: Self::Floats, b: Self::Floats) -> Self::Floats = from_fn(|at| a[at] - b[at]);
        fn square(self, all: Self::Floats) -> Self::Floats = from_fn(|at| all[at] * all[at]);
        fn max(self, a: Self::Floats, b: Self::Floats) -> Self::Floats =
            from_fn(|at| if a[at] > b[at] { a[at] } else { b[at] });
        fn min(self, a: Self::Floats, b: Self::Floats) -> Self::Floats =
            from_fn(|at| if a[at] < b[at] { a[at] } else { b[at] });
        fn least(self, all: Self::Floats) -> Self::Floats =
            [all.into_iter().fold(f32::INFINITY, f32::min); LANES];
        fn at_most(self, all: Self::Floats, limit: Self::Floats) -> u8 =
            (0..LANES).fold(0, |bits, at| bits | u8::from(all[at] <= limit[at]) << at);
        fn strike(self, all: Self::Floats, labels: &[u32; LANES], label: u32) -> Self::Floats =
            from_fn(|at| if labels[at] == label { f32::NAN } else { all[at] });
        fn pack(self, all: &[u32; LANES], bits: u8) -> [u32; LANES] =
            PLACES[usize::from(bits)].map(|place| all[usize::from(place) % LANES]);
    }
}

#[cfg(target_arch = "x86_64")]
mod wide {
    use super::{Job, LANES, Lanes, PLACES};
    use std::arch::x86_64::*;
    use std::mem::transmute;

    #[derive(Clone, Copy)]
    struct Avx2;

    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    pub(super) fn run(job: impl Job) {
        job.run(Avx2);
    }

    macro_rules! instructions {
        ($(fn $name:ident($($args:tt)*) -> $result:ty = $body:expr;)*) => {
            methods! {$(
                // SAFETY: only `run` makes an `Avx2`. No instruction here is given an address, and
                // any bits are a value of each type here.
                fn $name($($args)*) -> $result = unsafe { $body };
            )*}
        };
    }

    impl Lanes for Avx2 {
        type Floats = __m256;

        instructions! {
            fn load(self, all: &[f32; LANES]) -> __m256 = transmute::<[f32; LANES], __m256>(*all);
            fn splat(self, one: f32) -> __m256 = _mm256_set1_ps(one);
            fn to_array(self, all: __m256) -> [f32; LANES] = transmute::<__m256, [f32; LANES]>(all);
            fn add(self, a: __m256, b: __m256) -> __m256 = _mm256_add_ps(a, b);
            fn sub(self, a: __m256, b: __m256) -> __m256 = _mm256_sub_ps(a, b);
            fn square(self, all: __m256) -> __m256 = _mm256_mul_ps(all, all);
            fn max(self, a: __m256, b: __m256) -> __m256 = _mm256_max_ps(a, b);
            fn min(self, a: __m256, b: __m256) -> __m256 = _mm256_min_ps(a, b);
            fn least(self, all: __m256) -> __m256 = {
                let all = _mm256_min_ps(all, _mm256_permute2f128_ps::<1>(all, all));
                let all = _mm256_min_ps(all, _mm256_permute_ps::<0b01_00_11_10>(all));
                _mm256_min_ps(all, _mm256_permute_ps::<0b10_11_00_01>(all))
            };
            fn at_most(self, all: __m256, limit: __m256) -> u8 =
                _mm256_movemask_ps(_mm256_cmp_ps::<_CMP_LE_OQ>(all, limit)) as u8;
            fn strike(self, all: __m256, labels: &[u32; LANES], label: u32) -> __m256 = {
                let labels = transmute::<[u32; LANES], __m256i>(*labels);
                let struck = _mm256_cmpeq_epi32(labels, _mm256_set1_epi32(label.cast_signed()));
                _mm256_or_ps(all, _mm256_castsi256_ps(struck))
            };
            fn pack(self, all: &[u32; LANES], bits: u8) -> [u32; LANES] = {
                let places = _mm_cvtsi64_si128(i64::from_le_bytes(PLACES[usize::from(bits)]));
                let all = transmute::<[u32; LANES], __m256i>(*all);
                let packed = _mm256_permutevar8x32_epi32(all, _mm256_cvtepu8_epi32(places));
                transmute::<__m256i, [u32; LANES]>(packed)
            };
        }
    }
}
