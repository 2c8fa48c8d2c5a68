//! Limits count what an operation costs, in callbacks, in handlers and on many entities.

use super::*;

#[track_caller]
fn crowd(script: &str, others: usize) -> Game {
    let (mut game, _) = solo(script);
    game.spawn_batch((0..others).map(|_| Speed(1.0)));
    game
}

#[test]
fn costly_operations_and_callbacks_meet_a_limit() {
    let prelude = r#"let a = []; a.pad(5000, 0); let s = ""; s.pad(60000, 'x');"#;
    for (body, limit) in [
        ("a.map(|x| { for i in 0..10000 {} 0 })", "100000 operations"),
        ("a.sort(|a, b| { loop {} })", "100000 operations"),
        ("a.reduce(|all, x| [all])", "16 levels"),
        ("loop { a.reverse(); }", "work"),
        ("loop { s.to_upper(); }", "work"),
        (r#"loop { others("Speed"); }"#, "work"),
    ] {
        let script =
            format!(r#"behavior(#{{ peeks: "Speed" }}); fn update() {{ {prelude} {body}; }}"#);
        let message = failure(&mut crowd(&script, 500)).message;
        assert!(message.contains(limit), "{body}: {message}");
    }
}

#[test]
fn others_serves_50_000_entities() {
    let script = r#"behavior(#{ peeks: "Speed", posts: "Say" });
        fn update() { let sum = 0.0; for it in others("Speed") { sum += it.speed; } post("Say", `${sum}`); }"#;
    assert_eq!(tick(&mut crowd(script, 50_000)), ["50000.0"]);
}

/// Each call stays below the limits of one call.
#[test]
fn a_script_has_a_budget_for_the_whole_tick() {
    let heavy = r#"let s = "x"; for i in 0..14 { s += s; } for i in 0..200 { s == s + "y"; } this.score += 1;"#;
    for function in ["update", "on_damage"] {
        let on = if function == "update" { "" } else { r#"on: "Damage""# };
        let (mut game, first) = solo(&format!(
            r#"behavior(#{{ writes: "Score", {on} }}); fn {function}() {{ {heavy} }}"#
        ));
        (1..2000).for_each(|_| _ = spawn(&mut game, "it"));
        let served = [(); 2].map(|()| {
            (0..2000).for_each(|_| game.send(first, Damage { amount: 0 }));
            let error = failure(&mut game);
            assert!(error.message.contains("in one tick"), "{error}");
            let served = std::mem::take(&mut game.resource_mut::<Score>().0);
            assert_eq!(served as u64 + error.count, 2000);
            served
        });
        assert!(served[0] == served[1] && (5..200).contains(&served[0]), "{served:?}");
    }
}

#[test]
fn light_updates_on_many_entities_are_within_that_budget() {
    let (mut game, _) = solo(r#"behavior(#{ writes: "Score" }); fn update() { this.score += 1; }"#);
    (1..5000).for_each(|_| _ = spawn(&mut game, "it"));
    assert_eq!((tick(&mut game).len(), game.resource::<Score>().0), (0, 5000));
}
