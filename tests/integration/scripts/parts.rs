//! Script Attributes, guards, and putting script parts on and off.

use super::*;
use ecs_core::Error;
use ecs_core::definitions::SpawnError;

const RAGE: (&str, &str) = (
    "Rage.rhai",
    r#"attribute(#{ fields: #{ level: 0, cap: 10 }, posts: "Enraged" });
    event("Enraged", #{ fields: #{ from: 0 } });
    fn constrain() {
        if this.level < 0 { throw "negative"; }
        this.level = min(this.level, this.cap);
    }
    fn notify(before) {
        if before.level < this.cap && this.level == this.cap { post("Enraged", #{ from: before.level }); }
    }"#,
);

const WATCH: (&str, &str) = (
    "Watch.rhai",
    r#"behavior(#{ reads: ["Rage", "Speed"], on: ["Attached", "Detached", "Enraged"], posts: "Say", state: #{ name: "w" } });
    fn on_attached() { post("Say", `${this.name} on at ${this.rage.level}`); }
    fn on_detached(event) { post("Say", `${this.name} ${event.reason} at ${this.speed}`); }
    fn on_enraged(event) { post("Say", `enraged from ${event.from}`); }"#,
);

const DEFINITIONS: (&str, &str) = (
    "all.toml",
    r#"
    [it]
    Rage = { level = 4 }
    Watch = {}
    Speed = 1
    [actor]
    extends = "it"
    Act = {}
    [watcher]
    requires = ["Rage", "Speed"]
    Watch = { name = "v" }
    [furious]
    Rage = { level = 99 }
    "#,
);

/// A world in which an entity with `Rage` runs `body` each tick.
fn acting(keys: &str, body: &str) -> (Game, Entity) {
    let act = format!("behavior(#{{ {keys} }}); fn update() {{ {body} }}");
    let mut game = game(&[RAGE, WATCH, DEFINITIONS, ("Act.rhai", &act)]);
    let actor = spawn(&mut game, "actor");
    assert_eq!(flush(&mut game), ["w on at 4"]);
    (game, actor)
}

fn level(game: &Game, entity: Entity) -> Option<i32> {
    game.script_field(entity, "Rage", "level")
}

#[test]
fn a_compiled_guard_sees_a_scripts_write_and_only_a_write() {
    let (mut game, it) = solo(
        r#"behavior(#{ writes: "Health", on: ["Critical", "Changed<Health>"], posts: "Say" });
        fn update() { post("Say", "own"); this.health += [500, 0, -500][ticks() - 1]; }
        fn on_critical() { post("Say", "critical"); }
        fn on_changed_health(change) { post("Say", `${change.after}`); }"#,
    );
    assert_eq!(tick(&mut game), ["100", "own"]);
    assert_eq!(tick(&mut game), ["own"]);
    assert_eq!(tick(&mut game), ["critical", "0", "own"]);
    assert_eq!(game.get(it), Some(&Health(0)));
}

#[test]
fn a_script_attribute_has_defaults_and_its_guard_runs_on_every_way_in() {
    let (mut game, actor) = acting(r#"writes: "Rage""#, "this.rage.level += 4;");
    assert_eq!(game.script_field(actor, "Rage", "cap"), Some(10));
    assert_eq!((tick(&mut game), level(&game, actor)), (vec![], Some(8)));
    assert_eq!(
        (tick(&mut game), level(&game, actor)),
        (vec!["enraged from 8".to_owned()], Some(10))
    );
    let furious = spawn(&mut game, "furious");
    assert_eq!(level(&game, furious), Some(10));

    let (mut game, actor) =
        acting(r#"inserts: "Rage""#, r#"insert(entity(), "Rage", #{ level: 50, cap: 7 });"#);
    assert_eq!(
        (tick(&mut game), level(&game, actor)),
        (vec!["enraged from 4".to_owned()], Some(7))
    );

    let (mut game, _) =
        acting(r#"inserts: "Rage", spawns: true"#, r#"spawn("it", #{ Rage: #{ level: 50 } });"#);
    assert_eq!(tick(&mut game), ["w on at 10"]);
}

#[test]
fn a_failing_guard_fails_the_call_that_wrote() {
    let (mut game, actor) =
        acting(r#"writes: "Rage", posts: "Say""#, r#"post("Say", "x"); this.rage.level = -1;"#);
    let error = failure(&mut game);
    assert_eq!(
        (&*error.script, &*error.function, error.line, error.entity),
        ("Rage", "constrain", 4, actor)
    );
    assert_eq!((said(&mut game), level(&game, actor)), (vec![], Some(4)));
}

#[test]
fn a_script_attribute_cannot_be_written_by_a_reader() {
    let (mut game, actor) =
        acting(r#"reads: "Rage""#, "this.rage.bump(); } fn bump() { this.level += 1;");
    assert_eq!(
        failure(&mut game).message,
        "`Act` changes `Rage`, which it only reads; move it to `writes`"
    );
    assert_eq!(level(&game, actor), Some(4));
}

#[test]
fn behaviors_hear_of_their_arrival_and_departure() {
    let (mut game, actor) = acting("", "detach();");
    assert_eq!(
        (tick(&mut game), game.has_script(actor, "Act"), game.has_script(actor, "Watch")),
        (vec![], false, true)
    );
    game.apply_definition(actor, "watcher", ()).unwrap();
    assert_eq!(flush(&mut game), ["w Replaced at 1.0", "v on at 4"]);
    game.remove_script(actor, "Watch").unwrap();
    assert_eq!(flush(&mut game), ["v Removed at 1.0"]);
    game.apply_definition(actor, "watcher", ()).unwrap();
    game.despawn(actor);
    assert_eq!(flush(&mut game), ["v on at 4", "v Despawned at 1.0"]);
    assert!(matches!(game.remove_script(actor, "Watch"), Err(Error::Dead { .. })));
}

#[test]
fn a_script_behavior_always_has_what_it_requires() {
    let (mut game, actor) = acting(r#"inserts: "Rage""#, r#"remove(entity(), "Rage");"#);
    let refusal =
        |name| format!("`Watch` on entity {actor} requires `{name}`; remove `Watch` first");
    assert_eq!(game.remove::<Speed>(actor).unwrap_err().to_string(), refusal("Speed"));
    assert_eq!(game.remove_script(actor, "Rage").unwrap_err().to_string(), refusal("Rage"));
    assert_eq!((tick(&mut game), level(&game, actor)), (vec![], Some(4)));
    assert_eq!(
        game.dropped()[0].to_string(),
        "1 x `remove Rage` from `Act`: `Watch` requires `Rage`"
    );

    game.remove_script(actor, "Watch").unwrap();
    assert_eq!(game.remove::<Speed>(actor), Ok(Speed(1.0)));
    tick(&mut game);
    assert_eq!(level(&game, actor), None);

    for refused in [
        game.apply_definition(actor, "watcher", Speed(1.0)),
        game.spawn_definition("watcher", Speed(1.0)).map(drop),
    ] {
        assert!(
            matches!(&refused, Err(SpawnError::Missing { name, attribute, .. }) if name == "Watch" && attribute == "Rage"),
            "{refused:?}"
        );
    }
    assert!(!game.has_script(actor, "Watch") && game.get::<Speed>(actor).is_none());
}

#[test]
fn an_apply_that_would_leave_a_script_without_an_attribute_is_dropped_whole() {
    let (mut game, _) =
        acting(r#"spawns: ["furious", "watcher"]"#, r#"apply(spawn("furious"), "watcher");"#);
    assert_eq!((tick(&mut game), game.len()), (vec![], 2));
    assert_eq!(
        game.dropped()[0].to_string(),
        "1 x `apply` from `Scripts`: `Scripts` requires `Speed`"
    );
}

#[test]
fn scripts_spawn_with_overrides_link_insert_and_remove() {
    let (mut game, it) = solo(
        r#"behavior(#{ reads: ["here: Position", "Option<Frozen>"], spawns: "spark", inserts: ["Position", "Health", "Frozen"], parents: true, despawns: true });
        fn update() {
            if this.frozen == () {
                let spark = spawn("spark", #{ Position: this.here, Health: 900 });
                if contains(spark) { throw "too soon"; }
                set_parent(spark, entity());
                insert(entity(), "Frozen");
            } else {
                for child in children(entity()) { if parent(child) == entity() { despawn(child); } }
                remove(entity(), "Frozen");
            }
        }"#,
    );
    tick(&mut game);
    let spark = game.children(it).next().unwrap();
    assert_eq!(game.get(spark), Some(&Position { x: 1.0, y: 2.0 }));
    assert_eq!(
        (game.get(spark), game.get(spark), game.get(it)),
        (Some(&Health(100)), Some(&Speed(9.0)), Some(&Frozen))
    );
    tick(&mut game);
    assert_eq!((game.len(), game.get::<Frozen>(it)), (1, None));
}

#[test]
fn peeks_at_what_a_script_writes_show_the_values_from_before_its_step() {
    let (mut game, a) = solo(
        r#"behavior(#{ writes: ["Position", "Score"], peeks: ["Position", "Speed"] });
        fn update() { this.position = others(["Position", "Speed"])[0].position; this.score += 1; }"#,
    );
    game.spawn(Position::default());
    let b = game.spawn_definition("it", Position { x: 7.0, y: 8.0 }).unwrap();
    tick(&mut game);
    assert_eq!([a, b].map(|it| game.get::<Position>(it).unwrap().x), [7.0, 1.0]);
    assert_eq!(game.resource::<Score>().0, 2);
}
