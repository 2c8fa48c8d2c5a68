//! Hand-written impls that would alias a `&mut`, and do not build. Most are stopped by an assertion
//! in a constant, which fires only in a full build, so these cases are doctests. The first of each
//! group builds, which shows that the others fail for their one difference.

macro_rules! query {
    ($fence:literal, $query:literal, $claim:literal) => {
        concat!(
            "```",
            $fence,
            "
            use ecs_core::prelude::*;
            #[attribute] struct A;
            #[world(attributes = A)] struct Game;
            struct Any;
            ",
            $claim,
            "
            Game::new().query_mut::<",
            $query,
            ">().count();\n```"
        )
    };
}

#[doc = query!("", "(&mut A, With<A>)", "impl ecs_core::Disjoint<Game> for Any {}")]
#[doc = query!("compile_fail,E0119", "(&mut A, &A)", "impl ecs_core::Disjoint<Game> for (&mut A, &A) {}")]
struct Queries;

macro_rules! behavior {
    ($fence:literal, $access:literal, $peeks:literal) => {
        concat!(
            "```",
            $fence,
            r#"
            use ecs_core::{__private::*, prelude::*};
            #[attribute] struct A;
            #[attribute] struct Other;
            #[world(attributes = (A, Other), schedule = B)] struct Game;
            struct B;
            type Access = "#,
            $access,
            "; type Peeked = ",
            $peeks,
            r#";
            impl Known for B {
                const FACTS: Facts = Facts::foreign("B", Sort::Behavior);
            }
            impl Marked for B {
                type Kind = Plain;
                type Me<'a> = ();
                type Ports<'a> = ();
                type Peeks<'a> = ();
                fn shorten<'a: 'b, 'b>(_: Self::Ports<'a>) -> Self::Ports<'b> {}
            }
            impl ecs_core::Logic for B {}
            impl Update for B {
                fn update(&mut self, _: Me<Self>, _: &mut Cx<Self>) {}
            }
            impl Assemble<Access, Peeked> for B {
                fn me<'a>(_: ItemsOf<'a, Access>) -> Self::Me<'a> {}
                fn peeks<'a>(_: ItemsOf<'a, Peeked>) -> Self::Peeks<'a> {}
            }
            impl Wired<Game> for B {
                fn ports(_: Env<'_, Game>) {}
                fn wire<U: Updater<Self>>(registry: &mut Registry<Game>) {
                    registry.wiring::<Self, Access, Peeked, U>();
                }
            }
            fn main() {
                Game::new().tick(1.0).unwrap();
            }"#,
            "\n```"
        )
    };
}

#[doc = behavior!("", "(Writes<A>, Reads<Other>)", "Peeks<Other>")]
#[doc = behavior!("compile_fail,E0080", "(Writes<A>, Reads<A>)", "Peeks<Other>")]
#[doc = behavior!("compile_fail,E0080", "(Writes<A>, Reads<B>)", "Peeks<Other>")]
#[doc = behavior!("compile_fail,E0080", "(Writes<A>, Reads<Other>)", "Peeks<B>")]
struct Behaviors;
