//! How `cargo check` grows with the number of types.

use std::fs;

use super::cargo::{cargo, ecs_core_dependency, generate, scratch, seconds};
use crate::Result;
use crate::options::Options;
use crate::report::{Table, number};
use crate::suite::Suite;

const LIMIT: f64 = 5.0;

pub fn run(_: &Suite, options: &Options) -> Result<Table> {
    let rounds = options.rounds.min(3);
    let (small, large) = (check(50, rounds)?, check(200, rounds)?);
    let mut table = Table::new(
        "Seconds for `cargo check` of the game's own crate, not incremental, by its number of \
         Attributes, Behaviors and events.",
        &["Program", "50, 50, 25", "200, 200, 100", "Ratio"],
    );
    table.push(
        ["generated".into(), number(small), number(large), number(large / small)],
        &format!("at most {LIMIT}x"),
        Some(large / small <= LIMIT),
    );
    Ok(table)
}

fn check(size: usize, rounds: usize) -> Result<f64> {
    let source = source(size);
    let root = generate(&format!("game-{size}"), &ecs_core_dependency(), &source)?;
    let mut command = cargo(&root, &scratch("game-target"));
    command.arg("check").env("CARGO_INCREMENTAL", "0");
    // The first check builds the dependencies.
    seconds(&mut command)?;
    (0..rounds).try_fold(f64::INFINITY, |best, round| {
        fs::write(root.join("src/main.rs"), format!("{source}// {round}\n"))?;
        Ok(best.min(seconds(&mut command)?))
    })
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
