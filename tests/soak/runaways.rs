//! Loops that run all the way to the default limits.

use ecs_core::Error;
use ecs_core::prelude::*;

#[event]
struct Local;

#[event(game)]
struct Global;

/// Answers each event with this many more.
#[behavior(on = (Local, Global), posts = (Local, Global))]
struct Echo(u8);

impl On<Local> for Echo {
    fn on(&mut self, _: &Local, _: Me<Self>, cx: &mut Cx<Self>) {
        (0..self.0).for_each(|_| cx.post(Local));
    }
}

impl On<Global> for Echo {
    fn on(&mut self, _: &Global, _: Me<Self>, cx: &mut Cx<Self>) {
        (0..self.0).for_each(|_| cx.post(Global));
    }
}

#[world(events = (Local, Global), schedule = Echo)]
struct Game;

/// The limit at which the loop is cut.
fn cut(local: bool, answers: u8, others: usize, their_answers: u8) -> &'static str {
    let mut game = Game::new();
    let first = game.spawn(Echo(answers));
    game.spawn_batch((0..others).map(|_| Echo(their_answers)));
    if local {
        game.send(first, Local)
    } else {
        game.post(Global)
    }
    let Err(Error::Runaway(runaway)) = game.flush() else { panic!("the loop was not cut") };
    runaway.limit
}

#[test]
fn an_endless_local_loop() {
    assert_eq!(cut(true, 1, 0, 0), "depth");
}

#[test]
fn a_doubling_local_loop() {
    assert_eq!(cut(true, 2, 0, 0), "depth");
}

#[test]
fn an_endless_game_level_loop_with_100_000_listeners() {
    assert_eq!(cut(false, 1, 100_000, 0), "calls");
}

#[test]
fn a_doubling_game_level_loop() {
    assert_eq!(cut(false, 1, 1, 1), "depth");
}

#[test]
fn a_game_level_loop_in_which_100_000_listeners_all_answer() {
    assert_eq!(cut(false, 1, 100_000, 1), "requests");
}
