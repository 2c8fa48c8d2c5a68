use ecs_core::{prelude::*, search::*};

// ANCHOR: by_value
#[attribute(indexed)]
#[derive(Clone, PartialEq, Eq, Hash)]
enum Species {
    Sheep,
    Wolf,
}
// ANCHOR_END: by_value

// ANCHOR: by_place
#[attribute(spatial)]
struct Position(f32, f32);

impl Spatial for Position {
    fn point(&self) -> [f32; 3] {
        [self.0, self.1, 0.0]
    }
}

#[behavior(reads = Position, peeks = (Position, Species))]
struct Watch {
    danger: Option<Entity>,
}

impl Update for Watch {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        let mut near = cx.nearest::<Position>(me.position.point(), 30.0).map(|(other, _)| other);
        self.danger = near.find(|&other| cx.peek(other) == Some(&Species::Wolf));
    }
}
// ANCHOR_END: by_place

#[world(attributes = (Species, Position), schedule = Watch)]
struct Game;

#[test]
fn a_sheep_sees_the_nearest_wolf() -> ecs_core::Result {
    let mut game = Game::new();
    // ANCHOR: find
    let wolves = [20.0, 9.0].map(|x| game.spawn((Species::Wolf, Position(x, 0.0))));
    assert!(game.find(&Species::Wolf).eq(wolves));
    // ANCHOR_END: find
    game.spawn((Species::Sheep, Position(1.0, 0.0)));
    let sheep = game.spawn((Species::Sheep, Position(0.0, 0.0), Watch { danger: None }));
    game.tick(1.0)?;
    assert_eq!(game.get::<Watch>(sheep).unwrap().danger, Some(wolves[1]));
    Ok(())
}
