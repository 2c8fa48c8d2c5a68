//! Lifecycle, timers, states, relations and the host's tools.
//! `rules/topics` compares their order with an interpreter.

mod exports;
mod files;
mod inspect;
mod lifecycle;
mod migration;
mod mirror;
mod panics;
mod relations;
mod scripts;
mod states;
mod timers;

use crate::scripts::Folder;
use crate::support::{log, logged};
use ecs_core::definitions::Definitions;
use ecs_core::{DropReason, Timer, host::*, lifecycle::*, prelude::*, relations::*, timers::*};
use serde::{Deserialize, Serialize};

macro_rules! data {
    ($(#[$($mark:tt)*] $item:item)*) => {$(
        #[$($mark)*]
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        $item
    )*};
}
use data;

data! {
    #[attribute] enum Task { Idle, Haul }
    #[attribute] struct Cargo(u32);
    #[attribute] struct Home(Entity);
    #[attribute] struct Limit(Option<u32>);
    #[attribute(guarded, watched, posts = Bell)] struct Health(i32);
    #[event] struct Bell(u32);
    #[event] struct Order(Command);
    #[event(game)] struct Chime(u32);
    #[relation] struct Targets;
    #[relation(many)] struct Threat(f32);
    #[relation(exclusive)] struct WorksOn;
    #[relation(acyclic, despawn_with_target)] struct StoredIn;
    #[behavior(reads = Cargo, on = (Attached, Detached), posts = Bell)] struct Walk;
    #[behavior(peeks = StoredIn, links = StoredIn, on = Despawning, parents)] struct Spill;
    #[behavior(peeks = Cargo, writes = Health)] struct Count;
    #[behavior(on = Despawning, despawns)] struct TakeAlong(Entity);
    #[behavior(on = Order, posts = Bell, spawns = (Hauling, Idling, Crate), links = Threat, disables, despawns)]
    struct Obey;
    #[behavior(on = (
        Bell, Chime, Changed<Health>, Added<Cargo>, Removing<Cargo>, Despawning, SwitchedOff, SwitchedOn, Imported,
        Linked<WorksOn>, Unlinked<WorksOn>, LinkRefused<WorksOn>,
    ), links = WorksOn)]
    struct Ear(String);
    #[prefab(state = Task)] struct Idling(Task);
    #[prefab(state = Task)] struct Hauling(Task, Cargo, Walk);
    #[prefab] struct Crate(Cargo);
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Command {
    HaulThenIdle,
    Everything(Entity),
}

fn hauling() -> Hauling {
    Hauling(Task::Haul, Cargo(1), Walk)
}

impl Guard for Health {
    fn notify(&self, _: &Self, cx: &mut Cx<Self>) {
        cx.post(Bell(99));
    }
}

impl On<Attached> for Walk {
    fn on(&mut self, _: &Attached, _: Me<Self>, cx: &mut Cx<Self>) {
        log("walk");
        cx.post_every(1.0, Bell(7)).bind(cx);
    }
}

impl On<Detached> for Walk {
    fn on(&mut self, detached: &Detached, _: Me<Self>, _: &mut Cx<Self>) {
        log(format!("stop {:?}", detached.reason));
    }
}

impl On<Despawning> for Spill {
    fn on(&mut self, _: &Despawning, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.children(cx.entity()).for_each(|child| cx.remove_parent(child));
        cx.sources::<StoredIn>(cx.entity()).for_each(|(item, _)| cx.unlink_all::<StoredIn>(item));
    }
}

impl Update for Count {
    fn update(&mut self, mut me: Me<Self>, cx: &mut Cx<Self>) {
        me.health.set(Health(cx.others::<&Cargo>().count() as i32));
    }
}

impl On<Despawning> for TakeAlong {
    fn on(&mut self, _: &Despawning, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.despawn(self.0);
    }
}

impl On<Order> for Obey {
    fn on(&mut self, Order(command): &Order, _: Me<Self>, cx: &mut Cx<Self>) {
        let own = cx.entity();
        match *command {
            Command::HaulThenIdle => {
                cx.apply(own, hauling());
                cx.apply(own, Idling(Task::Idle));
            }
            Command::Everything(other) => {
                cx.spawn_child(other, Crate(Cargo(5)));
                cx.link(own, other, Threat(2.0));
                cx.unlink_all::<Threat>(other);
                cx.post_every(0.5, Bell(1)).bind(cx);
                cx.set_enabled(other, false);
            }
        }
    }
}

/// Logs each event under its name, and panics if that name is the event's.
macro_rules! hear {
    ($($event:ty => $text:expr),* $(,)?) => {$(
        impl On<$event> for Ear {
            fn on(&mut self, event: &$event, _: Me<Self>, _: &mut Cx<Self>) {
                let text: fn(&$event) -> String = $text;
                assert_ne!(self.0, text(event), "as ordered");
                log(format!("{} {}", self.0, text(event)));
            }
        }
    )*};
}

hear! {
    Bell => |bell| format!("bell {}", bell.0),
    Chime => |_| "chime".into(),
    Changed<Health> => |_| "changed".into(),
    Added<Cargo> => |_| "added".into(),
    Removing<Cargo> => |_| "removing".into(),
    Despawning => |_| "despawning".into(),
    SwitchedOff => |_| "off".into(),
    SwitchedOn => |_| "on".into(),
    Imported => |_| "imported".into(),
    Linked<WorksOn> => |_| "linked".into(),
    Unlinked<WorksOn> => |_| "unlinked".into(),
    LinkRefused<WorksOn> => |_| "refused".into(),
}

/// Claims an entity on each tick.
#[behavior(links = WorksOn)]
#[derive(Clone, Serialize, Deserialize)]
struct Claim(Entity);

impl Update for Claim {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.link(cx.entity(), self.0, WorksOn);
    }
}

#[group(relations = StoredIn, needs = WorksOn, schedule = (Spill, Claim))]
struct Stores;

#[scripts(
    writes = (Cargo, Task),
    peeks = StoredIn,
    links = (Threat, WorksOn),
    on = (Bell, Added<Cargo>, Removing<Cargo>, Linked<WorksOn>, Unlinked<WorksOn>, LinkRefused<WorksOn>),
    posts = (Bell, Say),
)]
struct Mods;

data! {
    #[event(game)] struct Say(String);
}

#[world(
    attributes = (Task, Cargo, Home, Limit, Health),
    relations = (Targets, Threat, WorksOn),
    events = (Bell, Order),
    outputs = (Chime, Say),
    schedule = (TakeAlong, Obey, Walk, Count, Ear, ..Mods, ..Stores),
    definitions,
)]
#[derive(Clone, Serialize, Deserialize)]
struct Game;

fn listener(game: &mut Game, name: &str) -> Entity {
    game.spawn(Ear(name.into()))
}

#[track_caller]
fn with_files(files: &[(&str, &str)]) -> Game {
    let mut game = Game::new();
    Folder::new().load(&mut game, files).unwrap_or_else(|error| panic!("{error}"));
    game
}

/// What is logged in one tick.
fn tick(game: &mut Game, dt: f32) -> Vec<String> {
    logged();
    game.tick(dt).unwrap();
    logged()
}

fn dropped(game: &Game) -> Vec<(String, DropReason, u64)> {
    game.dropped().into_iter().map(|it| (it.request, it.reason, it.count)).collect()
}

const SILENCE: [&str; 0] = [];
