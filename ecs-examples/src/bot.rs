//! The built-in player. It sees the world as a host does, and has no memory.

use crate::Arena;
use crate::collision::Team;
use crate::fire::Aflame;
use crate::health::Health;
use crate::input::{Input, Stick};
use crate::look::{Look, Shape};
use crate::motion::{FIELD, Position, Radius, Velocity};
use crate::prelude::*;
use crate::referee::Phase;

/// What the built-in player does next in `seat`. In the first, it resumes and restarts the game.
pub fn play(arena: &Arena, seat: u8) -> Input {
    let phase = *arena.resource::<Phase>();
    let body = arena.player(seat).and_then(|body| Some((body, arena.get::<Position>(body)?)));
    let (Some((body, &Position(here))), Phase::Playing) = (body, phase) else {
        return Input {
            restart: seat == 0 && phase == Phase::Over,
            pause: seat == 0 && phase == Phase::Paused,
            ..Input::default()
        };
    };

    // Everything pulls or pushes, the nearer the harder, and the walls push too.
    let edge = here / FIELD;
    let mut walk = -edge * edge.abs() * edge.abs() * 1.5;
    let mut danger = 0.0;
    for (position, radius, look, team) in
        arena.query::<(&Position, &Radius, &Look, Option<&Team>)>()
    {
        let offset = position.0 - here;
        let near = 70.0 / (offset.length() - radius.0).max(10.0);
        let towards = offset.normalize_or_zero();
        if team == Some(&Team::Enemies) {
            walk -= (towards + towards.perp() * 0.6) * near * near;
            danger += near * near;
            continue;
        }
        walk += match look.shape {
            Shape::Gem => towards * near * 0.25,
            Shape::Crate => towards * near.max(0.5),
            Shape::Pool if arena.get::<Aflame>(body).is_some() => towards * near.min(1.0) * 3.0,
            Shape::Vent | Shape::Pillar | Shape::Barrel => -towards * near * near * 0.2,
            _ => Vec2::ZERO,
        };
    }

    let aim = arena
        .query::<(&Position, &Velocity, &Team, With<Health>)>()
        .filter(|(_, _, team, ())| **team == Team::Enemies)
        .map(|(position, velocity, ..)| (position.0 - here, velocity.0))
        .min_by(|a, b| a.0.length_squared().total_cmp(&b.0.length_squared()))
        .map(|(offset, velocity)| offset + velocity * offset.length() / 900.0);
    Input {
        walk: Stick::towards(if walk.length() > 0.05 { walk } else { Vec2::ZERO }),
        aim: Stick::towards(aim.unwrap_or_default()),
        fire: aim.is_some_and(|aim| aim.length() < 600.0),
        sprint: danger > 2.5,
        ..Input::default()
    }
}
