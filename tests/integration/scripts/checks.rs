//! What is refused at load.

use super::*;

/// Each problem of a load, as `file:line:column: message`.
fn problems(files: &[(&str, &str)]) -> Vec<String> {
    let folder = Folder::new();
    let error = folder.load(&mut Game::new(), files).expect_err("it should be refused");
    let root = format!("{}{}", folder.0.display(), std::path::MAIN_SEPARATOR);
    let line = |it: &ecs_core::definitions::Problem| {
        format!("{}:{}:{}: {}", it.file, it.line, it.column, it.message)
    };
    error.problems().iter().map(|problem| line(problem).replace(&root, "")).collect()
}

#[track_caller]
fn refused(script: &str, expected: &str) {
    let others = [("Other.rhai", "behavior(); fn update() {}"), ("all.toml", "[spark]")];
    assert_eq!(
        problems(&[("Test.rhai", script), others[0], others[1]]),
        [format!("Test.rhai:{expected}")]
    );
}

#[track_caller]
fn declaring(keys: &str, expected: &str) {
    refused(&format!("behavior(#{{\n{keys}\n}});\nfn update() {{}}"), expected);
}

#[track_caller]
fn doing(body: &str, expected: &str) {
    let keys = r#"reads: "Speed", writes: "Position", posts: "Say", state: #{ count: 0 }"#;
    refused(&format!("behavior(#{{ {keys} }});\nfn update(dt) {{\n{body}\n}}"), expected);
}

#[test]
fn a_script_cannot_name_other_logic_under_any_key() {
    for key in ["reads", "writes", "peeks", "on", "intercepts", "posts", "inserts"] {
        for other in ["Early", "Other"] {
            let column = key.len() + 5;
            let remedy = "share an Attribute or post an event instead";
            let expected =
                format!("2:{column}: `Test` names the Behavior `{other}` in `{key}`; {remedy}");
            declaring(&format!("{key}: [\"{other}\"]"), &expected);
        }
    }
}

#[test]
fn a_script_gets_only_what_the_game_offers() {
    let needs = |key: &str, name, needed| {
        let expected = format!(
            "2:{}: the game does not let scripts have `{name}` under `{key}`; that needs `{needed} = {name}` in the `#[scripts]` on `Mods`",
            key.len() + 4
        );
        declaring(&format!("{key}: \"{name}\""), &expected);
    };
    needs("reads", "Secret", "reads");
    needs("peeks", "Secret", "reads");
    needs("writes", "Speed", "writes");
    needs("inserts", "Speed", "writes");
    needs("posts", "Critical", "posts");
    needs("on", "Say", "on");
    needs("intercepts", "Alarm", "intercepts");
}

