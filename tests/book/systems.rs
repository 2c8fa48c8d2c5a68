use ecs_core::prelude::*;

#[attribute]
#[derive(Debug, PartialEq)]
struct Velocity(f32);

#[attribute]
struct Drag(f32);

#[attribute]
struct Anchored;

// ANCHOR: join
#[resource]
struct Wind(f32);

#[system(reads = (Wind, Drag, Anchored), writes = Velocity)]
struct Blow;

impl Update for Blow {
    fn update(&mut self, mut me: Me<Self>, cx: &mut Cx<Self>) {
        let loose = join((&mut me.velocity, maybe(&me.drag), without(&me.anchored)));
        for (_entity, (velocity, drag, ())) in loose {
            velocity.0 += me.wind.0 * drag.map_or(1.0, |drag| drag.0) * cx.dt();
        }
    }
}
// ANCHOR_END: join

// ANCHOR: target
#[event]
struct Bump(Entity);

#[system(writes = Velocity, on = Bump)]
struct Bounce;

impl On<Bump> for Bounce {
    fn on(&mut self, bump: &Bump, mut me: Me<Self>, cx: &mut Cx<Self>) {
        if let Some(target) = cx.target()
            && let Some((a, b)) = me.velocity.get_pair_mut(target, bump.0)
        {
            std::mem::swap(a, b);
        }
    }
}
// ANCHOR_END: target

#[world(
    attributes = (Velocity, Drag, Anchored),
    resources = Wind,
    events = Bump,
    schedule = (Blow, Bounce),
)]
struct Game;

#[test]
fn wind_moves_the_loose_and_bumps_swap_velocities() {
    let mut game = Game::with(Wind(2.0));
    let ball = game.spawn(Velocity(0.0));
    let kite = game.spawn((Velocity(0.0), Drag(3.0)));
    let post = game.spawn((Velocity(0.0), Anchored));
    game.tick(1.0).unwrap();
    game.send(ball, Bump(kite));
    game.flush().unwrap();
    assert_eq!([ball, kite, post].map(|e| game.get::<Velocity>(e).unwrap().0), [6.0, 2.0, 0.0]);
}
