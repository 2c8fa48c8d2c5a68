use ecs_core::prelude::*;

mod physics {
    use ecs_core::prelude::*;

    #[attribute]
    pub struct Position(pub f32);

    #[attribute]
    pub struct Velocity(pub f32);

    #[behavior(writes = Velocity)]
    pub struct Gravity;

    impl Update for Gravity {
        fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
            me.velocity.0 -= 10.0 * cx.dt();
        }
    }

    #[behavior(reads = Velocity, writes = Position)]
    pub struct Movement;

    impl Update for Movement {
        fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
            me.position.0 += me.velocity.0 * cx.dt();
        }
    }
}
use physics::*;

// ANCHOR: group
#[group(attributes = Velocity, needs = Position, schedule = (Gravity, Movement))]
pub struct Physics;
// ANCHOR_END: group

#[behavior(writes = Position)]
struct StayAboveGround;

impl Update for StayAboveGround {
    fn update(&mut self, me: Me<Self>, _: &mut Cx<Self>) {
        me.position.0 = me.position.0.max(0.0);
    }
}

// ANCHOR: world
#[world(attributes = Position, schedule = (..Physics, StayAboveGround))]
struct Game;
// ANCHOR_END: world

// ANCHOR: generic
fn height<W: World>(world: &W, entity: Entity) -> Option<f32>
where
    Position: Listed<W>,
{
    world.get::<Position>(entity).map(|position| position.0)
}
// ANCHOR_END: generic

#[test]
fn a_group_runs_at_its_place() {
    let mut game = Game::new();
    let ball = game.spawn((Position(15.0), Velocity(0.0), Gravity, Movement, StayAboveGround));
    game.tick(1.0).unwrap();
    assert_eq!(height(&game, ball), Some(5.0));
    game.tick(1.0).unwrap();
    assert_eq!(height(&game, ball), Some(0.0));
}
