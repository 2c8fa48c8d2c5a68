//! Entities are plain data. Systems sweep the columns, over whichever entities have them all.

use crate::{Cracks, GRAVITY, Height, REBOUND, STEP, Speed, balls, survivors};
use ecs_core::prelude::*;

// ANCHOR: systems
#[system(writes = (Height, Speed))]
struct Gravity;

impl Update for Gravity {
    fn update(&mut self, mut me: Me<Self>, cx: &mut Cx<Self>) {
        for (_, (height, speed)) in join((&mut me.height, &mut me.speed)) {
            speed.0 -= GRAVITY * cx.dt();
            height.0 += speed.0 * cx.dt();
        }
    }
}

#[system(reads = Height, writes = (Speed, Cracks), despawns)]
struct Floor;

impl Update for Floor {
    fn update(&mut self, mut me: Me<Self>, cx: &mut Cx<Self>) {
        for (ball, (height, speed, cracks)) in join((&me.height, &mut me.speed, &mut me.cracks)) {
            if height.0 < 0.0 && speed.0 < 0.0 {
                speed.0 *= REBOUND;
                cracks.0 += 1;
                if cracks.0 == 3 {
                    cx.despawn(ball);
                }
            }
        }
    }
}

#[world(attributes = (Height, Speed, Cracks), schedule = (Gravity, Floor))]
struct Scene;

pub fn play(ticks: u32) -> ecs_core::Result<Vec<(f32, u8)>> {
    let mut scene = Scene::new();
    scene.spawn_batch(balls());
    (0..ticks).try_for_each(|_| scene.tick(STEP))?;
    Ok(survivors(&scene))
}
// ANCHOR_END: systems
