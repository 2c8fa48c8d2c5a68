use ecs_core::Timer;
use ecs_core::prelude::*;

// ANCHOR: fuse
#[event]
struct Light;

#[event]
struct Douse;

#[event]
struct Explode;

#[behavior(on = (Light, Douse), posts = Explode)]
struct Fuse(Option<Timer>);

impl On<Light> for Fuse {
    fn on(&mut self, _: &Light, _: Me<Self>, cx: &mut Cx<Self>) {
        self.0.get_or_insert_with(|| cx.post_after(3.0, Explode));
    }
}

impl On<Douse> for Fuse {
    fn on(&mut self, _: &Douse, _: Me<Self>, cx: &mut Cx<Self>) {
        if let Some(timer) = self.0.take() {
            cx.cancel(timer);
        }
    }
}

#[world(events = (Light, Douse), outputs = Explode, schedule = Fuse)]
struct Game;

#[test]
fn only_the_dry_bomb_explodes() {
    let mut game = Game::new();
    let (dry, wet) = (game.spawn(Fuse(None)), game.spawn(Fuse(None)));
    game.send(dry, Light);
    game.send(wet, Light);
    game.send_after(1.0, wet, Douse);
    game.flush().unwrap();

    game.tick(2.0).unwrap();
    assert_eq!(game.drain::<Explode>().count(), 0);
    game.tick(1.0).unwrap();
    assert!(game.drain::<Explode>().map(|(bomb, _)| bomb).eq([Some(dry)]));
}
// ANCHOR_END: fuse
