//! A Behavior for each row.

use ecs_core::prelude::*;

use super::parts::*;
use super::rules::*;
use crate::data::{DT, position, velocity};
use crate::harness::Case;

#[behavior(reads = (Velocity, Option<Boost>), writes = Position)]
struct Boosted;

impl Update for Boosted {
    fn update(&mut self, me: Me<Self>, _: &mut Cx<Self>) {
        boost(&mut me.position.0, me.velocity.0, me.boost.map(|boost| boost.0));
    }
}

#[behavior(reads = (Velocity, Wind), writes = Position)]
struct Blown;

impl Update for Blown {
    fn update(&mut self, me: Me<Self>, _: &mut Cx<Self>) {
        blow(&mut me.position.0, me.velocity.0, me.wind.0);
    }
}

#[behavior(writes = Position)]
struct Jitter;

impl Update for Jitter {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        me.position.0[2] = 0.25 + cx.rng().fraction() / 2.0;
    }
}

#[behavior(writes = Position, peeks = Home)]
struct Visit(Entity);

impl Update for Visit {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        if let Some(home) = cx.peek::<Home>(self.0) {
            approach(&mut me.position.0, home.0);
        }
    }
}

#[behavior(writes = Position, peeks = Position)]
struct Follow(Entity);

impl Update for Follow {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        if let Some(goal) = cx.peek::<Position>(self.0) {
            approach(&mut me.position.0, goal.0);
        }
    }
}

#[behavior(reads = Velocity, writes = Position)]
struct Wrap;

impl Update for Wrap {
    fn update(&mut self, me: Me<Self>, _: &mut Cx<Self>) {
        wrap(&mut me.position.0, me.velocity.0);
    }
}

#[behavior(writes = Position, on = Alarm, posts = Alarm)]
struct Fuse(u32);

impl Update for Fuse {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        if count_down(&mut self.0) {
            cx.post(Alarm);
        }
    }
}

impl On<Alarm> for Fuse {
    fn on(&mut self, _: &Alarm, me: Me<Self>, _: &mut Cx<Self>) {
        me.position.0[2] += 1.0;
    }
}

#[behavior(reads = Velocity, writes = Level)]
struct Fill;

impl Update for Fill {
    fn update(&mut self, mut me: Me<Self>, _: &mut Cx<Self>) {
        me.level.modify(|level| level.0 += me.velocity.0[1] / 64.0);
    }
}

#[world(
    attributes = (Position, Velocity, Home, Boost, Level),
    resources = Wind,
    events = Alarm,
    schedule = (Boosted, Blown, Jitter, Visit, Follow, Wrap, Fuse, Fill),
)]
struct Game;

pub fn case(habit: Habit) -> Case {
    let mut game = Game::with(Wind(WIND));
    game.set_threads(1);
    let parts = |id| (Position(position(id)), Velocity(velocity(id)), Home(home(id)), Level(0.0));
    let all = game.spawn_batch((0..COUNT).map(parts));
    for (id, &entity) in all.iter().enumerate() {
        let attached = match habit {
            Habit::Boost(share) if id % 100 < share => game.insert(entity, (Boosted, Boost(2.0))),
            Habit::Boost(_) => game.insert(entity, Boosted),
            Habit::Wind => game.insert(entity, Blown),
            Habit::Roll => game.insert(entity, Jitter),
            Habit::PeekOther => game.insert(entity, Visit(all[leader(id)])),
            Habit::PeekOwn => game.insert(entity, Follow(all[leader(id)])),
            Habit::Branch => game.insert(entity, Wrap),
            Habit::PostRarely => game.insert(entity, Fuse(fuse(id))),
            Habit::Guard => game.insert(entity, Fill),
        };
        attached.and(game.insert(entity, Level(level(id)))).expect("it has what they require");
    }
    let points = move |game: &mut Game| {
        let all = game.query::<(&Position, &Level)>();
        checksum(habit, all.map(|(Position(at), level)| [at[0] + level.0, at[1], at[2]]))
    };
    Case::new(game, |game| game.tick(DT).expect("no chain is endless"), points)
}
