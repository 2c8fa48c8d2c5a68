//! No damage to a file makes a load panic, or leaves half of it applied.

use super::*;
use crate::support::{Dice, logged};

const PIECES: &[&str] = &[
    "\"",
    "'",
    "[",
    "]",
    "{",
    "}",
    "(",
    ")",
    ",",
    ".",
    ":",
    "=",
    "\n",
    "\r",
    "#",
    "/*",
    "//",
    "\\",
    "\\u{",
    "r#",
    "r#\"",
    "-",
    "0x",
    "1e999",
    "nan",
    "99999999999999999999999999999999999999999",
    "None",
    "Some(",
    "true",
    "é",
    "🦀",
    "\0",
    "\u{FEFF}",
    "<",
    "1979-05-27",
    "\"\"\"",
];

const WORDS: &[&str] = &[
    "goblin", "monster", "coin", "haste", "extends", "remove", "children", "requires", "abstract",
    "depends", "Armor", "Speed", "Movement", "Health", "Fire", "Ice", "0", "7", "300",
];

fn mutate(dice: &mut Dice, bytes: &mut Vec<u8>) {
    let at = dice.below(bytes.len() + 1);
    let end = (at + dice.below(24)).min(bytes.len());
    let run = |belongs: fn(&u8) -> bool| {
        at - bytes[..at].iter().rev().take_while(|byte| belongs(byte)).count()
            ..at + bytes[at..].iter().take_while(|byte| belongs(byte)).count()
    };
    let (range, with) = match dice.below(9) {
        0 => (at..end, Vec::new()),
        1 => (at..at, dice.pick(PIECES).into()),
        2 => (at..end.min(at + 1), vec![dice.roll() as u8]),
        3 => (at..bytes.len(), Vec::new()),
        4 => (end..end, bytes[at..end].to_vec()),
        5 | 6 => (run(|&byte| byte != b'\n'), Vec::new()),
        _ => (run(u8::is_ascii_alphanumeric), dice.pick(WORDS).into()),
    };
    bytes.splice(range, with);
}

#[test]
fn a_damaged_file_loads_whole_or_changes_nothing() {
    let mut dice = Dice(0xD1CE);
    for (name, text) in [("a.toml", TOML), ("a.ron", RON)] {
        let mut start = game(text);
        for which in start.definitions() {
            start.spawn_definition(which, Position(0.0, 0.0)).unwrap();
        }
        let (before, mut loaded) = ((start.checksum(), start.definitions()), 0);
        for _ in 0..2_000 {
            let mut bytes = text.as_bytes().to_vec();
            (0..=dice.below(3)).for_each(|_| mutate(&mut dice, &mut bytes));
            let mut game = start.clone();
            match game.load_definitions(Source::text(name, &*bytes)) {
                Ok(_) => {
                    loaded += 1;
                    for which in game.definitions() {
                        let _ = game.spawn_definition(which, Position(0.0, 0.0));
                    }
                    let movers = game.query::<With<Movement>>().count();
                    assert_eq!(game.query::<(With<Movement>, &Speed, &Position)>().count(), movers);
                    game.tick(0.1).unwrap();
                }
                Err(error) => {
                    assert!(error.to_string().starts_with(name));
                    assert_eq!((game.checksum(), game.definitions()), before);
                }
            }
            logged();
        }
        assert!((100..1_900).contains(&loaded), "{loaded} of the mutants of {name} loaded");
    }
}
