//! When requests take effect, and what is said of those that cannot.

use crate::support::{Census, Token, log, logged};
use ecs_core::Error;
use ecs_core::prelude::*;

#[attribute(guarded, watched, posts = Spent)]
#[derive(Clone, Debug, PartialEq)]
struct Fuel(i32);

impl Guard for Fuel {
    fn constrain(&mut self) {
        self.0 = self.0.max(0);
    }

    fn notify(&self, before: &Self, cx: &mut Cx<Self>) {
        log(format!("notify {} to {}, dt {}", before.0, self.0, cx.dt()));
        cx.post(Spent);
    }
}

#[attribute]
struct Cargo(#[allow(dead_code)] Token);

#[event]
struct Spent;

#[event]
struct Parcel(#[allow(dead_code)] Token);

#[behavior(reads = Fuel, on = (Attached, Detached, Spent, Changed<Fuel>), posts = Spent)]
struct Engine(u8);

impl On<Attached> for Engine {
    fn on(&mut self, _: &Attached, me: Me<Self>, cx: &mut Cx<Self>) {
        log(format!("attached {} with {}, dt {}", self.0, me.fuel.0, cx.dt()));
    }
}

impl On<Detached> for Engine {
    fn on(&mut self, detached: &Detached, me: Me<Self>, cx: &mut Cx<Self>) {
        assert!(cx.contains(cx.entity()));
        log(format!("{:?} {} with {}, dt {}", detached.reason, self.0, me.fuel.0, cx.dt()));
    }
}

impl On<Spent> for Engine {
    fn on(&mut self, _: &Spent, _: Me<Self>, cx: &mut Cx<Self>) {
        log(format!("spent, dt {}", cx.dt()));
    }
}

impl On<Changed<Fuel>> for Engine {
    fn on(&mut self, changed: &Changed<Fuel>, _: Me<Self>, _: &mut Cx<Self>) {
        log(format!("changed to {}", changed.after.0));
    }
}

#[prefab(requires = Fuel)]
struct Motor(Cargo, Engine);

#[prefab]
struct Truck(Fuel, Motor);

/// Runs a test's code as its update.
#[behavior(spawns = (Motor, Truck), inserts = (Fuel, Cargo), posts = Parcel, despawns, parents)]
struct Driver(Body);

type Body = Box<dyn FnMut(&mut Cx<Driver>) + Send + Sync>;

impl Update for Driver {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        self.0(cx);
    }
}

#[world(attributes = (Fuel, Cargo), events = (Spent, Parcel), schedule = (Engine, Driver))]
struct Game;

fn drive(game: &mut Game, update: impl FnMut(&mut Cx<Driver>) + Send + Sync + 'static) {
    let driver = game.spawn(Driver(Box::new(update)));
    game.tick(0.5).unwrap();
    game.despawn(driver);
}

#[test]
fn the_hosts_calls_act_at_once_and_their_requests_wait() {
    let mut game = Game::new();
    game.tick(0.5).unwrap();
    let truck = game.spawn((Engine(1), Fuel(-5)));
    assert_eq!(logged(), ["attached 1 with 0, dt 0"]);
    assert_eq!(game.modify(truck, |fuel: &mut Fuel| std::mem::replace(&mut fuel.0, 7)), Some(0));
    game.insert(truck, Fuel(7)).unwrap();
    assert_eq!(logged(), ["notify 0 to 7, dt 0", "notify 7 to 7, dt 0"]);
    game.tick(0.5).unwrap();
    assert_eq!(logged(), ["spent, dt 0.5", "changed to 7", "spent, dt 0.5"]);
    game.insert(truck, Engine(2)).unwrap();
    assert_eq!(game.remove::<Engine>(truck).unwrap().0, 2);
    game.insert(truck, Engine(3)).unwrap();
    game.despawn(truck);
    assert_eq!(
        logged().join("; ").replace(" with 7, dt 0", ""),
        "Replaced 1; attached 2; Removed 2; attached 3; Despawned 3"
    );
}

#[test]
fn dropping_a_world_runs_no_handlers_and_drops_what_waits() {
    let (mut game, census) = (Game::new(), Census::default());
    let truck = game.spawn(Truck(Fuel(1), Motor(Cargo(census.token()), Engine(1))));
    game.send_after(9.0, truck, Parcel(census.token()));
    game.flush().unwrap();
    game.send(truck, Parcel(census.token()));
    logged();
    assert_eq!(census.alive(), 3);
    drop(game);
    assert_eq!((logged(), census.alive()), (vec![], 0));
}

#[test]
fn a_refused_call_names_both_types_and_changes_nothing() {
    let (mut game, census) = (Game::new(), Census::default());
    let (bare, truck) = (game.spawn(()), game.spawn((Fuel(1), Engine(1))));
    let error = game.insert(bare, (Cargo(census.token()), Engine(2))).unwrap_err();
    let expected =
        format!("`Engine` requires `Fuel`, which entity {bare} lacks; insert them together");
    assert_eq!(error.to_string(), expected);
    assert!(game.get::<Cargo>(bare).is_none() && census.alive() == 0);
    let expected = format!("`Engine` on entity {truck} requires `Fuel`; remove `Engine` first");
    assert_eq!(game.remove::<Fuel>(truck).unwrap_err().to_string(), expected);
    assert_eq!(game.get::<Fuel>(truck), Some(&Fuel(1)));
    assert_eq!(
        game.remove::<Fuel>(bare).unwrap_err().to_string(),
        format!("entity {bare} has no `Fuel`")
    );
}

#[test]
fn a_bad_dt_is_refused_before_anything_runs() {
    let mut game = Game::new();
    let truck = game.spawn((Fuel(1), Engine(1)));
    game.send(truck, Spent);
    logged();
    for dt in [-1.0, f32::NAN, f32::INFINITY] {
        assert!(matches!(game.tick(dt), Err(Error::InvalidDt { .. })));
    }
    assert_eq!((game.ticks(), game.time(), logged()), (0, 0.0, vec![]));
    game.tick(0.0).unwrap();
    assert_eq!(logged(), ["spent, dt 0"]);
}

#[test]
fn a_promised_handle_is_dead_until_its_spawn_but_later_requests_reach_it() {
    let (mut game, census) = (Game::new(), Census::default());
    drive(&mut game, move |cx| {
        let truck = cx.spawn(Truck(Fuel(-3), Motor(Cargo(census.token()), Engine(1))));
        assert!(!cx.contains(truck));
        cx.insert(truck, Fuel(4));
    });
    assert_eq!(
        logged(),
        ["attached 1 with 0, dt 0.5", "notify 0 to 4, dt 0.5", "spent, dt 0.5", "changed to 4"]
    );
    assert_eq!(game.dropped(), []);
}

#[test]
fn dropped_requests_are_counted_by_sender_request_and_reason() {
    let (mut game, census) = (Game::new(), Census::default());
    let (dead, bare, truck) = (game.spawn(()), game.spawn(()), game.spawn((Fuel(1), Engine(1))));
    game.despawn(dead);
    game.send(dead, Parcel(census.token()));
    let tokens = census.clone();
    drive(&mut game, move |cx| {
        (0..3).for_each(|_| cx.send(dead, Parcel(tokens.token())));
        cx.insert(dead, Cargo(tokens.token()));
        cx.apply(dead, Motor(Cargo(tokens.token()), Engine(2)));
        cx.apply(bare, Motor(Cargo(tokens.token()), Engine(2)));
        cx.remove::<Fuel>(truck);
        cx.despawn(dead);
        cx.set_parent(bare, bare);
        cx.set_parent(bare, dead);
        // Neither an event that nobody hears nor removing what is not there is a fault.
        cx.send(bare, Parcel(tokens.token()));
        cx.remove::<Fuel>(bare);
    });
    let mut lines: Vec<_> = game.dropped().iter().map(ToString::to_string).collect();
    lines.sort();
    let expected = [
        "1 x `Parcel` from the host: the entity was not alive",
        "1 x `apply` from `Driver`: `Engine` requires `Fuel`",
        "1 x `apply` from `Driver`: the entity was not alive",
        "1 x `despawn` from `Driver`: the entity was not alive",
        "1 x `insert Cargo` from `Driver`: the entity was not alive",
        "1 x `remove Fuel` from `Driver`: `Engine` requires `Fuel`",
        "1 x `set parent` from `Driver`: an entity would have been its own ancestor",
        "1 x `set parent` from `Driver`: the entity was not alive",
        "3 x `Parcel` from `Driver`: the entity was not alive",
    ];
    assert_eq!(lines, expected);
    assert_eq!(census.alive(), 0);
    game.clear_dropped();
    assert_eq!(game.dropped(), []);
}
