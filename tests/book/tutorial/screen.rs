use super::motion::Position;
use ecs_core::prelude::*;

pub const WIDTH: f32 = 32.0;
pub const HEIGHT: f32 = 14.0;

/// How an entity looks.
#[attribute]
pub struct Glyph(pub char);

/// The latest picture, a line of text for each row.
#[resource]
#[derive(Default)]
pub struct Screen(pub Vec<String>);

#[system(reads = (Position, Glyph), writes = Screen)]
pub struct Paint;

impl Update for Paint {
    fn update(&mut self, me: Me<Self>, _: &mut Cx<Self>) {
        let mut rows = [[' '; WIDTH as usize]; HEIGHT as usize];
        for (_, (at, glyph)) in join((&me.position, &me.glyph)) {
            if (0.0..WIDTH).contains(&at.x) && (0.0..HEIGHT).contains(&at.y) {
                rows[at.y as usize][at.x as usize] = glyph.0;
            }
        }
        me.screen.0 = rows.iter().map(|row| format!("|{}|", String::from_iter(row))).collect();
    }
}
