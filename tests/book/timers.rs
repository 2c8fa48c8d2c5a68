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

// ANCHOR: repeat
use ecs_core::timers::*;

#[event]
#[derive(Clone)]
struct Sting;

#[behavior(on = Attached, posts = Sting)]
struct Poisoned;

impl On<Attached> for Poisoned {
    fn on(&mut self, _: &Attached, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.post_every(0.25, Sting).bind(cx);
    }
}
// ANCHOR_END: repeat

#[test]
fn poison_stings_until_it_is_cured() {
    #[world(outputs = Sting, schedule = Poisoned)]
    struct Swamp;

    let mut swamp = Swamp::new();
    let hero = swamp.spawn(Poisoned);
    swamp.tick(1.0).unwrap();
    swamp.remove::<Poisoned>(hero).unwrap();
    swamp.tick(1.0).unwrap();
    assert_eq!(swamp.drain::<Sting>().count(), 4);
}
