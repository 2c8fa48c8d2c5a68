// ANCHOR: main
mod motion;
mod pilot;
mod screen;

use ecs_core::prelude::*;
use {motion::*, pilot::*, screen::*};

#[world(
    attributes = (Position, Velocity, Glyph),
    resources = (Stick, Screen),
    schedule = (Pilot, Movement, Paint),
)]
struct Game;

fn main() -> ecs_core::Result {
    let mut game = Game::new();
    game.spawn((Position { x: 5.0, y: 0.0 }, Velocity { x: 0.0, y: 2.0 }, Glyph('O'), Movement));
    game.spawn((Position { x: 16.0, y: 13.0 }, Glyph('A'), Pilot { speed: 12.0 }));

    game.resource_mut::<Stick>().0 = 1.0;
    game.tick(1.0)?;

    println!("{}", game.resource::<Screen>().0.join("\n"));
    Ok(())
}
// ANCHOR_END: main

#[test]
fn prints_what_the_book_shows() {
    main().unwrap();
    crate::output::assert_printed("step2");
}
