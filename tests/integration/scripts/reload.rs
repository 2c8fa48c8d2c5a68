//! Edits to scripts in a running world, and files as people save them.

use super::*;

fn counter(state: &str, body: &str) -> String {
    format!("behavior(#{{ posts: \"Say\", state: #{{ {state} }} }});\nfn update() {{ {body} }}\n")
}

const COUNT: &str = r#"this.count += this.step; post("Say", `${this.count}`);"#;

fn start() -> (Folder, Game, Entity) {
    let (folder, mut game) = (Folder::new(), Game::new());
    let files =
        [("Count.rhai", &*counter("count: 0, step: 1", COUNT)), ("all.toml", "[it]\nCount = {}")];
    folder.load(&mut game, &files).unwrap();
    let it = spawn(&mut game, "it");
    assert_eq!([tick(&mut game), tick(&mut game)], [["1"], ["2"]]);
    (folder, game, it)
}

#[test]
fn an_edit_keeps_state_and_untouched_fields_follow_their_defaults() {
    let (folder, mut game, _) = start();
    let edited = counter(
        "count: 500, step: 10, word: \"now\"",
        r#"this.count += this.step; post("Say", `${this.word} ${this.count}`);"#,
    );
    let changes = folder.load(&mut game, &[("Count.rhai", &edited)]).unwrap();
    assert_eq!(changes.to_string(), "compiled Count");
    assert_eq!(tick(&mut game), ["now 12"]);
    assert!(folder.load(&mut game, &[]).unwrap().is_empty());

    // A field that has become another kind of value starts again.
    folder
        .load(&mut game, &[("Count.rhai", &counter("count: \"a\", step: \"b\"", COUNT))])
        .unwrap();
    assert_eq!(tick(&mut game), ["ab"]);
}

#[test]
fn a_broken_edit_keeps_the_old_version() {
    let (folder, mut game, _) = start();
    let needy = "behavior(#{ reads: \"Speed\" }); fn update() {}";
    for (broken, count) in
        [("behavior(#{", "3"), (&counter("count: 0", COUNT), "4"), (needy, "5"), ("", "6")]
    {
        folder.load(&mut game, &[("Count.rhai", broken)]).unwrap_err();
        assert_eq!(tick(&mut game), [count]);
    }
}

#[test]
fn an_edited_definition_tunes_adds_and_removes_script_parts() {
    let (folder, mut game, it) = start();
    let hello = r#"behavior(#{ reads: "Speed", on: ["Attached", "Detached"], posts: "Say" });
        fn on_attached() { post("Say", "hello"); } fn on_detached() { post("Say", "bye"); }"#;
    let tuned = "[it]\nCount = { count = 70, step = 5 }\nHello = {}\nSpeed = 1\n[mark]\nMark = {}";
    let files = [("all.toml", tuned), ("Hello.rhai", hello), ("Mark.rhai", "attribute();")];
    assert_eq!(folder.load(&mut game, &files).unwrap().updated, 1);
    assert_eq!(tick(&mut game), ["hello", "7"]);

    game.apply_definition(it, "mark", ()).unwrap();
    folder.load(&mut game, &[("all.toml", &tuned.replace("step = 5", "step = 3"))]).unwrap();
    assert_eq!(tick(&mut game), ["10"]);

    let changes = folder.load(&mut game, &[("all.toml", "[it]\n[mark]\nMark = {}")]).unwrap();
    assert_eq!((changes.updated, changes.refused, tick(&mut game)), (1, 0, vec!["bye".to_owned()]));
    assert!(
        game.has_script(it, "Mark")
            && !game.has_script(it, "Count")
            && game.get::<Speed>(it).is_none()
    );
}

#[test]
fn an_entity_that_lacks_a_new_requirement_is_reported() {
    let (folder, mut game, _) = start();
    let needy = "behavior(#{ reads: \"Speed\" }); fn update() {}";
    folder.load(&mut game, &[("Count.rhai", needy), ("all.toml", "")]).unwrap();
    assert_eq!(failure(&mut game).message, "`Count` requires `Speed`, which the entity lacks");
}

#[test]
fn the_parts_of_a_deleted_script_rest_until_it_is_back() {
    let (folder, mut game, _) = start();
    std::fs::remove_file(folder.0.join("Count.rhai")).unwrap();
    folder.load(&mut game, &[("all.toml", "")]).unwrap();
    assert_eq!(tick(&mut game), SILENCE);
    folder.load(&mut game, &[("Count.rhai", &counter("count: 0, step: 1", COUNT))]).unwrap();
    assert_eq!(tick(&mut game), ["3"]);
}

#[test]
fn the_watcher_brings_a_saved_script() {
    let (folder, mut game, _) = start();
    let mut watcher = ecs_core::definitions::Watcher::new(&folder.0).unwrap();
    folder.write("Count.tmp", counter("count: 0, step: 40", COUNT));
    std::fs::rename(folder.0.join("Count.tmp"), folder.0.join("Count.rhai")).unwrap();
    let reloaded = (0..3000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        watcher.poll(&mut game).is_some_and(|changes| !changes.unwrap().is_empty())
    });
    assert!(reloaded);
    assert_eq!(tick(&mut game), ["42"]);
}

#[test]
fn scripts_take_the_encodings_that_definitions_take() {
    let text = "// Grüße\nbehavior(#{ posts: \"Say\" });\nfn update() {\n\tif ticks() == 2 { throw 1; }\n\tpost(\"Say\", `é\n日本`);\n}\n";
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(unit).collect::<Vec<_>>()
    };
    let marked = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    for bytes in [
        marked.clone().into_bytes(),
        text.replace('\n', "\r").into_bytes(),
        format!("{text}\u{1A}").into_bytes(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(text, u16::to_le_bytes),
    ] {
        let (folder, mut game) = (Folder::new(), Game::new());
        folder.write("Дракон.RHAI", bytes);
        folder
            .load(
                &mut game,
                &[
                    ("all.toml", "[it]\n\"Дракон\" = {}"),
                    ("Дракон.rhai~", "junk"),
                    (".#Дракон.rhai", "junk"),
                ],
            )
            .unwrap();
        spawn(&mut game, "it");
        assert_eq!(tick(&mut game), ["é\n日本"]);
        assert_eq!(failure(&mut game).line, 4);
    }
}
