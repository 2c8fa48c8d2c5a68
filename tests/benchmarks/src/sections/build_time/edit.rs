//! What it costs to add one Attribute to a game with saves and scripts, in a dev build.

use super::package::{LIBRARY, Package};
use super::recipe::{Method, Recipe};
use super::sides::Sides;
use super::table::{BuildTable, Goal};
use crate::Result;
use crate::options::Options;
use crate::report::Table;
use crate::sections::files::Files;
use crate::suite::Suite;

const WHAT: &str = "`cargo build` after adding one Attribute to a game of 35 types with saves and \
                    scripts: dev profile, incremental, a library and a small binary.";

/// The name and the fields of the Attribute that each round adds.
const ADDED: [(&str, &str); 3] = [
    ("Mana", "pub current: f32, pub max: f32, pub spells: Vec<String>"),
    ("Quest", "pub title: String, pub stage: u32, pub giver: Option<Entity>"),
    ("Mount", "pub steed: Entity, pub speed: f32, pub saddlebags: Vec<Item>"),
];

pub fn plain(_: &Suite, options: &Options) -> Result<Table> {
    let sides = Sides::of(&recipe("edit", game()), options)?.seconds();
    Ok(BuildTable::new(WHAT).row("one more Attribute", sides, Some(Goal::Faster(4.0))).0)
}

pub fn with_rapier(_: &Suite, options: &Options) -> Result<Table> {
    let without = Sides::of(&recipe("edit", game()), options)?.seconds();
    let with = Sides::of(&recipe("edit-rapier", add_rapier(game())), options)?.seconds();
    let table = BuildTable::new(WHAT)
        .row("with rapier2d's state in a resource", with, None)
        .row("without it", without, None)
        .row("with over without", with.over(without), Some(Goal::AtMost(1.5)));
    Ok(table.0)
}

fn recipe(name: &str, mut package: Package) -> Recipe {
    replace(&mut package.files, "src/main.rs", "use game::", &format!("use {}::", crate_of(name)));
    let mut files = package.files.clone();
    let edits = ADDED.map(|(attribute, fields)| {
        let derives = "#[derive(Clone, Debug, Serialize, Deserialize)]";
        let item = format!("\n#[attribute]\n{derives}\npub struct {attribute} {{ {fields} }}\n");
        append(&mut files, "src/items.rs", &item);
        list(&mut files, "attributes", attribute);
        files.clone()
    });
    Recipe {
        name: name.into(),
        package: Some(package),
        command: &["build"],
        environment: &[],
        target: "edit",
        method: Method::Edits(edits.into()),
    }
}

fn crate_of(package: &str) -> String {
    package.replace('-', "_")
}

fn game() -> Package {
    let files = [
        ("combat", include_str!("programs/game/combat.rs")),
        ("items", include_str!("programs/game/items.rs")),
        ("lib", include_str!("programs/game/lib.rs")),
        ("main", include_str!("programs/game/main.rs")),
        ("minds", include_str!("programs/game/minds.rs")),
        ("motion", include_str!("programs/game/motion.rs")),
        ("waves", include_str!("programs/game/waves.rs")),
        ("world", include_str!("programs/game/world.rs")),
    ];
    Package {
        dependencies: format!(
            "ecs-core = {{ {LIBRARY}, features = [\"definitions\", \"scripts\", \"serde\"] }}\n\
             serde = {{ version = \"1\", features = [\"derive\"] }}"
        ),
        files: files.map(|(module, text)| (format!("src/{module}.rs"), text.into())).into(),
    }
}

fn add_rapier(mut game: Package) -> Package {
    game.dependencies += "\nrapier2d = { version = \"=0.36.1\", features = [\"serde-serialize\"] }";
    game.files.insert("src/physics.rs".into(), include_str!("programs/game/physics.rs").into());
    append(&mut game.files, "src/lib.rs", "pub mod physics;\n");
    list(&mut game.files, "resources", "crate::physics::Physics");
    game
}

/// Adds a type to the end of one of the world's lists, which a comment marks.
fn list(files: &mut Files, key: &str, entry: &str) {
    let end = format!("/* {key} */");
    replace(files, "src/world.rs", &end, &format!("{entry}, {end}"));
}

fn append(files: &mut Files, path: &str, text: &str) {
    files.get_mut(path).expect("the game has this file").push_str(text);
}

fn replace(files: &mut Files, path: &str, old: &str, new: &str) {
    let text = files.get_mut(path).expect("the game has this file");
    assert!(text.contains(old), "`{old}` is missing from {path}");
    *text = text.replace(old, new);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn types(files: &Files) -> usize {
        let macros = ["#[attribute", "#[resource", "#[event", "#[behavior", "#[system"];
        let lines = files.values().flat_map(|text| text.lines());
        lines.filter(|line| macros.iter().any(|name| line.starts_with(name))).count()
    }

    #[test]
    fn each_round_declares_and_lists_one_type_more_than_35() {
        assert_eq!(types(&game().files), 35);
        let Method::Edits(edits) = recipe("edit", game()).method else { unreachable!() };
        for (round, (files, (attribute, _))) in edits.iter().zip(ADDED).enumerate() {
            assert_eq!(types(files), 36 + round);
            assert!(files["src/world.rs"].contains(&format!("{attribute}, /* attributes */")));
        }
    }
}
