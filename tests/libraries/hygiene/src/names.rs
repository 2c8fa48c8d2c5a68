//! Keywords, acronyms and borrowed names as the names of types, and mixed visibility.

use ecs_core::prelude::{Cx, Me, Update, attribute, behavior, world};

macro_rules! attributes {
    ($($name:ident)*) => {$(
        #[attribute]
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        struct $name(u32);
    )*};
}

attributes!(Type Move Gen Crate Super MaxHP AI Größe r#loop Result Entity SumMe);

/// Public, with private Attributes.
#[behavior(reads = (Type, Move, Gen, Crate, Super, MaxHP, AI, Größe, r#loop, Result, Entity, SumMe))]
#[derive(Debug)]
pub struct Sum(pub u32);

impl Update for Sum {
    fn update(&mut self, me: Me<Self>, _: &mut Cx<Self>) {
        let keywords = me.r#type.0 + me.r#move.0 + me.r#gen.0 + me.crate_.0 + me.super_.0;
        let others = me.max_hp.0 + me.ai.0 + me.größe.0 + me.r#loop.0;
        self.0 = keywords + others + me.result.0 + me.entity.0 + me.sum_me.0;
    }
}

/// Public, with private types, and named like the trait that has its methods.
#[world(
    attributes = (Type, Move, Gen, Crate, Super, MaxHP, AI, Größe, r#loop, Result, Entity, SumMe),
    schedule = Sum,
)]
#[derive(Debug)]
pub struct World;

impl World {
    /// Named like a method of the trait.
    #[must_use]
    pub fn spawn() -> Option<u32> {
        use ecs_core::World as Methods;
        let mut world = <Self as Methods>::new();
        let keywords = (Type(1), Move(1), Gen(1), Crate(1), Super(1), r#loop(1));
        let others = (MaxHP(1), AI(1), Größe(1), Result(1), Entity(1), SumMe(1));
        let entity = Methods::spawn(&mut world, (keywords, others, Sum(0)));
        world.tick(1.0).ok()?;
        world.get::<Sum>(entity).map(|sum| sum.0)
    }
}

/// Defines a Behavior from pieces that the caller spells, as an engine's own macro would.
macro_rules! doubler {
    ($name:ident, $field:ident: $ty:ty, $($list:tt)*) => {
        /// Doubles one Attribute.
        #[behavior(crate = $crate::surroundings::engine::ecs, writes = ($field: $ty), $($list)*)]
        #[derive(Debug)]
        pub struct $name;

        impl Update for $name {
            fn update(&mut self, me: Me<Self>, _: &mut Cx<Self>) {
                me.$field.0 *= 2;
            }
        }
    };
}

doubler!(Double, amount: MaxHP, reads = Option<AI>);

/// A type that is on its way out.
#[attribute]
#[deprecated]
#[derive(Debug)]
pub struct Old;

#[test]
fn each_name_gives_its_field() {
    assert_eq!(World::spawn(), Some(12));
}

#[test]
fn a_macro_can_write_a_behavior() {
    use ecs_core::World as _;

    #[world(attributes = (MaxHP, AI), schedule = Double)]
    struct Game;

    let mut game = Game::new();
    let entity = game.spawn((MaxHP(4), Double));
    game.tick(1.0).unwrap();
    assert_eq!(game.get::<MaxHP>(entity).unwrap().0, 8);
}
