//! What a load says about mistakes.

use super::*;

#[test]
fn all_of_a_loads_mistakes_come_together_with_their_lines() {
    let folder = Folder::new("together");
    folder.write("a.toml", "[goblin]\nHelth = { max = 1 }\nPosition = [0, 0]\nMovement = {}\n");
    folder.write("b/c.ron", "{\n\t\"орк\": (extends: \"gobin\"),\n\t\"goblin\": (),\n}");
    let mut game = game("kept.Armor = 1");
    let error = game.load_definitions(Source::path(&folder.0)).unwrap_err();
    assert_eq!(
        error.to_string().replace(&format!("{}/", folder.0.display()), ""),
        r#"a.toml:2:1: unknown type `Helth`; did you mean `Health`?
  2 | Helth = { max = 1 }
    | ^
a.toml:4:1: `Movement` requires `Speed`, which `goblin` lacks; add it, or list it under `requires`
  4 | Movement = {}
    | ^
b/c.ron:2:19: no definition is named `gobin`; did you mean `goblin`?
  2 |  "орк": (extends: "gobin"),
    |                   ^
b/c.ron:3:2: `goblin` is already defined at a.toml:1
  3 |  "goblin": (),
    |  ^
4 problems; nothing was loaded"#
    );
    assert_eq!(game.definitions(), [Definition::named("kept")]);
}

/// Each case is a file, a line of `=>`, and the problems that it has. Blank lines part the cases.
#[test]
fn each_mistake_is_reported_once_where_it_stands() {
    let mut wrong = String::new();
    for case in include_str!("mistakes.txt").replace('\r', "").split("\n\n") {
        let (text, expected) = case.split_once("\n=>").unwrap();
        let found = load(&mut Game::new(), text).err().map_or_else(Vec::new, lines).join("\n");
        if found != expected.trim() || found.is_empty() {
            wrong += &format!("{text}\n=>\n{found}\n\n");
        }
    }
    assert!(wrong.is_empty(), "these cases now give:\n\n{wrong}");
}

#[test]
fn a_file_that_cannot_be_read_causes_no_further_errors() {
    let folder = Folder::new("gaps");
    folder.write("a.toml", "[base\n");
    folder.write("b.toml", "b = { extends = 'base', Movement = {} }\nc.Loot.common = ['base']");
    let error = Game::new().load_definitions(Source::path(&folder.0)).unwrap_err();
    assert_eq!(error.problems().len(), 1, "{error}");
}

#[test]
fn two_types_of_one_name_are_not_guessed_between() {
    mod other {
        use super::*;
        data! { #[attribute] pub struct Speed(u8); }
    }

    #[world(attributes = (Speed, other::Speed), definitions)]
    struct Twins;

    let error = load(&mut Twins::new(), "a.Speed = 1").unwrap_err();
    assert!(error.problems()[0].message.starts_with("the world has several types named `Speed`"));
}

#[test]
fn a_long_line_is_shown_around_the_column_without_control_characters() {
    let text = format!("{{ /*{}\u{1b}*/ \"a\": (Armr: 1) }}", "é".repeat(500));
    let error = load(&mut Game::new(), &text).unwrap_err();
    let shown: Vec<_> = error.to_string().lines().map(str::to_owned).collect();
    let caret = shown[2].chars().count() - 1;
    assert_eq!((error.problems()[0].column, caret), (515, 86));
    assert_eq!(shown[1].chars().skip(caret).collect::<String>(), "Armr: 1) }");
    assert!(!shown[1].contains('\u{1b}'));
}
