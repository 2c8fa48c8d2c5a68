//! Definition files.

mod errors;
mod files;
mod inheritance;
mod limits;
mod mutation;
mod reload;
mod ron_crate;
mod sets;
mod spawning;
mod values;
mod watching;

use crate::support::log;
use ecs_core::definitions::{Changes, Definitions, LoadError, Source};
use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};
use std::fs;
use std::path::PathBuf;

/// Gives each item the derives that files need, and those that tests do.
macro_rules! data {
    ($(#[$($mark:tt)*] $item:item)*) => {$(
        #[$($mark)*]
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        $item
    )*};
}
use data;

data! {
    #[attribute] struct Position(f32, f32);
    #[attribute] struct Speed(f32);
    #[attribute(guarded, watched)] struct Health { current: i32, max: i32 }
    #[attribute] struct Armor(u8);
    #[attribute] struct Loot { common: Vec<Definition>, rare: Option<Definition> }
    #[attribute] enum Element { Plain, Fire { heat: u8, reach: f32 }, Ice(u8) }
    #[attribute] struct Pool<const N: usize>(u8);
    #[attribute(name = "Größe")] struct Size(f32);
    #[resource] #[derive(Default)] struct Wind(f32);
    #[event] struct Call(Definition, Option<Entity>);
    #[behavior(reads = (Speed, Wind, Option<Armor>), writes = Position)] struct Movement;
    #[behavior(reads = Option<Speed>, on = (Attached, Detached, Changed<Health>))]
    struct Herald { title: String, #[serde(default)] heard: u32 }
    #[behavior(on = Call, spawns = Definition, inserts = (Position, Armor))] struct Summon;
}

impl Guard for Health {
    fn constrain(&mut self) {
        self.current = self.current.min(self.max);
    }
}

impl Update for Movement {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        me.position.0 += me.speed.0 * cx.dt();
    }
}

impl On<Attached> for Herald {
    fn on(&mut self, _: &Attached, me: Me<Self>, cx: &mut Cx<Self>) {
        let (parent, children) =
            (cx.parent(cx.entity()).is_some(), cx.children(cx.entity()).count());
        let speed = me.speed.map(|speed| speed.0);
        log(format!(
            "{} attached: speed {speed:?}, parent {parent}, children {children}",
            self.title
        ));
    }
}

impl On<Detached> for Herald {
    fn on(&mut self, event: &Detached, _: Me<Self>, _: &mut Cx<Self>) {
        log(format!("{} detached: {:?}", self.title, event.reason));
    }
}

impl On<Changed<Health>> for Herald {
    fn on(&mut self, _: &Changed<Health>, _: Me<Self>, _: &mut Cx<Self>) {
        self.heard += 1;
    }
}

impl On<Call> for Summon {
    fn on(&mut self, &Call(which, target): &Call, _: Me<Self>, cx: &mut Cx<Self>) {
        match target {
            Some(target) => cx.apply_definition(target, which, ()),
            None => {
                if let Some(spawned) = cx.spawn_definition(which, Position(7.0, 8.0)) {
                    cx.insert(spawned, Armor(99));
                }
            }
        }
    }
}

/// Has no serde, so files cannot name it.
#[attribute]
struct Texture;

#[world(
    attributes = (Position, Speed, Health, Armor, Loot, Element, Pool<3>, Size, Texture),
    resources = Wind,
    events = Call,
    schedule = (Movement, Herald, Summon),
    transient = Texture,
    definitions,
)]
#[derive(Clone, Serialize, Deserialize)]
struct Game;

/// Loads `text` as RON if it starts with a brace or a comment of RON's, otherwise as TOML.
fn load(game: &mut impl Definitions, text: &str) -> Result<Changes, LoadError> {
    let name = if text.starts_with(['{', '/']) { "a.ron" } else { "a.toml" };
    game.load_definitions(Source::text(name, text))
}

#[track_caller]
fn game(text: &str) -> Game {
    let mut game = Game::new();
    load(&mut game, text).unwrap();
    game
}

/// Each problem as `line:column: message`.
fn lines(error: LoadError) -> Vec<String> {
    error.problems().iter().map(|it| format!("{}:{}: {}", it.line, it.column, it.message)).collect()
}

#[track_caller]
fn problems(text: &str) -> Vec<String> {
    lines(load(&mut Game::new(), text).unwrap_err())
}

/// All that `entity` has, and its children in brackets.
fn show(game: &Game, entity: Entity) -> String {
    let mut parts = Vec::new();
    macro_rules! add {
        ($($ty:ty),*) => {$(parts.extend(game.get::<$ty>(entity).map(|part| format!("{part:?}")));)*};
    }
    add!(Position, Speed, Health, Armor, Loot, Element, Pool<3>, Size, Movement, Herald, Summon);
    parts.extend(game.children(entity).map(|child| format!("[{}]", show(game, child))));
    parts.join(" ")
}

#[track_caller]
fn spawned(game: &mut Game, name: &str) -> String {
    let entity = game.spawn_definition(name, ()).unwrap();
    show(game, entity)
}

/// A folder that is deleted when it is dropped.
struct Folder(PathBuf);

impl Folder {
    fn new(test: &str) -> Self {
        let name = format!("definitions-{test}-{}", std::process::id());
        let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
        fs::create_dir_all(&path).unwrap();
        Self(path)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}

/// One set of definitions that uses every key, in each format.
const TOML: &str = include_str!("sample.toml");
const RON: &str = include_str!("sample.ron");
