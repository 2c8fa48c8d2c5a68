//! Files that the `ron` crate writes, in each of its styles, against its own reader.

use super::*;
use crate::shapes::Shape;
use crate::support::Dice;
use ron::extensions::Extensions;
use ron::ser::PrettyConfig;
use std::collections::BTreeMap;
use std::ops::{Range, RangeFrom, RangeInclusive};

data! {
    #[attribute] struct Any(Shape);
    #[doc = "Unmarked."] #[allow(non_camel_case_types)] enum Word { r#true, inf, NaN, None, Some(u8) }
    #[doc = "Unmarked."] #[serde(tag = "kind")] enum Tagged { None, Holds { word: Word } }
    #[attribute]
    struct Odd {
        ranges: (Range<i8>, RangeInclusive<f32>, RangeFrom<u8>),
        byte: u8,
        bytes: Vec<u8>,
        words: Vec<Word>,
        tagged: Vec<Tagged>,
    }
}

#[world(attributes = (Any, Odd), definitions)]
struct Values;

#[test]
fn what_ron_reads_back_loads_as_the_same_value() {
    let mut compared = 0;
    for seed in 0..500 {
        let dice = &mut Dice(seed);
        let value = Any(Shape::new(dice, 1 + seed as u32 % 3));
        let file = BTreeMap::from([("a".to_owned(), BTreeMap::from([("Any".to_owned(), value)]))]);
        let mut coin = || dice.below(3) == 0;
        let style = PrettyConfig::new()
            .struct_names(coin())
            .number_suffixes(coin())
            .escape_strings(coin())
            .compact_ranges(coin())
            .enumerate_arrays(coin())
            .extensions(if coin() { Extensions::IMPLICIT_SOME } else { Extensions::empty() });
        let Ok(text) = ron::ser::to_string_pretty(&file, style) else { continue };
        if ron::from_str(&text).is_ok_and(|back: BTreeMap<_, _>| back == file) {
            let mut world = Values::new();
            let loaded = world.load_definitions(Source::text("a.ron", &*text));
            loaded.unwrap_or_else(|error| panic!("seed {seed}: {error}\n{text}"));
            let entity = world.spawn_definition("a", ()).unwrap();
            assert_eq!(world.get::<Any>(entity), Some(&file["a"]["Any"]), "seed {seed}: {text}");
            compared += 1;
        }
    }
    assert!(compared > 250, "{compared}");
}

#[test]
fn headers_ranges_bytes_and_variants_with_reserved_names_are_read() {
    let text = r#"#![type = "game::File"]
        #![schema = "file.schema.ron"]
        #![enable(implicit_some)]
        { "a": { "Odd": (
            ranges: (-1..3, 0.5..=2.0, 4..),
            byte: b'a',
            bytes: b"a\xff",
            words: [true, inf, NaN, None, Some(1)],
            tagged: [(kind: "None"), (kind: "Holds", word: None)],
        ) } }"#;
    let mut world = Values::new();
    world.load_definitions(Source::text("a.ron", text)).unwrap();
    let entity = world.spawn_definition("a", ()).unwrap();
    let expected = Odd {
        ranges: (-1..3, 0.5..=2.0, 4..),
        byte: b'a',
        bytes: vec![b'a', 0xff],
        words: vec![Word::r#true, Word::inf, Word::NaN, Word::None, Word::Some(1)],
        tagged: vec![Tagged::None, Tagged::Holds { word: Word::None }],
    };
    assert_eq!(world.get::<Odd>(entity), Some(&expected));
}
