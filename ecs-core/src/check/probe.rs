//! Questions about a type that get an answer, not an error, when it lacks a trait.
//!
//! An inherent constant is chosen over a trait's constant of the same name when the bounds of its
//! impl hold. In generic code that is decided from the bounds in scope, so the answer can be "no"
//! for a type that has the trait.

use crate::base::facts::{Facts, Known, PartFacts, Sort};
use crate::base::sets::{No, Yes};
use crate::engine::schema::{Schema, Wired};
use crate::logic::Update;
use crate::logic::builtin::{Attached, Changed, Detached};
use crate::logic::declared::{Despawns, Disables, IsGuarded, Parents};
use crate::logic::marked::Marked;
use crate::logic::roles::Logic;
use crate::logic::searchable::{Indexed, IsSpatial};
use crate::logic::staging::{Stage, Stager, TypeList};
use std::cell::{Cell, LazyCell, OnceCell, RefCell, UnsafeCell};
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::marker::PhantomData;
use std::sync::{self, atomic, mpsc};

pub struct Probe<T: ?Sized>(PhantomData<T>);

/// What a probe finds in a type that is not marked.
pub const UNMARKED: Facts = Facts::foreign("", Sort::Unmarked);

/// The answers for a type without the trait in question.
pub trait Otherwise<T: ?Sized> {
    const FACTS: Facts = UNMARKED;
    const PART: PartFacts = PartFacts { facts: UNMARKED, needs: &[], parts: &[] };
    const FIRST: Facts = UNMARKED;
    const LAST: Facts = UNMARKED;
    const INNERMOST: Facts = UNMARKED;
    const THREAD_SAFE: bool = false;
    const UPDATE: PhantomData<No> = PhantomData;
    const UPDATES: bool = false;
    const REACTS: bool = false;
    const IS_UNIT: bool = false;
    const IS_LOGIC: Option<&'static str> = None;
    const IS_GUARDED: Option<&'static str> = None;
    const IS_SPATIAL: Option<&'static str> = None;
    const IS_INDEXED: Option<&'static str> = None;
    const DESPAWNS: Option<&'static str> = None;
    const PARENTS: Option<&'static str> = None;
    const DISABLES: Option<&'static str> = None;
    const SAME: bool = false;
    const HAS_DEFAULT: bool = false;
    const IS_CLONE: bool = false;
    const STAGED: TypeList = TypeList::All(&[]);
    const CHECKS: () = ();
}

impl<T: ?Sized> Otherwise<T> for Probe<T> {}

/// As [`Otherwise`], for answers that need a sized type.
pub trait OtherwiseSized<T> {
    fn stage(_: T, _: &mut Stager<'_>) {}
}

impl<T> OtherwiseSized<T> for Probe<T> {}

impl<T: Known> Probe<T> {
    pub const FACTS: Facts = T::FACTS;
}

impl<T: Marked> Probe<T> {
    pub const PART: PartFacts = PartFacts::of::<T>();
    pub const IS_UNIT: bool = T::UNIT.is_some();
    pub const REACTS: bool = T::REACTS;
}

impl<W: Schema, T: Wired<W>> Probe<(W, T)> {
    pub const CHECKS: () = <T as Wired<W>>::CHECKS;
}

/// Each answer names the trait, and what to do instead of implementing it.
macro_rules! rights {
    ($($question:ident: $right:ident = $remedy:literal,)*) => {$(
        impl<T: $right> Probe<T> {
            pub const $question: Option<&'static str> =
                Some(concat!("`impl ", stringify!($right), "`; take it out, and ", $remedy));
        }
    )*};
}

rights! {
    IS_LOGIC: Logic = "move the logic into a `#[behavior]`",
    IS_GUARDED: IsGuarded = "write `#[attribute(guarded)]`",
    IS_SPATIAL: IsSpatial = "write `#[attribute(spatial)]`",
    IS_INDEXED: Indexed = "write `#[attribute(indexed)]`",
    DESPAWNS: Despawns = "declare `despawns` on a Behavior or System",
    PARENTS: Parents = "declare `parents` on a Behavior or System",
    DISABLES: Disables = "declare `disables` on a Behavior or System",
}

impl<T: Update> Probe<T> {
    pub const UPDATE: PhantomData<Yes> = PhantomData;
    pub const UPDATES: bool = true;
}

impl<T: Default> Probe<T> {
    pub const HAS_DEFAULT: bool = true;
}

impl<T: Clone> Probe<T> {
    pub const IS_CLONE: bool = true;
}

impl<T: Stage> Probe<T> {
    pub const STAGED: TypeList = T::TYPES;

