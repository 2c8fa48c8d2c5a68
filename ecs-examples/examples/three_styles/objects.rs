//! An entity is an object. The program holds on to it, and fetches its parts by type.

use crate::{Cracks, GRAVITY, Height, REBOUND, STEP, Speed, balls, survivors};
use ecs_core::prelude::*;

// ANCHOR: objects
#[world(attributes = (Height, Speed, Cracks))]
struct Scene;

impl Scene {
    /// Does nothing, and returns `None`, once the ball is gone.
    fn advance(&mut self, ball: Entity) -> Option<()> {
        let speed = self.get::<Speed>(ball)?.0 - GRAVITY * STEP;
        self.modify(ball, |height: &mut Height| height.0 += speed * STEP)?;
        let landed = self.get::<Height>(ball)?.0 < 0.0 && speed < 0.0;
        self.insert(ball, Speed(if landed { speed * REBOUND } else { speed })).ok()?;
        if landed {
            self.modify(ball, |cracks: &mut Cracks| cracks.0 += 1)?;
            if self.get::<Cracks>(ball)?.0 == 3 {
                self.despawn(ball);
            }
        }
        Some(())
    }
}

pub fn play(ticks: u32) -> Vec<(f32, u8)> {
    let mut scene = Scene::new();
    let balls = scene.spawn_batch(balls());
    for _ in 0..ticks {
        for &ball in &balls {
            scene.advance(ball);
        }
    }
    survivors(&scene)
}
// ANCHOR_END: objects
