//! Calls that fail, and the limits.

use super::*;

const KEYS: &str = r#"reads: "Speed", writes: ["Position", "Health", "Score", "Option<Frozen>"],
    posts: ["Say", "Damage"], spawns: "spark", despawns: true, state: #{ count: 0, bag: [] }"#;

/// Runs `mistake`, on line 5, after a write and a request of every sort. None of them may last.
#[track_caller]
fn fails(mistake: &str) -> ScriptError {
    let (mut game, it) = solo(&format!(
        r#"behavior(#{{ {KEYS} }});
        fn update(dt) {{ this.position.x = 9.0; this.health = 1; this.score = 7; this.count = 1;
            post("Say", "hello"); post_after(0.1, "Say", "later"); spawn("spark"); despawn(entity());
            {mistake}
        }}"#
    ));
    game.insert(it, Late).unwrap();
    let error = failure(&mut game);
    assert_eq!(
        (&*error.script, &*error.function, error.entity, error.count),
        ("Test", "update", it, 1)
    );
    assert_eq!(said(&mut game), ["late"], "the rest of the tick runs");
    assert_eq!(game.get(it), Some(&Position { x: 1.0, y: 2.0 }));
    assert_eq!((game.get(it), game.resource::<Score>().0, game.len()), (Some(&Health(50)), 0, 1));
    assert_eq!(game.script_field(it, "Test", "count"), Some(0));
    assert_eq!(failure(&mut game), error, "it fails in the same way again");
    assert_eq!(said(&mut game), ["late"], "no timer was set");
    error
}

#[test]
fn a_failing_call_names_script_line_and_entity_and_changes_nothing() {
    let error = fails("let zero = 0; 1 / zero;");
    let expected = format!(
        "Test.rhai:5: `update` of `Test` failed on entity {}: Division by zero: 1 / 0",
        error.entity
    );
    assert!(error.to_string().ends_with(&expected), "{error}");
}

