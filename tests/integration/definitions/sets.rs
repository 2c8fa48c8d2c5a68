//! A reload compares values by their meaning, not by the order in which they are written.

use super::*;
use std::collections::{BTreeSet, HashMap, HashSet};

data! {
    #[attribute]
    struct Traits {
        tags: HashSet<String>,
        sorted: BTreeSet<u8>,
        groups: HashMap<String, Vec<HashSet<u8>>>,
        route: Vec<u8>,
    }
}

#[world(attributes = Traits, definitions)]
struct Game;

fn file(tags: &str, sorted: &str, group: &str, route: &str) -> String {
    let tags: Vec<_> = tags.chars().map(String::from).collect();
    format!(
        "a.Traits = {{ tags = {tags:?}, sorted = [{sorted}], groups.g = [[{group}]], route = [{route}] }}"
    )
}

fn traits(text: &str) -> (Game, Entity, Traits) {
    let mut game = Game::new();
    load(&mut game, text).unwrap();
    let entity = game.spawn_definition("a", ()).unwrap();
    let traits = game.get::<Traits>(entity).unwrap().clone();
    (game, entity, traits)
}

#[test]
fn the_order_of_a_set_is_no_change_and_that_of_a_list_is() {
    let (mut game, entity, _) = traits(&file("abcdef", "1, 2", "1, 2", "1, 2"));
    let changes = load(&mut game, &file("fedcba", "2, 1", "2, 1", "1, 2")).unwrap();
    assert_eq!(changes.to_string(), "no definition changed");
    load(&mut game, &file("abcdef", "1, 2", "1, 2", "2, 1")).unwrap();
    assert_eq!(game.get::<Traits>(entity).unwrap().route, [2, 1]);
}

#[test]
fn an_edited_set_reaches_the_entities_that_have_not_changed_theirs() {
    // A `HashSet` has another order each time.
    for _ in 0..10 {
        let (mut game, fresh, _) = traits(&file("abcdef", "1", "1, 2, 3", ""));
        let played = game.spawn_definition("a", ()).unwrap();
        game.modify(played, |traits: &mut Traits| traits.tags.retain(|tag| tag == "a"));
        let edited = file("uvwxyz", "2", "4, 5", "");
        load(&mut game, &edited).unwrap();
        let expected = traits(&edited).2;
        assert_eq!(game.get(fresh), Some(&expected));
        assert_eq!(game.get(played), Some(&Traits { tags: ["a".into()].into(), ..expected }));
    }
}
