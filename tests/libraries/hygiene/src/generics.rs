//! Generic types, with their bounds spelt either way.

use ecs_core::prelude::*;
use ecs_core::{LocalEvent, PlainAttribute, Prefab};
use std::marker::PhantomData;

/// The length of a [`Stock`].
pub const SIZE: usize = 2;

/// Bounds in the list, with defaults and a constant.
#[attribute(watched)]
#[derive(Clone, Debug, PartialEq)]
pub struct Stock<T: Copy + Default = u8, const N: usize = SIZE>(pub [T; N]);

/// Bounds in a `where` clause, on a type that holds itself.
#[attribute]
#[derive(Debug)]
pub enum Chain<T>
where
    T: Copy,
{
    /// One value, and the rest.
    Link(T, Box<Self>),
    /// No more.
    End,
}

/// Something to copy.
#[attribute]
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mark(pub u8);

/// A generic event.
#[event]
#[derive(Clone, Debug, Default)]
pub struct Gain<T>(pub T);

/// A generic prefab.
#[prefab]
#[derive(Debug, Default)]
pub struct Holder<A: PlainAttribute>(pub A);

/// Has a bare type parameter under each key that takes one.
#[behavior(reads = A, peeks = A, inserts = A, posts = E, spawns = P)]
#[derive(Debug)]
pub struct Spread<A, E: LocalEvent + Clone, P>(pub E, pub Entity, pub PhantomData<fn() -> (A, P)>)
where
    A: PlainAttribute + Clone,
    P: Prefab + Default;

impl<A, E, P> Update for Spread<A, E, P>
where
    A: PlainAttribute + Clone,
    E: LocalEvent + Clone,
    P: Prefab + Default,
{
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        if cx.peek::<A>(self.1).is_none() {
            cx.insert(self.1, me.a.clone());
        }
        cx.post(self.0.clone());
        cx.apply(cx.entity(), P::default());
    }
}

/// Writes a generic instance.
#[behavior(writes = Stock<T, SIZE>, on = Gain<T>)]
#[derive(Debug)]
pub struct Gather<T: Copy + Default + PartialEq>(pub PhantomData<T>);

impl<T: Copy + Default + PartialEq + 'static> On<Gain<T>> for Gather<T> {
    fn on(&mut self, gain: &Gain<T>, mut me: Me<Self>, _: &mut Cx<Self>) {
        me.stock.modify(|stock| stock.0[0] = gain.0);
    }
}

/// Has no bounds, though its handler does.
#[behavior(on = Gain<u8>)]
#[derive(Debug)]
pub struct Total<T>(pub T);

impl<T: std::ops::AddAssign<u8> + 'static> On<Gain<u8>> for Total<T> {
    fn on(&mut self, gain: &Gain<u8>, _: Me<Self>, _: &mut Cx<Self>) {
        self.0 += gain.0;
    }
}

/// Names an Attribute through a trait.
pub trait Kit {
    /// The Attribute.
    type Badge;
}

impl Kit for () {
    type Badge = Mark;
}

/// Reads through a projection.
#[behavior(reads = <() as Kit>::Badge)]
#[derive(Debug)]
pub struct Show(pub u8);

impl Update for Show {
    fn update(&mut self, me: Me<Self>, _: &mut Cx<Self>) {
        self.0 = me.badge.0;
    }
}

/// Lists instances.
#[world(
    attributes = (Stock, Stock<u32, SIZE>, Chain<u8>, Mark),
    events = Gain<u8>,
    schedule = (Show, Spread<Mark, Gain<u8>, Holder<Mark>>, Gather<u8>, Total<u8>),
)]
#[derive(Debug)]
pub struct Game;

#[test]
fn instances_are_types_of_their_own() {
    let mut game = Game::new();
    let other = game.spawn(Chain::Link(1, Box::new(Chain::End)));
    let spread = Spread::<Mark, _, Holder<Mark>>(Gain(5), other, PhantomData);
    let stocks = (Stock([0_u8; 2]), Stock([9_u32; 2]));
    let entity = game.spawn((stocks, Mark(3), Show(0), spread, Gather(PhantomData), Total(1)));
    game.tick(1.0).unwrap();
    assert_eq!(game.get::<Stock>(entity), Some(&Stock([5, 0])));
    assert_eq!(game.get::<Stock<u32>>(entity), Some(&Stock([9, 9])));
    assert_eq!(game.get::<Total<u8>>(entity).unwrap().0, 6);
    assert_eq!(game.get::<Show>(entity).unwrap().0, 3);
    assert_eq!((game.get(other), game.get(entity)), (Some(&Mark(3)), Some(&Mark(0))));
}
