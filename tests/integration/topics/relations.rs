use super::*;
use crate::support::{Census, Path, Token};
use ecs_core::Error;

#[test]
fn a_target_has_a_million_sources() {
    #[world(relations = Targets)]
    struct Crowd;

    let mut crowd = Crowd::new();
    let (target, fans) = (crowd.spawn(()), crowd.spawn_batch((0..1_000_000).map(|_| ())));
    fans.iter().for_each(|&fan| crowd.link(fan, target, Targets).unwrap());
    // From the middle outwards, which would take for ever if it searched or shifted.
    let gone = || (0..10_000).map(|at| 500_000 + at * 7 % 10_000);
    gone().for_each(|at| crowd.unlink::<Targets>(fans[at], target).unwrap());
    let mut left = crowd.sources::<Targets>(target).map(|(fan, _)| fan);
    assert_eq!(
        (left.len(), left.nth(500_000), left.next_back()),
        (990_000, Some(fans[510_000]), Some(fans[999_999]))
    );
    crowd.despawn(target);
    assert_eq!(crowd.linked::<Targets>(fans[999_999]), None);
}

#[test]
fn the_first_claim_wins_on_any_number_of_threads() {
    for path in Path::ALL {
        let mut game = path.force(Game::new());
        let jobs = game.spawn_batch((0..10).map(|_| ()));
        let workers = game.spawn_batch((0..1000).map(|at| Claim(jobs[at % 10])));
        game.tick(1.0).unwrap();
        let holders = jobs.iter().flat_map(|&job| game.sources::<WorksOn>(job).map(|it| it.0));
        assert_eq!(holders.collect::<Vec<_>>(), workers[..10], "{path:?}");
        assert_eq!(dropped(&game), [("link WorksOn".into(), DropReason::Taken, 990)]);
    }
}

#[test]
fn the_host_is_told_why_a_link_is_refused() {
    let mut game = Game::new();
    let [bag, chest, dead] = [(); 3].map(|()| game.spawn(()));
    game.despawn(dead);
    game.link(bag, chest, StoredIn).unwrap();
    assert!(
        matches!(game.link(bag, dead, StoredIn), Err(Error::Dead { entity, .. }) if entity == dead)
    );
    let refusals =
        [chest, bag].map(|source| game.link(source, bag, StoredIn).unwrap_err().to_string());
    let expected = [
        "`StoredIn` cannot link entity 1v1 to entity 0v1: that would close a cycle",
        "`StoredIn` cannot link entity 0v1 to entity 0v1: an entity would have been linked to itself",
    ];
    assert_eq!(refusals, expected);
    assert_eq!((game.linked::<StoredIn>(bag), dropped(&game)), (Some(chest), vec![]));
}

#[test]
fn each_value_is_dropped_once_and_a_transient_relation_is_not_copied() {
    #[relation]
    #[derive(Clone)]
    struct Holds(#[unchecked] Token);

    #[world(relations = (Holds, Targets), transient = Targets)]
    #[derive(Clone)]
    struct Ledger;

    let (census, mut ledger) = (Census::default(), Ledger::new());
    let [a, b, c] = [(); 3].map(|()| ledger.spawn(()));
    for (source, target) in [(a, b), (a, b), (a, c), (a, a), (b, c)] {
        _ = ledger.link(source, target, Holds(census.token()));
    }
    ledger.link(a, b, Targets).unwrap();
    let copy = ledger.clone();
    assert_eq!(
        (census.alive(), copy.linked::<Holds>(a), copy.linked::<Targets>(a)),
        (4, Some(c), None)
    );
    assert!(copy.targets::<Holds>(a).all(|(_, Holds(_token))| true));
    drop(copy);
    ledger.despawn(c);
    assert_eq!(census.alive(), 0);
}

#[test]
fn links_their_order_and_their_values_are_in_the_checksum() {
    let checksum = |links: &[(usize, f32)]| {
        let mut game = Game::new();
        let all = [(); 3].map(|()| game.spawn(()));
        links.iter().for_each(|&(to, value)| game.link(all[0], all[to], Threat(value)).unwrap());
        game.checksum()
    };
    let all = [&[][..], &[(1, 1.0)], &[(1, 2.0)], &[(1, 1.0), (2, 1.0)], &[(2, 1.0), (1, 1.0)]]
        .map(checksum);
    assert_eq!(std::collections::BTreeSet::from(all).len(), 5);
    assert_eq!(checksum(&[(1, 2.0), (2, 1.0), (1, 1.0)]), all[3]);
}
