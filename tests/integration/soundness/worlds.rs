//! Worlds that lie about which type is in which column.

use super::{Number, Text, refusal, text};
use ecs_core::__private::*;
use ecs_core::prelude::*;
use std::any::TypeId;

/// A world whose registry has the descriptors of `$described`, that says that its columns are of
/// `$claimed`, and that gives `Text` the index `$index`.
macro_rules! world {
    ($world:ident: [$($described:ty),*], [$($claimed:ty),*], $index:literal) => {
        struct $world(TypedState<Self>);

        impl Schema for $world {
            const __COLUMNS: &'static [TypeId] = &[$(TypeId::of::<$claimed>()),*];

            fn __registry() -> &'static Registry {
                const NOTHING: Abilities =
                    Abilities { values: [None; 3], default: None, writing: None, reading: None, copying: None, debug: None };
                static REGISTRY: RegistryCell = RegistryCell::new();
                REGISTRY.get(const {
                    &WorldListing {
                        name: "Forged",
                        types: &[$(TypeListing::new::<Self, Number, _>(
                            Ask::<$described>::DESCRIPTOR,
                            NOTHING,
                            Probe::<Number>::UPDATE,
                        )),*],
                        outputs: &[],
                        transient: &[],
                        schedules: &[("main", &[])],
                        installs: &[],
                    }
                })
            }

            fn __wrap(state: TypedState<Self>) -> Self {
                Self(state)
            }

            fn __state(&self) -> &TypedState<Self> {
                &self.0
            }

            fn __state_mut(&mut self) -> &mut TypedState<Self> {
                &mut self.0
            }
        }

        impl<S: Set> Starts<S> for $world {}

        impl Listed<$world> for Number {
            const INDEX: u32 = 0;
            type Id = End;
        }

        impl Listed<$world> for Text {
            const INDEX: u32 = $index;
            type Id = B1<End>;
        }
    };
}

world!(Honest: [Number, Text], [Number, Text], 1);
world!(Swapped: [Text, Number], [Number, Text], 1);
world!(Short: [Number], [Number, Text], 1);
world!(Doubled: [Number, Text, Text], [Number, Text, Text], 1);
world!(SharedIndex: [Number, Text], [Number, Text], 0);

#[test]
fn an_honest_one_works() {
    let mut world = Honest::new();
    let entity = world.spawn((text("a"), Number(1)));
    world.modify(entity, |text: &mut Text| text.0.push('b'));
    assert_eq!(world.remove(entity), Ok(text("ab")));
    assert!(world.despawn(entity));
}

#[test]
fn columns_that_differ_from_those_claimed_are_refused() {
    assert!(refusal(Swapped::new).contains("other types"));
    assert!(refusal(Short::new).contains("other types"));
    assert!(refusal(Doubled::new).contains("each type once"));
}

#[test]
fn a_type_at_another_types_index_is_refused_at_each_use() {
    let mut world = SharedIndex::new();
    let entity = world.spawn(Number(8));
    let refusals = [
        refusal(|| world.get::<Text>(entity)),
        refusal(|| world.insert(entity, text("a"))),
        refusal(|| world.modify(entity, |text: &mut Text| text.0.clear())),
        refusal(|| world.remove::<Text>(entity)),
        refusal(|| world.query_mut::<&mut Text>().count()),
        refusal(|| world.spawn_batch([text("a"), text("b")])),
    ];
    assert!(refusals.iter().all(|message| message.contains("not in the column")), "{refusals:?}");
    assert_eq!(world.get(entity), Some(&Number(8)));
}
