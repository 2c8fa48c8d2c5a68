//! Wide instructions, threads and fused steps change no bit of the result.

use crate::support::{Dice, Path, mix};
use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[attribute]
struct Velocity(f32);

#[resource]
#[derive(Default)]
struct Bounces(u64);

#[event]
struct Bounced;

fn pull(velocity: f32, position: f32, dt: f32) -> f32 {
    velocity * 0.999 - position * 0.37 * dt
}

#[behavior(reads = Position, writes = Velocity)]
struct Spring<const N: u8>;

impl<const N: u8> Update for Spring<N> {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        me.velocity.0 = pull(me.velocity.0, me.position.0, cx.dt());
    }
}

#[behavior(reads = Velocity, writes = Position)]
struct Movement<const N: u8>;

impl<const N: u8> Update for Movement<N> {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        me.position.0 += me.velocity.0 * cx.dt();
    }
}

/// Leaves its entity after some ticks.
#[behavior(writes = Position)]
struct Nudge(u8);

impl Update for Nudge {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        me.position.0 = me.position.0 / 1.1 + 0.3;
        self.0 -= 1;
        if self.0 == 0 {
            cx.detach();
        }
    }
}

/// Reads another entity, so it must see the steps before it finished everywhere.
#[behavior(peeks = Position, writes = Velocity)]
struct Follow(Entity);

impl Update for Follow {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        me.velocity.0 += cx.peek::<Position>(self.0).map_or(0.0, |position| position.0 * 0.01);
    }
}

#[behavior(reads = Position, posts = Bounced)]
struct Wall;

impl Update for Wall {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        if me.position.0 > 90.0 {
            cx.post(Bounced);
        }
    }
}

#[system(writes = Bounces, on = Bounced)]
struct Tally;

impl On<Bounced> for Tally {
    fn on(&mut self, _: &Bounced, me: Me<Self>, cx: &mut Cx<Self>) {
        me.bounces.0 = mix(me.bounces.0, cx.target().unwrap().to_bits());
    }
}

#[world(
    attributes = (Position, Velocity),
    resources = Bounces,
    events = Bounced,
    schedule = (Spring<0>, Movement<0>, Nudge, Follow, Movement<1>, Spring<1>, Wall, Tally),
)]
struct Game;

#[derive(Clone, Copy)]
struct Row {
    entity: Entity,
    position: f32,
    velocity: f32,
    spring: bool,
    nudges: u8,
    follows: Option<usize>,
}

/// Full and ragged stretches of several kinds, with holes.
fn populate(game: &mut Game, count: usize) -> Vec<Row> {
    let (mut dice, mut rows) = (Dice(count as u64), Vec::new());
    for at in 0..count {
        let (position, velocity) = (dice.below(9973) as f32 / 99.0, dice.below(991) as f32 / 77.0);
        let spring = at / 1500 % 4 != 3;
        let parts = (Position(position), Velocity(velocity), Movement::<0>, Movement::<1>, Wall);
        let entity =
            if spring { game.spawn((parts, Spring::<0>, Spring::<1>)) } else { game.spawn(parts) };
        rows.push(Row { entity, position, velocity, spring, nudges: 0, follows: None });
    }
    rows.retain(|row| {
        !(row.entity.to_bits() / 700 % 5 == 0 && dice.below(3) == 0 && game.despawn(row.entity))
    });
    rows.sort_by_key(|row| row.entity);
    for at in 0..rows.len() {
        if dice.below(4) == 0 {
            rows[at].nudges = 1 + dice.below(5) as u8;
            game.insert(rows[at].entity, Nudge(rows[at].nudges)).unwrap();
        }
        if dice.below(9) == 0 {
            let leader = dice.below(rows.len());
            rows[at].follows = Some(leader);
            game.insert(rows[at].entity, Follow(rows[leader].entity)).unwrap();
        }
    }
    rows
}

fn tick_by_hand(rows: &mut [Row], bounces: &mut u64, dt: f32) {
    let spring = |row: &mut Row| {
        if row.spring {
            row.velocity = pull(row.velocity, row.position, dt);
        }
    };
    for row in rows.iter_mut() {
        spring(row);
        row.position += row.velocity * dt;
        if row.nudges > 0 {
            row.position = row.position / 1.1 + 0.3;
            row.nudges -= 1;
        }
    }
    for at in 0..rows.len() {
        if let Some(leader) = rows[at].follows {
            rows[at].velocity += rows[leader].position * 0.01;
        }
    }
    for row in rows {
        row.position += row.velocity * dt;
        spring(row);
        if row.position > 90.0 {
            *bounces = mix(*bounces, row.entity.to_bits());
        }
    }
}

fn every_path_matches_plain_loops(count: usize) {
    let default = Path { baseline: false, threads: 0 };
    for path in Path::ALL.into_iter().chain([default]) {
        let mut game = path.force(Game::new());
        let (mut rows, mut bounces) = (populate(&mut game, count), 0);
        for _ in 0..3 {
            game.tick(0.016).unwrap();
            tick_by_hand(&mut rows, &mut bounces, 0.016);
        }
        let found = game.query::<(Entity, &Position, &Velocity)>();
        let found = found.map(|(entity, p, v)| (entity, p.0.to_bits(), v.0.to_bits()));
        let expected =
            rows.iter().map(|row| (row.entity, row.position.to_bits(), row.velocity.to_bits()));
        assert!(found.eq(expected), "{count} entities, {path:?}");
        assert_eq!(game.resource::<Bounces>().0, bounces, "{count} entities, {path:?}");
    }
}

#[test]
fn small_worlds_agree_around_word_and_page_boundaries() {
    for count in [0, 1, 63, 64, 65, 511, 512, 513, 1023, 1025, 4097] {
        every_path_matches_plain_loops(count);
    }
}

#[test]
fn a_world_large_enough_to_run_block_by_block_agrees() {
    every_path_matches_plain_loops(140_000);
}
