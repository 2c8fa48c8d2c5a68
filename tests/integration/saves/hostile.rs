//! A save that is damaged, or describes what cannot be, is an error and changes nothing.

use super::colony::*;
use crate::support::Dice;
use ecs_core::prelude::*;
use ecs_core::{SaveError, SaveErrorKind as Kind};

/// The errors of loading each of `saves` into one running world, which must stay as it is.
fn refused(saves: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Vec<SaveError> {
    let mut running = busy();
    running.tick(0.5).unwrap();
    let before = running.clone();
    let errors = saves.into_iter().map(|save| running.load_bytes(save).unwrap_err()).collect();
    assert_eq!(running.difference(&before), None);
    errors
}

/// A compact save with the right length and integrity check, whatever its body.
fn sealed(format: u32, body: &[u8]) -> Vec<u8> {
    let length = (body.len() as u64).to_le_bytes();
    let mut save = [b"\x89ECS\r\n\x1a\n", &format.to_le_bytes()[..], &length, body].concat();
    save.extend(crc32fast::hash(&save).to_le_bytes());
    save
}

fn body() -> Vec<u8> {
    let save = busy().to_bytes().unwrap();
    save[20..save.len() - 4].to_vec()
}

#[test]
fn cut_at_any_byte() {
    let (save, body) = (busy().to_bytes().unwrap(), body());
    for error in refused((0..save.len()).map(|end| &save[..end])) {
        assert_eq!(error.kind(), Kind::Damaged, "{error}");
    }
    for error in refused((0..body.len()).step_by(7).map(|end| sealed(1, &body[..end]))) {
        assert_eq!(error.kind(), Kind::Invalid, "{error}");
    }
    let text = busy().to_text().unwrap().into_bytes();
    refused((0..text.len()).rev().step_by(97).map(|end| &text[..end]));
}

#[test]
fn any_bit_flipped() {
    let save = busy().to_bytes().unwrap();
    let flipped = (0..save.len() * 8).map(|bit| {
        let mut save = save.clone();
        save[bit / 8] ^= 1 << (bit % 8);
        save
    });
    for error in refused(flipped) {
        assert_eq!(error.kind(), Kind::Damaged, "{error}");
    }
}

#[test]
fn foreign_newer_or_absurd() {
    let huge = [0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0x7F];
    let mut endless = sealed(1, &body());
    endless[12..20].fill(0xFF);
    let cases: [(&[u8], Kind, &str); 9] = [
        (b"\x89PNG\r\n\x1a\n and so on", Kind::NotASave, "this is not a save"),
        (b"{\"format\": 1}", Kind::NotASave, "this is not a save"),
        (b"", Kind::Damaged, "it is empty"),
        (&endless, Kind::Damaged, "its header says 18446744073709551615"),
        (&sealed(2, b"who knows"), Kind::Newer, "in format 2, and this build reads up to format 1"),
        (b"(format: 2, novelty: 1)", Kind::Newer, "in format 2"),
        (&sealed(1, &[&[0x8C, 0x87], &huge[..]].concat()), Kind::Invalid, "bytes are due"),
        (&sealed(1, &[&[0x83][..], &[0xFF; 40]].concat()), Kind::Invalid, "more than 128 bits"),
        (&sealed(1, &[body(), vec![0]].concat()), Kind::Invalid, "data after the end"),
    ];
    for (error, (_, kind, words)) in refused(cases.map(|case| case.0)).iter().zip(cases) {
        assert!(error.kind() == kind && error.to_string().contains(words), "{error:?}");
    }
}

/// The readable save of a busy colony, on one line, with the first `old` replaced.
fn edited(old: &str, new: &str) -> String {
    let text = busy().to_text().unwrap();
    let text = text.lines().map(str::trim).collect::<Vec<_>>().join(" ");
    assert!(text.contains(old), "no {old} in {text}");
    text.replacen(old, new, 1)
}

#[test]
fn what_no_world_could_be() {
    let deep =
        format!("\"Wander\": {{ \"entities\": {{ \"0v1\": (pace: 1, x: {}", "[".repeat(9999));
    let cases = [
        (
            "\"Wander\": { \"entities\": {",
            "\"Wander\": { \"entities\": { \"0v1\": (pace: 1),",
            "`Wander` requires `Position`, which entity 0v1 lacks",
        ),
        (
            "\"0v1\": ([1, 200])",
            "\"0v2\": ([1])",
            "`Stock<u8>` of entity 0v2: the entity is not alive",
        ),
        ("\"0v1\": ([1, 200])", "\"0v1\": ([1]), \"0v1\": ([2])", "it is there twice"),
        ("([1, 200])", "([1, 256])", "`Stock<u8>` of entity 0v1: "),
        ("max: 9", "max: -1", "`Health` of entity 256v1: its guard panicked"),
        ("\"Wander\": { \"entities\": {", &deep, "recursion limit"),
        ("\"Journal\": { \"value\"", "\"Journal\": { \"entities\"", "has no `entities`"),
        ("\"Journal\": {", "\"Mood\": {}, \"Journal\": {", "the same type as `Mood`"),
        ("game_version: 0,", "", "the field `game_version` must come here"),
        ("ticks: 3", "ticks: 18446744073709551615", "which no world can reach"),
        ("time: 0.75", "time: NaN", "time is NaN"),
        ("time: 0.75", "time: -0.0", "time is -0"),
        ("generations: [1,", "generations: [4294967295,", "which no slot can reach"),
        ("children: [", "children: [(\"0v2\", [\"256v1\"]),", "entity 0v2, which is not alive"),
        ("children: [", "children: [(\"256v1\", [\"0v1\"]),", "its own ancestor"),
        ("children: [", "children: [(\"0v1\", [\"256v1\"]),", "256v1 as a child twice"),
        ("\"queued\": [ (1),", "\"queued\": [", "requests need 5 of `Bite`, and it has 4"),
        ("\"timed\": [ (2),", "\"timed\": [ (2), (2),", "timers need 2 of `Bite`, and it has 3"),
        (
            "types: [\"Rain\"], target: None",
            "types: [\"Rain\"], target: Some(\"0v1\")",
            "cannot have a target",
        ),
        ("types: [\"Rain\"]", "types: [\"Hatch\"]", "request 2: it lacks a target"),
        ("types: [\"Rain\"]", "types: [\"Journal\"]", "`Event` cannot be about `Journal`"),
        ("types: [\"Rain\"]", "types: []", "`Event` cannot have 0 types"),
        ("Changed, types: [\"Health\"]", "Changed, types: [\"Mood\"]", "cannot be about `Mood`"),
        ("Insert, types: [\"Mood\"]", "Insert, types: [\"Suffer\"]", "cannot be about `Suffer`"),
        ("Spawn, types: [", "Spawn, types: [\"Health\", ", "it has `Health` twice"),
        ("Spawn, types: [", "Spawn, types: [\"Weather\", ", "cannot be about `Weather`"),
        (
            "\"Wander\"], target: Some(\"257v2\")",
            "\"Wander\"], target: Some(\"256v1\")",
            "not free",
        ),
        (
            "\"Wander\"], target: Some(\"257v2\")",
            "\"Wander\"], target: Some(\"260v2\")",
            "request 4: it spawns",
        ),
        (
            "\"Wander\"], target: Some(\"257v2\")",
            "\"Wander\"], target: Some(\"9999999v1\")",
            "not free",
        ),
        ("due: Some(", "due: Some(-", "which is not a time"),
        ("timer: Some((0, 2))", "timer: Some((0, 3))", "its handle is another timer's"),
        ("timers_set: 8", "timers_set: 7", "its handle is another timer's"),
    ];
    let errors = refused(cases.map(|(old, new, _)| edited(old, new)));
    let wrong = errors.iter().zip(cases).filter(|(error, (.., words))| {
        error.kind() != Kind::Invalid || !error.to_string().contains(words)
    });
    assert_eq!(
        wrong.map(|(error, case)| format!("{}: {error}", case.2)).collect::<Vec<_>>(),
        [""; 0]
    );
}

#[test]
fn a_wrong_value_is_placed_by_line_and_column() {
    let text =
        busy().to_text().unwrap().replacen("Wary(3)", "Wry(3)", 1).replacen("Calm", "Clam", 1);
    let line = text.lines().position(|line| line.contains("Clam")).unwrap() + 1;
    let message = refused([text])[0].to_string();
    assert!(message.starts_with("`Mood` of entity ") && message.contains("Clam"), "{message}");
    assert!(message.contains(&format!("at line {line}, column ")), "{message}");
}

#[test]
fn guards_constrain_what_is_loaded() {
    let mut colony = Colony::new();
    colony.load_bytes(edited("current: 9, max: 9", "current: 999, max: 20")).unwrap();
    assert_eq!(colony.query::<&Health>().next(), Some(&Health { current: 20, max: 20 }));
}

#[test]
fn a_retired_slot_stays_retired() {
    let mut colony = Colony::new();
    let first = colony.spawn(Mood::Calm);
    colony.despawn(first);
    let text = colony.to_text().unwrap().replacen("[2, 0,", "[4294967292, 4294967294,", 1);
    colony.load_bytes(text).unwrap();
    let last = colony.spawn(Mood::Calm);
    colony.despawn(last);
    assert_eq!([last, colony.spawn(Mood::Calm)].map(|e| e.to_string()), ["0v2147483647", "2v1"]);
}

/// Past the integrity check, a changed save is refused or else is a world that runs.
#[test]
fn mutations_never_panic() {
    let (body, mut dice, mut loaded) = (body(), Dice(1), 0);
    // Most bytes are the generations of empty slots.
    let places: Vec<_> = (2..body.len()).filter(|&at| body[at - 2..=at] != [0; 3]).collect();
    for _ in 0..1500 {
        let (mut body, at) = (body.clone(), dice.pick(&places));
        match dice.below(5) {
            0 => body[at] = dice.roll() as u8,
            1 => body[at] ^= 1 << dice.below(8),
            2 => body[at] = body[dice.pick(&places)],
            3 => drop(body.remove(at)),
            _ => body.insert(at, body[dice.pick(&places)]),
        }
        let mut colony = Colony::new();
        if colony.load_bytes(sealed(1, &body)).is_ok() {
            loaded += 1;
            let mut again = Colony::new();
            again.load_bytes(colony.to_bytes().unwrap()).unwrap();
            for world in [&mut colony, &mut again] {
                (0..3).for_each(|_| drop(world.tick(1.0)));
            }
            assert_eq!((colony.checksum(), colony.dropped()), (again.checksum(), again.dropped()));
        }
    }
    assert!(loaded > 50, "only {loaded} loaded");
}
