//! One game, in each of the places where a macro might stumble.

/// Defines a module for each place, and a test that plays its game.
macro_rules! places {
    ($($(#[$attr:meta])* mod $place:ident { $($item:item)* })*) => {$(
        $(#[$attr])*
        pub mod $place {
            $($item)*

            /// Keeps the game from being dead code.
            pub const PLAY: fn() -> [i32; 3] = play;
        }

        #[test]
        fn $place() {
            assert_eq!($place::PLAY(), crate::game::OUTCOME);
        }
    )*};
}

/// What an engine that builds on ecs-core might offer.
pub mod engine {
    pub use ecs_core as ecs;
}

places! {
    /// Nothing is in scope.
    #[no_implicit_prelude]
    mod without_a_prelude {
        game!(pub,);
    }

    /// Nothing is exported.
    mod private {
        game!(,);
    }

    /// The crate is reached through another path.
    mod re_exported {
        game!(pub(crate), crate = crate::surroundings::engine::ecs);
    }

    /// Every type is local.
    mod in_a_function {
        fn play() -> [i32; 3] {
            game!(,);
            play()
        }
    }

    /// The names that generated code might lean on mean something else.
    #[allow(dead_code, non_camel_case_types, non_upper_case_globals, unused_macros)]
    mod beside_hostile_names {
        struct Result;
        struct Option;
        struct Some;
        struct None;
        struct Ok;
        struct Box;
        struct Vec;
        struct PhantomData;
        struct Entity;
        struct World;
        struct Probe;
        struct W;
        struct T;
        struct ActMe;
        struct bool;
        struct u32;
        struct u64;
        struct usize;
        trait Clone {}
        trait Copy {}
        trait Default {}
        trait Send {}
        trait Sized {}
        mod core {}
        mod std {}
        mod ecs_core {}
        const state: () = ();
        const registry: () = ();
        const value: () = ();
        game!(pub(super),);
    }
}
