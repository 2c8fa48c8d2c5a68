//! Every shape of value that serde has, against the `ron` and `toml` crates' own writers.

use super::*;
use crate::support::Dice;
use std::collections::BTreeMap;
use std::num::NonZeroU8;

data! {
    #[doc = "Unmarked."] #[serde(tag = "kind")] enum Tagged { Drop { item: Definition, odds: f32 }, Nothing }
    #[doc = "Unmarked."] #[serde(untagged)] enum Either { Number(i64), Words(String) }
    #[doc = "Unmarked."] enum Shape { Unit, One(Option<u8>), Pair(i8, f64), Fields { size: Meters } }
    #[doc = "Unmarked."] struct Meters(f32);
    #[doc = "Unmarked."] struct Flat { level: u8 }
    #[doc = "Unmarked."] struct Outer { #[serde(flatten)] flat: Flat, #[serde(rename = "other-name", alias = "old")] renamed: bool }
    #[attribute] struct Endless(Option<Box<Loop>>);
    #[doc = "Unmarked."] struct Loop(Option<Box<Loop>>);
    #[attribute] struct Count { some: NonZeroU8, #[serde(default)] names: BTreeMap<String, u8> }
    #[attribute]
    struct Mixed {
        tune: u8,
        numbers: (i8, u16, i32, i64, f32, f64),
        text: String,
        letter: char,
        optional: Option<Meters>,
        shapes: Vec<Shape>,
        single: (u8,),
        array: [u8; 2],
        by_number: BTreeMap<i16, Shape>,
        tagged: Vec<Tagged>,
        either: Either,
        outer: Outer,
    }
}

#[world(attributes = (Mixed, Count, Endless, Speed), definitions)]
struct Values;

fn mixed(dice: &mut Dice) -> Mixed {
    let letters =
        ['a', '"', '\'', '\\', '\n', '\t', '\r', '\0', '#', 'é', '漢', '🦀', '\u{7f}', ' '];
    let float = |dice: &mut Dice| {
        Some(f32::from_bits(dice.roll() as u32)).filter(|it| !it.is_nan()).unwrap_or(f32::INFINITY)
    };
    let shape = |dice: &mut Dice| match dice.below(4) {
        0 => Shape::Unit,
        1 => Shape::One(Some(dice.roll() as u8)),
        2 => Shape::Pair(dice.roll() as i8, f64::from(float(dice)) / 3.0),
        _ => Shape::Fields { size: Meters(float(dice)) },
    };
    let bits = dice.roll();
    Mixed {
        tune: 1,
        numbers: (
            bits as i8,
            bits as u16,
            bits as i32,
            bits as i64,
            float(dice),
            bits as f64 / 7.0,
        ),
        text: (0..dice.below(8)).map(|_| dice.pick(&letters)).collect(),
        // `ron` writes this one bare, where it is a line end.
        letter: Some(dice.pick(&letters)).filter(|&letter| letter != '\r').unwrap_or('r'),
        optional: (dice.below(2) == 0).then(|| Meters(float(dice))),
        shapes: (0..dice.below(4)).map(|_| shape(dice)).collect(),
        single: (bits as u8,),
        array: [1, bits as u8],
        by_number: (0..dice.below(3)).map(|_| (dice.roll() as i16, shape(dice))).collect(),
        tagged: vec![Tagged::Drop { item: Definition::named("a"), odds: 0.25 }, Tagged::Nothing],
        either: if bits.is_multiple_of(2) {
            Either::Number(bits as i64)
        } else {
            Either::Words("w".into())
        },
        outer: Outer { flat: Flat { level: bits as u8 }, renamed: bits.is_multiple_of(3) },
    }
}

