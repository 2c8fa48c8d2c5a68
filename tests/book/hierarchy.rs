use ecs_core::lifecycle::*;
use ecs_core::prelude::*;

#[attribute]
#[derive(Clone, Debug, PartialEq)]
struct Position(f32);

// ANCHOR: tank
#[behavior(writes = Position, peeks = Position)]
struct Mounted {
    offset: f32,
}

impl Update for Mounted {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        if let Some(base) = cx.parent(cx.entity()).and_then(|parent| cx.peek::<Position>(parent)) {
            me.position.0 = base.0 + self.offset;
        }
    }
}

#[prefab]
struct Turret(Position, Mounted);

impl Turret {
    fn new(offset: f32) -> Self {
        Self(Position(0.0), Mounted { offset })
    }
}

#[behavior(on = Attached, spawns = Turret)]
struct Armed;

impl On<Attached> for Armed {
    fn on(&mut self, _: &Attached, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.spawn_child(cx.entity(), Turret::new(0.5));
    }
}

#[world(attributes = Position, schedule = (Armed, Mounted))]
struct Game;

#[test]
fn a_turret_follows_its_tank_and_dies_with_it() {
    let mut game = Game::new();
    let tank = game.spawn((Position(10.0), Armed));
    game.tick(0.1).unwrap();

    let turret = game.children(tank).next().unwrap();
    assert_eq!(game.get(turret), Some(&Position(10.5)));
    game.despawn(tank);
    assert!(game.is_empty());
}
// ANCHOR_END: tank
