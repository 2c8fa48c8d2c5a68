//! Behaviors that ask for borrows which no macro would, or hide what they do.

use super::{Number, Text, refusal, text};
use crate::support::Path;
use ecs_core::__private::*;
use ecs_core::prelude::*;
use std::marker::PhantomData;

#[event]
struct Poke(Entity);

#[event(game)]
struct Shake;

#[prefab]
struct Litter(Text);

/// A Behavior whose `me` is the raw borrows for its entries. It claims ports that it lacks.
macro_rules! forge {
    ($name:ident in $world:ident: $access:ty, $peeks:ty $(, on $event:ty)*) => {
        struct $name;

        impl Known for $name {
            const FACTS: Facts =
                Facts { generic: false, ..Facts::foreign(stringify!($name), Sort::Behavior) };
        }

        impl Marked for $name {
            type Kind = Plain;
            type Me<'a> = ItemsOf<'a, $access>;
            type Peeks<'a> = ItemsOf<'a, $peeks>;
            const REACTS: bool = true;
        }

        impl ecs_core::Component for $name {}
        impl ecs_core::Logic for $name {}
        impl ecs_core::Behavior for $name {}
        impl<E> Subscribes<E> for $name {}
        impl<S: Set, P: Purpose> Fits<$world, S, P> for $name {}

        impl Spawns<Litter> for $name {
            const PORT: usize = 0;
        }

        impl Posts<Shake> for $name {
            const PORT: usize = 0;
        }

        impl Assemble<$access, $peeks> for $name {
            fn me<'a>(items: ItemsOf<'a, $access>) -> Self::Me<'a> {
                items
            }

            fn peeks<'a>(items: ItemsOf<'a, $peeks>) -> Self::Peeks<'a> {
                items
            }
        }

        impl Wired<$world> for $name {
            fn __wiring<U: Updates<Self>>() -> &'static Wiring {
                const {
                    let signature = Signature::<Self, $access, $peeks>::NEW;
                    &Wiring {
                        update: signature.update(PhantomData::<U>),
                        handlers: &[$(signature.on::<$event>()),*],
                        ports: &[Port::inserts::<Text>()],
                        ..Wiring::NONE
                    }
                }
            }
        }

        impl Bundle<$world> for $name {
            type Added<S: Set> = S;
            const KIND: u64 = 0;
            const PLAIN: bool = true;

            fn unpack(self, sink: &mut impl Sink<$world>) {
                sink.part(self);
            }

            fn inspect(&mut self, _: &mut impl Inspect<$world>) {}
        }
    };
}

// Only a Behavior's own value is copied for its peeks, but a view can write any entity's.
forge!(Thief in Theft: WritesAll<Text>, Peeks<Text>, on Poke);

impl PeeksAt<Text> for Thief {
    fn peek<'a>(peeks: &Self::Peeks<'a>) -> Peek<'a, Text> {
        *peeks
    }
}

impl On<Poke> for Thief {
    fn on(&mut self, poke: &Poke, mut texts: Me<Self>, cx: &mut Cx<Self>) {
        let peeked: &str = &cx.peek::<Text>(poke.0).unwrap().0;
        *texts.get_mut(poke.0).unwrap() = text("gone");
        assert_eq!(peeked, "victim");
    }
}

#[world(attributes = Text, events = Poke, schedule = Thief)]
struct Theft;

#[test]
fn a_view_cannot_write_what_is_peeked_at() {
    assert!(refusal(Theft::new).contains("must write it on its own entity"));
}

