//! Events that wait for game time.

use crate::support::{Census, Dice, Path, Token, log, logged};
use ecs_core::Timer;
use ecs_core::prelude::*;

#[event(game)]
struct Ring(u32);

#[event]
struct Burn;

#[event]
struct Water;

#[event]
struct Parcel(#[allow(dead_code)] Token);

#[event]
struct Again;

#[behavior(posts = Water)]
struct Bucket(Entity);

impl Update for Bucket {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.send(self.0, Water);
    }
}

/// Lights its fuse on its first tick, after throwing water at `splash`.
#[behavior(on = Water, posts = (Burn, Water))]
#[derive(Default)]
struct Fuse {
    timer: Option<Timer>,
    splash: Option<Entity>,
}

impl Update for Fuse {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        if self.timer.is_none() {
            self.splash.inspect(|&other| cx.send(other, Water));
            self.timer = Some(cx.post_after(2.0, Burn));
        }
    }
}

impl On<Water> for Fuse {
    fn on(&mut self, _: &Water, _: Me<Self>, cx: &mut Cx<Self>) {
        self.timer.inspect(|&timer| cx.cancel(timer));
    }
}

#[behavior(on = Again, posts = Again)]
struct Repeat;

impl On<Again> for Repeat {
    fn on(&mut self, _: &Again, _: Me<Self>, cx: &mut Cx<Self>) {
        log(format!("tick {} at {}", cx.ticks(), cx.time()));
        cx.post_after(0.0, Again);
    }
}

#[world(events = (Water, Parcel, Again), outputs = (Ring, Burn), schedule = (Fuse, Bucket, Repeat))]
struct Game;

fn rings(game: &mut Game, dt: f32) -> Vec<u32> {
    game.tick(dt).unwrap();
    game.drain::<Ring>().map(|(_, ring)| ring.0).collect()
}

fn burnt(game: &mut Game) -> Vec<Entity> {
    (0..4).for_each(|_| game.tick(1.0).unwrap());
    game.drain::<Burn>().filter_map(|(target, _)| target).collect()
}

#[test]
fn timers_match_a_sorted_list() {
    let (mut game, mut dice) = (Game::new(), Dice(4));
    let (mut waiting, mut handles, mut now) = (Vec::new(), Vec::new(), 0);
    for id in 0..3000 {
        // Delays end between ticks, so that rounding decides nothing.
        let delay = 1 + 2 * dice.below(100);
        handles.push(game.post_after(delay as f32, Ring(id)));
        waiting.push((now + delay, std::cmp::Reverse(delay), id));
        if dice.below(3) != 0 {
            let victim = handles.len() - 1 - dice.below(handles.len().min(40));
            game.cancel(handles[victim]);
            waiting.retain(|timer| timer.2 != victim as u32);
        }
        if dice.below(10) == 0 {
            let dt = 2 * dice.below(8);
            now += dt;
            waiting.sort_unstable();
            let due = waiting.drain(..waiting.partition_point(|timer| timer.0 < now));
            assert_eq!(rings(&mut game, dt as f32), due.map(|timer| timer.2).collect::<Vec<_>>());
        }
    }
}

#[test]
fn a_whole_number_of_steps_ends_on_that_step() {
    for (rate, seconds) in [(50, 1), (60, 1), (30, 7), (144, 3), (10, 100)] {
        let (mut game, dt) = (Game::new(), 1.0 / rate as f32);
        for _ in 0..3 {
            game.post_after(seconds as f32, Ring(0));
            let ticks = (1..).find(|_| !rings(&mut game, dt).is_empty());
            assert_eq!(ticks, Some(rate * seconds), "{seconds} s at {rate} Hz");
        }
    }
}

#[test]
fn odd_delays_end_when_time_next_moves_and_an_infinite_one_never() {
    let mut game = Game::new();
    for (id, delay) in (0..).zip([0.0, -5.0, f32::NAN, f32::NEG_INFINITY, f32::INFINITY]) {
        game.post_after(delay, Ring(id));
    }
    game.flush().unwrap();
    assert!(rings(&mut game, 0.0).is_empty());
    assert_eq!(rings(&mut game, 0.001), [0, 1, 2, 3]);
    assert!(rings(&mut game, f32::MAX).is_empty());
}

#[test]
fn a_timer_that_sets_itself_again_fires_once_a_tick() {
    let mut game = Game::new();
    let entity = game.spawn(Repeat);
    game.send_after(0.0, entity, Again);
    (0..3).for_each(|_| game.tick(0.5).unwrap());
    assert_eq!(logged(), ["tick 1 at 0.5", "tick 2 at 1", "tick 3 at 1.5"]);
    assert_eq!((game.ticks(), game.time()), (3, 1.5));
}

#[test]
fn handles_are_distinct_and_the_same_on_every_path() {
    let handles = Path::ALL.map(|path| {
        let mut game = path.force(Game::new());
        let fuses = game.spawn_batch((0..1000).map(|_| Fuse::default()));
        game.spawn_batch(fuses.iter().skip(1).step_by(2).map(|&fuse| Bucket(fuse)));
        assert!(burnt(&mut game).iter().eq(fuses.iter().step_by(2)));
        game.query::<&Fuse>().map(|fuse| fuse.timer).collect::<Vec<_>>()
    });
    assert!(handles.iter().all(|other| *other == handles[0]));
}

#[test]
fn a_cancel_that_overtakes_the_start_of_its_timer_still_stops_it() {
    for path in Path::ALL {
        let mut game = path.force(Game::new());
        let fuses = game.spawn_batch((0..2).map(|_| Fuse::default()));
        game.modify(fuses[0], |fuse: &mut Fuse| fuse.splash = Some(fuses[1]));
        assert_eq!(burnt(&mut game), [fuses[0]]);
    }
}

#[test]
fn the_event_of_a_cancelled_timer_or_a_dead_target_is_dropped() {
    let (mut game, census) = (Game::new(), Census::default());
    let target = game.spawn(());
    let timer = game.send_after(1.0, target, Parcel(census.token()));
    game.send_after(1.0, target, Parcel(census.token()));
    game.cancel(timer);
    game.cancel(timer);
    game.flush().unwrap();
    assert_eq!(census.alive(), 1);
    game.despawn(target);
    game.spawn(());
    game.tick(1.0).unwrap();
    assert_eq!(census.alive(), 0);
    assert_eq!(
        game.dropped()[0].to_string(),
        "1 x `Parcel` from the host: the entity was not alive"
    );
}
