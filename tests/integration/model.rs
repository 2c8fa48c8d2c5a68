//! Random spawns, despawns, inserts, removes and ticks, against a map of plain structs.

use crate::support::{Census, Dice, Path, Token};
use ecs_core::Error;
use ecs_core::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

#[attribute]
struct Count(u64);

#[attribute]
struct Odd([u8; 3]);

#[attribute]
#[repr(align(256))]
struct Aligned(u8, #[allow(dead_code)] Token);

#[attribute]
struct Tag;

#[attribute(sparse)]
struct Rare([u64; 40], #[allow(dead_code)] Token);

#[behavior(writes = Count, reads = Option<Odd>)]
struct Add(u64, #[allow(dead_code)] Token);

impl Update for Add {
    fn update(&mut self, me: Me<Self>, _: &mut Cx<Self>) {
        self.0 += 1;
        me.count.0 = me.count.0.wrapping_add(self.0 + me.odd.map_or(0, |odd| odd.0[2].into()));
    }
}

#[behavior(writes = (Count, Option<Rare>), reads = (Aligned, Option<Tag>))]
struct Scale;

impl Update for Scale {
    fn update(&mut self, me: Me<Self>, _: &mut Cx<Self>) {
        let factor = u64::from(me.aligned.0) * 2 + if me.tag.is_some() { 3 } else { 1 };
        me.count.0 = me.count.0.wrapping_mul(factor);
        if let Some(rare) = me.rare {
            rare.0[39] ^= me.count.0;
        }
    }
}

#[world(attributes = (Count, Odd, Aligned, Tag, Rare), schedule = (Add, Scale))]
struct Game;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Row {
    count: Option<u64>,
    odd: Option<u8>,
    aligned: Option<u8>,
    tag: Option<()>,
    rare: Option<u64>,
    add: Option<u64>,
    scale: Option<()>,
}

impl Row {
    fn of(game: &Game, entity: Entity) -> Self {
        let aligned = game.get::<Aligned>(entity);
        assert!(aligned.is_none_or(|value| (&raw const *value).addr().is_multiple_of(256)));
        Self {
            count: game.get::<Count>(entity).map(|count| count.0),
            odd: game.get::<Odd>(entity).map(|odd| odd.0[2]),
            aligned: aligned.map(|aligned| aligned.0),
            tag: game.get::<Tag>(entity).map(|_| ()),
            rare: game.get::<Rare>(entity).map(|rare| rare.0[39]),
            add: game.get::<Add>(entity).map(|add| add.0),
            scale: game.get::<Scale>(entity).map(|_| ()),
        }
    }

    fn is_whole(&self) -> bool {
        (self.add.is_none() || self.count.is_some())
            && (self.scale.is_none() || self.count.is_some() && self.aligned.is_some())
    }

    fn tokens(&self) -> isize {
        isize::from(self.aligned.is_some())
            + isize::from(self.rare.is_some())
            + isize::from(self.add.is_some())
    }

    fn tick(&mut self) {
        if let (Some(add), Some(count)) = (&mut self.add, &mut self.count) {
            *add += 1;
            *count = count.wrapping_add(*add + u64::from(self.odd.unwrap_or(0)));
        }
        if let (Some(()), Some(count), Some(aligned)) = (self.scale, &mut self.count, self.aligned)
        {
            *count = count.wrapping_mul(u64::from(aligned) * 2 + self.tag.map_or(1, |()| 3));
            self.rare = self.rare.map(|rare| rare ^ *count);
        }
    }
}

struct Run {
    game: Game,
    rows: BTreeMap<Entity, Row>,
    /// Every handle so far, the stale ones included.
    handles: Vec<Entity>,
    seen: BTreeSet<Entity>,
    census: Census,
    dice: Dice,
}

impl Run {
    fn spawn(&mut self, count: usize) {
        let (game, census, n) = (&mut self.game, &self.census, self.dice.below(256) as u8);
        let (wide, mut row) = (u64::from(n), Row::default());
        let spawned: Vec<_> = match self.dice.below(5) {
            0 => {
                row.tag = Some(());
                (0..count).map(|_| game.spawn(Tag)).collect()
            }
            1 => {
                (row.count, row.add) = (Some(wide), Some(1));
                game.spawn_batch((0..count).map(|_| (Count(wide), Add(1, census.token()))))
            }
            2 => {
                (row.count, row.add, row.odd) = (Some(2), Some(wide), Some(n));
                let one = |_| game.spawn((Add(wide, census.token()), (Odd([n; 3]), Count(2))));
                (0..count).map(one).collect()
            }
            3 => {
                (row.count, row.aligned, row.scale) = (Some(3), Some(n), Some(()));
                game.spawn_batch((0..count).map(|_| (Count(3), Aligned(n, census.token()), Scale)))
            }
            _ => {
                (row.rare, row.odd) = (Some(wide), Some(n));
                game.spawn_batch(
                    (0..count).map(|_| (Rare([wide; 40], census.token()), Odd([n; 3]))),
                )
            }
        };
        assert_eq!(spawned.len(), count);
        for entity in spawned {
            assert!(self.seen.insert(entity), "{entity} was handed out twice");
            self.rows.insert(entity, row);
            self.handles.push(entity);
        }
    }

    fn insert(&mut self, entity: Entity) {
        let (game, n) = (&mut self.game, self.dice.below(256) as u8);
        let (wide, token) = (u64::from(n), self.census.token());
        let old = self.rows.get(&entity).copied().unwrap_or_default();
        let (result, new) = match self.dice.below(8) {
            0 => (game.insert(entity, Count(wide)), Row { count: Some(wide), ..old }),
            1 => (game.insert(entity, Odd([n; 3])), Row { odd: Some(n), ..old }),
            2 => (game.insert(entity, Aligned(n, token)), Row { aligned: Some(n), ..old }),
            3 => (game.insert(entity, Rare([wide; 40], token)), Row { rare: Some(wide), ..old }),
            4 => (game.insert(entity, Add(wide, token)), Row { add: Some(wide), ..old }),
            5 => (game.insert(entity, Scale), Row { scale: Some(()), ..old }),
            6 => (
                game.insert(entity, (Tag, Add(wide, token))),
                Row { tag: Some(()), add: Some(wide), ..old },
            ),
            _ => (
                game.insert(entity, (Scale, Aligned(n, token))),
                Row { scale: Some(()), aligned: Some(n), ..old },
            ),
        };
        match self.rows.get_mut(&entity) {
            None => assert!(matches!(result, Err(Error::Dead { .. }))),
            Some(_) if !new.is_whole() => assert!(matches!(result, Err(Error::Missing { .. }))),
            Some(row) => *row = result.map(|()| new).unwrap(),
        }
    }

    fn remove(&mut self, entity: Entity) {
        let game = &mut self.game;
        let old = self.rows.get(&entity).copied().unwrap_or_default();
        let mut new = old;
        let (result, expected) = match self.dice.below(7) {
            0 => (game.remove::<Count>(entity).map(|count| count.0), new.count.take()),
            1 => (
                game.remove::<Odd>(entity).map(|odd| odd.0[2].into()),
                new.odd.take().map(u64::from),
            ),
            2 => (
                game.remove::<Aligned>(entity).map(|it| it.0.into()),
                new.aligned.take().map(u64::from),
            ),
            3 => (game.remove::<Tag>(entity).map(|_| 0), new.tag.take().map(|()| 0)),
            4 => (game.remove::<Rare>(entity).map(|rare| rare.0[39]), new.rare.take()),
            5 => (game.remove::<Add>(entity).map(|add| add.0), new.add.take()),
            _ => (game.remove::<Scale>(entity).map(|_| 0), new.scale.take().map(|()| 0)),
        };
        match (self.rows.get_mut(&entity), expected) {
            (None, _) => assert!(matches!(result, Err(Error::Dead { .. }))),
            (_, None) => assert!(matches!(result, Err(Error::Absent { .. }))),
            _ if !new.is_whole() => assert!(matches!(result, Err(Error::Required { .. }))),
            (Some(row), Some(value)) => {
                assert_eq!(result, Ok(value));
                *row = new;
            }
        }
    }

    fn step(&mut self) {
        // Stretches of neighbours empty and fill whole mask words and pages.
        let count = self.dice.pick(&[1, 1, 1, 1, 2, 7, 63, 64, 65, 130, 511, 513, 1025]);
        let from = self.dice.below(self.handles.len());
        let stretch: Vec<_> = self.handles[from..].iter().copied().take(count).collect();
        let (action, same) = (self.dice.below(10), self.dice.roll());
        match action {
            0 | 1 => return self.spawn(count),
            2 | 3 => {
                self.game.tick(1.0).unwrap();
                return self.rows.values_mut().for_each(Row::tick);
            }
            _ => {}
        }
        for entity in stretch {
            if same % 2 == 0 {
                self.dice.0 = same;
            }
            match action {
                4 | 5 => assert_eq!(self.game.despawn(entity), self.rows.remove(&entity).is_some()),
                6 | 7 => self.insert(entity),
                8 => self.remove(entity),
                _ => {
                    let count = self.rows.get_mut(&entity).and_then(|row| row.count.as_mut());
                    let old = self.game.modify(entity, |it: &mut Count| std::mem::take(&mut it.0));
                    assert_eq!(old, count.map(std::mem::take));
                }
            }
        }
    }

    fn compare(&self) {
        let Self { game, rows, .. } = self;
        assert_eq!(game.len(), rows.len());
        assert_eq!(self.census.alive(), rows.values().map(Row::tokens).sum::<isize>());
        for &entity in &self.handles {
            assert_eq!(game.contains(entity), rows.contains_key(&entity));
            assert_eq!(Row::of(game, entity), rows.get(&entity).copied().unwrap_or_default());
        }
        assert!(game.query::<Entity>().eq(rows.keys().copied()));
        let found = game.query::<(Entity, &Count, Option<&Rare>, Without<Tag>)>();
        let untagged = rows.iter().filter(|(_, row)| row.tag.is_none());
        assert!(
            found
                .map(|(entity, count, rare, _)| (entity, count.0, rare.map(|rare| rare.0[39])))
                .eq(untagged.filter_map(|(&entity, row)| Some((entity, row.count?, row.rare))))
        );
        // `sum` and `count` fold, which is another loop than the `next` that `eq` calls.
        let odds = game.query::<(&Odd, With<Count>)>().map(|(odd, _)| u64::from(odd.0[2]));
        let expected = rows.values().filter_map(|row| row.count.and(row.odd)).map(u64::from);
        assert_eq!(odds.sum::<u64>(), expected.sum::<u64>());
    }
}

#[test]
fn a_world_matches_a_map_of_structs() {
    for seed in 0..8 {
        let mut run = Run {
            game: Path::ALL[seed % 4].force(Game::new()),
            rows: BTreeMap::new(),
            handles: vec![Entity::DEAD],
            seen: BTreeSet::from([Entity::DEAD]),
            census: Census::default(),
            dice: Dice(seed as u64),
        };
        for _ in 0..10 {
            (0..20).for_each(|_| run.step());
            run.compare();
        }
        assert!(run.census.alive() > 0);
        drop(run.game);
        assert_eq!(run.census.alive(), 0, "seed {seed}");
    }
}
