use super::*;
use crate::support::Dice;
use std::collections::BTreeMap;

type Shown = (Cargo, Option<Limit>);

#[test]
fn a_mirror_tells_exactly_the_differences_through_random_changes_and_rollbacks() {
    for seed in 0..20 {
        let (mut game, mut past, mut dice) = (Game::new(), Game::new(), Dice(seed));
        let (mut mirror, mut before) = (Mirror::<Shown>::new(), BTreeMap::<Entity, Shown>::new());
        for _ in 0..100 {
            for _ in 0..dice.below(6) {
                let all: Vec<_> = game.entities().chain([Entity::DEAD]).collect();
                let (entity, number) = (dice.pick(&all), dice.below(3) as u32);
                match dice.below(14) {
                    0..3 => drop(game.spawn(Cargo(number))),
                    3 => drop(game.spawn((Cargo(number), Limit(None)))),
                    4 | 5 => drop(game.despawn(entity)),
                    6..9 => drop(game.insert(entity, Cargo(number))),
                    9 => drop(game.insert(entity, Limit(Some(number)))),
                    10 => drop(game.remove::<Cargo>(entity)),
                    11 => drop(game.set_enabled(entity, number != 0)),
                    12 => past.clone_from(&game),
                    _ => game.clone_from(&past),
                }
            }
            let now = game.query::<(Entity, &Cargo, Option<&Limit>)>();
            let now: BTreeMap<_, _> = now.map(|it| (it.0, (it.1.clone(), it.2.cloned()))).collect();
            let left = before
                .iter()
                .filter(|it| !now.contains_key(it.0))
                .map(|it| (*it.0, Some(it.1), None));
            let rest = now
                .iter()
                .map(|it| (*it.0, before.get(it.0), Some(it.1)))
                .filter(|it| it.1 != it.2);
            let told = mirror.sync(&game).map(|change| match change {
                Change::Left { entity, before, .. } => (entity, Some(before), None),
                Change::Entered { entity, now, .. } => (entity, None, Some(now)),
                Change::Changed { entity, before, now, .. } => (entity, Some(before), Some(now)),
            });
            assert_eq!(
                told.collect::<Vec<_>>(),
                left.chain(rest).collect::<Vec<_>>(),
                "seed {seed}"
            );

            let both =
                now.iter().map(|(entity, now)| (*entity, before.get(entity).unwrap_or(now), now));
            assert!(mirror.iter().eq(both), "seed {seed}");
            assert!(
                mirror
                    .iter()
                    .all(|(entity, before, now)| mirror.get(entity) == Some((before, now)))
            );
            assert!(before.keys().all(|it| mirror.get(*it).is_some() == now.contains_key(it)));
            before = now;
        }
    }
}
