use ecs_core::prelude::*;
use std::marker::PhantomData;

struct Fire;
struct Ice;

#[attribute]
struct Mana(u32);

#[resource]
#[derive(Default)]
struct Haste(f32);

// ANCHOR: lists
#[attribute]
struct Cooldown<Spell>(f32, PhantomData<Spell>);

#[behavior(
    reads = Haste,
    writes = (fire: Cooldown<Fire>, ice: Option<Cooldown<Ice>>, #[cfg(test)] Mana),
)]
struct Recover;

impl Update for Recover {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        let elapsed = (1.0 + me.haste.0) * cx.dt();
        me.fire.0 -= elapsed;
        if let Some(ice) = me.ice {
            ice.0 -= elapsed;
        }
    }
}
// ANCHOR_END: lists

#[world(attributes = (Cooldown<Fire>, Cooldown<Ice>, Mana), resources = Haste, schedule = Recover)]
struct Game;

#[test]
fn instances_of_a_generic_type_are_distinct() {
    let mut game = Game::new();
    let (fire, ice) = (Cooldown::<Fire>(3.0, PhantomData), Cooldown::<Ice>(5.0, PhantomData));
    let mage = game.spawn((fire, ice, Mana(1), Recover));
    game.tick(1.0).unwrap();
    assert_eq!(game.get::<Cooldown<Fire>>(mage).unwrap().0, 2.0);
    assert_eq!(game.get::<Cooldown<Ice>>(mage).unwrap().0, 4.0);
    assert_eq!(game.get::<Mana>(mage).unwrap().0, 1);
}