#[test]
fn what_the_reference_writers_write_reads_back_and_survives_a_reload() {
    let mut dice = Dice(6);
    for round in 0..60 {
        let write = |value: &Mixed| {
            let file = BTreeMap::from([("a", BTreeMap::from([("Mixed", value)]))]);
            let pretty = ron::ser::PrettyConfig::new()
                .struct_names(value.tagged.is_empty())
                .number_suffixes(round % 4 < 2);
            match round % 3 {
                0 => toml::to_string(&file).unwrap(),
                1 => ron::to_string(&file).unwrap(),
                _ => ron::ser::to_string_pretty(&file, pretty).unwrap(),
            }
        };
        let (mut world, mut value, played) = (Values::new(), mixed(&mut dice), mixed(&mut dice));
        // A struct's name before a tagged enum would read as a variant's, as it does in `ron`.
        value.tagged.truncate(round % 2 * 2);
        load(&mut world, &write(&value)).unwrap();
        let entity = world.spawn_definition("a", ()).unwrap();
        assert_eq!(world.get::<Mixed>(entity), Some(&value), "{}", write(&value));

        // Editing one field takes every other through the tree and back.
        world.insert(entity, played.clone()).unwrap();
        load(&mut world, &write(&Mixed { tune: 2, ..value })).unwrap();
        assert_eq!(world.get::<Mixed>(entity), Some(&Mixed { tune: 2, ..played }));
    }
}

#[test]
fn numbers_are_read_however_they_are_spelt() {
    let common = ["5", "5.0", "+5", "0x5", "0b101", "0o5", "5e0", "0.5e1", "50e-1"];
    let toml = common.map(|five| format!("a = {{ Speed = {five}, Armor = {five} }}"));
    let ron = common.into_iter().chain(["5.", ".5e1", "0_5", "5u8", "5.0f32"]);
    for text in ron.map(|five| format!("{{ a: (Speed: {five}, Armor: {five}) }}")).chain(toml) {
        assert_eq!(spawned(&mut game(&text), "a"), "Speed(5.0) Armor(5)", "{text}");
    }
}

#[test]
fn a_float_is_rounded_once_as_a_literal_is() {
    let mut game = game("a.Speed = 1.00000005960464477539063");
    let entity = game.spawn_definition("a", ()).unwrap();
    assert_eq!(game.get::<Speed>(entity), Some(&Speed(1.0 + f32::EPSILON)));
}

#[test]
fn maps_are_inherited_key_by_key() {
    let mut world = Values::new();
    let text = "a.Count = { some = 1, names = { x = 1, y = 2 } }
                b = { extends = 'a', remove = 'Count.names.x', Count.names.z = 3 }";
    load(&mut world, text).unwrap();
    let entity = world.spawn_definition("b", ()).unwrap();
    assert_eq!(format!("{:?}", world.get::<Count>(entity).unwrap().names), r#"{"y": 2, "z": 3}"#);
}

#[test]
fn a_types_own_objections_have_a_place() {
    let problems = |text| lines(load(&mut Values::new(), text).unwrap_err());
    assert_eq!(
        problems("a.Count.some = 0"),
        ["1:16: in `Count`: invalid value: integer `0`, expected a nonzero u8"]
    );
    assert_eq!(problems("a.Count = { some = 0, names = 1, other = 2 }").len(), 3);
    assert_eq!(
        problems("a.Count.some = []"),
        ["1:16: in `Count`: expected a whole number, found an empty list"]
    );
    assert_eq!(problems("a.Mixed = {}").len(), 11);
    assert_eq!(
        problems("a.Endless = 1"),
        ["1:13: in `Endless`: the value is nested too deeply for its type"]
    );
}

#[test]
fn a_name_inside_a_tagged_enum_is_checked() {
    let file = BTreeMap::from([("ab", BTreeMap::from([("Mixed", mixed(&mut Dice(1)))]))]);
    let error = load(&mut Values::new(), &toml::to_string(&file).unwrap()).unwrap_err();
    let [problem] = error.problems() else { panic!("{error}") };
    assert_eq!(
        (&*problem.message, &*problem.excerpt),
        ("no definition is named `a`", "item = \"a\"")
    );
}
