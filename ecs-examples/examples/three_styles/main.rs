//! One scene, written in each of the three classic styles, with the same result.
//!
//! Balls fall and bounce. Each landing cracks a ball, and the third crack breaks it.
//!
//! `cargo run --example three_styles`

mod components;
mod objects;
mod systems;

use ecs_core::prelude::*;

#[attribute]
struct Height(f32);

#[attribute]
struct Speed(f32);

#[attribute]
struct Cracks(u8);

const GRAVITY: f32 = 10.0;
const REBOUND: f32 = -0.8;
const STEP: f32 = 1.0 / 64.0;

/// The balls at the start.
fn balls() -> impl Iterator<Item = (Height, Speed, Cracks)> {
    [1.0, 4.0, 12.0, 40.0, 150.0].into_iter().map(|height| (Height(height), Speed(0.0), Cracks(0)))
}

/// The height and cracks of each ball that is left, in a world of any style.
fn survivors<W: World>(world: &W) -> Vec<(f32, u8)>
where
    Height: Listed<W>,
    Cracks: Listed<W>,
{
    world.query::<(&Height, &Cracks)>().map(|(height, cracks)| (height.0, cracks.0)).collect()
}

fn main() -> ecs_core::Result {
    let ticks = 5 * 64;
    println!("objects:    {:.2?}", objects::play(ticks));
    println!("components: {:.2?}", components::play(ticks)?);
    println!("systems:    {:.2?}", systems::play(ticks)?);
    Ok(())
}

#[test]
fn the_styles_agree() -> ecs_core::Result {
    for (seconds, cracks) in [(0, &[0; 5][..]), (1, &[1, 1, 0, 0, 0]), (5, &[2, 1, 0])] {
        let ticks = seconds * 64;
        let left = objects::play(ticks);
        assert_eq!(left.iter().map(|ball| ball.1).collect::<Vec<_>>(), cracks);
        assert_eq!(components::play(ticks)?, left);
        assert_eq!(systems::play(ticks)?, left);
    }
    Ok(())
}
