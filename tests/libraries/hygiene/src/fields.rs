//! Fields that are allowed, however their types are spelt. They only have to compile.
#![allow(missing_docs, missing_debug_implementations, clippy::type_complexity)]
#![allow(clippy::upper_case_acronyms)]

use ecs_core::prelude::*;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::sync::Mutex;

pub use shadowed::*;

mod shadowed {
    pub struct HP;
    pub struct RGB;
    pub const SIDE: usize = 3;
}

pub struct Grid<T, const N: usize>(pub [T; N]);

/// Hides the `HP` of the glob import.
#[attribute]
pub struct HP(pub u32);

macro_rules! byte {
    () => {
        u8
    };
}

#[attribute]
pub struct Plain {
    pub text: Cow<'static, str>,
    pub slice: &'static [(u8, Entity)],
    pub by_macro: (byte!(), Vec<byte!()>),
    pub capitals: (Grid<RGB, SIDE>, Grid<shadowed::HP, { SIDE + 1 }>),
    pub projected: <Vec<u8> as IntoIterator>::Item,
    pub tree: BTreeMap<String, Self>,
    pub foreign: Vec<std::ffi::c_int>,
}

/// A signature may mention anything but a Behavior or System of another name.
#[behavior]
pub struct Callbacks {
    pub own: fn(&mut Self, Me<'_, Self>, &mut Cx<'_, Self>),
    pub lock: fn(&Mutex<u8>, &str, &dyn Send) -> !,
    pub bound: for<'a> fn(Cow<'a, str>) -> &'a HP,
    pub closure: Box<dyn Fn(&HP, &[u8]) -> Option<HP> + Send + Sync>,
    pub bound_closure: Box<dyn for<'a> Fn(Cow<'a, str>) + Send + Sync + 'static>,
    pub items: Box<dyn Iterator<Item = HP> + Send + Sync>,
    pub copies: Vec<HP>,
}

#[event]
pub enum Never {}

#[attribute]
pub struct Tagged<T: ?Sized, const N: usize>(pub PhantomData<fn(&T)>, pub Grid<RGB, N>);

#[attribute]
pub struct Items<I: Iterator>(pub Vec<I::Item>);

macro_rules! list_of {
    ($name:ident, $ty:ty) => {
        #[resource]
        pub struct $name(pub Vec<$ty>, pub $ty);
    };
}

list_of!(Palette, RGB);

#[world(attributes = (Plain, Tagged<str, SIDE>, Items<std::ops::Range<u8>>), events = Never)]
pub struct Game;

/// Constants may be any expression.
#[attribute]
pub struct Computed<const N: usize = { if SIDE > 2 { 1 } else { 2 } }> {
    pub chosen: [[u8; if SIDE > 2 { 1 } else { 2 }]; match SIDE {
        3 => 1,
        _ => 2,
    }],
    pub block: Grid<
        u8,
        {
            let side = SIDE;
            side * side
        },
    >,
    pub indexed: Option<[u8; [1, 2][1]]>,
}

#[event]
#[repr(u8)]
pub enum Numbered {
    First = if SIDE > 2 { 1 } else { 2 },
    Second([u8; const { SIDE }]) = {
        let next = 4;
        next + 1
    },
}

#[behavior(reads = (grid: Tiles<[u8; if SIDE > 2 { 1 } else { 2 }]>))]
pub struct Survey;

#[attribute]
pub struct Tiles<T>(pub T);
