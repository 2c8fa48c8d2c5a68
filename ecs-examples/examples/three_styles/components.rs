//! Components have their own update, and talk by messages.

use crate::{Cracks, GRAVITY, Height, REBOUND, STEP, Speed, balls, survivors};
use ecs_core::prelude::*;

// ANCHOR: components
#[event]
struct Landed;

#[behavior(writes = (Height, Speed), posts = Landed)]
struct Bouncy;

impl Update for Bouncy {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        me.speed.0 -= GRAVITY * cx.dt();
        me.height.0 += me.speed.0 * cx.dt();
        if me.height.0 < 0.0 && me.speed.0 < 0.0 {
            me.speed.0 *= REBOUND;
            cx.post(Landed);
        }
    }
}

#[behavior(writes = Cracks, on = Landed, despawns)]
struct Brittle;

impl On<Landed> for Brittle {
    fn on(&mut self, _: &Landed, me: Me<Self>, cx: &mut Cx<Self>) {
        me.cracks.0 += 1;
        if me.cracks.0 == 3 {
            cx.despawn(cx.entity());
        }
    }
}

#[world(attributes = (Height, Speed, Cracks), events = Landed, schedule = (Bouncy, Brittle))]
struct Scene;

pub fn play(ticks: u32) -> ecs_core::Result<Vec<(f32, u8)>> {
    let mut scene = Scene::new();
    scene.spawn_batch(balls().map(|ball| (ball, Bouncy, Brittle)));
    (0..ticks).try_for_each(|_| scene.tick(STEP))?;
    Ok(survivors(&scene))
}
// ANCHOR_END: components
