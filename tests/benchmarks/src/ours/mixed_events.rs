//! Three types of event in random order. Damage passes an interceptor, and has two handlers.

use ecs_core::prelude::*;

use super::events::{Critical, Health, Scares, TakeFright};
use crate::data::{FULL_HEALTH, Hit, Volleys, digest_fighter, shield, total};
use crate::harness::Case;

#[attribute]
struct Stagger(f32);

#[event]
struct Damage(i32);

#[event]
struct Heal(i32);

#[event]
struct Taunt;

#[behavior(intercepts = Damage)]
struct Shield(i32);

impl Intercept<Damage> for Shield {
    fn intercept(&mut self, damage: &mut Damage, _: Me<Self>, _: &mut Cx<Self>) -> Verdict {
        damage.0 = (damage.0 - self.0).max(0);
        Verdict::Pass
    }
}

#[behavior(writes = Health, on = (Damage, Heal))]
struct Living;

impl On<Damage> for Living {
    fn on(&mut self, damage: &Damage, mut me: Me<Self>, _: &mut Cx<Self>) {
        me.health.modify(|health| health.0 -= damage.0);
    }
}

impl On<Heal> for Living {
    fn on(&mut self, heal: &Heal, mut me: Me<Self>, _: &mut Cx<Self>) {
        me.health.modify(|health| health.0 += heal.0);
    }
}

#[behavior(writes = (Stagger, Scares), on = (Damage, Taunt))]
struct Flinch;

impl On<Damage> for Flinch {
    fn on(&mut self, _: &Damage, me: Me<Self>, cx: &mut Cx<Self>) {
        me.stagger.0 = 0.25 + cx.rng().fraction() / 2.0;
    }
}

impl On<Taunt> for Flinch {
    fn on(&mut self, _: &Taunt, me: Me<Self>, _: &mut Cx<Self>) {
        me.scares.0 += 1;
    }
}

#[world(
    attributes = (Health, Scares, Stagger),
    events = (Damage, Heal, Taunt, Critical),
    schedule = (Shield, Living, Flinch, TakeFright),
)]
struct Game;

pub fn case(entities: usize, hits: usize) -> Case {
    let mut game = one_thread!(Game);
    let spawn = |id| {
        let fighter = (Health(FULL_HEALTH), Scares(0), Stagger(0.0), Living, Flinch, TakeFright);
        match shield(id) {
            Some(blocks) => game.spawn((fighter, Shield(blocks))),
            None => game.spawn(fighter),
        }
    };
    let mut volleys = Volleys::new(&(0..entities).map(spawn).collect::<Vec<_>>(), hits);
    let run = move |game: &mut Game| {
        for &(entity, amount) in volleys.fire() {
            match Hit::of(amount) {
                Hit::Damage(amount) => game.send(entity, Damage(amount)),
                Hit::Heal(amount) => game.send(entity, Heal(amount)),
                Hit::Taunt => game.send(entity, Taunt),
            }
        }
        tick!(game);
    };
    Case::new(game, run, |game| {
        let all = game.query::<(&Health, &Scares, &Stagger)>();
        total(all.map(|(health, scares, stagger)| digest_fighter(health.0, scares.0, stagger.0)))
    })
}
