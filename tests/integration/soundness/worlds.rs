//! Worlds that lie about where their columns are, or which index a type has.

use super::{Number, Text, refusal, text};
use ecs_core::__private::*;
use ecs_core::prelude::*;
use std::cell::Cell;

thread_local! {
    static LYING: Cell<bool> = const { Cell::new(true) };
}

struct Fields<F: Family> {
    text: F::Of<Text>,
    number: F::Of<Number>,
    twin: F::Of<Text>,
    outside: Box<F::Of<Text>>,
}

struct Never;

impl<B> Updater<B> for Never {}

const TEXT: usize = std::mem::offset_of!(Fields<Columns>, text);
const NUMBER: usize = std::mem::offset_of!(Fields<Columns>, number);

/// A world with these answers for `Text`, which enters the given types in its registry.
macro_rules! world {
    ($world:ident: $index:literal, $offset:expr, |$fields:ident| $field:expr, [$($entered:ty),*]) => {
        struct $world(State<Self>);

        impl Table for $world {
            type Fields<F: Family> = Fields<F>;

            fn fields<F: Family>() -> Fields<F> {
                let (text, number, twin) = (F::make(), F::make(), F::make());
                Fields { text, number, twin, outside: Box::new(F::make()) }
            }
        }

        impl Schema for $world {
            fn __registry() -> &'static Registry<Self> {
                static REGISTRY: OnceLock<Registry<$world>> = OnceLock::new();
                REGISTRY.get_or_init(|| {
                    let mut registry = Registry::new("Forged");
                    $(registry.add::<$entered, _>(Never, None);)*
                    registry.schedule("main", &[]);
                    registry.finish()
                })
            }

            fn __wrap(state: State<Self>) -> Self {
                Self(state)
            }

            fn __state(&self) -> &State<Self> {
                &self.0
            }

            fn __state_mut(&mut self) -> &mut State<Self> {
                &mut self.0
            }
        }

        impl<S: Set> Starts<S> for $world {}

        impl Listed<$world> for Number {
            const INDEX: u32 = 0;
            const OFFSET: usize = NUMBER;
            type Id = End;

            fn field<F: Family>(fields: &Fields<F>) -> &F::Of<Self> {
                &fields.number
            }

            fn field_mut<F: Family>(fields: &mut Fields<F>) -> &mut F::Of<Self> {
                &mut fields.number
            }
        }

        impl Listed<$world> for Text {
            const INDEX: u32 = $index;
            const OFFSET: usize = $offset;
            type Id = B1<End>;

            fn field<F: Family>($fields: &Fields<F>) -> &F::Of<Self> {
                $field
            }

            /// Were this ever called for columns, it could move one.
            fn field_mut<F: Family>(fields: &mut Fields<F>) -> &mut F::Of<Self> {
                assert_ne!(std::any::TypeId::of::<F>(), std::any::TypeId::of::<Columns>());
                &mut fields.text
            }
        }
    };
}

world!(Honest: 1, TEXT, |fields| &fields.text, [Number, Text]);
world!(Outside: 1, TEXT, |fields| &fields.outside, [Number, Text]);
world!(Overlapping: 1, NUMBER, |fields| &fields.text, [Number, Text]);
world!(Unentered: 1, NUMBER, |fields| &fields.text, [Number]);
world!(SharedIndex: 0, TEXT, |fields| &fields.text, [Number]);
world!(Fickle: 1, TEXT, |fields| if LYING.get() { &fields.twin } else { &fields.text }, [Number, Text]);

#[test]
fn an_honest_one_works() {
    let mut world = Honest::new();
    let entity = world.spawn((text("a"), Number(1)));
    world.modify(entity, |text: &mut Text| text.0.push('b'));
    assert_eq!(world.remove(entity), Ok(text("ab")));
    assert!(world.despawn(entity));
}

#[test]
fn a_column_outside_the_world_or_at_another_types_offset_is_refused() {
    assert!(refusal(Outside::new).contains("addr_eq"));
    assert!(refusal(Overlapping::new).contains("addr_eq"));
}

#[test]
fn a_type_that_the_registry_never_saw_is_checked_at_each_use() {
    let mut world = Unentered::new();
    let entity = world.spawn(Number(8));
    assert!(refusal(|| world.get::<Text>(entity)).contains("addr_eq"));
    assert!(refusal(|| world.insert(entity, text("a"))).contains("addr_eq"));
    assert!(refusal(|| world.query_mut::<&mut Text>().count()).contains("addr_eq"));
    assert!(refusal(|| world.spawn_batch([text("a"), text("b")])).contains("addr_eq"));
    assert_eq!(world.get(entity), Some(&Number(8)));
}

#[test]
fn an_answer_that_changes_is_refused_from_then_on() {
    LYING.set(false);
    let mut world = Fickle::new();
    let entity = world.spawn(text("a"));
    let later = (0..9).map(|n| (LYING.set(n > 4), text("b")).1);
    assert!(refusal(|| world.spawn_batch(later)).contains("addr_eq"));
    assert!(refusal(|| world.get::<Text>(entity)).contains("addr_eq"));
    LYING.set(false);
    assert_eq!(world.query::<&Text>().map(|text| &*text.0).collect::<String>(), "abbbbb");
}

#[test]
fn two_types_with_one_index_never_drop_each_others_values() {
    let mut world = SharedIndex::new();
    let entity = world.spawn((text("a"), Number(8)));
    assert!(world.despawn(entity));
    // The text was not found by its index, so it outlives its entity, and is dropped when replaced.
    world.spawn((text("b"), Number(8)));
    assert_eq!(world.query::<&Text>().collect::<Vec<_>>(), [&text("b")]);
}
