//! A sentry spots an intruder and raises the alarm. The guards within earshot come running.

use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[attribute]
struct Intruder;

/// Game-level, so every subscriber hears it, and the sentry need not know who they are.
#[event(game)]
struct Alarm {
    at: f32,
}

#[behavior(reads = Position, peeks = (Position, Intruder), posts = Alarm)]
struct Watch;

impl Update for Watch {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        let mut intruders = cx.others::<(&Position, With<Intruder>)>();
        if intruders.any(|(intruder, ())| (intruder.0 - me.position.0).abs() < 5.0) {
            cx.post(Alarm { at: me.position.0 });
            cx.detach();
        }
    }
}

#[behavior(writes = Position, on = Alarm)]
struct Respond {
    goal: Option<f32>,
}

impl On<Alarm> for Respond {
    fn on(&mut self, alarm: &Alarm, me: Me<Self>, _: &mut Cx<Self>) {
        if (alarm.at - me.position.0).abs() < 30.0 {
            self.goal = Some(alarm.at);
        }
    }
}

impl Update for Respond {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        if let Some(goal) = self.goal {
            let stride = 10.0 * cx.dt();
            me.position.0 += (goal - me.position.0).clamp(-stride, stride);
        }
    }
}

#[world(attributes = (Position, Intruder), events = Alarm, schedule = (Watch, Respond))]
struct Castle;

/// Where the guards are after each second. The intruder arrives after the first.
fn night() -> ecs_core::Result<Vec<Vec<f32>>> {
    let mut castle = Castle::new();
    castle.spawn((Position(0.0), Watch));
    castle.spawn_batch([-8.0, 25.0, 90.0].map(|at| (Position(at), Respond { goal: None })));
    let mut seconds = Vec::new();
    for second in 0..4 {
        if second == 1 {
            castle.spawn((Position(3.0), Intruder));
        }
        castle.tick(1.0)?;
        seconds.push(castle.query::<(&Position, With<Respond>)>().map(|(at, ())| at.0).collect());
    }
    Ok(seconds)
}

fn main() -> ecs_core::Result {
    for (second, guards) in (1..).zip(night()?) {
        println!("{second} s: guards at {guards:?}");
    }
    Ok(())
}

#[test]
fn only_the_guards_within_earshot_come() {
    let expected = [[-8.0, 25.0, 90.0], [0.0, 15.0, 90.0], [0.0, 5.0, 90.0], [0.0, 0.0, 90.0]];
    assert_eq!(night().unwrap(), expected);
}
