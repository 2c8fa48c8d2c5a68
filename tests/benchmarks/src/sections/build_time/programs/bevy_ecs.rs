use bevy_ecs::prelude::*;

#[derive(Component)]
struct Position(f32);

#[derive(Component)]
struct Velocity(f32);

fn movement(mut movers: Query<(&mut Position, &Velocity)>) {
    for (mut position, velocity) in &mut movers {
        position.0 += velocity.0;
    }
}

fn main() {
    let mut world = World::new();
    world.spawn((Position(0.0), Velocity(1.0)));
    Schedule::default().add_systems(movement).run(&mut world);
}
