// ANCHOR: main
mod collision;
mod damage;
mod game;
mod motion;
mod pilot;
mod prefabs;
mod screen;
mod spawning;

use ecs_core::prelude::*;

fn main() -> ecs_core::Result {
    let (mut game, _ship) = game::start(3);
    for _ in 0..200 {
        game.post(spawning::Fire);
        game.tick(game::STEP)?;
    }
    println!("{}", game.resource::<screen::Screen>().0.join("\n"));
    println!("score: {}", game.resource::<damage::Score>().0);
    Ok(())
}
// ANCHOR_END: main

#[test]
fn prints_what_the_book_shows() {
    main().unwrap();
    crate::output::assert_printed("step4");
}
