//! Timelines, and what tools use beside them.

mod by_name;
mod oracle;
mod questions;
mod replays;
mod seeking;

use ecs_core::definitions::Source;
use ecs_core::host::*;
use ecs_core::lifecycle::*;
use ecs_core::prelude::*;
use ecs_core::timeline::*;
use serde::{Deserialize, Serialize};

#[attribute(guarded, watched, posts = Fell)]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Health {
    now: i32,
    max: i32,
}

impl Guard for Health {
    fn constrain(&mut self) {
        self.now = self.now.clamp(0, self.max.max(0));
    }

    fn notify(&self, before: &Self, cx: &mut Cx<Self>) {
        if self.now == 0 && before.now != 0 {
            cx.post(Fell);
        }
    }
}

#[attribute]
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Age(u32);

#[attribute]
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Odd {
    maybe: Option<Option<u8>>,
    large: u64,
    friend: Option<Entity>,
    by_number: std::collections::BTreeMap<i8, f32>,
}

#[attribute]
struct Sprite;

#[resource]
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Deaths(u32);

#[event]
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Hit {
    amount: i32,
    by: Option<Entity>,
}

#[event]
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Fell;

#[behavior(writes = Age)]
#[derive(Clone, Serialize, Deserialize)]
struct Grow;

impl Update for Grow {
    fn update(&mut self, me: Me<Self>, _: &mut Cx<Self>) {
        me.age.0 += 1;
    }
}

#[behavior(intercepts = Hit)]
#[derive(Clone, Serialize, Deserialize)]
struct Armour(i32);

impl Intercept<Hit> for Armour {
    fn intercept(&mut self, hit: &mut Hit, _: Me<Self>, _: &mut Cx<Self>) -> Verdict {
        hit.amount -= self.0;
        Verdict::Pass
    }
}

#[behavior(writes = Health, on = (Hit, Fell, Changed<Health>), inserts = Age, despawns)]
#[derive(Clone, Serialize, Deserialize)]
struct Mortal;

impl On<Hit> for Mortal {
    fn on(&mut self, hit: &Hit, mut me: Me<Self>, _: &mut Cx<Self>) {
        me.health.modify(|health| health.now -= hit.amount);
    }
}

impl On<Fell> for Mortal {
    fn on(&mut self, _: &Fell, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.despawn(cx.entity());
    }
}

impl On<Changed<Health>> for Mortal {
    fn on(&mut self, change: &Changed<Health>, _: Me<Self>, cx: &mut Cx<Self>) {
        if change.after.now == 0 {
            cx.insert(cx.entity(), Age(999));
        }
    }
}

/// Hits its victim three seconds after its own death.
#[behavior(on = Despawning, posts = Hit, spawns = Definition)]
#[derive(Clone, Serialize, Deserialize)]
struct Curse(Entity);

impl On<Despawning> for Curse {
    fn on(&mut self, _: &Despawning, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.send_after(3.0, self.0, Hit { amount: 4, by: Some(cx.entity()) });
        cx.spawn_definition("grave", ());
    }
}

#[system(writes = Deaths, on = Fell)]
#[derive(Clone, Serialize, Deserialize)]
struct Count;

impl On<Fell> for Count {
    fn on(&mut self, _: &Fell, me: Me<Self>, _: &mut Cx<Self>) {
        me.deaths.0 += 1;
    }
}

#[scripts(writes = Age, posts = Hit)]
struct Mods;

#[world(
    attributes = (Health, Age, Odd, Sprite),
    resources = Deaths,
    events = (Hit, Fell),
    schedule = (Grow, ..Mods, Armour, Mortal, Curse, Count),
    transient = Sprite,
    definitions,
)]
#[derive(Clone, Serialize, Deserialize)]
struct Game;

const DEFINITIONS: &str = r#"
    grave = { Age = 0 }
    knight = { Health = { now = 10, max = 10 }, Mortal = {}, Armour = 1 }
    sapling = { requires = ["Age"], Grow = {} }
    viper = { Health = { now = 3, max = 3 }, Mortal = {}, Age = 0, Venom = {}, Brood = {} }
"#;
const VENOM: &str = "attribute(#{ fields: #{ doses: 2, label: \"mild\" } });
    fn constrain() { this.doses = max(this.doses, 0); }
    fn notify(before) { if this.doses > 99 { throw \"overdose\"; } }";
const STIR: &str = "event(\"Stir\", #{ fields: #{ times: 1 } });";
const BROOD: &str = r#"
    behavior(#{ writes: ["Age", "Venom"], on: "Stir", posts: "Hit", state: #{ stirred: 0 } });
    fn on_stir(stir) {
        this.stirred += 6 / stir.times;
        this.venom.doses -= 1;
        this.age += 5;
        post("Hit", #{ amount: 1 });
    }
"#;

fn game() -> Game {
    let mut game = Game::new();
    for (name, text) in [
        ("Venom.rhai", VENOM),
        ("Stir.rhai", STIR),
        ("Brood.rhai", BROOD),
        ("all.toml", DEFINITIONS),
    ] {
        game.load_definitions(Source::text(name, text)).unwrap();
    }
    game
}

/// Whom the host hits in one step, and how hard.
type Input = Option<(Entity, i32)>;
type Play = fn(&mut Game, &Input);
type Recording = Timeline<Game, Input, Play>;

fn play(game: &mut Game, input: &Input) {
    if let Some((target, amount)) = *input {
        game.send(target, Hit { amount, by: None });
    }
    game.tick(1.0).unwrap();
}

/// A knight, and a tree that grows in each step.
fn recording() -> (Recording, Entity, Entity) {
    let mut game = game();
    let (knight, tree) = (game.spawn_definition("knight", ()).unwrap(), game.spawn((Age(0), Grow)));
    (Timeline::new(game, play), knight, tree)
}

fn idle(timeline: &mut Recording, steps: u64) {
    (0..steps).for_each(|_| timeline.step(None));
}

fn data(json: &str) -> Data {
    serde_json::from_str(json).unwrap()
}
