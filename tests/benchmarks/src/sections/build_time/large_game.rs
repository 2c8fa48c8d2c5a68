//! How `cargo check` and a release build grow with the number of types.

use super::package::{Package, main_file};
use super::recipe::{Method, Recipe};
use super::sides::Sides;
use super::table::{BuildTable, Goal};
use crate::Result;
use crate::options::Options;
use crate::report::Table;
use crate::suite::Suite;

pub fn build<const SIZE: usize>(_: &Suite, options: &Options) -> Result<Table> {
    let sides = Sides::of(&recipe("build", SIZE, &["build", "--release"], 1), options)?;
    let table = BuildTable::new("the game's own crate in release, with dependencies built.");
    Ok(table.row(&label(SIZE), sides.seconds(), Some(Goal::Faster(2.5))).0)
}

pub fn check(_: &Suite, options: &Options) -> Result<Table> {
    let check = |size| Sides::of(&recipe("check", size, &["check"], 3), options);
    let (small, large) = (check(50)?.seconds(), check(200)?.seconds());
    let table = BuildTable::new("`cargo check` of the game's own crate, not incremental.")
        .row(&label(50), small, None)
        .row(&label(200), large, None)
        .row("200 over 50", large.over(small), Some(Goal::NoWorse));
    Ok(table.0)
}

fn label(size: usize) -> String {
    format!("{size} Behaviors, {size} Attributes, {} events", size / 2)
}

/// The package starts empty, so that its dependencies are built without the game.
fn recipe(stem: &str, size: usize, command: &'static [&'static str], rounds: usize) -> Recipe {
    let source = source(size);
    let edits = (0..rounds).map(|round| main_file(&format!("{source}// {round}\n")));
    Recipe {
        name: format!("{stem}-{size}"),
        package: Some(Package::program("fn main() {}\n")),
        command,
        environment: &[("CARGO_INCREMENTAL", "0")],
        target: "large-game",
        method: Method::Edits(edits.collect()),
    }
}

/// A game of `size` Attributes, `size` Behaviors and half as many events. Each Behavior reads two
/// Attributes, writes one, hears an event and posts another, and is spawned once.
fn source(size: usize) -> String {
    let events = size / 2;
    let mut items = String::from("use ecs_core::prelude::*;\n");
    let mut spawns = String::new();
    for event in 0..events {
        items += &format!("\n#[event]\nstruct Event{event}(f32);\n");
    }
    for n in 0..size {
        let (a, b) = ((n + 1) % size, (n + 7) % size);
        let (heard, posted) = (n % events, (n + 1) % events);
        items += &format!(
            "
#[attribute]
struct Value{n}(f32);

#[behavior(reads = (a: Value{a}, b: Value{b}), writes = (own: Value{n}), on = Event{heard}, posts = Event{posted})]
struct Logic{n};

impl Update for Logic{n} {{
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {{
        me.own.0 += me.a.0 * cx.dt();
        if me.own.0 > me.b.0 {{
            cx.post(Event{posted}(me.own.0));
        }}
    }}
}}

impl On<Event{heard}> for Logic{n} {{
    fn on(&mut self, event: &Event{heard}, me: Me<Self>, _: &mut Cx<Self>) {{
        me.own.0 -= event.0;
    }}
}}
"
        );
        spawns +=
            &format!("    game.spawn((Value{n}(0.0), Value{a}(1.0), Value{b}(2.0), Logic{n}));\n");
    }
    let list =
        |stem: &str, count| (0..count).map(|n| format!("{stem}{n}")).collect::<Vec<_>>().join(", ");
    let (attributes, events, schedule) =
        (list("Value", size), list("Event", events), list("Logic", size));
    format!(
        "{items}
#[world(attributes = ({attributes}), events = ({events}), schedule = ({schedule}))]
struct Game;

fn main() {{
    let mut game = Game::new();
{spawns}    game.tick(0.1).unwrap();
}}
"
    )
}
