use super::*;
use crate::scripts::Folder;

fn with_script(script: &str) -> Result<Game, String> {
    let files =
        [("Test.rhai", script), ("all.toml", "it = { Test = {}, At = [0, 0, 0], Tile = [3, ''] }")];
    let mut game = Game::new();
    Folder::new().load(&mut game, &files).map_err(|error| error.to_string())?;
    game.spawn_definition("it", ()).unwrap();
    Ok(game)
}

#[test]
fn a_script_finds_the_others_as_they_were_before_its_step() {
    let script = r#"
        behavior(#{ writes: "At", peeks: ["At", "Tile"], posts: "Say" });
        fn update() {
            this.at.x = 50.0;
            let by_slot = within("At", [0, 0], 2).map(|row| row.at.x);
            let by_distance = nearest("At", [9.0, 0.0, 0.0], 99, 2).map(|row| row.at.x);
            post("Say", `${by_slot} ${by_distance} ${nearest("At", [0, 0], 9).len()} ${find("Tile", [3, ""])}`);
        }
    "#;
    let mut game = with_script(script).unwrap();
    game.spawn_definition("it", ()).unwrap();
    game.spawn_batch([2.0, 1.0, 5.0].map(|x| (At([x, 0.0, 0.0]), tile(4))));
    game.tick(1.0).unwrap();
    assert_eq!(game.take_script_errors(), []);
    let said: Vec<_> = game.drain::<Say>().map(|(_, say)| say.0).collect();
    assert_eq!(said, ["[0.0, 2.0, 1.0] [5.0, 2.0] 4 [1v1]", "[0.0, 2.0, 1.0] [5.0, 2.0] 4 [0v1]"]);
    assert_eq!(game.within::<At>([50.0, 0.0, 0.0], 0.0).len(), 2);
}

#[test]
fn a_wrong_look_up_is_explained() {
    for (call, expected) in [
        (r#"within("Tile", [0, 0], 1)"#, "`Tile` under `peeks`"),
        (
            r#"within("Red", [0, 0], 1)"#,
            "`Red` cannot be searched by place, since it is not `spatial`",
        ),
        (r#"find("At", [0, 0, 0])"#, "`At` cannot be searched by value, since it is not `indexed`"),
        (r#"nearest("At", [0], 1)"#, "a point is an array of two or three numbers"),
    ] {
        let script = format!(r#"behavior(#{{ peeks: ["At", "Red"] }}); fn update() {{ {call}; }}"#);
        let error = with_script(&script).map_or_else(
            |error| error,
            |mut game| {
                game.tick(1.0).unwrap();
                game.take_script_errors()[0].to_string()
            },
        );
        assert!(error.contains(expected), "{error}");
    }
}
