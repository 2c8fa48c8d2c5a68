//! Script state is copied, checksummed and saved with the world.

use super::*;

const FILES: [(&str, &str); 4] = [
    (
        "Mood.rhai",
        r#"attribute(#{ fields: #{ joy: 0.0 } }); event("Nudge", #{ fields: #{ by: 0.0 } });"#,
    ),
    ("Bell.rhai", r#"event("Bell", #{ game: true });"#),
    (
        "Muse.rhai",
        r#"behavior(#{
            writes: ["Mood", "Position"], on: ["Nudge", "Bell", "Attached"], posts: ["Nudge", "Bell"],
            state: #{ notes: [], friend: (), alarm: () },
        });
        fn on_attached() { post("Nudge", #{ by: random() }); }
        fn update(dt) {
            this.notes.push(#{ at: ticks(), word: pick(["a", "b"]), mark: 'x', sure: chance(0.5) });
            this.friend = entity();
            this.position.x += sin(this.mood.joy) + pow(1.1, random()) + exp(dt) + atan(dt, 3.0);
            if this.alarm != () && chance(0.3) { cancel(this.alarm); }
            this.alarm = post_after(2.5, "Nudge", #{ by: random() });
            if chance(0.2) { post_after(1.5, "Bell"); }
        }
        fn on_nudge(nudge) { this.mood.joy += nudge.by * random(); }
        fn on_bell() { this.notes.clear(); }"#,
    ),
    ("all.toml", "[it]\nMuse = {}\nMood = {}\nPosition = { x = 0, y = 0 }"),
];

fn run(game: &mut Game, ticks: usize) -> u64 {
    for _ in 0..ticks {
        tick(game);
        // This leaves a script's request waiting.
        spawn(game, "it");
    }
    game.checksum()
}

#[test]
fn copies_and_saves_go_on_exactly_as_the_original() {
    let mut original = game(&FILES);
    let halfway = run(&mut original, 8);
    let (mut clone, mut restored, mut loaded, mut read) =
        (original.clone(), Game::new(), game(&FILES), game(&FILES));
    restored.clone_from(&original);
    loaded.load_bytes(original.to_bytes().unwrap()).unwrap();
    read.load_bytes(original.to_text().unwrap().as_bytes()).unwrap();

    let end = run(&mut original, 8);
    assert_ne!(end, halfway);
    for other in [&mut clone, &mut restored, &mut loaded, &mut read] {
        assert_eq!(other.checksum(), halfway);
        assert_eq!(run(other, 8), end);
    }
}

#[test]
fn the_checksum_covers_private_state() {
    let checksum = |value| {
        let (mut game, _) = solo(&format!(
            "behavior(#{{ state: #{{ a: 0 }} }}); fn update() {{ this.a = {value}; }}"
        ));
        tick(&mut game);
        game.checksum()
    };
    assert_eq!(checksum(1), checksum(1));
    assert_ne!(checksum(1), checksum(2));
}

#[test]
fn a_load_runs_the_guards_of_script_attributes() {
    let fuel = r#"attribute(#{ fields: #{ left: 5 } });
        fn constrain() { if this.left < 0 { throw "a debt"; } this.left = min(this.left, 50); }"#;
    let files = [("Fuel.rhai", fuel), ("all.toml", "[it]\nFuel.left = 7")];
    let with = |name| {
        let mut game = game(&files);
        let entity = game.spawn(());
        game.apply_definition(entity, name, ()).unwrap();
        game
    };
    let (mut loaded, save) = (game(&files), with("it").to_text().unwrap());
    loaded.load_bytes(&save).unwrap();
    assert_eq!(loaded.difference(&with("it")), None);
    loaded.load_bytes(save.replace("Int(7)", "Int(999)")).unwrap();
    assert_eq!(loaded.to_text().unwrap(), save.replace("Int(7)", "Int(50)"));

    for (edit, words) in [
        ("Int(-1)", "the scripts of entity 0v1: the guard of `Fuel` failed at "),
        ("Int(1)), (\"left\", Int(2)", "each name must stand once"),
    ] {
        let error = loaded.load_bytes(save.replace("Int(7)", edit)).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}
