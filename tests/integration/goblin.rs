//! One program that uses every macro.

use ecs_core::prelude::*;

#[attribute]
#[derive(Clone, Copy, Debug, PartialEq)]
struct Position(f32);

#[attribute]
struct Velocity(f32);

#[attribute]
struct Armor(i32);

#[attribute(guarded, posts = Critical)]
#[derive(Clone)]
struct Health {
    current: i32,
    max: i32,
}

impl Guard for Health {
    fn constrain(&mut self) {
        self.current = self.current.clamp(0, self.max);
    }
    fn notify(&self, before: &Self, cx: &mut Cx<Self>) {
        if before.current > 25 && self.current <= 25 {
            cx.post(Critical);
        }
    }
}

#[resource]
#[derive(Default)]
struct Alarms(u32);

#[event]
struct Damage(i32);

#[event]
struct Critical;

#[event(game)]
struct CryForHelp(Entity);

#[behavior(reads = Velocity, writes = Position)]
struct Movement;

impl Update for Movement {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        me.position.0 += me.velocity.0 * cx.dt();
    }
}

#[behavior(reads = Option<Armor>, writes = Health, on = Damage)]
struct TakeDamage;

impl On<Damage> for TakeDamage {
    fn on(&mut self, damage: &Damage, mut me: Me<Self>, _: &mut Cx<Self>) {
        let blocked = me.armor.map_or(0, |armor| armor.0);
        me.health.modify(|health| health.current -= (damage.0 - blocked).max(0));
    }
}

#[behavior(writes = Velocity, on = Critical, posts = CryForHelp)]
struct Flee {
    speed: f32,
}

impl On<Critical> for Flee {
    fn on(&mut self, _: &Critical, me: Me<Self>, cx: &mut Cx<Self>) {
        me.velocity.0 = -self.speed;
        cx.post(CryForHelp(cx.entity()));
    }
}

#[system(writes = Alarms, on = CryForHelp)]
struct CountAlarms;

impl On<CryForHelp> for CountAlarms {
    fn on(&mut self, _: &CryForHelp, me: Me<Self>, _: &mut Cx<Self>) {
        me.alarms.0 += 1;
    }
}

#[prefab]
struct Goblin {
    position: Position,
    velocity: Velocity,
    movement: Movement,
}

#[world(
    attributes = (Position, Velocity, Armor, Health),
    resources = Alarms,
    events = (Damage, Critical, CryForHelp),
    schedule = (TakeDamage, Flee, Movement, CountAlarms),
)]
struct Game;

#[test]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut game = Game::new();
    game.spawn(Goblin { position: Position(9.0), velocity: Velocity(2.0), movement: Movement });
    let goblin = game.spawn((
        Position(0.0),
        Velocity(1.0),
        Health { current: 999, max: 100 },
        Movement,
        TakeDamage,
        Flee { speed: 4.0 },
    ));
    game.send(goblin, Damage(80));
    game.tick(0.5)?;
    assert_eq!(game.get::<Health>(goblin).map(|health| health.current), Some(20));
    assert_eq!(game.get::<Position>(goblin), Some(&Position(-2.0)));
    assert_eq!(game.resource::<Alarms>().0, 1);
    assert_eq!(game.query::<&Position>().map(|position| position.0).sum::<f32>(), 8.0);
    Ok(())
}
