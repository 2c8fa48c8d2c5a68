//! The enemy that a script drives.

use crate::program::{assets, command, edit, finish};
use crate::*;
use arena::enemies::mind::Mood;

#[test]
fn a_wisp_circles_the_player_and_shoots_with_no_compiled_mind() {
    let (mut arena, player) = empty_field();
    let wisp = put(&mut arena, "wisp", 600.0, 0.0);
    assert!(arena.get::<Mood>(wisp).is_none());
    wait(&mut arena, 3.0);
    let mut quarters = std::collections::BTreeSet::new();
    for _ in 0..48 {
        arena.insert(player, Position(Vec2::ZERO)).unwrap();
        wait(&mut arena, 0.25);
        let at = place(&arena, wisp);
        assert!((100.0..450.0).contains(&at.length()), "{at}");
        quarters.insert((at.x > 0.0, at.y > 0.0));
    }
    assert_eq!(quarters.len(), 4);
    assert!(lost(&arena, player) >= 12);
    assert_eq!(arena.take_script_errors(), []);
}

#[test]
fn a_wisp_blinks_aside_when_hit_but_not_twice_running() {
    let (mut arena, _) = empty_field();
    let wisp = put(&mut arena, "wisp", 300.0, 0.0);
    strike(&mut arena, wisp, 1, None);
    let landed = place(&arena, wisp);
    assert_eq!(landed.abs(), vec2(300.0, 150.0));
    strike(&mut arena, wisp, 1, None);
    assert_eq!((place(&arena, wisp), lost(&arena, wisp)), (landed, 2));
}

#[test]
fn a_check_covers_the_script() {
    let folder = assets("script-check");
    edit(folder.join("Wisp.rhai"), "this.clock += dt", "this.clokc += dt");
    let (code, _, errors) = finish(command("--check").arg(&folder));
    assert_eq!(code, 1);
    assert!(
        errors.contains("Wisp.rhai:23:10") && errors.contains("did you mean `clock`?"),
        "{errors}"
    );
}

#[test]
fn a_running_game_takes_up_an_edited_script_and_reports_its_failure() {
    use std::io::{BufRead, BufReader};
    let folder = assets("script-live");
    edit(folder.join("level.ron"), "from: 5, every: Some(2)", "from: 1");
    // Long enough to outlast the test. If a line never comes, the game's end fails it.
    let mut game = command("--headless --ticks 1000000 --assets");
    let mut game = game.arg(&folder).stderr(std::process::Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(game.stderr.take().unwrap()).lines();
    let mut hears = |part| lines.any(|line| line.unwrap().contains(part));
    let watching = hears("Watching");
    edit(folder.join("Wisp.rhai"), "this.clock += dt", "throw \"hiccup\"");
    let heard =
        [watching, hears("Reloaded: compiled Wisp"), hears("Wisp.rhai:23: `update` of `Wisp`")];
    game.kill().unwrap();
    game.wait().unwrap();
    assert_eq!(heard, [true; 3]);
}
