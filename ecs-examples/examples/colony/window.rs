//! The window. It draws from a mirror of each map.

use crate::motion::Position;
use crate::tasks::Task;
use crate::world::{Colony, Look, SPACING, STEP, census};
use ecs_core::{host::*, search::*};
use macroquad::prelude::*;

const KEYS: &str = "Arrows: pan   Wheel: zoom   Click: inspect   Tab: other map   Q: quit";

// ANCHOR: mirror
type Drawn = Mirror<(Position, Look, Option<Task>)>;

/// Draws each entity `share` of the way from where it was at the tick before.
fn draw(mirror: &Drawn, share: f32, view: Rect) {
    for (_, (before, ..), (now, look, task)) in mirror.iter() {
        let at = before.0.lerp(now.0, share);
        if view.contains(at) {
            let color = Color::from_hex(task.map_or(look.color, color_of));
            draw_rectangle(
                at.x - look.size / 2.0,
                at.y - look.size / 2.0,
                look.size,
                look.size,
                color,
            );
        }
    }
}
// ANCHOR_END: mirror

fn color_of(task: Task) -> u32 {
    match task {
        Task::Idle => 0xd8dee9,
        Task::Fetch => 0x88c0d0,
        Task::Haul => 0xffd166,
        Task::Eat => 0xf4a261,
        Task::Sleep => 0x7b6fd0,
    }
}

/// Calls `finish` when the player leaves.
pub fn open(mut colony: Colony, finish: impl FnOnce(&Colony) -> crate::Outcome + 'static) {
    let window_title = "colony".to_owned();
    let conf = Conf { window_title, window_width: 1280, window_height: 720, ..Conf::default() };
    macroquad::Window::from_config(conf, async move {
        if let Err(error) = play(&mut colony).await.and(finish(&colony)) {
            eprintln!("error: {error}");
            std::process::exit(1);
        }
    });
}

async fn play(colony: &mut Colony) -> crate::Outcome {
    let (mut mirrors, mut shown, mut chosen) = ([Drawn::new(), Drawn::new()], 0, None);
    let (mut centre, mut zoom, mut lag) = (vec2(0.75, 0.4) * SPACING, 1.1, 0.0);
    prevent_quit();
    while !is_quit_requested() && !is_key_pressed(KeyCode::Q) {
        // After a stall, the game slows down rather than racing to catch up.
        let dt = get_frame_time().min(0.1);
        lag += dt;
        while lag >= STEP {
            lag -= STEP;
            colony.step()?;
            mirrors.iter_mut().zip(colony.maps()).for_each(|(mirror, map)| _ = mirror.sync(map));
        }

        if is_key_pressed(KeyCode::Tab) {
            (shown, chosen, centre) = (1 - shown, None, Vec2::ZERO);
        }
        let axis = |less, more| f32::from(is_key_down(more)) - f32::from(is_key_down(less));
        let pan = vec2(axis(KeyCode::Left, KeyCode::Right), axis(KeyCode::Up, KeyCode::Down));
        centre += pan * 600.0 * dt / zoom;
        zoom = (zoom * (1.0 + mouse_wheel().1.clamp(-1.0, 1.0) * 0.15)).clamp(0.05, 8.0);
        let size = vec2(screen_width(), screen_height()).max(Vec2::ONE) / zoom;
        let camera = Camera2D { target: centre, zoom: 2.0 / size, ..Camera2D::default() };
        let map = colony.maps()[shown];
        if is_mouse_button_pressed(MouseButton::Left) {
            let pointer = Position(camera.screen_to_world(mouse_position().into()));
            chosen = map.nearest::<Position>(pointer.point(), 20.0).next().map(|it| it.0);
        }

        clear_background(Color::from_hex(0x1b2419));
        set_camera(&camera);
        let corner = centre - size / 2.0 - 20.0;
        draw(
            &mirrors[shown],
            lag / STEP,
            Rect::new(corner.x, corner.y, size.x + 40.0, size.y + 40.0),
        );
        if let Some((_, (at, ..))) = chosen.and_then(|it| mirrors[shown].get(it)) {
            draw_circle_lines(at.0.x, at.0.y, 12.0, 1.5, WHITE);
        }
        set_default_camera();
        let report =
            chosen.and_then(|it| map.inspect(it)).map_or(String::new(), |it| it.to_string());
        let text = format!("{}: {}\n{KEYS}\n{report}", ["Home", "Outpost"][shown], census(map));
        for (row, line) in text.lines().take(32).enumerate() {
            let (top, width) = (row as f32 * 20.0, measure_text(line, None, 16, 1.0).width);
            draw_rectangle(0.0, top, width + 16.0, 20.0, Color::new(0.0, 0.0, 0.0, 0.75));
            draw_text(line, 8.0, top + 14.0, 16.0, WHITE);
        }
        next_frame().await;
    }
    Ok(())
}
