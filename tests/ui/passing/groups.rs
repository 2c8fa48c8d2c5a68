//! A game made of two libraries that share `Position`.

use combat::{Combat, Damage, Died, Health};
use ecs_core::prelude::*;
use physics::{Body, Gravity, Landed, Physics, Position};

/// Joins the libraries, neither of which knows the other's events.
#[behavior(on = Landed, posts = Damage)]
#[derive(Clone)]
struct Fragile;

impl On<Landed> for Fragile {
    fn on(&mut self, landed: &Landed, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.post(Damage(10 * landed.0));
    }
}

// ANCHOR: game
#[world(schedule = (..Physics, Fragile, ..Combat))]
#[derive(Clone)]
struct Game;
// ANCHOR_END: game

#[test]
fn two_libraries_make_one_game() {
    let mut game = Game::with(Gravity(2));
    let vase = game.spawn((Body::at(5), Health(12), Fragile));
    let mut states = Vec::new();
    for _ in 0..3 {
        game.tick(1.0).unwrap();
        states.push((game.get::<Position>(vase).unwrap().0, game.get::<Health>(vase).unwrap().0));
    }
    assert_eq!(states, [(3, 12), (0, 1), (0, 0)]);
    assert_eq!(game.clone().drain::<Died>().collect::<Vec<_>>(), [(Some(vase), Died)]);
}

#[test]
fn a_system_that_a_group_schedules_twice_runs_twice() {
    #[world(schedule = (..Physics, Count))]
    struct Counted;

    #[behavior(on = Landed)]
    struct Count(u32);

    impl On<Landed> for Count {
        fn on(&mut self, _: &Landed, _: Me<Self>, _: &mut Cx<Self>) {
            self.0 += 1;
        }
    }

    let mut game = Counted::with(Gravity(1));
    let buried = game.spawn((Body::at(-3), Count(0)));
    game.tick(1.0).unwrap();
    assert_eq!(game.get::<Count>(buried).unwrap().0, 2);
}

#[test]
fn the_world_can_list_what_a_library_needs() {
    #[world(attributes = Position, schedule = ..Combat)]
    struct Still;

    let mut game = Still::new();
    let statue = game.spawn((Position(0), Health(2)));
    game.tick(1.0).unwrap();
    assert_eq!(game.get::<Health>(statue), Some(&Health(1)));
}

// Groups of groups from other crates, used before they are defined, through a glob and a new name.
#[world(schedule = (..Everything, ..Again), schedules = (Paused: ..Combat))]
struct Nested;

struct Paused;

use engine::*;

mod engine {
    use ecs_core::group;

    pub use physics::Physics as Again;

    #[group(schedule = (..physics::Space, ..combat::Combat))]
    pub(super) struct Hazards;

    #[group(schedule = (..physics::Physics, ..Hazards))]
    pub(super) struct Everything;
}

#[test]
fn a_group_that_is_reached_twice_runs_once() {
    let mut game = Nested::with(Gravity(1));
    let body = game.spawn(Body::at(10));
    game.tick(1.0).unwrap();
    assert_eq!(game.get::<Position>(body), Some(&Position(9)));
}

#[test]
fn a_group_can_be_in_two_schedules() {
    let mut game = Nested::new();
    let statue = game.spawn((Position(0), Health(5)));
    game.tick(1.0).unwrap();
    game.run::<Paused>(0.0).unwrap();
    assert_eq!(game.get::<Health>(statue), Some(&Health(3)));
}
