//! Gauges, the score, and the screens that cover the field.

use super::VIEW;
use super::letters::write;
use super::pen::{self, ALARM, AMBER, MINT, NIGHT, SKY, SLATE};
use arena::Arena;
use arena::health::Health;
use arena::motion::FIELD;
use arena::power::Power;
use arena::prelude::{Entity, World};
use arena::referee::Phase;
use arena::score::{Kills, Score};
use arena::sprint::Stamina;
use arena::waves::Wave;
use arena::weapons::Weapon;
use macroquad::prelude::*;

/// The distance from the centre to the rows above and below the field.
const ROW: f32 = (FIELD.y + VIEW.y) / 2.0 + 2.0;

pub fn draw(arena: &Arena, seat: u8) {
    let (score, wave) = (arena.resource::<Score>(), arena.resource::<Wave>().0);
    write(&format!("wave {wave}"), vec2(-FIELD.x, -ROW), 20.0, 0.0, SKY);
    write(&score.points.to_string(), vec2(0.0, -ROW), 28.0, 0.5, WHITE);
    if score.multiplier() > 1 {
        write(&format!("*{}", score.multiplier()), vec2(125.0, -ROW), 22.0, 0.0, AMBER);
    }
    write(&format!("best {}", score.best), vec2(FIELD.x, -ROW), 16.0, 1.0, SLATE);
    if let Some(body) = arena.player(seat) {
        gauges(arena, body);
    }
    match arena.resource::<Phase>() {
        Phase::Playing => {}
        Phase::Paused => cover("paused", SKY, "P to resume   R to restart   Q to quit"),
        Phase::Over => {
            cover("game over", ALARM, "R to play again   Q to quit");
            let result = format!("{} points   wave {wave}", score.points);
            write(&result, vec2(0.0, 110.0), 28.0, 0.5, AMBER);
        }
    }
}

fn gauges(arena: &Arena, body: Entity) {
    let gauge = |label: &str, x: f32, share: f32, color: Color| {
        write(label, vec2(x, ROW - 11.0), 11.0, 0.0, SLATE);
        draw_rectangle(x, ROW + 2.0, 270.0, 11.0, color.with_alpha(0.15));
        draw_rectangle(x, ROW + 2.0, 270.0 * share, 11.0, color);
    };
    if let Some(health) = arena.get::<Health>(body) {
        let color = if health.is_critical() { ALARM } else { MINT };
        gauge("health", -FIELD.x, health.fraction(), color);
    }
    if let Some(stamina) = arena.get::<Stamina>(body) {
        gauge("stamina", 300.0 - FIELD.x, stamina.0, SKY);
    }
    if let Some(power) = arena.get::<Power>(body) {
        let share = power.gems as f32 / power.cost() as f32;
        gauge(&format!("power {}", power.level + 1), 600.0 - FIELD.x, share, AMBER);
    }
    if let Some(Kills(kills)) = arena.get(body) {
        write(&format!("kills {kills}"), vec2(200.0, ROW), 16.0, 0.0, SLATE);
    }
    if let Some(Weapon { name, ammo, .. }) = arena.get(body) {
        let text = ammo.map_or_else(|| name.clone(), |rounds| format!("{name} {rounds}"));
        write(&text, vec2(FIELD.x, ROW), 20.0, 1.0, WHITE);
    }
}

fn cover(heading: &str, color: Color, hint: &str) {
    draw_rectangle(-FIELD.x, -FIELD.y, 2.0 * FIELD.x, 2.0 * FIELD.y, NIGHT.with_alpha(0.7));
    write(heading, vec2(0.0, -90.0), 110.0, 0.5, color);
    write(hint, vec2(0.0, 35.0), 18.0, 0.5, WHITE);
}

#[cfg(feature = "net")]
pub fn interrupted() {
    draw_rectangle(-FIELD.x, 230.0, 2.0 * FIELD.x, 110.0, NIGHT.with_alpha(0.9));
    write("connection interrupted", vec2(0.0, 268.0), 30.0, 0.5, AMBER);
    write("waiting for the other player", vec2(0.0, 314.0), 15.0, 0.5, WHITE);
}

pub fn title() {
    cover("arena", SKY, "click or press Enter");
    let controls = [
        ("WASD", "move"),
        ("mouse or arrows", "shoot"),
        ("Shift or Space", "sprint"),
        ("P", "pause"),
    ];
    for (row, (keys, action)) in controls.into_iter().enumerate() {
        let y = 125.0 + 34.0 * row as f32;
        write(keys, vec2(20.0, y), 15.0, 1.0, AMBER);
        write(action, vec2(60.0, y), 15.0, 0.0, SLATE);
    }
}

/// Shows why the definitions on disk were refused.
pub fn problem(report: &str) {
    let lines: Vec<_> = report.lines().take(10).collect();
    let height = 28.0 * lines.len() as f32 + 20.0;
    draw_rectangle(-FIELD.x, -FIELD.y, 2.0 * FIELD.x, height, Color::new(0.2, 0.0, 0.04, 0.9));
    for (row, line) in lines.into_iter().enumerate() {
        draw_text(line, 14.0 - FIELD.x, 28.0 + 28.0 * row as f32 - FIELD.y, 32.0, WHITE);
    }
}

pub fn crosshair(at: Vec2) {
    for arm in pen::corners(4, 1.0) {
        pen::line(at + arm * 6.0, at + arm * 12.0, 2.0, WHITE);
    }
}
