//! How Rust values look to a script, and come back from one.

use super::*;
use crate::shapes::Shape;
use crate::support::Dice;
use ecs_core::Timer;
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Mode {
    Idle,
    Follow(Entity),
    Between(i8, i8),
    Guard { radius: f32 },
}

#[attribute]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Kit {
    touched: bool,
    wide: f64,
    also_wide: f64,
    seed: u64,
    name: String,
    letter: char,
    friends: Vec<Entity>,
    timer: Option<Timer>,
    at: (f32, f32),
    modes: Vec<Mode>,
    stock: BTreeMap<u8, String>,
    shot: Definition,
}

#[scripts(writes = (Kit, Chest))]
struct Tools;

#[world(attributes = (Kit, Chest), events = Critical, schedule = ..Tools, definitions)]
struct Shop;

/// A `Kit`, before and after `body` has run on it.
fn run(body: &str) -> (Kit, Kit) {
    let mut shop = Shop::new();
    let script = format!(
        "behavior(#{{ writes: \"Kit\" }}); fn update() {{ let kit = this.kit; {body}; this.kit = kit; }}"
    );
    let files = [("Use.rhai", &*script), ("all.toml", "[it]\nrequires = [\"Kit\"]\nUse = {}")];
    Folder::new().load(&mut shop, &files).unwrap();
    let before = Kit {
        touched: false,
        wide: 0.1 + 1e-12,
        also_wide: 0.1 + 2e-12,
        seed: u64::MAX - 5,
        name: "axe".into(),
        letter: 'é',
        friends: vec![Entity::DEAD],
        timer: Some(shop.send_after(9.0, Entity::DEAD, Critical)),
        at: (1.0, 2.0),
        modes: vec![
            Mode::Idle,
            Mode::Follow(Entity::DEAD),
            Mode::Between(-1, 1),
            Mode::Guard { radius: 2.0 },
        ],
        stock: BTreeMap::from([(2, "b".into()), (10, "a".into())]),
        shot: Definition::named("it"),
    };
    let it = shop.spawn_definition("it", before.clone()).unwrap();
    shop.tick(1.0).unwrap();
    assert_eq!(shop.take_script_errors(), []);
    (before, shop.get::<Kit>(it).unwrap().clone())
}

#[test]
fn fields_that_a_script_leaves_alone_come_back_exactly() {
    let (before, after) = run("kit.touched = true");
    assert_eq!(after, Kit { touched: true, ..before });
}

#[attribute]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Chest {
    visits: u8,
    shape: Shape,
    #[serde(with = "pairs")]
    ordered: Vec<(String, u8)>,
}

/// A map that keeps the order of its entries.
mod pairs {
    use serde::de::{Deserializer, MapAccess, Visitor};

    type Pairs = Vec<(String, u8)>;

    pub fn serialize<S: serde::Serializer>(pairs: &Pairs, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(pairs.iter().cloned())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Pairs, D::Error> {
        from.deserialize_map(InOrder)
    }

    struct InOrder;

    impl<'de> Visitor<'de> for InOrder {
        type Value = Pairs;

        fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str("a map")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Pairs, A::Error> {
            std::iter::from_fn(|| map.next_entry().transpose()).collect()
        }
    }
}

#[test]
fn a_write_leaves_any_other_field_as_it_was() {
    let mut shop = Shop::new();
    let script = r#"behavior(#{ writes: "Chest" }); fn update() { this.chest.visits += 1; }"#;
    let files = [("Visit.rhai", script), ("all.toml", "it = { requires = 'Chest', Visit = {} }")];
    Folder::new().load(&mut shop, &files).unwrap();
    let shapes = (0..400).map(|seed| Shape::new(&mut Dice(seed), 1 + seed as u32 % 3));
    let ordered = vec![("z".into(), 1), ("a".into(), 2)];
    let chests: Vec<_> = shapes
        .filter(Shape::survives_json)
        .map(|shape| Chest { visits: 0, shape, ordered: ordered.clone() })
        .map(|chest| (shop.spawn_definition("it", chest.clone()).unwrap(), chest))
        .collect();
    shop.tick(1.0).unwrap();
    assert_eq!(shop.take_script_errors(), []);
    for (entity, chest) in chests {
        assert_eq!(shop.get(entity), Some(&Chest { visits: 1, ..chest }));
    }
}

#[test]
fn each_shape_can_be_read() {
    let (_, after) = run(
        "kit.name = `${type_of(kit.friends[0])} ${type_of(kit.timer)} ${kit.at.y} ${kit.modes[0]} \
         ${contains(kit.modes[1].Follow)} ${kit.modes[2].Between} ${kit.modes[3].Guard.radius} ${kit.stock[\"10\"]} ${kit.shot}`",
    );
    assert_eq!(after.name, "Entity Timer 2.0 Idle false [-1, 1] 2.0 a it");
}

#[test]
fn each_shape_can_be_written() {
    let (before, after) = run(
        r#"kit.wide = 2; kit.seed = 3.0; kit.friends.clear(); kit.timer = (); kit.at.x = 5; kit.stock.remove("2");
        kit.modes = [#{ Guard: #{ radius: 4 } }, "Idle", #{ Between: [2, 3] }]"#,
    );
    let expected = Kit {
        wide: 2.0,
        also_wide: after.also_wide,
        seed: 3,
        friends: Vec::new(),
        timer: None,
        at: (5.0, 2.0),
        modes: vec![Mode::Guard { radius: 4.0 }, Mode::Idle, Mode::Between(2, 3)],
        stock: BTreeMap::from([(10, "a".into())]),
        ..before
    };
    assert_eq!(after, expected);
    assert_eq!(after.also_wide as f32, 0.1);
}

#[test]
fn definitions_give_state_values_of_each_kind_and_inherit_them() {
    let script = r#"behavior(#{ posts: "Say", state: #{ speed: 1.0, path: [[0.0, 0.0]], any: (), tuning: #{ a: 1.0, b: "x" } } });
        fn update() { post("Say", `${this}`); }"#;
    let toml = "[base]\nWalk = { speed = 5, tuning = { a = 2 } }\n[t]\nextends = \"base\"\nWalk = { path = [[1, 2], [3, 4]], any = { k = true }, tuning = { b = \"y\" } }";
    let ron = r#"{ "r": (extends: "base", Walk: (path: [(1, 2), (3, 4)], any: (k: true), tuning: (b: "y"))) }"#;
    let mut game = game(&[("Walk.rhai", script), ("a.toml", toml), ("b.ron", ron)]);
    spawn(&mut game, "t");
    spawn(&mut game, "r");
    let expected = r#"#{"any": #{"k": true}, "path": [[1.0, 2.0], [3.0, 4.0]], "speed": 5.0, "tuning": #{"a": 2.0, "b": "y"}}"#;
    assert_eq!(tick(&mut game), [expected, expected]);
}
