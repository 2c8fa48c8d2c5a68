use bevy_ecs::prelude::*;

#[derive(Component)]
struct Position(f32);

#[derive(Component)]
struct Velocity(f32);

#[derive(Resource)]
struct Dt(f32);

#[derive(EntityEvent)]
struct Bounce {
    entity: Entity,
}

fn movement(mut balls: Query<(&mut Position, &Velocity)>, dt: Res<Dt>) {
    for (mut position, velocity) in &mut balls {
        position.0 += velocity.0 * dt.0;
    }
}

fn bounce(bounce: On<Bounce>, mut balls: Query<&mut Velocity>) {
    if let Ok(mut velocity) = balls.get_mut(bounce.entity) {
        velocity.0 = -velocity.0;
    }
}

#[test]
fn with_bevy_ecs() {
    let mut world = World::new();
    world.insert_resource(Dt(0.5));
    world.add_observer(bounce);
    let mut schedule = Schedule::default();
    schedule.add_systems(movement);

    let ball = world.spawn((Position(0.0), Velocity(2.0))).id();
    world.trigger(Bounce { entity: ball });
    schedule.run(&mut world);
    assert_eq!(world.get::<Position>(ball).unwrap().0, -1.0);
}
