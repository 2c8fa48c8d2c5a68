//! Meteors, the game of the tutorial.

// ANCHOR: main
mod collision;
mod damage;
mod game;
mod motion;
mod pilot;
mod prefabs;
mod screen;
mod spawning;

use crossterm::event::{self, KeyCode, KeyEventKind};
use crossterm::{cursor, execute, terminal};
use ecs_core::prelude::*;
use std::io::{Write, stdout};
use std::ops::ControlFlow;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};
use {damage::*, game::*, pilot::Stick, screen::Screen, spawning::Fire};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn press(game: &mut Game, key: KeyCode) -> ControlFlow<()> {
    match key {
        KeyCode::Left => game.resource_mut::<Stick>().0 = -1.0,
        KeyCode::Right => game.resource_mut::<Stick>().0 = 1.0,
        KeyCode::Down => game.resource_mut::<Stick>().0 = 0.0,
        KeyCode::Char(' ') => game.post(Fire),
        KeyCode::Char('q' | 'c') | KeyCode::Esc => return ControlFlow::Break(()),
        _ => {}
    }
    ControlFlow::Continue(())
}

fn play(game: &mut Game, ship: Entity) -> Result {
    while let Some(&Hull(hull)) = game.get(ship) {
        let rows = game.resource::<Screen>().0.join("\r\n");
        let score = game.resource::<Score>().0;
        write!(stdout(), "{}{rows}\r\n hull {hull}  score {score}", cursor::MoveTo(0, 0))?;
        stdout().flush()?;

        let next_tick = Instant::now() + Duration::from_secs_f32(STEP);
        while event::poll(next_tick.saturating_duration_since(Instant::now()))? {
            if let event::Event::Key(key) = event::read()?
                && key.kind != KeyEventKind::Release
                && press(game, key.code).is_break()
            {
                return Ok(());
            }
        }
        game.tick(STEP)?;
    }
    Ok(())
}

fn main() -> Result {
    let (mut game, ship) = start(SystemTime::now().duration_since(UNIX_EPOCH)?.as_secs());
    game.tick(0.0)?; // Paints the first picture.

    terminal::enable_raw_mode()?;
    execute!(stdout(), terminal::EnterAlternateScreen, cursor::Hide)?;
    let played = play(&mut game, ship);
    execute!(stdout(), cursor::Show, terminal::LeaveAlternateScreen)?;
    terminal::disable_raw_mode()?;

    println!("You scored {}.", game.resource::<Score>().0);
    played
}
// ANCHOR_END: main

// ANCHOR: tests
#[test]
fn a_bullet_destroys_the_meteor_above_the_ship() {
    let (mut game, ship) = start(0);
    let meteor = game.spawn(prefabs::Meteor::new(16.0, 2.0));
    let _ = press(&mut game, KeyCode::Char(' '));
    for _ in 0..20 {
        game.tick(STEP).unwrap();
    }
    assert!(!game.contains(meteor));
    assert_eq!(game.resource::<Score>().0, 10);
    assert_eq!(game.get(ship), Some(&Hull(3)));
}

#[test]
fn one_seed_gives_one_game() {
    let ticks_survived = |seed| {
        let (mut game, ship) = start(seed);
        while game.contains(ship) {
            game.tick(STEP).unwrap();
        }
        game.ticks()
    };
    assert_eq!(ticks_survived(1), ticks_survived(1));
    assert_ne!(ticks_survived(1), ticks_survived(2));
}
// ANCHOR_END: tests

#[test]
fn keys_steer_stop_and_quit() {
    let (mut game, ship) = start(0);
    for (key, x) in [(KeyCode::Left, 10.0), (KeyCode::Down, 10.0), (KeyCode::Right, 16.0)] {
        assert!(press(&mut game, key).is_continue());
        game.tick(0.5).unwrap();
        assert_eq!(game.get::<motion::Position>(ship).unwrap().x, x);
    }
    assert!(press(&mut game, KeyCode::Esc).is_break());
}
