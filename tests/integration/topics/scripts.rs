use super::*;

/// What the scripts say in one tick. None may fail.
#[track_caller]
fn said(game: &mut Game, dt: f32) -> Vec<String> {
    game.tick(dt).unwrap();
    assert_eq!(game.take_script_errors(), []);
    game.drain::<Say>().map(|(_, say)| say.0).collect()
}

fn solo(script: &str) -> (Game, Entity) {
    let definitions = r#"
        it = { Test = {} }
        sack = { Cargo = 2 }
        idling = { state = "Task", Task = "Idle" }
        testing = { state = "Task", Task = "Haul", Test = {} }
    "#;
    let mut game = with_files(&[("Test.rhai", script), ("all.toml", definitions)]);
    let entity = game.spawn_definition("it", ()).unwrap();
    (game, entity)
}

#[test]
fn scripts_hear_each_new_event() {
    let (mut game, it) = solo(
        r#"
        behavior(#{ posts: "Say", on: [
            "Added<Cargo>", "Removing<Cargo>", "Despawning", "SwitchedOff", "SwitchedOn",
            "Linked<WorksOn>", "Unlinked<WorksOn>", "LinkRefused<WorksOn>",
        ] });
        fn on_added_cargo() { post("Say", "added"); }
        fn on_removing_cargo() { post("Say", "removing"); }
        fn on_despawning() { post("Say", "despawning"); }
        fn on_switched_off() { post("Say", "off"); }
        fn on_switched_on() { post("Say", "on"); }
        fn on_linked_works_on(link) { post("Say", `linked ${link.source == entity()}`); }
        fn on_unlinked_works_on(link) { post("Say", link.reason); }
        fn on_link_refused_works_on(link) { post("Say", link.reason); }
        "#,
    );
    let job = game.spawn(());
    game.insert(it, (Cargo(1), Claim(it))).unwrap();
    game.set_enabled(it, false).unwrap();
    game.set_enabled(it, true).unwrap();
    game.link(it, job, WorksOn).unwrap();
    game.despawn(job);
    assert_eq!(
        said(&mut game, 1.0),
        ["added", "off", "on", "linked true", "Despawned", "SameEnds"]
    );
    game.despawn(it);
    assert_eq!(said(&mut game, 1.0), ["despawning", "removing"]);
}

#[test]
fn scripts_spawn_children_link_and_switch() {
    let (mut game, it) = solo(
        r#"
        behavior(#{ posts: "Say", spawns: "sack", links: "Threat", peeks: "Threat", disables: true });
        fn update() {
            let me = entity();
            if ticks() == 1 {
                for value in [1.5, 2.5] { link(me, spawn_child(me, "sack"), "Threat", value); }
                return;
            }
            let first = linked(me, "Threat");
            let values = targets(me, "Threat").map(|link| link.value);
            post("Say", `${values} ${sources(first, "Threat")[0].entity == me} ${descendants(me).len()}`);
            set_enabled(first, false);
            unlink(me, first, "Threat");
        }
        "#,
    );
    let all: Vec<_> = (0..3).flat_map(|_| said(&mut game, 1.0)).collect();
    assert_eq!(all, ["[1.5, 2.5] true 2", "[2.5] true 2"]);
    assert!(game.children(it).all(|child| !game.is_enabled(child)));
    game.set_enabled(it, false).unwrap();
    assert_eq!(said(&mut game, 1.0), SILENCE);
}

#[test]
fn a_script_is_part_of_a_state_and_its_timer_ends_with_it() {
    let (mut game, it) = solo(
        r#"
        behavior(#{ posts: ["Say", "Bell"], on: ["Attached", "Detached", "Bell"], state: #{ timer: () } });
        fn on_attached() { this.timer = bind(post_every(1.0, "Bell", 3)); }
        fn on_bell() { post("Say", `${round(remaining(this.timer))}`); }
        fn on_detached(event) { post("Say", event.reason); }
        "#,
    );
    game.despawn(it);
    let worker = game.spawn_definition("testing", Ear("a".into())).unwrap();
    assert_eq!(said(&mut game, 2.0), ["Despawned", "0.0", "1.0"]);
    game.load_bytes(game.to_bytes().unwrap()).unwrap();
    game.insert(worker, Idling(Task::Idle)).unwrap();
    logged();
    assert_eq!((said(&mut game, 2.0), logged()), (vec!["Removed".to_owned()], vec![]));
    assert!(!game.has_script(worker, "Test"));
}

#[test]
fn undeclared_requests_fail_the_load() {
    let problem = |manifest: &str, call: &str| {
        let script =
            format!("behavior(#{{ {manifest} }});\nfn update() {{ let e = entity(); {call}; }}");
        Folder::new().load(&mut Game::new(), &[("Test.rhai", &script)]).unwrap_err().to_string()
    };
    for (manifest, call, expected) in [
        ("", r#"link(e, e, "Threat", 1.0)"#, "links"),
        ("", r#"targets(e, "Threat")"#, "peeks"),
        ("", "set_enabled(e, false)", "disables"),
        ("", r#"post_every(1.0, "Bell", 1)"#, "posts"),
        (r#"links: "StoredIn""#, "", "links"),
        (r#"links: "Cargo""#, "", "relations"),
        (r#"intercepts: "Despawning""#, "", "cancelled"),
    ] {
        let found = problem(manifest, call);
        assert!(found.contains(expected), "{found}");
    }
}

#[test]
fn a_scripts_own_names_win() {
    let mut game = with_files(&[
        ("events.rhai", r#"event("Despawning", #{ fields: #{ by: 0 } });"#),
        (
            "Test.rhai",
            r#"behavior(#{ posts: ["Say", "Despawning"], on: "Despawning" });
            fn link(a, b, c) { post("Say", c); }
            fn remaining(n) { n - 1 }
            fn update() { link(1, 2, "own"); post("Despawning", #{ by: remaining(8) }); }
            fn on_despawning(event) { post("Say", `${event.by}`); }"#,
        ),
        ("all.toml", "it = { Test = {} }"),
    ]);
    let it = game.spawn_definition("it", ()).unwrap();
    assert_eq!(said(&mut game, 1.0), ["own", "7"]);
    game.despawn(it);
    assert_eq!(said(&mut game, 1.0), SILENCE);
}
