//! Where scripts differ from plain Rhai: comparisons, sorting, constants and time.

use super::*;

/// What `body`, the body of a function, gives.
#[track_caller]
fn value(body: &str) -> String {
    let script = format!(
        r#"behavior(#{{ posts: "Say" }}); fn it() {{ {body} }} fn update() {{ post("Say", `${{it()}}`); }}"#
    );
    tick(&mut solo(&script).0).concat()
}

#[test]
fn comparisons_agree_with_rusts() {
    let numbers = [
        ("-1.0 / 0.0", f32::NEG_INFINITY),
        ("-0.0", -0.0),
        ("0", 0.0),
        ("1e-30", 1e-30),
        ("1", 1.0),
        ("1.0", 1.0),
        ("1.0000001", 1.000_000_1),
        ("3e38", 3e38),
        ("1.0 / 0.0", f32::INFINITY),
        ("0.0 / 0.0", f32::NAN),
    ];
    for (left, a) in numbers {
        let all = numbers.map(|(right, _)| right).join(", ");
        let found = value(&format!(
            "let a = {left}; let found = [];
            for b in [{all}] {{ found.push([a < b, a <= b, a == b, a != b, a >= b, a > b]); }} found"
        ));
        let expected = numbers.map(|(_, b)| [a < b, a <= b, a == b, a != b, a >= b, a > b]);
        assert_eq!(found, format!("{expected:?}"), "{left}");
    }
    assert_eq!(value("[5.0 < 1.0 / 0.0, 0.0 == 1e-30, 1e-30 in [0.0]]"), "[true, false, false]");
}

#[test]
fn sort_sorts_whatever_its_comparer_returns() {
    for (body, expected) in [
        ("let a = [0.3, 0.1, 0.2]; a.sort(|a, b| a - b); a", "[0.1, 0.2, 0.3]"),
        ("let a = [3, 1, 2]; a.sort(|a, b| b - a); a", "[3, 2, 1]"),
        ("let a = [2, 1.5, 1]; a.sort(); a", "[1, 1.5, 2]"),
        ("let a = [2.0, 0.0 / 0.0, 1.0]; a.sort(); a", "[1.0, 2.0, NaN]"),
        (
            "let a = []; for i in 0..200 { a.push(i); } a.sort(|a, b| random(-1..=1)); a.len()",
            "200",
        ),
    ] {
        assert_eq!(value(body), expected, "{body}");
    }
    for body in ["[2, 1].sort(|a, b| a.nope)", r#"[2, 1].sort(|a, b| "x")"#, r#"[2, "a"].sort()"#] {
        failure(&mut solo(&format!("behavior(); fn update() {{ {body}; }}")).0);
    }
}

#[test]
fn functions_use_their_files_constants() {
    let (mut game, _) = solo(
        r#"const STEP = 2; const TABLE = [STEP, STEP * 2]; behavior(#{ posts: "Say" });
        fn shadowed(STEP) { STEP }
        fn update() { post("Say", `${TABLE[1]} ${shadowed(7)} ${[1].map(|it| it + STEP)}`); }"#,
    );
    assert_eq!(tick(&mut game), ["4 7 [3]"]);
}

#[test]
fn elapsed_time_is_exact_after_a_year() {
    let (mut game, _) = solo(
        r#"behavior(#{ posts: "Say", state: #{ start: 0 } });
        fn update() { post("Say", `${seconds_since(this.start)}`); this.start = instant(); }"#,
    );
    game.tick(365.0 * 86_400.0).unwrap();
    (0..2).for_each(|_| game.tick(1.0 / 64.0).unwrap());
    assert_eq!(said(&mut game)[2], "0.015625");
}