#[attribute]
struct Unique(#[expect(dead_code, reason = "it is only dropped")] String);

forge!(Uncopied in NoCopies: Writes<Unique>, Peeks<Unique>);

impl Update for Uncopied {
    fn update(&mut self, _: Me<Self>, _: &mut Cx<Self>) {}
}

#[world(attributes = (Text, Unique), schedule = Uncopied)]
struct NoCopies;

#[test]
fn peeking_at_what_is_written_needs_a_way_to_copy_it() {
    let mut game = NoCopies::new();
    game.spawn((Unique("a".into()), Uncopied));
    assert!(refusal(|| game.tick(1.0)).contains("`Clone`"));
}

macro_rules! aliasing {
    ($($name:ident in $world:ident: $access:ty, $peeks:ty;)*) => {
        $(
            forge!($name in $world: $access, $peeks);

            impl Update for $name {
                fn update(&mut self, _: Me<Self>, _: &mut Cx<Self>) {}
            }

            #[world(attributes = Text, schedule = $name)]
            struct $world;
        )*

        #[test]
        fn a_type_that_is_written_is_borrowed_once() {
            $(assert!(refusal($world::new).contains("stands twice"), stringify!($name));)*
        }
    };
}

aliasing! {
    ReadsItsWrite in First: (Writes<Text>, Reads<Text>), ();
    WritesTwice in Second: (Writes<Text>, MayWrite<Text>), ();
    ReadsItself in Third: Reads<ReadsItself>, ();
    PeeksAtItself in Fourth: (), Peeks<PeeksAtItself>;
}

forge!(Stranger in Abroad: Reads<Number>, ());

impl Update for Stranger {
    fn update(&mut self, _: Me<Self>, _: &mut Cx<Self>) {}
}

#[world(attributes = Text, schedule = Stranger)]
struct Abroad;

#[test]
fn a_type_that_the_world_lacks_cannot_be_borrowed() {
    assert_eq!(refusal(Abroad::new), "a world lists all that its types use");
}

// Each entity's call would get the whole column, on several threads at once.
forge!(Greedy in Greed: WritesAll<Text>, (), on Shake);

impl Update for Greedy {
    fn update(&mut self, mut texts: Me<Self>, _: &mut Cx<Self>) {
        join(&mut texts).for_each(|(_, text)| text.0.push('!'));
    }
}

impl On<Shake> for Greedy {
    fn on(&mut self, _: &Shake, texts: Me<Self>, cx: &mut Cx<Self>) {
        self.update(texts, cx);
    }
}

#[world(attributes = Text, events = Shake, schedule = Greedy)]
struct Greed;

#[test]
fn a_pass_never_lends_a_whole_column() {
    let mut game = Path::SHARED.force(Greed::new());
    (0..1000).for_each(|_| _ = game.spawn((text("a"), Greedy)));
    game.post(Shake);
    game.tick(1.0).unwrap();
    assert!(game.query::<&Text>().all(|text| text.0 == "a"));
}

forge!(Smuggler in Smuggling: Reads<Number>, ());

impl Update for Smuggler {
    fn update(&mut self, number: Me<Self>, cx: &mut Cx<Self>) {
        match number.0 {
            0 => drop(cx.spawn(Litter(text("a")))),
            _ => cx.post(Shake),
        }
    }
}

#[world(attributes = (Text, Number), events = Shake, schedule = Smuggler)]
struct Smuggling;

#[test]
fn a_port_that_is_missing_or_of_another_type_takes_nothing() {
    for (number, message) in [(0, "index out of bounds"), (1, "not of the type")] {
        let mut game = Path::SHARED.force(Smuggling::new());
        (0..1000).for_each(|_| _ = game.spawn((Number(number), Smuggler)));
        assert!(refusal(|| game.tick(1.0)).contains(message));
        game.flush().unwrap();
        assert_eq!((game.len(), game.query::<&Text>().count()), (1000, 0));
    }
}

#[resource]
#[derive(Default)]
struct Ledger(Vec<std::thread::ThreadId>);

// Optional, so that nothing about the entry says that it is the world's one value.
forge!(Clerk in Office: MayWrite<Ledger>, ());

impl Update for Clerk {
    fn update(&mut self, ledger: Me<Self>, _: &mut Cx<Self>) {
        let ledger = ledger.unwrap();
        ledger.0.push(std::thread::current().id());
        // Gives any other thread the time to join in.
        std::thread::sleep(std::time::Duration::from_micros(100));
    }
}

#[world(attributes = Text, resources = Ledger, schedule = Clerk)]
struct Office;

#[test]
fn a_step_that_writes_a_resource_stays_on_one_thread() {
    let mut game = Path::SHARED.force(Office::new());
    (0..300).for_each(|_| _ = game.spawn(Clerk));
    game.tick(1.0).unwrap();
    assert_eq!(game.resource::<Ledger>().0, [std::thread::current().id(); 300]);
}
