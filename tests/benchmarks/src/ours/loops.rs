//! Rows done in another way: iteration through a query or a `join`, and churn through `spawn_batch`.

use ecs_core::prelude::*;

use super::motion::{Movement, Position, Rotation, Transform, Velocity};
use super::variants::checksum_four;
use super::variants::plain::{self, four};
use crate::data::DT;
use crate::harness::Case;
use crate::rows::Workload;
use crate::store;

#[system(reads = Velocity, writes = Position)]
struct MoveAll;

impl Update for MoveAll {
    fn update(&mut self, mut me: Me<Self>, cx: &mut Cx<Self>) {
        let dt = cx.dt();
        join((&mut me.position, &me.velocity)).for_each(|(_, (p, v))| p.0 += v.0 * dt);
    }
}

#[world(attributes = (Position, Velocity, Rotation, Transform), schedule = MoveAll)]
struct Game;

fn cases(workload: Workload, run: impl FnMut(&mut Game) + 'static) -> Vec<Case> {
    let Workload::Iter(count) = workload else {
        return Vec::new();
    };
    let mut game = one_thread!(Game);
    let _ = game.spawn_batch((0..count).map(four));
    vec![Case::new(game, run, |game| checksum_four!(game))]
}

pub fn through_query(workload: Workload) -> Vec<Case> {
    cases(workload, |game| {
        game.query_mut::<(&mut Position, &Velocity)>().for_each(|(p, v)| p.0 += v.0 * DT);
    })
}

pub fn through_join(workload: Workload) -> Vec<Case> {
    cases(workload, |game| {
        tick!(game);
    })
}

pub fn churn_in_batches(workload: Workload) -> Vec<Case> {
    let Workload::Churn(count) = workload else {
        return Vec::new();
    };
    vec![store::churn(count, |game: &mut plain::Game, victims, turn, handles| {
        let new = game.spawn_batch(victims.iter().map(|index| (four(index + turn), Movement)));
        victims.iter().zip(new).for_each(|(&index, entity)| handles[index] = entity);
    })]
}
