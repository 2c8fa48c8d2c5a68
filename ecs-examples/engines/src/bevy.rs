//! A world that ticks inside a Bevy app.

/// The simulation knows nothing of Bevy.
pub mod game {
    use ecs_core::prelude::*;

    #[attribute]
    #[derive(Clone, Copy, PartialEq)]
    pub struct Position(pub [f32; 3]);

    #[attribute]
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub enum Look {
        Ball,
        Crate,
    }

    #[event]
    #[derive(Clone)]
    pub struct Bounced;

    /// Moves along `x` at this speed, and turns round at 10.
    #[behavior(writes = Position, posts = Bounced)]
    #[derive(Clone)]
    pub struct Roll(pub f32);

    impl Update for Roll {
        fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
            me.position.0[0] += self.0 * cx.dt();
            if me.position.0[0] >= 10.0 {
                self.0 = -self.0.abs();
                cx.post(Bounced);
            }
        }
    }

    #[world(attributes = (Position, Look), outputs = Bounced, schedule = Roll)]
    #[derive(Clone, Default)]
    pub struct Game;
}

// ANCHOR: plugin
use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::prelude::*;
use bevy_transform::prelude::*;
use ecs_core::World as _;
use ecs_core::host::{Change, Mirror};
use game::{Bounced, Game, Look, Position};
use std::collections::HashMap;

#[derive(Resource, Default)]
pub struct Simulation {
    pub game: Game,
    mirror: Mirror<(Position, Look)>,
    /// Bevy's entity for each of ours.
    shown: HashMap<ecs_core::Entity, Entity>,
}

/// Where the game would pick a mesh or a sprite.
#[derive(Component)]
pub struct Shown(pub Look);

#[derive(Message)]
pub struct BouncedMessage(pub Entity);

pub fn plugin(app: &mut App) {
    app.init_resource::<Simulation>()
        .add_message::<BouncedMessage>()
        .add_systems(FixedUpdate, (tick, follow).chain())
        .add_systems(Update, interpolate);
}

fn tick(mut simulation: ResMut<Simulation>, time: Res<Time>) -> Result {
    Ok(simulation.game.tick(time.delta_secs())?)
}

fn follow(
    mut simulation: ResMut<Simulation>,
    mut commands: Commands,
    mut messages: MessageWriter<BouncedMessage>,
) {
    let Simulation { game, mirror, shown } = &mut *simulation;
    for change in mirror.sync(game) {
        let (entity, look) = match change {
            Change::Left { entity, .. } => (entity, None),
            Change::Entered { entity, now, .. } => (entity, Some(now.1)),
            // After a rollback, the handle may name something else.
            Change::Changed { entity, before, now, .. } if before.1 != now.1 => {
                (entity, Some(now.1))
            }
            Change::Changed { .. } => continue,
        };
        if let Some(old) = shown.remove(&entity) {
            commands.entity(old).despawn();
        }
        if let Some(look) = look {
            shown.insert(entity, commands.spawn((Shown(look), Transform::default())).id());
        }
    }
    let bounced = game.drain::<Bounced>().filter_map(|(entity, _)| shown.get(&entity?));
    messages.write_batch(bounced.map(|&entity| BouncedMessage(entity)));
}

fn interpolate(
    simulation: Res<Simulation>,
    time: Res<Time<Fixed>>,
    mut transforms: Query<&mut Transform>,
) {
    for (entity, before, now) in simulation.mirror.iter() {
        let Ok(mut transform) = transforms.get_mut(simulation.shown[&entity]) else { continue };
        let from = if before.1 == now.1 { before.0 } else { now.0 };
        let mut moved = transform.with_translation(from.0.into());
        moved.translation = moved.translation.lerp(now.0.0.into(), time.overstep_fraction());
        transform.set_if_neq(moved);
    }
}
// ANCHOR_END: plugin

#[cfg(test)]
mod tests {
    use super::game::Roll;
    use super::*;
    use bevy_time::{TimePlugin, TimeUpdateStrategy};
    use std::time::Duration;

    /// Its ticks are an eighth of a second, and its frames half of that.
    fn app() -> App {
        let mut app = App::new();
        app.add_plugins((TimePlugin, plugin))
            .insert_resource(Time::<Fixed>::from_hz(8.0))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_micros(62_500)))
            .update();
        app
    }

    fn game(app: &mut App) -> &mut Game {
        &mut app.world_mut().resource_mut::<Simulation>().into_inner().game
    }

    fn after_frames(app: &mut App, frames: u32) -> Vec<(Look, f32)> {
        (0..frames).for_each(|_| app.update());
        let mut all = app.world_mut().query::<(&Shown, &Transform)>();
        let mut all: Vec<_> =
            all.iter(app.world()).map(|(it, at)| (it.0, at.translation.x)).collect();
        all.sort_by(|a, b| a.1.total_cmp(&b.1));
        all
    }

    #[test]
    fn transforms_move_between_ticks_and_outputs_become_messages() {
        let mut app = app();
        let ball = game(&mut app).spawn((Position([6.0, 0.0, 0.0]), Look::Ball, Roll(8.0)));
        for (frames, x) in [(2, 7.0), (2, 7.0), (1, 7.5), (1, 8.0), (2, 9.0)] {
            assert_eq!(after_frames(&mut app, frames), [(Look::Ball, x)]);
        }
        let mut messages = app.world_mut().resource_mut::<Messages<BouncedMessage>>();
        let bounced: Vec<_> = messages.drain().map(|message| message.0).collect();
        assert_eq!(bounced, [app.world().resource::<Simulation>().shown[&ball]]);
        game(&mut app).despawn(ball);
        assert_eq!(after_frames(&mut app, 2), []);
    }

    #[test]
    fn a_handle_that_a_rollback_gives_to_another_gets_a_new_entity() {
        let mut app = app();
        let doomed = game(&mut app).spawn((Position([1.0; 3]), Look::Ball));
        let snapshot = game(&mut app).clone();
        let first = game(&mut app).spawn((Position([2.0; 3]), Look::Ball));
        game(&mut app).despawn(doomed);
        assert_eq!(after_frames(&mut app, 2), [(Look::Ball, 2.0)]);

        game(&mut app).clone_from(&snapshot);
        assert_eq!(game(&mut app).spawn((Position([9.0; 3]), Look::Crate)), first);
        assert_eq!(after_frames(&mut app, 3), [(Look::Ball, 1.0), (Look::Crate, 9.0)]);
    }
}
