//! Damage, a guard that clamps health and announces its turning critical, and a second handler.

use ecs_core::prelude::*;

use crate::data::{CRITICAL_HEALTH, FULL_HEALTH, Volleys, digest, total};
use crate::harness::Case;

#[attribute(guarded, posts = Critical)]
#[derive(Clone)]
pub struct Health(pub i32);

impl Guard for Health {
    fn constrain(&mut self) {
        self.0 = self.0.clamp(0, FULL_HEALTH);
    }

    fn notify(&self, before: &Self, cx: &mut Cx<Self>) {
        if before.0 > CRITICAL_HEALTH && self.0 <= CRITICAL_HEALTH {
            cx.post(Critical);
        }
    }
}

#[attribute]
pub struct Scares(pub u32);

#[event]
pub struct Damage(i32);

#[event]
pub struct Critical;

#[behavior(writes = Health, on = Damage)]
pub struct TakeDamage;

impl On<Damage> for TakeDamage {
    fn on(&mut self, damage: &Damage, mut me: Me<Self>, _: &mut Cx<Self>) {
        me.health.modify(|health| health.0 -= damage.0);
    }
}

#[behavior(writes = Scares, on = Critical)]
pub struct TakeFright;

impl On<Critical> for TakeFright {
    fn on(&mut self, _: &Critical, me: Me<Self>, _: &mut Cx<Self>) {
        me.scares.0 += 1;
    }
}

#[world(attributes = (Health, Scares), events = (Damage, Critical), schedule = (TakeDamage, TakeFright))]
struct Game;

pub fn victim() -> (Health, Scares, TakeDamage, TakeFright) {
    (Health(FULL_HEALTH), Scares(0), TakeDamage, TakeFright)
}

pub fn case(entities: usize, hits: usize) -> Case {
    let mut game = one_thread!(Game);
    let victims: Vec<_> = game.spawn_batch((0..entities).map(|_| victim())).into_iter().collect();
    let mut volleys = Volleys::new(&victims, hits);
    let run = move |game: &mut Game| {
        for &(entity, amount) in volleys.fire() {
            game.send(entity, Damage(amount));
        }
        tick!(game);
    };
    Case::new(game, run, |game| {
        let all = game.query::<(&Health, &Scares)>();
        total(all.map(|(health, scares)| digest(&[&[health.0 as f32, scares.0 as f32]])))
    })
}
