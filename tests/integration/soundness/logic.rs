//! Behaviors that ask for borrows which no macro would, or hide what they do.

use super::{Number, Text, refusal, text};
use crate::support::Path;
use ecs_core::__private::*;
use ecs_core::prelude::*;

#[event]
struct Poke(Entity);

#[event(game)]
struct Shake;

#[prefab]
struct Litter(Text);

/// A Behavior whose `me` is the raw borrows for its entries. It can spawn, but does not say so.
macro_rules! forge {
    ($name:ident in $world:ident: $access:ty, $peeks:ty, |$wiring:ident| $wire:expr) => {
        struct $name;

        impl Known for $name {
            const FACTS: Facts =
                Facts { generic: false, ..Facts::foreign(stringify!($name), Sort::Behavior) };
        }

        impl Marked for $name {
            type Kind = Plain;
            type Me<'a> = ItemsOf<'a, $access>;
            type Ports<'a> = Stager<'a, Litter>;
            type Peeks<'a> = ItemsOf<'a, $peeks>;
            const REACTS: bool = true;

            fn shorten<'a: 'b, 'b>(ports: Self::Ports<'a>) -> Self::Ports<'b> {
                ports
            }
        }

        impl ecs_core::Component for $name {}
        impl ecs_core::Logic for $name {}
        impl ecs_core::Behavior for $name {}
        impl<E> Subscribes<E> for $name {}
        impl<S: Set, P: Purpose> Fits<$world, S, P> for $name {}

        impl Spawns<Litter> for $name {
            fn port<'a>(ports: &Self::Ports<'a>) -> Stager<'a, Litter> {
                *ports
            }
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
            fn ports(env: Env<'_, $world>) -> Self::Ports<'_> {
                env.stager()
            }

            fn wire<U: Updater<Self>>(registry: &mut Registry<$world>) {
                let $wiring = &mut registry.wiring::<Self, $access, $peeks, U>();
                $wire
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
forge!(Thief in Theft: WritesAll<Text>, Peeks<Text>, |wiring| {
    wiring.peeks::<Text>(Some(Text::clone));
    wiring.on::<Poke>()
});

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
    let mut game = Theft::new();
    let (victim, thief) = (game.spawn(text("victim")), game.spawn(Thief));
    game.send(thief, Poke(victim));
    assert_eq!(
        refusal(|| game.flush()),
        "a type that peeks at what it writes cannot write through a view"
    );
}

forge!(Uncopied in NoCopies: Writes<Text>, Peeks<Text>, |_wiring| ());

impl Update for Uncopied {
    fn update(&mut self, _: Me<Self>, _: &mut Cx<Self>) {}
}

#[world(attributes = Text, schedule = Uncopied)]
struct NoCopies;

#[test]
fn peeking_at_what_is_written_needs_a_way_to_copy_it() {
    let mut game = NoCopies::new();
    game.spawn((text("a"), Uncopied));
    assert!(refusal(|| game.tick(1.0)).contains("must be `Clone`"));
}

// Each entity's call would get the whole column, on several threads at once.
forge!(Greedy in Greed: WritesAll<Text>, (), |wiring| wiring.on::<Shake>());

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

forge!(Smuggler in Smuggling: Reads<Number>, (), |_wiring| ());

impl Update for Smuggler {
    fn update(&mut self, number: Me<Self>, cx: &mut Cx<Self>) {
        cx.spawn(Litter(Text(number.0.to_string())));
    }
}

#[world(attributes = (Text, Number), schedule = Smuggler)]
struct Smuggling;

#[test]
fn undeclared_spawns_on_threads_get_clashing_handles_but_whole_values() {
    let mut game = Path::SHARED.force(Smuggling::new());
    (0..1000).for_each(|_| _ = game.spawn((Number(7), Smuggler)));
    game.tick(1.0).unwrap();
    let texts: Vec<_> = game.query::<&Text>().collect();
    assert!(!texts.is_empty() && texts.iter().all(|text| text.0 == "7"));
}

#[resource]
#[derive(Default)]
struct Ledger(Vec<std::thread::ThreadId>);

// Optional, so that nothing about the entry says that it is the world's one value.
forge!(Clerk in Office: MayWrite<Ledger>, (), |_wiring| ());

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
