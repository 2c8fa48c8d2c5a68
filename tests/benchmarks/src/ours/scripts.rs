//! What a script's update costs, beside the same update compiled and beside Rhai alone.

use ecs_core::definitions::Source;
use ecs_core::prelude::*;
use rhai::{CallFnOptions, Dynamic, Engine, Map, Scope};
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::data::{DT, digest, position, total, velocity};
use crate::harness::{Case, Entry, Plan, compare_checksums, measure};
use crate::options::Options;
use crate::report::{Table, number};
use crate::suite::Suite;

const ENTITIES: usize = 1_000;
const WITHIN: f64 = 2.0;

/// It does little, so that what surrounds the call weighs as much as it can.
const UPDATE: &str = "fn update(dt) {
    this.position.x += this.velocity.x * dt;
    this.position.y += this.velocity.y * dt;
    this.position.z += this.velocity.z * dt;
}";

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Vec3 {
    x: f32,
    y: f32,
    z: f32,
}

#[attribute]
#[derive(Serialize, Deserialize)]
struct Position(Vec3);

#[attribute]
#[derive(Serialize, Deserialize)]
struct Velocity(Vec3);

#[behavior(reads = Velocity, writes = Position)]
#[derive(Clone, Serialize, Deserialize)]
struct Compiled;

impl Update for Compiled {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        me.position.0.x += me.velocity.0.x * cx.dt();
        me.position.0.y += me.velocity.0.y * cx.dt();
        me.position.0.z += me.velocity.0.z * cx.dt();
    }
}

#[scripts(reads = Velocity, writes = Position)]
struct Mods;

#[world(attributes = (Position, Velocity), schedule = (Compiled, ..Mods), definitions)]
struct Game;

fn in_world(behavior: &str) -> Result<Case> {
    let mut game = one_thread!(Game);
    let script = format!("behavior(#{{ reads: \"Velocity\", writes: \"Position\" }});\n{UPDATE}");
    game.load_definitions(Source::text("Script.rhai", script))?;
    let mover = format!("[mover]\nrequires = [\"Position\", \"Velocity\"]\n{behavior} = {{}}");
    game.load_definitions(Source::text("mover.toml", mover))?;
    for id in 0..ENTITIES {
        let [at, by] = [position(id), velocity(id)].map(|[x, y, z]| Vec3 { x, y, z });
        game.spawn_definition("mover", (Position(at), Velocity(by)))?;
    }
    let checksum = |game: &mut Game| {
        total(game.query::<&Position>().map(|&Position(Vec3 { x, y, z })| digest(&[&[x, y, z]])))
    };
    Ok(Case::new(game, |game| tick!(game), checksum))
}

/// Rhai at its cheapest: no limits, and each entity's data already in a map of its own.
fn bare() -> Result<Case> {
    let engine = Engine::new();
    let ast = engine.compile(UPDATE)?;
    let vector = |[x, y, z]: [f32; 3]| {
        Dynamic::from(Map::from([("x", x), ("y", y), ("z", z)].map(|(k, v)| (k.into(), v.into()))))
    };
    let this = |id| {
        let fields = [("position", position(id)), ("velocity", velocity(id))];
        Dynamic::from(Map::from(fields.map(|(name, value)| (name.into(), vector(value)))))
    };
    let run = move |entities: &mut Vec<Dynamic>| {
        let mut scope = Scope::new();
        for this in entities {
            let options = CallFnOptions::new().eval_ast(false).bind_this_ptr(this);
            let called = engine.call_fn_with_options(options, &mut scope, &ast, "update", (DT,));
            let _: Dynamic = called.expect("the script has no mistake");
        }
    };
    let checksum = |entities: &mut Vec<Dynamic>| {
        total(entities.iter().map(|this| {
            let at = this.clone_cast::<Map>()["position"].clone_cast::<Map>();
            digest(&[&["x", "y", "z"].map(|axis| at[axis].clone_cast())])
        }))
    };
    Ok(Case::new((0..ENTITIES).map(this).collect(), run, checksum))
}

pub fn run(_: &Suite, options: &Options) -> Result<Table> {
    let mut entries = [
        Entry { name: "a compiled Behavior", case: in_world("Compiled")? },
        Entry { name: "a bare Rhai call", case: bare()? },
        Entry { name: "a script Behavior", case: in_world("Script")? },
    ];
    let figures = measure(&mut entries, Plan { operations: ENTITIES, runs: 4 }, options.rounds);
    compare_checksums("scripts", &mut entries)?;

    let caption = format!("`position += velocity * dt` on {ENTITIES} entities.");
    let mut table = Table::new(caption, &["update", "ns per entity"]);
    let cells = |at: usize| [figures[at].name.clone(), number(figures[at].nanoseconds)];
    table.push(cells(0), "", None);
    table.push(cells(1), "", None);
    let is_met = figures[2].nanoseconds <= WITHIN * figures[1].nanoseconds;
    table.push(cells(2), &format!("within {WITHIN}x of the bare call"), Some(is_met));
    Ok(table)
}
