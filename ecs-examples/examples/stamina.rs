//! A runner sprints until out of stamina, then walks until rested.

use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

/// The guard keeps it in range, so no Behavior has to.
#[attribute(guarded)]
#[derive(Clone)]
struct Stamina(f32);

impl Stamina {
    const FULL: f32 = 10.0;
}

impl Guard for Stamina {
    fn constrain(&mut self) {
        self.0 = self.0.clamp(0.0, Self::FULL);
    }
}

#[behavior(writes = (Position, Stamina))]
struct Run {
    sprinting: bool,
}

impl Update for Run {
    fn update(&mut self, mut me: Me<Self>, cx: &mut Cx<Self>) {
        let (speed, effort) = if self.sprinting { (8.0, 4.0) } else { (2.0, -3.0) };
        me.position.0 += speed * cx.dt();
        me.stamina.modify(|stamina| stamina.0 -= effort * cx.dt());
        if me.stamina.0 == 0.0 || me.stamina.0 == Stamina::FULL {
            self.sprinting = me.stamina.0 > 0.0;
        }
    }
}

#[world(attributes = (Position, Stamina), schedule = Run)]
struct Track;

/// The runner's position and stamina after each second.
fn race() -> ecs_core::Result<Vec<(f32, f32)>> {
    let mut track = Track::new();
    track.spawn((Position(0.0), Stamina(Stamina::FULL), Run { sprinting: true }));
    let mut splits = Vec::new();
    for _ in 0..8 {
        track.tick(1.0)?;
        splits.extend(track.query::<(&Position, &Stamina)>().map(|(at, left)| (at.0, left.0)));
    }
    Ok(splits)
}

fn main() -> ecs_core::Result {
    for (second, (position, stamina)) in (1..).zip(race()?) {
        println!("{second} s: {position:2} m, stamina {stamina}");
    }
    Ok(())
}

#[test]
fn the_runner_tires_rests_and_sprints_again() {
    let (positions, stamina): (Vec<_>, Vec<_>) = race().unwrap().into_iter().unzip();
    assert_eq!(positions, [8.0, 16.0, 24.0, 26.0, 28.0, 30.0, 32.0, 40.0]);
    assert_eq!(stamina, [6.0, 2.0, 0.0, 3.0, 6.0, 9.0, 10.0, 6.0]);
}
