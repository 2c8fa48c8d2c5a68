//! Further schedules beside the main one.

use crate::support::{log, logged};
use ecs_core::Error;
use ecs_core::prelude::*;

#[event(game)]
struct Click;

#[behavior(on = Click)]
struct Walk;

impl Update for Walk {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        log(format!("walk {}", cx.dt()));
    }
}

impl On<Click> for Walk {
    fn on(&mut self, _: &Click, _: Me<Self>, _: &mut Cx<Self>) {
        log("walk hears");
    }
}

#[system]
#[derive(Default)]
struct Draw(u32);

impl Update for Draw {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        self.0 += 1;
        log(format!("draw {} in tick {}, {}", self.0, cx.ticks(), cx.dt()));
    }
}

#[system(posts = Click, on = Click)]
struct Button;

impl Update for Button {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.post(Click);
    }
}

impl On<Click> for Button {
    fn on(&mut self, _: &Click, _: Me<Self>, _: &mut Cx<Self>) {
        log("button hears");
    }
}

struct Frame;
struct Menu;

#[world(events = Click, schedule = Walk, schedules = (Frame: Draw, Menu: (Draw, Button, Draw, Button)))]
struct Game;

#[test]
fn each_schedule_runs_its_own_steps_and_shares_their_state() {
    let mut game = Game::new();
    game.spawn(Walk);
    game.tick(1.0).unwrap();
    game.run::<Frame>(0.25).unwrap();
    game.run::<Menu>(0.5).unwrap();
    assert_eq!(
        logged().join("; "),
        "walk 1; draw 1 in tick 1, 0.25; draw 2 in tick 1, 0.5; walk hears; button hears; \
         draw 3 in tick 1, 0.5; walk hears; button hears"
    );
}

#[test]
fn a_further_schedule_flushes_but_time_and_timers_stand_still() {
    let mut game = Game::new();
    game.post_after(1.0, Click);
    game.post(Click);
    assert!(matches!(game.run::<Frame>(-1.0), Err(Error::InvalidDt { .. })));
    game.run::<Frame>(5.0).unwrap();
    assert_eq!(logged(), ["button hears", "draw 1 in tick 0, 5"]);
    assert_eq!((game.time(), game.ticks()), (0.0, 0));
    game.tick(1.0).unwrap();
    assert_eq!(logged(), ["button hears"]);
}