    #[inline(always)]
    pub fn stage(part: T, stager: &mut Stager<'_>) {
        part.stage(stager);
    }
}

impl<T: Send + Sync + ?Sized> Probe<T> {
    pub const THREAD_SAFE: bool = true;
}

impl<T> Probe<(T, T)> {
    pub const SAME: bool = true;
}

impl Known for Attached {
    const FACTS: Facts = Facts::foreign("Attached", Sort::Lifecycle);
}

impl Known for Detached {
    const FACTS: Facts = Facts::foreign("Detached", Sort::Lifecycle);
}

impl<T: Marked> Known for Changed<T> {
    const FACTS: Facts = Facts {
        id: T::FACTS.id,
        ..Facts::foreign(T::FACTS.name, Sort::Changed(T::HOOKS.equal.is_some()))
    };
}

/// Finds a marked type or a back door inside standard containers, which an alias may hide from the
/// macros. `Way` says where to look in a container of two types, and whether to stop at a door.
pub trait Holds<Way> {
    const FOUND: Facts;
}

pub enum First {}
pub enum Last {}
/// As `Last`, and through doors.
pub enum Innermost {}

impl<T: Holds<First> + ?Sized> Probe<T> {
    pub const FIRST: Facts = T::FOUND;
}

impl<T: Holds<Last> + ?Sized> Probe<T> {
    pub const LAST: Facts = T::FOUND;
}

impl<T: Holds<Innermost> + ?Sized> Probe<T> {
    pub const INNERMOST: Facts = T::FOUND;
}

macro_rules! look_inside {
    ($way:ty: $([$($generics:tt)*] $container:ty),* $(,)?) => {$(
        impl<$($generics)*> Holds<$way> for $container where T: Holds<$way> {
            const FOUND: Facts = T::FOUND;
        }
    )*};
}

look_inside! { Way:
    [Way, T: ?Sized] Box<T>, [Way, T: ?Sized] sync::Arc<T>, [Way, T: ?Sized] sync::Weak<T>,
    [Way, T: ?Sized] &T, [Way, T: ?Sized] &mut T, [Way, T: ?Sized] PhantomData<T>,
    [Way, T] Option<T>, [Way, T] Vec<T>, [Way, T] VecDeque<T>, [Way, T] LinkedList<T>,
    [Way, T] BinaryHeap<T>, [Way, T] BTreeSet<T>, [Way, T, S] HashSet<T, S>, [Way, T] [T],
    [Way, T, const N: usize] [T; N], [Way, T] (T,), [Way, T] std::pin::Pin<T>,
    [Way, T] std::mem::ManuallyDrop<T>, [Way, T: smallvec::Array] smallvec::SmallVec<T>,
}
look_inside! { First:
    [T, B] (T, B), [T, B, C] (T, B, C), [T, B] Result<T, B>, [T, B] BTreeMap<T, B>,
    [T, B, S] HashMap<T, B, S>,
}
look_inside! { Last:
    [A, T] (A, T), [A, B, T] (A, B, T), [A, T] Result<A, T>, [A, T] BTreeMap<A, T>,
    [A, T, S] HashMap<A, T, S>,
}
look_inside! { Innermost:
    [A, T] (A, T), [A, T, C] (A, T, C), [A, T] BTreeMap<A, T>, [A, T, S] HashMap<A, T, S>,
    [T: ?Sized] sync::Mutex<T>, [T: ?Sized] sync::RwLock<T>, [T] sync::OnceLock<T>,
    [T, F] sync::LazyLock<T, F>, [T] mpsc::Sender<T>, [T] mpsc::SyncSender<T>,
}

macro_rules! doors {
    ($thread_safe:literal: $([$($generics:tt)*] $door:ty = $name:expr),* $(,)?) => {$(
        impl<$($generics)*> Holds<First> for $door {
            const FOUND: Facts = Facts::foreign($name, Sort::Door($thread_safe));
        }

        impl<$($generics)*> Holds<Last> for $door {
            const FOUND: Facts = <Self as Holds<First>>::FOUND;
        }
    )*};
}

doors! { false:
    [T: ?Sized] std::rc::Rc<T> = "Rc", [T: ?Sized] std::rc::Weak<T> = "rc::Weak",
    [T: ?Sized] Cell<T> = "Cell", [T: ?Sized] RefCell<T> = "RefCell", [T] OnceCell<T> = "OnceCell",
    [T, F] LazyCell<T, F> = "LazyCell", [T: ?Sized] UnsafeCell<T> = "UnsafeCell",
    [T] mpsc::Receiver<T> = "Receiver",
}
doors! { true:
    [T: ?Sized] sync::Mutex<T> = "Mutex", [T: ?Sized] sync::RwLock<T> = "RwLock",
    [T] sync::OnceLock<T> = "OnceLock", [T, F] sync::LazyLock<T, F> = "LazyLock",
    [] sync::Condvar = "Condvar", [] sync::Once = "Once", [] sync::Barrier = "Barrier",
    [T] mpsc::Sender<T> = "Sender", [T] mpsc::SyncSender<T> = "SyncSender",
    [] atomic::AtomicBool = "AtomicBool", [T] atomic::AtomicPtr<T> = "AtomicPtr",
    [] atomic::AtomicU8 = "AtomicU8", [] atomic::AtomicI8 = "AtomicI8",
    [] atomic::AtomicU16 = "AtomicU16", [] atomic::AtomicI16 = "AtomicI16",
    [] atomic::AtomicU32 = "AtomicU32", [] atomic::AtomicI32 = "AtomicI32",
    [] atomic::AtomicUsize = "AtomicUsize", [] atomic::AtomicIsize = "AtomicIsize",
}
#[cfg(target_has_atomic = "64")]
doors! { true: [] atomic::AtomicU64 = "AtomicU64", [] atomic::AtomicI64 = "AtomicI64" }
