//! Hand-written impls that would alias a `&mut`, and do not build. Some would be stopped only by a
//! full build, so these cases are doctests. The first of each group builds, which shows that the
//! others fail for their one difference.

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

macro_rules! sealed {
    ($fence:literal, $code:literal) => {
        concat!(
            "```",
            $fence,
            "
            use ecs_core::{__private::*, prelude::*};
            #[attribute] struct A;
            #[behavior(reads = A)] struct B;
            struct Mine;
            ",
            $code,
            "\n```"
        )
    };
}

// What a signature borrows is told by traits that only this crate can implement.
#[doc = sealed!("", "let _ = Signature::<B, (Reads<A>,), ()>::NEW;")]
#[doc = sealed!("compile_fail,E0599", "let _ = Signature::<B, (Mine,), ()>::NEW;")]
#[doc = sealed!("compile_fail,E0451", "let _ = Port { ty: std::any::TypeId::of::<A>(), posts: true };")]
struct Signatures;
