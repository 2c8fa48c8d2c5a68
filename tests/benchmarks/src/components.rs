//! The data and the per-entity logic that the hand-written loops and the peers share. The logic is
//! always inlined, so that sharing it costs them nothing.

use crate::data::{self, CRITICAL_HEALTH, DT, FULL_HEALTH, digest};
use crate::vec3::Vec3;

macro_rules! components {
    ($($name:ident($inner:ty))*) => {$(
        #[derive(Clone, Copy)]
        #[cfg_attr(
            feature = "peers",
            derive(bevy_ecs::component::Component, evenio::component::Component)
        )]
        pub struct $name(pub $inner);

        #[cfg(feature = "peers")]
        impl shipyard::Component for $name {
            type Tracking = shipyard::track::Untracked;
        }
    )*};
}
#[cfg(feature = "peers")]
pub(crate) use components;

components! {
    Position(Vec3) Velocity(Vec3) Rotation(Vec3) Transform([f32; 16])
    Acceleration(Vec3) Turn(Vec3) Stamina(f32) Age(f32)
    Shared(f32) Burning(f32) Health(i32) Scares(u32)
}

pub type Four = (Position, Velocity, Rotation, Transform);

#[inline(always)]
pub fn four(id: usize) -> Four {
    (
        Position(Vec3::from_array(data::position(id))),
        Velocity(Vec3::from_array(data::velocity(id))),
        Rotation(Vec3::from_array(data::ROTATION)),
        Transform(data::TRANSFORM),
    )
}

pub fn digest_four((p, v, r, t): (&Position, &Velocity, &Rotation, &Transform)) -> u64 {
    digest(&[&p.0.to_array(), &v.0.to_array(), &r.0.to_array(), &t.0])
}

/// An entity of the pipeline.
pub type Particle = (Position, Velocity, Rotation, Acceleration, Turn, Stamina, Age);

pub fn particle(id: usize) -> Particle {
    let (position, velocity, rotation, _) = four(id);
    let acceleration = Acceleration(Vec3::from_array(data::ACCELERATION));
    let turn = Turn(Vec3::from_array(data::TURN));
    (position, velocity, rotation, acceleration, turn, Stamina(position.0.y), Age(0.0))
}

pub fn digest_particle((p, v, r, s, a): (&Position, &Velocity, &Rotation, &Stamina, &Age)) -> u64 {
    digest(&[&p.0.to_array(), &v.0.to_array(), &r.0.to_array(), &[s.0, a.0]])
}

pub fn digest_shared(shared: &Shared) -> u64 {
    digest(&[&[shared.0]])
}

pub fn digest_victim((health, scares): (&Health, &Scares)) -> u64 {
    digest(&[&[health.0 as f32, scares.0 as f32]])
}

#[inline(always)]
pub fn gravity(velocity: &mut Velocity) {
    velocity.0.y -= 9.8 * DT;
}

#[inline(always)]
pub fn accelerate(velocity: &mut Velocity, acceleration: &Acceleration) {
    velocity.0 += acceleration.0 * DT;
}

#[inline(always)]
pub fn drag(velocity: &mut Velocity) {
    velocity.0 *= 1.0 - 0.1 * DT;
}

#[inline(always)]
pub fn movement(position: &mut Position, velocity: &Velocity) {
    position.0 += velocity.0 * DT;
}

#[inline(always)]
pub fn bounce(position: &mut Position, velocity: &mut Velocity) {
    if position.0.y < 0.0 {
        position.0.y = -position.0.y;
        velocity.0.y = -velocity.0.y;
    }
}

#[inline(always)]
pub fn spin(rotation: &mut Rotation, turn: &Turn) {
    rotation.0 += turn.0 * DT;
}

#[inline(always)]
pub fn regenerate(stamina: &mut Stamina) {
    stamina.0 = (stamina.0 + 2.0 * DT).min(100.0);
}

#[inline(always)]
pub fn grow_old(age: &mut Age) {
    age.0 += DT;
}

#[inline(always)]
pub fn count_up(shared: &mut Shared) {
    shared.0 += 1.0;
}

#[inline(always)]
pub fn burn(position: &mut Position, burning: &Burning) {
    position.0.y += burning.0 * DT;
}

/// Returns whether the health turned critical.
#[inline(always)]
pub fn hurt(health: &mut Health, amount: i32) -> bool {
    let before = health.0;
    health.0 = (before - amount).clamp(0, FULL_HEALTH);
    before > CRITICAL_HEALTH && health.0 <= CRITICAL_HEALTH
}
