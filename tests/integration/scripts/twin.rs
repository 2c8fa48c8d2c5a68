//! A script and a compiled Behavior that say the same give the same world, bit for bit.

use super::*;

pub const SCRIPT: &str = r#"
behavior(#{
    reads: ["Speed", "Option<Frozen>"],
    writes: ["Position", "Health", "Score"],
    peeks: "Position",
    on: ["Damage", "Alarm"],
    posts: ["Damage", "Alarm"],
    spawns: "spark",
    despawns: true,
    state: #{ stamina: 2.0, leader: () },
});

fn update(dt) {
    if this.frozen != () { return; }
    this.position.x += this.speed * dt * random(0.5, 1.5);
    if this.leader != () && contains(this.leader) {
        this.position.y += (peek(this.leader, "Position").x - this.position.y) * dt / 3.0;
    }
    this.stamina -= dt;
    if this.stamina < 0.01 {
        this.stamina += 0.7;
        post_after(0.25, "Damage", #{ amount: random(1..30) });
    }
}

fn on_damage(damage) {
    this.health -= damage.amount + random(0..3);
    this.score += 1;
    if chance(0.2) { post("Alarm", entity()); }
    if this.health <= 0 {
        spawn("spark");
        despawn(entity());
    }
}

fn on_alarm(source) {
    if chance(0.5) { this.leader = source; }
}
"#;

pub const HUNTER: &str =
    "[hunter]\nHunter = {}\nPosition = { x = 0, y = 0 }\nSpeed = 3.3\nHealth = 90";

#[behavior(
    reads = (Speed, Option<Frozen>),
    writes = (Position, Health, Score),
    peeks = Position,
    on = (Damage, Alarm),
    posts = (Damage, Alarm),
    spawns = Definition,
    despawns,
)]
#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
struct Hunter {
    stamina: f32,
    leader: Option<Entity>,
}

impl Default for Hunter {
    fn default() -> Self {
        Self { stamina: 2.0, leader: None }
    }
}

impl Update for Hunter {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        if me.frozen.is_some() {
            return;
        }
        me.position.x += me.speed.0 * cx.dt() * cx.rng().range(0.5..1.5_f32);
        if let Some(leader) = self.leader.and_then(|leader| cx.peek::<Position>(leader)) {
            me.position.y += (leader.x - me.position.y) * cx.dt() / 3.0;
        }
        self.stamina -= cx.dt();
        if self.stamina < 0.01 {
            self.stamina += 0.7;
            let amount = cx.rng().range(1..30);
            cx.post_after(0.25, Damage { amount });
        }
    }
}

impl On<Damage> for Hunter {
    fn on(&mut self, damage: &Damage, mut me: Me<Self>, cx: &mut Cx<Self>) {
        let loss = damage.amount + cx.rng().range(0..3);
        me.health.modify(|health| health.0 -= loss);
        me.score.0 += 1;
        if cx.rng().chance(0.2) {
            cx.post(Alarm(cx.entity()));
        }
        if me.health.0 <= 0 {
            cx.spawn_definition("spark", ());
            cx.despawn(cx.entity());
        }
    }
}

impl On<Alarm> for Hunter {
    fn on(&mut self, alarm: &Alarm, _: Me<Self>, cx: &mut Cx<Self>) {
        if cx.rng().chance(0.5) {
            self.leader = Some(alarm.0);
        }
    }
}

#[world(
    attributes = (Position, Speed, Frozen, Health),
    resources = Score,
    events = (Damage, Alarm),
    outputs = Critical,
    schedule = Hunter,
    definitions,
)]
struct Compiled;

type Rows = Vec<(Entity, [u32; 2], i32)>;

fn play<W: World + Definitions>(world: &mut W) -> Vec<(Rows, i64, usize)>
where
    Position: Listed<W>,
    Health: Listed<W>,
    Frozen: Listed<W>,
    Score: Listed<W>,
{
    world.set_seed(11);
    let hunters: Vec<_> = (0..12).map(|_| world.spawn_definition("hunter", ()).unwrap()).collect();
    assert!(hunters.iter().all(|&hunter| world.contains(hunter)));
    let frame = |_| {
        world.tick(0.05).unwrap();
        let row = |&hunter: &Entity| {
            let (at, health) = (world.get::<Position>(hunter)?, world.get::<Health>(hunter)?);
            Some((hunter, [at.x, at.y].map(f32::to_bits), health.0))
        };
        (hunters.iter().filter_map(row).collect(), world.resource::<Score>().0, world.len())
    };
    (0..120).map(frame).collect()
}

#[test]
fn a_script_and_its_compiled_twin_agree_in_every_tick() {
    let definitions = format!("{HUNTER}\n[spark]\nFrozen = {{}}");
    let mut scripted = game(&[("Hunter.rhai", SCRIPT), ("all.toml", &definitions)]);
    let mut compiled = Compiled::new();
    compiled.load_definitions(Source::text("all.toml", definitions)).unwrap();

    let (ours, theirs) = (play(&mut scripted), play(&mut compiled));
    assert_eq!(scripted.take_script_errors(), []);
    for (tick, (ours, theirs)) in ours.iter().zip(&theirs).enumerate() {
        assert_eq!(ours, theirs, "tick {tick}");
    }
    // The run has had deaths, survivors, and alarms that were followed.
    let (survivors, score, _) = ours.last().unwrap();
    assert!((1..12).contains(&survivors.len()) && *score > 40, "{} {score}", survivors.len());
    assert!(survivors.iter().all(|row| row.1[1] != 0));
    let sparks = scripted.query::<(Entity, &Frozen)>().map(|row| row.0);
    assert!(sparks.eq(compiled.query::<(Entity, &Frozen)>().map(|row| row.0)));
}
