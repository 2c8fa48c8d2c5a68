//! From keyboard and mouse to an [`Input`].

use arena::Arena;
use arena::input::{Input, Stick};
use arena::motion::Position;
use arena::prelude::World;
use macroquad::prelude::KeyCode::*;
use macroquad::prelude::*;

/// Presses that wait for the next step, since a frame may pass without one.
#[derive(Default)]
pub struct Keys {
    pause: bool,
    restart: bool,
    /// The arrow keys aim from when one is pressed until the mouse is used again.
    arrows_aim: bool,
}

impl Keys {
    /// Call once per frame.
    pub fn poll(&mut self) {
        self.pause |= is_key_pressed(P) || is_key_pressed(Escape);
        self.restart |= is_key_pressed(R);
        self.arrows_aim &= mouse_delta_position() == Vec2::ZERO;
    }

    /// Call once per step.
    pub fn take(&mut self, arena: &Arena, seat: u8, pointer: Vec2) -> Input {
        let arrows = axes([Up, Left, Down, Right]);
        let click = is_mouse_button_down(MouseButton::Left);
        self.arrows_aim = arrows != Vec2::ZERO || (self.arrows_aim && !click);
        let body = arena.player(seat).and_then(|body| arena.get::<Position>(body));
        let to_pointer = body.map_or(Vec2::ZERO, |body| pointer - body.0);
        Input {
            walk: Stick::towards(axes([W, A, S, D])),
            aim: Stick::towards(if self.arrows_aim { arrows } else { to_pointer }),
            fire: click || arrows != Vec2::ZERO,
            sprint: [LeftShift, RightShift, Space].into_iter().any(is_key_down),
            pause: std::mem::take(&mut self.pause),
            restart: std::mem::take(&mut self.restart),
        }
    }
}

pub fn start_pressed() -> bool {
    [Enter, Space].into_iter().any(is_key_pressed) || is_mouse_button_pressed(MouseButton::Left)
}

fn axes(keys: [KeyCode; 4]) -> Vec2 {
    let [up, left, down, right] = keys.map(|key| f32::from(is_key_down(key)));
    vec2(right - left, down - up)
}
