//! Many small kinds that share one Attribute.

use ecs_core::prelude::*;

use crate::data::{digest, total, with_kinds};
use crate::harness::Case;
use crate::rows::PER_KIND;

#[attribute]
struct Shared(f32);

#[behavior(writes = Shared)]
struct CountUp;

impl Update for CountUp {
    fn update(&mut self, me: Me<Self>, _: &mut Cx<Self>) {
        me.shared.0 += 1.0;
    }
}

macro_rules! declare {
    ($($kind:ident)*) => {
        $(
            #[attribute]
            #[allow(dead_code, reason = "stored and never read")]
            struct $kind(f32);
        )*

        #[world(attributes = (Shared $(, $kind)*), schedule = CountUp)]
        struct Game;

        fn populate(game: &mut Game) {
            $(let _ = game.spawn_batch((0..PER_KIND).map(|_| ($kind(0.0), Shared(0.0), CountUp)));)*
        }
    };
}
with_kinds!(declare);

pub fn case() -> Case {
    let mut game = one_thread!(Game);
    populate(&mut game);
    Case::new(
        game,
        |game| {
            tick!(game);
        },
        |game| total(game.query::<&Shared>().map(|shared| digest(&[&[shared.0]]))),
    )
}
