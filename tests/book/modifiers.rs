use ecs_core::prelude::*;
use ecs_core::relations::*;

// ANCHOR: stat
/// Leads from a ring, an aura or a spell to each entity whose speed it changes.
#[relation(many)]
#[derive(Clone, Copy)]
enum Hastens {
    Plus(f32),
    Times(f32),
}

#[attribute]
struct Speed {
    base: f32,
    now: f32,
}

#[behavior(writes = Speed, peeks = Hastens)]
struct ModifySpeed;

impl Update for ModifySpeed {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        let (mut sum, mut factor) = (me.speed.base, 1.0);
        for (_, &modifier) in cx.sources::<Hastens>(cx.entity()) {
            match modifier {
                Hastens::Plus(amount) => sum += amount,
                Hastens::Times(times) => factor *= times,
            }
        }
        me.speed.now = sum * factor;
    }
}
// ANCHOR_END: stat

// ANCHOR: spell
/// Leads from a spell to its caster, without whom it ends.
#[relation(despawn_with_target)]
struct CastBy;

#[event]
struct Fade;

#[behavior(on = (Attached, Fade), posts = Fade, despawns)]
struct Lasts(f32);

impl On<Attached> for Lasts {
    fn on(&mut self, _: &Attached, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.post_after(self.0, Fade);
    }
}

impl On<Fade> for Lasts {
    fn on(&mut self, _: &Fade, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.despawn(cx.entity());
    }
}
// ANCHOR_END: spell

#[world(attributes = Speed, relations = (Hastens, CastBy), events = Fade, schedule = (Lasts, ModifySpeed))]
struct Game;

#[test]
fn modifiers_stack_and_end_with_their_sources() -> ecs_core::Result {
    let mut game = Game::new();
    let speed_after =
        |game: &mut Game, hero, dt| game.tick(dt).map(|()| game.get::<Speed>(hero).unwrap().now);
    // ANCHOR: use
    let hero = game.spawn((Speed { base: 4.0, now: 4.0 }, ModifySpeed));
    let (boots, witch) = (game.spawn(()), game.spawn(()));
    game.link(boots, hero, Hastens::Plus(2.0))?;
    for seconds in [3.0, 60.0] {
        let curse = game.spawn(Lasts(seconds));
        game.link(curse, witch, CastBy)?;
        game.link(curse, hero, Hastens::Times(0.5))?;
    }
    assert_eq!(speed_after(&mut game, hero, 1.0)?, 1.5);
    assert_eq!(speed_after(&mut game, hero, 2.0)?, 3.0); // One curse has run out.
    game.despawn(witch);
    assert_eq!(speed_after(&mut game, hero, 1.0)?, 6.0);
    // ANCHOR_END: use
    Ok(())
}
