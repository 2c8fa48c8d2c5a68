// ANCHOR: main
mod collision;
mod damage;
mod motion;
mod pilot;
mod screen;

use ecs_core::prelude::*;
use {collision::*, damage::*, motion::*, pilot::*, screen::*};

#[world(
    attributes = (Position, Velocity, Glyph, Side, Hull),
    resources = (Stick, Screen, Score),
    events = (Hit, Destroyed),
    schedule = (Pilot, Movement, Collide, Breakable, Bounty, Paint),
)]
struct Game;

fn main() -> ecs_core::Result {
    let mut game = Game::new();
    let ship = game.spawn((Position { x: 16.0, y: 13.0 }, Side::Player, Hull(3), Breakable));
    let meteor = game.spawn((
        (Position { x: 16.0, y: 10.0 }, Velocity { x: 0.0, y: 2.0 }, Movement),
        (Side::Sky, Hull(1), Breakable, Bounty(10)),
    ));

    for _ in 0..3 {
        game.tick(0.5)?;
        let (hull, score) = (game.get::<Hull>(ship), game.resource::<Score>().0);
        println!("ship: {hull:?}, meteor alive: {}, score: {score}", game.contains(meteor));
    }
    Ok(())
}
// ANCHOR_END: main

#[test]
fn prints_what_the_book_shows() {
    main().unwrap();
    crate::output::assert_printed("step3");
}
