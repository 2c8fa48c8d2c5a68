//! The ground and the walls.

use super::pen::{self, NIGHT, SKY};
use arena::motion::FIELD;
use macroquad::prelude::*;

pub fn draw() {
    const TILE: f32 = 55.0;
    clear_background(NIGHT);
    let size = FIELD * 2.0;
    draw_rectangle(-FIELD.x, -FIELD.y, size.x, size.y, Color::new(0.04, 0.052, 0.1, 1.0));
    let seam = Color::new(0.075, 0.105, 0.19, 1.0);
    for x in (1..(size.x / TILE) as u32).map(|i| i as f32 * TILE - FIELD.x) {
        pen::line(vec2(x, -FIELD.y), vec2(x, FIELD.y), 1.25, seam);
    }
    for y in (1..(size.y / TILE) as u32).map(|i| i as f32 * TILE - FIELD.y) {
        pen::line(vec2(-FIELD.x, y), vec2(FIELD.x, y), 1.25, seam);
    }
    pen::arc(Vec2::ZERO, 2.0 * TILE, 1.0, 3.0, seam);
    for (margin, alpha) in [(12.0, 0.04), (7.0, 0.08), (2.5, 0.6)] {
        let (corner, size) = (-FIELD - margin, size + 2.0 * margin);
        draw_rectangle_lines(
            corner.x,
            corner.y,
            size.x,
            size.y,
            2.0 * margin,
            SKY.with_alpha(alpha),
        );
    }
}