#[test]
fn mistakes_during_a_call_have_their_line() {
    for (mistake, expected) in [
        (r#"throw "no";"#, "no"),
        ("this.position.z + 1;", "there is no field `z` here"),
        (
            r#"let name = "Alarm"; post(name);"#,
            "`Test` does not have `Alarm` under `posts`; add it there",
        ),
        (
            r#"let name = "Secret"; peek(entity(), name);"#,
            "`Test` does not have `Secret` under `peeks`; add it there",
        ),
        (
            r#"let name = "it"; spawn(name);"#,
            "`Test` does not have `it` under `spawns`; add it there",
        ),
        (
            r#"spawn("spark", #{ Speed: 1 });"#,
            "`Test` does not have `Speed` under `inserts`; add it there",
        ),
        (
            r#"post("Damage", #{ amuont: 1 });"#,
            "`Damage`: there is no field `amuont`; did you mean `amount`?",
        ),
        (r#"post("Damage");"#, "`Damage`: missing field `amount`"),
        (
            r#"post("Damage", #{ amount: 1.5 });"#,
            "`Damage.amount`: invalid type: floating point `1.5`, expected i32",
        ),
        (
            r#"send(entity(), "Say", "a");"#,
            "`Say` is a game-level event, so it goes to no entity; `post` it",
        ),
        (r#"Fn("sleep").call(1);"#, "a script cannot sleep; use `post_after`"),
        ("this.bag.set_tag(1);", "a script cannot set tags"),
        ("random(3..3);", "the range is empty"),
    ] {
        let error = fails(mistake);
        assert_eq!((error.line, &*error.message), (5, expected));
    }
}

#[test]
fn a_wrong_write_is_found_when_the_call_returns() {
    for (mistake, expected) in [
        (
            r#"let key = "speed"; this[key] = 1.0;"#,
            "`Test` changes `Speed`, which it only reads; move it to `writes`",
        ),
        (
            r#"let key = "secret"; this[key] = 1;"#,
            "`Test` has no `this.secret`; declare it under `reads`, `writes` or `state`",
        ),
        ("this.position.z = 1.0;", "`this.position`: there is no field `z`"),
        (
            r#"this.position.y = "up";"#,
            "`this.position.y`: invalid type: string \"up\", expected f32",
        ),
        (
            "this.health = 5000000000;",
            "`this.health`: invalid value: integer `5000000000`, expected i32",
        ),
        (
            "this.count = 0.5;",
            "`this.count`: expected a whole number, like its default, but found a decimal number",
        ),
        (
            "this.bag.push(|| 1);",
            "`this.bag[0]`: a value of the type `Fn` cannot leave a script; only data can",
        ),
        ("this.frozen = #{};", "the entity has no `Frozen` to change; `insert` adds one"),
        ("this = 1;", "`this` cannot be replaced"),
        ("this.clear();", "a field cannot be taken out of `this`"),
    ] {
        let error = fails(mistake);
        assert_eq!((error.line, &*error.message), (3, expected));
    }
}

#[test]
fn every_runaway_meets_a_stated_limit() {
    for (mistake, limit) in [
        ("loop {}", "100000 operations"),
        ("loop { try { loop {} } catch {} }", "100000 operations"),
        ("deep(0); } fn deep(n) { deep(n + 1)", "16 nested calls"),
        (
            "deep(0); } fn deep(n) { if n >= 0 { for i in 0..1 { if true { [[1 + [n].map(|m| deep(m + 1))[0]]]; } } }",
            "16 nested calls",
        ),
        (r#"let s = "x"; loop { s += s; }"#, "65536 bytes"),
        (r#"let s = ""; s.pad(60000, 'x'); s.replace("x", s);"#, "65536 bytes"),
        ("let a = [1]; loop { a += a; }", "10000 items"),
        ("let a = []; a.pad(2000000000, 0);", "10000 items"),
        ("blob(2000000000);", "10000 items"),
        (
            "let a = []; a.pad(5000, 0); let m = #{}; for i in 0..50000 { m[`${i}`] = a; }",
            "10000 items",
        ),
        ("loop { this.bag = [this.bag]; }", "16 levels"),
        ("do { this.bag = #{ a: this.bag }; } while true;", "16 levels"),
        ("for i in 0..9999 { this.bag = [this.bag]; }", "16 levels"),
        (
            r#"let s = ""; s.pad(60000, 'x'); let m = #{}; for i in 0..9999 { m[s + i] = 1; }"#,
            "65536 bytes",
        ),
        ("for i in 0..17 { this.bag = [this.bag]; }", "16 levels"),
        (r#"loop { post("Say", "x"); }"#, "1000 requests"),
    ] {
        let message = fails(mistake).message;
        assert!(message.contains(&format!("the limit of {limit}")), "{mistake}: {message}");
    }
    let deep =
        format!("behavior(); fn update() {{ {}1{} }}", "(".repeat(100_000), ")".repeat(100_000));
    let error = Game::new().load_definitions(Source::text("Deep.rhai", deep)).unwrap_err();
    assert!(error.to_string().contains("nested past the limit of 48 levels"), "{error}");
}

#[test]
fn an_error_on_ten_thousand_entities_is_reported_once_with_a_count() {
    let (mut game, first) = solo(
        r#"behavior(#{ writes: "Health" });
        fn update() { if this.health == 50 { throw `${entity()} is unwell`; } this.health = 2; }"#,
    );
    (1..10_000).for_each(|_| _ = spawn(&mut game, "it"));
    let sound = game.spawn_definition("it", Health(1)).unwrap();
    let error = failure(&mut game);
    assert_eq!(
        (error.count, error.entity, &error.message),
        (10_000, first, &format!("{first} is unwell"))
    );
    assert!(error.to_string().ends_with("(10000 times)"));
    assert_eq!(game.get(sound), Some(&Health(2)));
    assert_eq!(game.take_script_errors(), []);
}

#[test]
fn an_endless_loop_on_every_entity_is_run_only_a_few_times() {
    let (mut game, _) = solo(
        r#"behavior(#{ writes: "Health" }); fn update() { while this.health == 50 {} this.health = 2; }"#,
    );
    let early = game.spawn_definition("it", Health(1)).unwrap();
    (0..10_000).for_each(|_| _ = spawn(&mut game, "it"));
    assert_eq!(failure(&mut game).count, 10_001);
    assert_eq!(game.get(early), Some(&Health(2)));
}

#[test]
fn a_handle_from_a_failed_call_is_given_back() {
    let (mut game, _) = solo(
        r#"behavior(#{ spawns: "spark" }); fn update() { throw spawn("spark").to_string(); }"#,
    );
    let promised = failure(&mut game).message;
    let spark = spawn(&mut game, "spark").to_string();
    assert_eq!(spark, promised.replace("v1", "v2"));
}
