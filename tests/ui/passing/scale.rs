//! Wide entities and long lists, at the default recursion limit.

use ecs_core::prelude::*;

macro_rules! wide_game {
    (read: [$($field:ident: $read:ident)*] others: [$($other:ident)*]) => {
        $(#[attribute] struct $read(u32);)*
        $(#[attribute] struct $other(u32);)*

        #[behavior(reads = ($($field: $read),*), writes = Total)]
        struct Sum;

        impl Update for Sum {
            fn update(&mut self, me: Me<Self>, _: &mut Cx<Self>) {
                me.total.0 = 0 $(+ me.$field.0)*;
            }
        }

        #[prefab]
        struct Wide($($read,)* $($other,)* Total, Sum);

        #[world(attributes = ($($read,)* $($other,)* Total), schedule = Sum)]
        struct Game;

        #[test]
        fn an_entity_has_64_attributes_and_a_behavior_reads_30() {
            let mut game = Game::new();
            let entity = game.spawn(Wide($($read(1),)* $($other(100),)* Total(0), Sum));
            game.tick(1.0).unwrap();
            assert_eq!(game.get::<Total>(entity).unwrap().0, 30);
            assert_eq!(0 $(+ game.get::<$other>(entity).unwrap().0)*, 3300);
        }
    };
}

#[attribute]
struct Total(u32);

wide_game! {
    read: [
        a0: A0 a1: A1 a2: A2 a3: A3 a4: A4 a5: A5 a6: A6 a7: A7 a8: A8 a9: A9
        a10: A10 a11: A11 a12: A12 a13: A13 a14: A14 a15: A15 a16: A16 a17: A17 a18: A18 a19: A19
        a20: A20 a21: A21 a22: A22 a23: A23 a24: A24 a25: A25 a26: A26 a27: A27 a28: A28 a29: A29
    ]
    others: [
        B0 B1 B2 B3 B4 B5 B6 B7 B8 B9 B10 B11 B12 B13 B14 B15 B16
        B17 B18 B19 B20 B21 B22 B23 B24 B25 B26 B27 B28 B29 B30 B31 B32
    ]
}
