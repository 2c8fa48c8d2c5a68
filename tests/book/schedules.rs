use ecs_core::prelude::*;

#[behavior]
struct Age(f32);

impl Update for Age {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        self.0 += cx.dt();
    }
}

#[behavior]
struct Animate(f32);

impl Update for Animate {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        self.0 += cx.dt();
    }
}

// ANCHOR: paused
struct Paused;

#[world(schedule = (Age, Animate), schedules = (Paused: Animate))]
struct Game;

#[test]
fn a_pause_stops_the_clock_but_not_the_animation() {
    let mut game = Game::new();
    let torch = game.spawn((Age(0.0), Animate(0.0))); // Each adds up `cx.dt()`.
    game.tick(1.0).unwrap();
    game.run::<Paused>(0.5).unwrap();

    assert_eq!(game.get::<Age>(torch).unwrap().0, 1.0);
    assert_eq!(game.get::<Animate>(torch).unwrap().0, 1.5);
    assert_eq!((game.time(), game.ticks()), (1.0, 1));
}
// ANCHOR_END: paused
