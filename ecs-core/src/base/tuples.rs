//! Stamps an impl out for each size of tuple.

/// Calls `$make!(A a 0, B b 1, ...)` for tuples of 1 to 16: a type name, a spare name and a field.
macro_rules! for_tuples {
    ($make:ident) => {
        $crate::base::tuples::for_tuples!(@next $make []
            T0 t0 0, T1 t1 1, T2 t2 2, T3 t3 3, T4 t4 4, T5 t5 5, T6 t6 6, T7 t7 7,
            T8 t8 8, T9 t9 9, T10 t10 10, T11 t11 11, T12 t12 12, T13 t13 13, T14 t14 14,
            T15 t15 15,);
    };
    (@next $make:ident [$($done:tt)*]) => {};
    (@next $make:ident [$($done:tt)*] $ty:ident $name:ident $at:tt, $($rest:tt)*) => {
        $make!($($done)* $ty $name $at);
        $crate::base::tuples::for_tuples!(@next $make [$($done)* $ty $name $at,] $($rest)*);
    };
}
pub(crate) use for_tuples;

/// Implements `Copy` without the bounds on type parameters that the derive would add.
macro_rules! copy {
    ([$($generics:tt)*] $ty:ty) => {
        impl<$($generics)*> Clone for $ty {
            #[inline(always)]
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<$($generics)*> Copy for $ty {}
    };
}
pub(crate) use copy;
