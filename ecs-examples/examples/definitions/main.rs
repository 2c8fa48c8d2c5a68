//! Monsters that are described in files.
//!
//! With no argument it uses the embedded folder. Give it a folder or a file to read that instead,
//! and `--watch` after it to see edits reach the living monsters.

// ANCHOR: types
use ecs_core::definitions::{Source, Watcher};
use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

#[attribute]
#[derive(Clone, Copy, Debug, PartialEq)]
struct Position(f32);

#[attribute(guarded)]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Health {
    current: u32,
    max: u32,
}

#[attribute]
#[derive(Clone, Debug, Serialize, Deserialize)]
enum Look {
    Small,
    Tall,
    Crowned { jewels: u8 },
}

#[behavior(writes = Position)]
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Walk {
    speed: f32,
    /// State that files leave out.
    #[serde(default)]
    walked: f32,
}
// ANCHOR_END: types

impl Guard for Health {
    fn constrain(&mut self) {
        self.current = self.current.min(self.max);
    }
}

impl Update for Walk {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        me.position.0 += self.speed * cx.dt();
        self.walked += self.speed * cx.dt();
    }
}

#[event]
struct Slain;

// ANCHOR: logic
#[behavior(reads = Position, on = Slain, spawns = Definition, inserts = Position, despawns)]
#[derive(Clone, Debug, Serialize, Deserialize)]
struct DropLoot {
    items: Vec<Definition>,
}

impl On<Slain> for DropLoot {
    fn on(&mut self, _: &Slain, me: Me<Self>, cx: &mut Cx<Self>) {
        for item in &self.items {
            cx.spawn_definition(item, *me.position);
        }
        cx.despawn(cx.entity());
    }
}
// ANCHOR_END: logic

// ANCHOR: world
#[world(
    attributes = (Position, Health, Look),
    events = Slain,
    schedule = (Walk, DropLoot),
    definitions = "monsters",
)]
struct Cave;
// ANCHOR_END: world

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result {
    let mut arguments = std::env::args().skip(1);
    let path = arguments.next();
    let mut cave = Cave::new();
    cave.load_definitions(path.as_ref().map_or_else(Cave::embedded_definitions, Source::path))?;
    for definition in cave.definitions() {
        cave.spawn_definition(definition, Position(0.0))?;
    }
    print(&cave);
    match (path, arguments.next().as_deref()) {
        (_, None) => Ok(()),
        (Some(path), Some("--watch")) => watch(cave, &path),
        _ => Err("usage: definitions [PATH [--watch]]".into()),
    }
}

fn watch(mut cave: Cave, path: &str) -> Result {
    // ANCHOR: watch
    let mut watcher = Watcher::new(path)?;
    loop {
        match watcher.poll(&mut cave) {
            Some(Ok(changes)) => {
                println!("{changes}");
                print(&cave);
            }
            Some(Err(problems)) => eprintln!("{problems}"),
            None => {}
        }
        cave.tick(0.02)?;
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    // ANCHOR_END: watch
}

fn print(cave: &Cave) {
    for entity in cave.query::<Entity>() {
        let parts = [
            cave.definition_of(entity).map(|name| format!("{name}:")),
            cave.get::<Look>(entity).map(|look| format!("{look:?}")),
            cave.get::<Health>(entity).map(|health| format!("{health:?}")),
            cave.get::<Walk>(entity).map(|walk| format!("{walk:?}")),
            cave.get::<DropLoot>(entity).map(|loot| format!("{loot:?}")),
        ];
        println!("{}", parts.into_iter().flatten().collect::<Vec<_>>().join(" "));
    }
}

#[test]
fn a_slain_chief_leaves_two_coins_where_it_fell() -> Result {
    // ANCHOR: host
    let mut cave = Cave::new();
    cave.load_definitions(Cave::embedded_definitions())?;
    let chief = cave.spawn_definition("chief", Position(10.0))?;
    // ANCHOR_END: host
    assert_eq!(cave.get::<Health>(chief), Some(&Health { current: 80, max: 80 }));
    assert_eq!(cave.children(chief).count(), 1);
    cave.tick(1.0)?;
    cave.send(chief, Slain);
    cave.flush()?;
    assert_eq!(cave.query::<&Position>().collect::<Vec<_>>(), [&Position(12.0); 2]);
    assert_eq!(cave.len(), 2);
    Ok(())
}

#[test]
fn a_mistake_is_reported_as_the_book_shows() {
    let file = include_str!("monsters/goblins.toml").replace("Walk = { speed", "Walk = { sped");
    let file = file.replace("\"coin\"", "\"goblin\"").replace("Look = \"Tall", "Lok = \"Tall");
    let error = Cave::new().load_definitions(Source::text("goblins.toml", file)).unwrap_err();
    assert!(error.to_string().lines().eq(include_str!("problems.txt").lines()), "{error}");
}
