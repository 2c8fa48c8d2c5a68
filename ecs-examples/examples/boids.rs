//! 20,000 birds that flock. Each peeks at the velocities that all of them are writing.
//!
//! `cargo run --release --example boids` opens a window. With `-- --headless`, or with no display,
//! it prints how well the birds line up.

use ecs_core::Random;
use ecs_core::{prelude::*, search::*};
use glam::{Vec2, vec2};

const BIRDS: usize = 20_000;
const SKY: Vec2 = vec2(2560.0, 1440.0);
/// How far a bird sees.
const SIGHT: f32 = 20.0;
const SPEED: f32 = 130.0;
const STEP: f32 = 1.0 / 60.0;

#[attribute(spatial)]
#[derive(Clone, Copy, Debug, PartialEq)]
struct Position(Vec2);

impl Spatial for Position {
    fn point(&self) -> [f32; 3] {
        self.0.extend(0.0).into()
    }
}

#[attribute]
#[derive(Clone, Copy, Debug, PartialEq)]
struct Velocity(Vec2);

/// Its width and height.
#[resource]
struct Sky(Vec2);

// ANCHOR: flock
/// `peek` gives the velocities from before this step. So no bird's turn depends on another's, and
/// the step can use every core.
#[behavior(reads = Position, writes = Velocity, peeks = (Position, Velocity))]
struct Flock;

impl Update for Flock {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        let (mut steer, mut seen) = (Vec2::ZERO, 0.0_f32);
        for (bird, there) in cx.within::<Position>(me.position.point(), SIGHT) {
            let Some(theirs) = cx.peek::<Velocity>(bird) else { continue };
            let offset = there.0 - me.position.0;
            let align = (theirs.0 - me.velocity.0) * 6.0;
            let gather = offset * 14.0;
            let part = offset * -2200.0 / (offset.length_squared() + 1.0);
            steer += align + gather + part;
            seen += 1.0;
        }
        if seen > 0.0 {
            let whim = me.velocity.0.perp() * cx.rng().range(-3.0_f32..3.0);
            let turned = me.velocity.0 + (steer / seen + whim) * cx.dt();
            me.velocity.0 = turned.try_normalize().unwrap_or(Vec2::X) * SPEED;
        }
    }
}
// ANCHOR_END: flock

/// Flies on, and comes back in at the other side of the sky.
#[behavior(reads = (Velocity, Sky), writes = Position)]
struct Fly;

impl Update for Fly {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        me.position.0 = (me.position.0 + me.velocity.0 * cx.dt()).rem_euclid(me.sky.0);
    }
}

#[world(attributes = (Position, Velocity), resources = Sky, schedule = (Flock, Fly))]
struct Birds;

impl Birds {
    fn scattered(count: usize, sky: Vec2) -> Self {
        let mut birds = Self::with(Sky(sky));
        let mut random = Random::new(7);
        let mut point = || vec2(random.fraction(), random.fraction());
        birds.spawn_batch((0..count).map(|_| {
            let velocity = (point() - 0.5).normalize_or_zero() * SPEED;
            (Position(point() * sky), Velocity(velocity), Flock, Fly)
        }));
        birds
    }

    fn fly(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.tick(STEP).expect("there are no events to run away"));
    }

    /// How well neighbours agree on a direction: about 0 by chance, and 1 at best.
    fn alignment(&self) -> f32 {
        let (mut sum, mut pairs) = (0.0, 0_u32);
        for (bird, position, velocity) in self.query::<(Entity, &Position, &Velocity)>() {
            let others =
                self.within::<Position>(position.point(), SIGHT).filter(|near| near.0 != bird);
            for theirs in others.filter_map(|(other, _)| self.get::<Velocity>(other)) {
                sum += velocity.0.dot(theirs.0) / (SPEED * SPEED);
                pairs += 1;
            }
        }
        sum / pairs.max(1) as f32
    }
}

fn main() {
    let mut birds = Birds::scattered(BIRDS, SKY);
    #[cfg(feature = "window")]
    if (!cfg!(target_os = "linux") || std::env::var_os("DISPLAY").is_some())
        && !std::env::args().any(|arg| arg == "--headless")
    {
        return window::open(birds);
    }
    birds.fly(1);
    for second in 0..6 {
        println!("after {second} s, {BIRDS} birds have an alignment of {:.2}", birds.alignment());
        birds.fly(60);
    }
}

#[cfg(feature = "window")]
mod window {
    use super::{Birds, Position, SKY, SPEED, Velocity};
    use ecs_core::World;
    use macroquad::prelude::*;

    pub fn open(mut birds: Birds) {
        let window_title = "boids".to_owned();
        let conf = Conf { window_title, window_width: 1280, window_height: 720, ..Conf::default() };
        macroquad::Window::from_config(conf, async move {
            while !is_key_pressed(KeyCode::Q) {
                birds.fly(1);
                set_camera(&Camera2D::from_display_rect(Rect::new(0.0, 0.0, SKY.x, SKY.y)));
                for (&Position(at), velocity) in birds.query::<(&Position, &Velocity)>() {
                    let way = velocity.0 / SPEED;
                    let color = Color::new(0.55 + 0.45 * way.x, 0.65 + 0.3 * way.y, 0.9, 1.0);
                    let wing = way.perp() * 2.5;
                    draw_triangle(at + way * 9.0, at + wing, at - wing, color);
                }
                next_frame().await;
            }
        });
    }
}

#[test]
fn birds_line_up_alike_on_any_number_of_threads() {
    let [alone, shared] = [1, 2].map(|threads| {
        let mut birds = Birds::scattered(600, vec2(400.0, 240.0));
        birds.set_threads(threads);
        birds.fly(1);
        assert!(birds.alignment() < 0.2);
        birds.fly(90);
        assert!(birds.alignment() > 0.6, "{}", birds.alignment());
        birds.query::<&Position>().copied().collect::<Vec<_>>()
    });
    assert_eq!(alone, shared);
}
