//! The `Changed` of a write is delivered just before a despawn that the write has set off.

use crate::support::{log, logged};
use ecs_core::prelude::*;

#[event]
struct Died;
#[event]
struct Mourn;

#[attribute(guarded, watched, posts = (Died, Mourn))]
#[derive(Clone, PartialEq)]
struct Health(i32);

impl Guard for Health {
    fn notify(&self, _: &Self, cx: &mut Cx<Self>) {
        if self.0 <= 0 {
            cx.post(Died);
            cx.post(Mourn);
        }
    }
}

/// Despawns its victim when it dies: itself unless one is given.
#[behavior(on = Died, despawns)]
struct Mortal(Option<Entity>);

impl On<Died> for Mortal {
    fn on(&mut self, _: &Died, _: Me<Self>, cx: &mut Cx<Self>) {
        log("died");
        cx.despawn(self.0.unwrap_or(cx.entity()));
    }
}

#[behavior(on = (Changed<Health>, Mourn, Detached))]
struct Bar;

impl On<Changed<Health>> for Bar {
    fn on(&mut self, change: &Changed<Health>, _: Me<Self>, _: &mut Cx<Self>) {
        log(format!("{} to {}", change.before.0, change.after.0));
    }
}

impl On<Mourn> for Bar {
    fn on(&mut self, _: &Mourn, _: Me<Self>, _: &mut Cx<Self>) {
        log("mourned");
    }
}

impl On<Detached> for Bar {
    fn on(&mut self, _: &Detached, _: Me<Self>, _: &mut Cx<Self>) {
        log("gone");
    }
}

#[behavior(writes = Health)]
struct Poison;

impl Update for Poison {
    fn update(&mut self, mut me: Me<Self>, _: &mut Cx<Self>) {
        me.health.modify(|health| health.0 -= 5);
    }
}

#[world(attributes = Health, events = (Died, Mourn), schedule = (Poison, Mortal, Bar))]
struct Game;

fn kill(game: &mut Game, entity: Entity) -> Vec<String> {
    game.modify(entity, |health: &mut Health| health.0 = 0);
    game.flush().unwrap();
    logged()
}

#[test]
fn the_killing_blow_is_announced_once() {
    let mut game = Game::new();
    let victim = game.spawn((Health(5), Mortal(None), Bar));
    assert_eq!(kill(&mut game, victim), ["died", "5 to 0", "gone"]);
    game.spawn_batch([3, 9, 4].map(|health| (Health(health), Mortal(None), Bar, Poison)));
    game.tick(1.0).unwrap();
    assert_eq!(logged(), ["died", "3 to -2", "gone", "9 to 4", "died", "4 to -1", "gone"]);
}

#[test]
fn it_is_announced_when_the_entity_goes_with_its_parent() {
    let mut game = Game::new();
    let ship = game.spawn(());
    let pilot = game.spawn((Health(5), Mortal(Some(ship)), Bar));
    game.set_parent(pilot, ship).unwrap();
    assert_eq!(kill(&mut game, pilot), ["died", "5 to 0", "gone"]);
}

#[test]
fn it_keeps_its_place_when_another_entity_is_despawned() {
    let mut game = Game::new();
    let scapegoat = game.spawn(Bar);
    let survivor = game.spawn((Health(5), Mortal(Some(scapegoat)), Bar));
    assert_eq!(kill(&mut game, survivor), ["died", "gone", "mourned", "5 to 0"]);
}
