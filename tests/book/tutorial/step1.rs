// ANCHOR: main
mod motion;

use ecs_core::prelude::*;
use motion::*;

#[world(attributes = (Position, Velocity), schedule = Movement)]
struct Game;

fn main() -> ecs_core::Result {
    let mut game = Game::new();
    game.spawn((Position { x: 5.0, y: 0.0 }, Velocity { x: 0.0, y: 2.0 }, Movement));
    game.spawn((Position { x: 9.0, y: 0.0 }, Velocity { x: 0.0, y: 2.0 }));

    game.tick(1.5)?;

    for position in game.query::<&Position>() {
        println!("{position:?}");
    }
    Ok(())
}
// ANCHOR_END: main

#[test]
fn prints_what_the_book_shows() {
    main().unwrap();
    crate::output::assert_printed("step1");
}
