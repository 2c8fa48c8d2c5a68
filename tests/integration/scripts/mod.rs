//! Script Behaviors and Attributes.

mod book;
mod checks;
mod costs;
mod events;
mod failures;
mod language;
mod parts;
mod reload;
mod state;
mod twin;
mod values;

use ecs_core::ScriptError;
use ecs_core::definitions::{Changes, Definitions, LoadError, Source};
use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

#[attribute]
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Position {
    x: f32,
    y: f32,
}

#[attribute]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Speed(f32);

#[attribute]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Frozen;

/// The world lists it, and keeps it from scripts.
#[attribute]
#[derive(Clone, Serialize, Deserialize)]
struct Secret(u32);

#[attribute(guarded, watched, posts = Critical)]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Health(i32);

impl Guard for Health {
    fn constrain(&mut self) {
        self.0 = self.0.clamp(0, 100);
    }

    fn notify(&self, before: &Self, cx: &mut Cx<Self>) {
        if before.0 > 25 && self.0 <= 25 {
            cx.post(Critical);
        }
    }
}

#[resource]
#[derive(Clone, Default, Serialize, Deserialize)]
struct Score(i64);

#[event]
#[derive(Clone, Serialize, Deserialize)]
struct Damage {
    amount: i32,
}

#[event]
#[derive(Clone, Serialize, Deserialize)]
struct Critical;

#[event(game)]
#[derive(Clone, Serialize, Deserialize)]
struct Alarm(Entity);

/// What scripts and compiled code say, in the order in which it is carried out.
#[event(game)]
#[derive(Clone, Serialize, Deserialize)]
struct Say(String);

/// Scheduled before the scripts.
#[behavior(on = Damage, posts = Say)]
#[derive(Clone, Serialize, Deserialize)]
struct Early;

impl On<Damage> for Early {
    fn on(&mut self, damage: &Damage, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.post(Say(format!("early hears {}", damage.amount)));
    }
}

impl Update for Early {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.post(Say("early".into()));
    }
}

/// Scheduled after them.
#[behavior(writes = Health, on = Damage, posts = Say)]
#[derive(Clone, Serialize, Deserialize)]
struct Late;

impl On<Damage> for Late {
    fn on(&mut self, damage: &Damage, mut me: Me<Self>, cx: &mut Cx<Self>) {
        cx.post(Say(format!("late hears {}", damage.amount)));
        me.health.modify(|health| health.0 -= damage.amount);
    }
}

impl Update for Late {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.post(Say("late".into()));
    }
}

#[scripts(
    reads = Speed,
    writes = (Position, Health, Frozen, Score),
    on = (Damage, Critical, Alarm, Changed<Health>),
    intercepts = Damage,
    posts = (Damage, Alarm, Say),
)]
struct Mods;

#[world(
    attributes = (Position, Speed, Frozen, Secret, Health),
    resources = Score,
    events = (Damage, Critical, Alarm),
    outputs = Say,
    schedule = (Early, ..Mods, Late),
    definitions,
)]
#[derive(Clone, Serialize, Deserialize)]
struct Game;

/// A folder of its own, which is removed afterwards.
pub struct Folder(std::path::PathBuf);

impl Folder {
    pub fn new() -> Self {
        use std::sync::atomic::{AtomicU32, Ordering};
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let name =
            format!("scripts-{}-{}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
        let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        std::fs::create_dir_all(&path).unwrap();
        Self(path)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.0.join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }

    /// Writes `files`, and loads all that the folder then has.
    pub fn load(
        &self,
        world: &mut impl Definitions,
        files: &[(&str, &str)],
    ) -> Result<Changes, LoadError> {
        files.iter().for_each(|(name, text)| self.write(name, text));
        world.load_definitions(Source::path(&self.0))
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        let _ = std::fs::remove_dir_all(&self.0);
    }
}

#[track_caller]
fn game(files: &[(&str, &str)]) -> Game {
    let mut game = Game::new();
    if let Err(error) = Folder::new().load(&mut game, files) {
        panic!("{error}");
    }
    game
}

/// A world with one entity, which has the script `Test` and some Attributes.
#[track_caller]
fn solo(script: &str) -> (Game, Entity) {
    let definitions =
        "[it]\nTest = {}\nPosition = { x = 1, y = 2 }\nSpeed = 3\nHealth = 50\n[spark]\nSpeed = 9";
    let mut game = game(&[("Test.rhai", script), ("all.toml", definitions)]);
    let entity = spawn(&mut game, "it");
    (game, entity)
}

#[track_caller]
fn spawn(game: &mut Game, name: &str) -> Entity {
    game.spawn_definition(name, ()).unwrap()
}

/// What has been said since the last call. No script may have failed.
#[track_caller]
fn said(game: &mut Game) -> Vec<String> {
    assert_eq!(game.take_script_errors(), []);
    game.drain::<Say>().map(|(_, say)| say.0).collect()
}

/// What is said in one tick of a second.
#[track_caller]
fn tick(game: &mut Game) -> Vec<String> {
    game.tick(1.0).unwrap();
    said(game)
}

/// What is said when the waiting requests are carried out.
#[track_caller]
fn flush(game: &mut Game) -> Vec<String> {
    game.flush().unwrap();
    said(game)
}

/// The one error of the next tick.
#[track_caller]
fn failure(game: &mut Game) -> ScriptError {
    game.tick(1.0).unwrap();
    let mut errors = game.take_script_errors();
    assert_eq!(errors.len(), 1, "{errors:#?}");
    errors.remove(0)
}

const SILENCE: [&str; 0] = [];
