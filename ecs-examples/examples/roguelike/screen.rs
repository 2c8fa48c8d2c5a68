//! Draws the game as text.

use crate::creatures::Health;
use crate::game::Game;
use crate::items::CarriedBy;
use crate::map::{HEIGHT, Map, Position, WIDTH};
use crate::story::Look;
use ecs_core::{prelude::*, relations::*};

/// The level, with the things that the hero can see, and below it the hero's health and pack.
pub fn draw(Game { dungeon, hero }: &Game) -> String {
    let (Some(&eye), Some(health)) = (dungeon.get::<Position>(*hero), dungeon.get::<Health>(*hero))
    else {
        return String::new();
    };
    let map = dungeon.resource::<Map>();
    let mut rows = [['#'; WIDTH as usize]; HEIGHT as usize];
    let mut put = |at: Position, glyph| rows[at.1 as usize][at.0 as usize] = glyph;
    for &at in &map.floor {
        put(at, if map.in_sight(eye, at) { '.' } else { ' ' });
    }
    let mut things: Vec<_> = dungeon.query::<(&Position, &Look, Option<&Health>)>().collect();
    things.sort_by_key(|(.., health)| health.is_some()); // Creatures stand on top.
    for (&at, look, _) in things.into_iter().filter(|(at, ..)| map.in_sight(eye, **at)) {
        put(at, look.glyph);
    }

    let mut lines: Vec<String> = rows.iter().map(String::from_iter).collect();
    lines.push(format!("Level {}   Health {}/{}", map.depth, health.now, health.max));
    for (number, (item, CarriedBy { equipped })) in (1..).zip(dungeon.sources(*hero)) {
        let name = dungeon.get::<Look>(item).map_or("thing", |look| look.name);
        let note = if *equipped { " (equipped)" } else { "" };
        lines.push(format!("{number}: {name}{note}"));
    }
    lines.join("\n")
}
