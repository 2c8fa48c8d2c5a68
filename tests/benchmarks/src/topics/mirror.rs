//! `Mirror::sync`, against a map of copies that is kept by hand.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};

use ecs_core::host::*;
use ecs_core::prelude::*;
use rustc_hash::FxBuildHasher;

use super::race;
use crate::Result;
use crate::data::{position, sample};
use crate::harness::Case;
use crate::options::Options;
use crate::report::Table;
use crate::suite::Suite;
use crate::target::OURS;
use crate::target::Rival::Named;
use crate::target::Target::Faster;

const COUNT: usize = 100_000;
const STANDARD: &str = "HashMap";
const FAST: &str = "FxHashMap";

#[attribute]
#[derive(Clone, PartialEq)]
struct Position([f32; 3]);

#[attribute]
#[derive(Clone, PartialEq)]
struct Look(u32);

#[world(attributes = (Position, Look))]
struct Game;

/// A world, a follower of it, and the sum of the handles that the follower has reported.
struct Followed<F> {
    game: Game,
    movers: Vec<Entity>,
    follower: F,
    reported: u64,
}

trait Follower: Default + 'static {
    fn sync(&mut self, game: &Game) -> u64;
}

impl Follower for Mirror<(Position, Look)> {
    fn sync(&mut self, game: &Game) -> u64 {
        let handles = Mirror::sync(self, game).map(|change| match change {
            Change::Left { entity, .. }
            | Change::Entered { entity, .. }
            | Change::Changed { entity, .. } => entity,
        });
        handles.map(Entity::to_bits).sum()
    }
}

/// It looks for those that have left only if the counts say that any have.
impl<S: BuildHasher + Default + 'static> Follower for HashMap<Entity, (Position, Look), S> {
    fn sync(&mut self, game: &Game) -> u64 {
        let (mut reported, mut seen) = (0, 0);
        game.query::<(Entity, &Position, &Look)>().for_each(|(entity, position, look)| {
            seen += 1;
            if self.get(&entity).is_none_or(|old| (&old.0, &old.1) != (position, look)) {
                self.insert(entity, (position.clone(), look.clone()));
                reported += entity.to_bits();
            }
        });
        if seen != self.len() {
            reported +=
                self.extract_if(|&it, _| !game.contains(it)).map(|it| it.0.to_bits()).sum::<u64>();
        }
        reported
    }
}

fn case<F: Follower>(replaces_one: bool) -> Case {
    fn shift<F>(followed: &mut Followed<F>) {
        for &mover in &followed.movers {
            followed.game.modify(mover, |position: &mut Position| position.0[1] += 1.0);
        }
    }

    fn shift_and_replace<F>(followed: &mut Followed<F>) {
        shift(followed);
        followed.game.despawn(followed.movers[0]);
        followed.movers[0] = followed.game.spawn((Position([0.0; 3]), Look(0)));
    }

    let mut game = Game::new();
    let all = game.spawn_batch((0..COUNT).map(|id| (Position(position(id)), Look(id as u32 % 7))));
    let movers = sample(COUNT / 100, COUNT, 1).into_iter().map(|id| all[id]).collect();
    Case::resetting(
        Followed { game, movers, follower: F::default(), reported: 0 },
        if replaces_one { shift_and_replace } else { shift },
        |it| it.reported = it.reported.wrapping_add(it.follower.sync(&it.game)),
        |it| it.reported,
    )
}

pub fn run(_: &Suite, options: &Options) -> Result<Table> {
    let caption = format!("Least nanoseconds per entity, of {COUNT}.");
    let mut table = Table::comparing(caption, &[STANDARD, FAST, OURS]);
    for (row, replaces_one) in [("1% changed", false), ("1% changed, and one replaced", true)] {
        let cases = [
            (STANDARD, case::<HashMap<_, _, RandomState>>(replaces_one)),
            (FAST, case::<HashMap<_, _, FxBuildHasher>>(replaces_one)),
            (OURS, case::<Mirror<(Position, Look)>>(replaces_one)),
        ];
        table.push_figures(
            row,
            &race(row, cases, COUNT, options)?,
            Some(Faster(5.0, Named(STANDARD))),
        );
    }
    Ok(table)
}
