//! Order, and events between scripts and compiled code.

use super::*;

fn speaker(word: &str, keys: &str) -> String {
    format!(r#"behavior(#{{ posts: "Say", {keys} }}); fn update() {{ post("Say", "{word}"); }}"#)
}

#[test]
fn scripts_run_at_their_place_by_order_then_name_wherever_their_files_are() {
    let definitions =
        ("all.toml", "[it]\nLate = {}\nHealth = 1\nC = {}\nB = {}\nA = {}\nZ = {}\nEarly = {}");
    let (a, b, c, z) =
        (speaker("a", ""), speaker("b", ""), speaker("c", ""), speaker("z", "order: -1"));
    for paths in [
        ["A.rhai", "B.rhai", "C.rhai", "Z.rhai"],
        ["z/A.rhai", "m/B.RHAI", "a/C.rhai", "zz/Z.rhai"],
    ] {
        let mut game =
            game(&[(paths[2], &c), (paths[0], &a), (paths[3], &z), (paths[1], &b), definitions]);
        spawn(&mut game, "it");
        spawn(&mut game, "it");
        assert_eq!(tick(&mut game).join(" "), "early early z z a a b b c c late late");
    }
}

#[test]
fn each_script_is_a_step_whose_requests_are_done_before_the_next() {
    let kill = "behavior(#{ despawns: true }); fn update() { despawn(entity()); }";
    let mut game = game(&[
        ("A.rhai", &speaker("a", "")),
        ("B.rhai", kill),
        ("C.rhai", &speaker("c", "")),
        ("all.toml", "[it]\nA = {}\nB = {}\nC = {}"),
    ]);
    spawn(&mut game, "it");
    assert_eq!((tick(&mut game), game.len()), (vec!["a".to_owned()], 0));
}

#[test]
fn a_compiled_event_reaches_scripts_in_schedule_order_and_their_posts_go_depth_first() {
    let (mut game, it) = solo(
        r#"behavior(#{ on: ["Damage", "Critical", "Changed<Health>"], posts: ["Say", "Damage"] });
        fn on_damage(damage) {
            if damage.amount == 30 { post("Damage", #{ amount: 1 }); }
            post("Say", `script hears ${damage.amount}`);
        }
        fn on_critical() { post("Say", "critical"); }
        fn on_changed_health(change) { post("Say", `${change.before} to ${change.after}`); }"#,
    );
    game.insert(it, (Early, Late)).unwrap();
    game.send(it, Damage { amount: 30 });
    assert_eq!(
        flush(&mut game).join(", "),
        "early hears 30, early hears 1, script hears 1, late hears 1, 20 to 19, script hears 30, \
         late hears 30, critical, 50 to 20"
    );
}

#[test]
fn a_script_changes_or_cancels_an_event_before_any_handler() {
    let (mut game, it) = solo(
        r#"behavior(#{ intercepts: "Damage" });
        fn intercept_damage(damage) {
            if damage.amount == 13 { return; }
            damage.amount -= 5;
            if damage.amount > 0 { damage } else { cancelled() }
        }"#,
    );
    game.insert(it, Early).unwrap();
    for amount in [3, 8] {
        game.send(it, Damage { amount });
    }
    assert_eq!(flush(&mut game), ["early hears 3"]);

    game.send(it, Damage { amount: 13 });
    assert_eq!(
        failure(&mut game).message,
        "an interceptor must return its event, changed or not, or `cancelled()`"
    );
    assert_eq!(said(&mut game), ["early hears 13", "early"]);
}

#[test]
fn scripts_declare_local_and_game_level_events_of_their_own() {
    let mut game = game(&[
        (
            "events.rhai",
            r#"event("Taunt", #{ fields: #{ rudeness: 1.0, by: () } }); event("Dawn", #{ game: true });"#,
        ),
        (
            "Bully.rhai",
            r#"behavior(#{ peeks: "Speed", posts: ["Taunt", "Dawn"] });
            fn update() {
                for other in others("Speed") { send(other.entity, "Taunt", #{ by: entity(), rudeness: other.speed }); }
                post("Taunt");
                post("Dawn");
            }"#,
        ),
        (
            "Ear.rhai",
            r#"behavior(#{ on: ["Taunt", "Dawn"], posts: "Say" });
            fn on_taunt(taunt) { post("Say", `${entity()}: ${taunt.rudeness} by ${taunt.by}`); }
            fn on_dawn() { post("Say", `${entity()} wakes`); }"#,
        ),
        (
            "Filter.rhai",
            r#"behavior(#{ intercepts: "Taunt" }); fn intercept_taunt(taunt) { taunt.rudeness /= 2; taunt }"#,
        ),
        (
            "all.toml",
            "[bully]\nBully = {}\nEar = {}\nSpeed = 1\n[victim]\nEar = {}\nFilter = {}\nSpeed = 5",
        ),
    ]);
    let (bully, victim) = (spawn(&mut game, "bully"), spawn(&mut game, "victim"));
    let expected =
        format!("{victim}: 2.5 by {bully}|{bully}: 1.0 by |{bully} wakes|{victim} wakes");
    assert_eq!(tick(&mut game).join("|"), expected);
}

#[test]
fn timers_fire_and_can_be_kept_and_cancelled() {
    let (mut game, _) = solo(
        r#"behavior(#{ posts: "Say", state: #{ fuse: () } });
        fn update() {
            if ticks() == 1 { post_after(2, "Say", "rang"); this.fuse = post_after(2.5, "Say", "blew"); }
            if time() == 3.0 { cancel(this.fuse); }
        }"#,
    );
    let heard: Vec<_> = (0..5).map(|_| tick(&mut game).join("")).collect();
    assert_eq!(heard, ["", "", "rang", "", ""]);
}

#[test]
fn a_loop_of_script_events_is_cut_and_named() {
    let mut game = game(&[
        ("events.rhai", r#"event("Ping"); event("Pong");"#),
        ("A.rhai", r#"behavior(#{ on: "Ping", posts: "Pong" }); fn on_ping() { post("Pong"); }"#),
        (
            "B.rhai",
            r#"behavior(#{ on: "Pong", posts: "Ping" }); fn update() { post("Ping"); } fn on_pong() { post("Ping"); }"#,
        ),
        ("all.toml", "[it]\nA = {}\nB = {}\nLate = {}\nHealth = 1"),
    ]);
    spawn(&mut game, "it");
    let mut limits = game.limits();
    limits.depth = 200;
    game.set_limits(limits);
    let error = game.tick(1.0).unwrap_err().to_string();
    assert!(error.contains("`Ping` from `B`") && error.contains("`Pong` from `A`"), "{error}");
    assert_eq!(said(&mut game), ["late"]);
}

#[test]
fn a_request_to_a_dead_entity_is_dropped_and_counted() {
    let (mut game, _) = solo(
        r#"behavior(#{ posts: "Damage", despawns: true });
        fn update() { despawn(entity()); post("Damage", #{ amount: 1 }); }"#,
    );
    assert_eq!(tick(&mut game), SILENCE);
    assert_eq!(
        game.dropped()[0].to_string(),
        "1 x `Damage` from `Scripts`: the entity was not alive"
    );
}