#[test]
fn mistakes_in_a_declaration_have_their_places() {
    for (keys, expected) in [
        (
            r#"reads: "Sped""#,
            "2:9: there is no Attribute, resource or event called `Sped`; did you mean `Speed`?",
        ),
        (r#"raeds: "Speed""#, "2:1: a script Behavior has no key `raeds`; did you mean `reads`?"),
        (r#"reads: 5"#, "2:1: `reads` takes a name in quotes, or an array of them"),
        (r#"despawns: "yes""#, "2:1: `despawns` takes `true` or `false`"),
        (
            r#"reads: "Damage""#,
            "2:9: `Test` names the local event `Damage` in `reads`, which takes Attributes and resources",
        ),
        (
            r#"posts: "Attached""#,
            "2:9: `Test` names the built-in event `Attached` in `posts`, which takes events that are not built in",
        ),
        (
            r#"reads: "Option<Score>""#,
            "2:9: the resource `Score` is always there, so drop the `Option`",
        ),
        (
            r#"reads: "Health", writes: "Health""#,
            "2:27: `Test` lists `Health` twice among its `reads` and `writes`; list it once, under `writes`, which also reads",
        ),
        (
            r#"reads: "Speed", state: #{ speed: 1 }"#,
            "2:9: `Test` would have two fields called `speed`; name this one, as in \"other_speed: Speed\"",
        ),
        (r#"on: "Damage""#, "2:6: `Test` has `Damage` under `on` but has no `fn on_damage(event)`"),
        (
            r#"state: #{ f: Fn("update") }"#,
            "2:1: `state.f`: a value of the type `Fn` cannot leave a script; only data can",
        ),
    ] {
        declaring(keys, expected);
    }
    assert!(
        problems(&[
            ("Test.rhai", "behavior(#{ spawns: \"sprak\" }); fn update() {}"),
            ("a.toml", "[spark]")
        ])[0]
            .ends_with("did you mean `spark`?")
    );
}

#[test]
fn going_beyond_the_declaration_shows_at_load() {
    for (body, expected) in [
        (
            "this.health = 1;",
            "3:6: `Test` has no `this.health`; declare it under `reads`, `writes` or `state`",
        ),
        ("let x = this.positon.x;", "3:14: `Test` has no `this.positon`; did you mean `position`?"),
        (
            "this.speed += 1.0;",
            "3:6: `Test` changes `Speed`, which it only reads; move it to `writes`",
        ),
        (r#"post("Damage");"#, "3:1: `Test` does not have `Damage` under `posts`; add it there"),
        (
            r#"entity().send("Damage");"#,
            "3:10: `Test` does not have `Damage` under `posts`; add it there",
        ),
        (
            r#"peek(entity(), "Health");"#,
            "3:1: `Test` does not have `Health` under `peeks`; add it there",
        ),
        (
            r#"insert(entity(), "Frozen");"#,
            "3:1: `Test` does not have `Frozen` under `inserts`; add it there",
        ),
        (r#"spawn("spark");"#, "3:1: `Test` does not have `spark` under `spawns`; add it there"),
        ("despawn(entity());", "3:1: `Test` does not declare this request; add `despawns: true`"),
        (
            "remove_parent(entity());",
            "3:1: `Test` does not declare this request; add `parents: true`",
        ),
        ("radnom();", "3:1: there is no function `radnom`; did you mean `random`?"),
        (
            "this.help(); } fn help() { this.speed = 0.0;",
            "3:33: `Test` changes `Speed`, which it only reads; move it to `writes`",
        ),
    ] {
        doing(body, expected);
    }
}

#[test]
fn a_script_has_no_files_clock_or_globals() {
    for body in [
        "import \"Other\";",
        "timestamp();",
        "sleep(1);",
        "Fn(\"update\").curry(1);",
        "eval(\"1\");",
        "open_file(\"a\");",
    ] {
        let script = format!("behavior();\nfn update() {{ {body} }}");
        let found = problems(&[("Test.rhai", &script)]);
        assert!(found.len() == 1 && found[0].starts_with("Test.rhai:2:"), "{body}: {found:?}");
    }
    refused(
        "let common = 1; behavior();\nfn update() { common }",
        "2:15: there is no variable `common` here; a function sees only its parameters, its own variables and `this`",
    );
}

#[test]
fn functions_must_match_the_declaration() {
    refused(
        "behavior(); fn update() {}\nfn on_damage(damage) {}",
        "2:4: `on_damage` would never run; add its event under `on`",
    );
    refused(
        "behavior();\nfn update(a, b) {}",
        "2:4: write this once, as `fn update()` or `fn update(dt)`",
    );
    refused(
        "behavior();\nfn updte() {}",
        "1:1: `Test` would never run; give it `fn update(dt)`, or an event under `on` or `intercepts`",
    );
    refused(
        "attribute();\nfn update() {}",
        "2:4: `update` would never run; an Attribute is never updated, so move it to a Behavior",
    );
    refused(
        "attribute(#{ posts: \"Alarm\" });",
        "1:22: `Test` names the game-level event `Alarm` in `posts`, which takes only local events in an Attribute",
    );
    refused(
        "attribute(#{ reads: \"Speed\" });",
        "1:14: a script Attribute has no key `reads`; its keys are `fields`, `posts`",
    );
}

#[test]
fn each_file_declares_one_thing_under_a_free_name() {
    for (file, text, expected) in [
        ("Test.rhai", "", "declares nothing"),
        ("Test.rhai", "attribute(); attribute();", "one Behavior or one Attribute"),
        (
            "Test.rhai",
            "behavior(); event(\"Ping\"); fn update() {}",
            "move the event to another file",
        ),
        ("Test.rhai", "attribute(\"Rage\", #{});", "its name is that of its file"),
        ("Test.rhai", "attribute(); post(\"Say\");", "only inside `update` or a handler"),
        ("Test.rhai", "loop {}", "limit of 100000 operations"),
        ("Speed.rhai", "attribute();", "`Speed` is already the name of a compiled type"),
        ("Test (copy).rhai", "attribute();", "rename the file"),
    ] {
        let found = problems(&[(file, text)]);
        assert!(found.len() == 1 && found[0].contains(expected), "{text}: {found:?}");
    }
    let found = problems(&[("a/Rage.rhai", "attribute();"), ("b/Rage.rhai", "attribute();")]);
    assert!(
        found.len() == 1 && found[0].contains("`Rage` is already the name of something in a"),
        "{found:?}"
    );
}

#[test]
fn definitions_are_checked_against_scripts() {
    let rage = (
        "Rage.rhai",
        "attribute(#{ fields: #{ level: 0 } }); fn constrain() { if this.level == 13 { throw \"unlucky\"; } }",
    );
    let run = (
        "Run.rhai",
        r#"behavior(#{ reads: ["Speed", "Rage"], state: #{ boost: 1.0 } }); fn update() {}"#,
    );
    for (body, expected) in [
        ("Run = {}\nRage = {}", "all.toml:2:1: `Run` requires `Speed`, which `it` lacks"),
        ("Run = {}\nSpeed = 1", "all.toml:2:1: `Run` requires `Rage`, which `it` lacks"),
        ("Rage = { levle = 1 }", "all.toml:2:10: unknown field `levle`; did you mean `level`?"),
        ("Rage = { level = \"high\" }", "all.toml:2:18: expected"),
        (
            "Rage = { level = 13 }",
            "all.toml:2:8: the guard of `Rage` failed at Rage.rhai:1: unlucky",
        ),
        ("Rgae = {}", "all.toml:2:1: unknown type `Rgae`; did you mean `Rage`?"),
        (
            "Run = {}\nRage = {}\nSpeed = 1\ndepends.Run = [\"Speed\"]",
            "all.toml:5:9: `Run` also has `Rage`",
        ),
    ] {
        let found = problems(&[rage, run, ("all.toml", &format!("[it]\n{body}"))]);
        assert!(found.len() == 1 && found[0].starts_with(expected), "{body}: {found:?}");
    }
}

#[test]
fn all_mistakes_come_together_without_their_consequences() {
    let found = problems(&[
        ("Broken.rhai", "attribute(;"),
        ("User.rhai", r#"behavior(#{ reads: "Broken" }); fn update() { this.broken }"#),
        ("Wrong.rhai", "behavior(); fn update() { this.a; despawn(entity()); }"),
        ("all.toml", "[it]\nBroken = {}\nUser = {}\nNothing = 1"),
    ]);
    let files: Vec<_> = found.iter().map(|line| line.split(':').next().unwrap()).collect();
    assert_eq!(files, ["Broken.rhai", "Wrong.rhai", "Wrong.rhai", "all.toml"], "{found:#?}");
}

#[test]
fn a_world_without_scripts_says_what_it_needs() {
    #[world(attributes = Speed, definitions)]
    struct Plain;

    let files = [("Rage.rhai", "attribute();"), ("all.toml", "[it]\nRage = {}")];
    let error = Folder::new().load(&mut Plain::new(), &files).unwrap_err().to_string();
    assert!(error.contains("#[scripts]"), "{error}");
}

#[test]
fn no_mutated_script_panics() {
    let script = super::twin::SCRIPT.as_bytes();
    let (mut random, mut loaded) = (ecs_core::Random::new(7), 0);
    for _ in 0..400 {
        let mut bytes = script.to_vec();
        let at = random.range(0..bytes.len() - 8);
        match random.range(0..4) {
            0 => drop(bytes.drain(at..at + random.range(1..8_usize))),
            1 => bytes[at] = *random.pick(script).unwrap(),
            2 => drop(bytes.splice(at..at, "é\n".bytes())),
            _ => bytes.truncate(at),
        }
        let (mut game, text) = (Game::new(), String::from_utf8_lossy(&bytes));
        let _ = game.load_definitions(Source::text("spark.toml", "[spark]"));
        if game.load_definitions(Source::text("Hunter.rhai", &*text)).is_ok() {
            game.load_definitions(Source::text("all.toml", super::twin::HUNTER)).unwrap();
            let hunter = spawn(&mut game, "hunter");
            game.send(hunter, Damage { amount: 5 });
            (0..3).for_each(|_| game.tick(1.0).unwrap());
            loaded += 1;
        }
    }
    assert!((10..390).contains(&loaded), "{loaded}");
}
