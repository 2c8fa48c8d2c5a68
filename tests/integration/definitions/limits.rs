//! Input at each limit loads, and input past it is refused.

use super::*;

#[track_caller]
fn refused(text: &str, words: &str) {
    let problems = problems(text);
    assert!(problems[0].contains(words), "{problems:?}");
}

fn lines_of(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|at| line(at) + "\n").collect()
}

#[test]
fn file_size() {
    let file = |bytes: usize| format!("a = {{}} #{}", "x".repeat(bytes - 8));
    game(&file(4 << 20));
    refused(&file((4 << 20) + 1), "larger than the limit of 4 MiB");
}

#[test]
fn nesting() {
    let keys = vec!["k"; 70].join(".");
    for text in [
        format!("a.Loot = {}", "[".repeat(100_000)),
        format!("a.Loot = {}", "{ k = ".repeat(100_000)),
        format!("a = {}1{}", format!("{{ {keys} = ").repeat(70), "}".repeat(70)),
        format!("[{keys}]"),
        format!("[{0}]\n{0} = 1", &keys[..79]),
        format!("{{ a: {}", "(".repeat(100_000)),
        format!("{{ a: {}", "Some(".repeat(100_000)),
        "{".repeat(100_000),
    ] {
        refused(&text, "nested deeper than the limit of 64");
    }
}

#[test]
fn name_length() {
    game(&format!("{} = {{}}", "я".repeat(128)));
    refused(&format!("{} = {{}}", "я".repeat(129)), "longer than the limit of 128");
}

#[test]
fn ancestors() {
    let chain =
        |count| lines_of(count, |at| format!("d{}.extends = 'd{at}'", at + 1)) + "d0.Armor = 1";
    assert_eq!(spawned(&mut game(&chain(64)), "d64"), "Armor(1)");
    refused(&chain(65), "`d65` inherits from more than the limit of 64");
    refused(&chain(5_000), "inherits from more than the limit of 64");
}

#[test]
fn child_depth() {
    let chain =
        |count| lines_of(count, |at| format!("d{}.children.c = 'd{at}'", at + 1)) + "d0 = {}";
    let mut game = game(&chain(24));
    game.spawn_definition("d24", ()).unwrap();
    assert_eq!(game.len(), 25);
    refused(&chain(25), "deeper than the limit of 24 levels");
}

#[test]
fn entities() {
    let crowd = |count| format!("one.Armor = 1\nall.children = [{}]", "'one',".repeat(count));
    let mut game = game(&crowd(9_999));
    game.spawn_definition("all", ()).unwrap();
    assert_eq!(game.query::<&Armor>().count(), 9_999);
    refused(&crowd(10_000), "`all` has more than the limit of 10000 entities");
    let doubling =
        lines_of(22, |at| format!("d{}.children = ['d{at}', 'd{at}']", at + 1)) + "d0 = {}";
    refused(&doubling, "more than the limit of 10000 entities");
}

#[test]
fn values_once_written_out() {
    let heavy = format!("base.Loot.common = [{}]\n", "'base',".repeat(10_000));
    refused(
        &(heavy + &lines_of(600, |at| format!("d{at}.extends = 'base'"))),
        "pass the limit of 5000000 values",
    );
}

#[test]
fn problems_listed() {
    let error =
        load(&mut Game::new(), &lines_of(5_000, |at| format!("d{at}.Armr = 1"))).unwrap_err();
    assert!(error.to_string().ends_with("stopped after 200 problems; nothing was loaded"));
}

#[test]
fn sources_loaded_one_by_one_cost_in_proportion() {
    let cost = |count: usize| {
        let mut game = game("base.Speed = 1");
        crate::allocations::count(|| {
            for at in 0..count {
                let text = format!("d{at} = {{ extends = 'base', Armor = 1 }}");
                game.load_definitions(Source::text(format!("{at}.toml"), text)).unwrap();
            }
            assert_eq!(spawned(&mut game, "d0"), "Speed(1.0) Armor(1)");
        })
    };
    let (few, many) = (cost(100), cost(1000));
    assert!(many < 12 * few, "{few}, {many}");
}
