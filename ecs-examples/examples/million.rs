//! Simulates a million entities of five kinds, and prints the speed and a checksum.
//!
//! `cargo run --release --example million -- [ENTITIES] [TICKS] [THREADS]`

use ecs_core::Random;
use ecs_core::prelude::*;
use glam::{Vec2, vec2};
use serde::{Deserialize, Serialize};
use std::process::ExitCode;
use std::time::Instant;

const EDGE: f32 = 1000.0;

#[attribute]
#[derive(Clone, Serialize, Deserialize)]
struct Position(Vec2);

#[attribute]
#[derive(Clone, Serialize, Deserialize)]
struct Velocity(Vec2);

#[attribute]
#[derive(Clone, Serialize, Deserialize)]
struct Energy(f32);

#[behavior(reads = Velocity, writes = Position)]
#[derive(Clone, Serialize, Deserialize)]
struct Movement;

impl Update for Movement {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        me.position.0 += me.velocity.0 * cx.dt();
    }
}

#[behavior(writes = Velocity)]
#[derive(Clone, Serialize, Deserialize)]
struct Fall;

impl Update for Fall {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        me.velocity.0.y -= 9.8 * cx.dt();
    }
}

#[behavior(reads = Position, writes = Velocity)]
#[derive(Clone, Serialize, Deserialize)]
struct Bounce;

impl Update for Bounce {
    fn update(&mut self, me: Me<Self>, _: &mut Cx<Self>) {
        let turn = |at: f32, speed: f32| if at.abs() > EDGE { speed.copysign(-at) } else { speed };
        let (at, velocity) = (me.position.0, me.velocity.0);
        me.velocity.0 = vec2(turn(at.x, velocity.x), turn(at.y, velocity.y));
    }
}

#[behavior(reads = Position, writes = Velocity)]
#[derive(Clone, Serialize, Deserialize)]
struct Orbit {
    centre: Vec2,
}

impl Update for Orbit {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        me.velocity.0 += (self.centre - me.position.0) * cx.dt();
    }
}

#[behavior(reads = Option<Velocity>, writes = Energy)]
#[derive(Clone, Serialize, Deserialize)]
struct Metabolism;

impl Update for Metabolism {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        let effort = me.velocity.map_or(0.0, |velocity| velocity.0.length_squared() * 0.001);
        me.energy.0 += (1.0 - effort - 0.1 * me.energy.0) * cx.dt();
    }
}

#[world(
    attributes = (Position, Velocity, Energy),
    schedule = (Fall, Orbit, Bounce, Movement, Metabolism),
)]
#[derive(Clone, Serialize, Deserialize)]
struct Valley;

fn populate(count: usize, threads: usize) -> Valley {
    let mut valley = Valley::new();
    valley.set_threads(threads);
    let mut random = Random::new(1);
    let mut within = |half: f32| vec2(random.range(-half..half), random.range(-half..half));
    for index in 0..count {
        let (at, velocity) = (within(EDGE), Velocity(within(40.0)));
        let position = Position(at);
        // The kinds arrive mixed, as they would in a game.
        match index % 10 {
            0..=3 => valley.spawn((position, velocity, Fall, Bounce, Movement)),
            4..=5 => valley.spawn((position, velocity, Orbit { centre: at }, Movement)),
            6..=7 => valley.spawn((position, velocity, Energy(5.0), Bounce, Movement, Metabolism)),
            8 => valley.spawn((position, Energy(0.0), Metabolism)),
            _ => valley.spawn(position),
        };
    }
    valley
}

fn run(valley: &mut Valley, ticks: usize) {
    for _ in 0..ticks {
        valley.tick(1.0 / 60.0).expect("there are no events to run away");
    }
}

fn main() -> ExitCode {
    let given: Result<Vec<usize>, _> = std::env::args().skip(1).map(|arg| arg.parse()).collect();
    let [count, ticks, threads] = match given.as_deref() {
        Ok([]) => [1_000_000, 600, 0],
        Ok(&[count @ (1..)]) => [count, 600, 0],
        Ok(&[count @ (1..), ticks @ (1..)]) => [count, ticks, 0],
        Ok(&[count @ (1..), ticks @ (1..), threads]) => [count, ticks, threads],
        _ => {
            eprintln!("Usage: million [ENTITIES, from 1] [TICKS, from 1] [THREADS, 0 for all]");
            return ExitCode::from(2);
        }
    };

    let start = Instant::now();
    let mut valley = populate(count, threads);
    println!("spawned {} entities of 5 kinds in {:.1?}", valley.len(), start.elapsed());

    let start = Instant::now();
    run(&mut valley, ticks);
    let per_tick = start.elapsed().div_f64(ticks as f64);
    let per_entity = per_tick.as_secs_f64() * 1e9 / count as f64;
    println!("ran {ticks} ticks: {per_tick:.2?} a tick, {per_entity:.2} ns an entity");
    println!("checksum: {:016x}", valley.checksum());
    ExitCode::SUCCESS
}

#[test]
fn the_checksum_follows_the_ticks_and_not_the_threads() {
    let after = |ticks, threads| {
        let mut valley = populate(40_000, threads);
        run(&mut valley, ticks);
        valley.checksum()
    };
    let alone = after(4, 1);
    assert_eq!(alone, after(4, 2));
    assert_ne!(alone, after(3, 1));
}
