//! `extends`, `remove` and children.

use super::*;

#[test]
fn later_parents_win_and_a_shared_ancestor_counts_once() {
    let mut game = game(
        r#"
        base = { Health = { current = 1, max = 9 }, Armor = 1, Speed = 1, "Größe" = 1 }
        tough = { extends = "base", Health.max = 50, Armor = 5, remove = "Größe" }
        quick = { extends = "base", Speed = 8, Armor = 0, remove = "Größe" }
        both = { extends = ["tough", "quick"], Health.current = 7 }
        "#,
    );
    assert_eq!(spawned(&mut game, "both"), "Speed(8.0) Health { current: 7, max: 50 } Armor(0)");
    assert_eq!(
        spawned(&mut game, "base"),
        "Speed(1.0) Health { current: 1, max: 9 } Armor(1) Size(1.0)"
    );
}

#[test]
fn another_variant_or_a_list_replaces_the_inherited_one() {
    let mut game = game(
        r#"
        a = { Element.Fire = { heat = 1, reach = 2 }, Loot.common = ["a", "b"] }
        b = { extends = "a", Element.Ice = 3, Loot.common = ["c"] }
        c = { extends = "b", remove = "Loot", Element.Fire = { heat = 4, reach = 5 } }
        "#,
    );
    assert_eq!(spawned(&mut game, "b"), r#"Loot { common: [Definition("c")], rare: None } Ice(3)"#);
    assert_eq!(spawned(&mut game, "c"), "Fire { heat: 4, reach: 5.0 }");
}

#[test]
fn a_part_that_is_removed_and_given_again_starts_afresh() {
    let text = "a.Herald = { title = 'a', heard = 5 }\nb = { extends = 'a', remove = 'Herald', Herald.title = 'b' }";
    assert_eq!(spawned(&mut game(text), "b"), r#"Herald { title: "b", heard: 0 }"#);
}

#[test]
fn children_are_inherited_adjusted_replaced_and_removed_by_name() {
    let mut game = game(
        r#"
        dagger = { Speed = 1, Armor = 1 }
        axe = { Speed = 2 }
        a.children = { right = "dagger", left = "dagger", hat.Armor = 7 }
        b = { extends = "a", remove = "children.hat", children = { left.Armor = 3, right = "axe", cape.Armor = 4 } }
        "#,
    );
    assert_eq!(spawned(&mut game, "a"), "[Speed(1.0) Armor(1)] [Speed(1.0) Armor(1)] [Armor(7)]");
    assert_eq!(spawned(&mut game, "b"), "[Speed(2.0)] [Speed(1.0) Armor(3)] [Armor(4)]");
}

#[test]
fn a_child_may_extend_its_parent_if_that_ends() {
    let text = "[slime]\nArmor = 2\nchildren.bud = { extends = 'slime', remove = 'children.bud', Armor = 1 }";
    assert_eq!(spawned(&mut game(text), "slime"), "Armor(2) [Armor(1)]");
}

#[test]
fn sources_build_on_one_another_across_formats() {
    let mut game = game(TOML);
    load(&mut game, r#"{ "orc": (extends: "coin", Armor: 3) }"#).unwrap();
    assert_eq!(spawned(&mut game, "orc"), "Armor(3) Ice(1)");
    let error = load(&mut game, "").unwrap_err();
    assert_eq!(error.problems()[0].file, "a.ron");
    assert_eq!(lines(error), ["1:20: no definition is named `coin`"]);
}
