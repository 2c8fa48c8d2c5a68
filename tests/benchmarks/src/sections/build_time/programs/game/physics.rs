use ecs_core::prelude::*;
use rapier2d::prelude as rapier;
use serde::{Deserialize, Serialize};

#[resource]
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Physics {
    pub bodies: rapier::RigidBodySet,
    pub colliders: rapier::ColliderSet,
    pub impulse_joints: rapier::ImpulseJointSet,
    pub multibody_joints: rapier::MultibodyJointSet,
    pub islands: rapier::IslandManager,
    pub broad_phase: rapier::DefaultBroadPhase,
    pub narrow_phase: rapier::NarrowPhase,
    pub ccd_solver: rapier::CCDSolver,
    pub parameters: rapier::IntegrationParameters,
}
