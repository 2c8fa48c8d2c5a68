//! Tests of the arena game: its features one by one, whole games, and the program.

mod combat;
mod enemies;
mod games;
mod items;
mod program;
mod wisp;

use arena::cues::Cue;
use arena::health::{Damage, Health};
use arena::input::Input;
use arena::motion::Position;
use arena::player::Player;
use arena::prelude::*;
use arena::referee::Players;
use arena::{Arena, STEP};

/// The game's definitions, and one player at the origin of an empty field with no waves.
fn empty_field() -> (Arena, Entity) {
    let mut arena = Arena::with(Players(1));
    arena.load_definitions(Arena::embedded_definitions()).unwrap();
    let player = arena.spawn_definition("player", (Player { seat: 0 }, Position(Vec2::ZERO)));
    (arena, player.unwrap())
}

fn put(arena: &mut Arena, name: &str, x: f32, y: f32) -> Entity {
    arena.spawn_definition(name, Position(vec2(x, y))).unwrap()
}

fn hold(arena: &mut Arena, input: Input, seconds: f32) -> Vec<Cue> {
    let steps = (seconds / STEP).round() as u32;
    (0..steps).flat_map(|_| arena.step([input, Input::default()]).unwrap()).collect()
}

fn wait(arena: &mut Arena, seconds: f32) -> Vec<Cue> {
    hold(arena, Input::default(), seconds)
}

fn strike(arena: &mut Arena, victim: Entity, amount: i32, by: Option<Entity>) {
    arena.send(victim, Damage { amount, by, ..Damage::default() });
    arena.flush().unwrap();
}

fn lost(arena: &Arena, entity: Entity) -> i32 {
    arena.get::<Health>(entity).unwrap().lost
}

fn place(arena: &Arena, entity: Entity) -> Vec2 {
    arena.get::<Position>(entity).unwrap().0
}

/// The living entities that were made from the definition `name`.
fn all(arena: &Arena, name: &str) -> Vec<Entity> {
    let wanted = Some(arena.definition(name).unwrap());
    arena.query::<Entity>().filter(|&entity| arena.definition_of(entity) == wanted).collect()
}
