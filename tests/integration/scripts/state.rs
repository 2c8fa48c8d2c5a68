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
    loaded.load_bytes(&original.to_bytes().unwrap()).unwrap();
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
