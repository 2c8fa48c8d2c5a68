use hecs::{Entity, World};

struct Position(f32);
struct Velocity(f32);

fn movement(world: &mut World, dt: f32) {
    for (position, velocity) in world.query_mut::<(&mut Position, &Velocity)>() {
        position.0 += velocity.0 * dt;
    }
}

fn bounce(world: &mut World, ball: Entity) {
    if let Ok(velocity) = world.query_one_mut::<&mut Velocity>(ball) {
        velocity.0 = -velocity.0;
    }
}

#[test]
fn with_hecs() {
    let mut world = World::new();
    let ball = world.spawn((Position(0.0), Velocity(2.0)));
    bounce(&mut world, ball);
    movement(&mut world, 0.5);
    assert_eq!(world.get::<&Position>(ball).unwrap().0, -1.0);
}
