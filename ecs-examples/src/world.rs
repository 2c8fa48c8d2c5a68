//! The world: every type of the game, and the order in which they run.

use crate::blasts::*;
use crate::bullets::*;
use crate::collision::*;
use crate::cues::*;
use crate::defence::*;
use crate::enemies::{attack::*, charge::*, chase::*, flee::*};
use crate::enemies::{help::*, mind::*, patrol::*, toughen::*, turret::*};
use crate::fire::*;
use crate::health::*;
use crate::input::*;
use crate::lifetime::*;
use crate::look::*;
use crate::loot::*;
use crate::motion::*;
use crate::pickups::*;
use crate::player::*;
use crate::power::*;
use crate::prelude::*;
use crate::referee::*;
use crate::score::*;
use crate::sprint::*;
use crate::waves::*;
use crate::weapons::*;
use ecs_core::definitions::{LoadError, Source};

/// The length of a step, in seconds.
pub const STEP: f32 = 1.0 / 60.0;

/// Names the schedule that runs while the game is paused.
pub struct Paused;

// ANCHOR: scripts
/// What the scripts among the assets may use.
#[scripts(
    reads = (Player, Health, Mood, Radius, Team),
    peeks = (Owner, Prey),
    writes = (Position, Velocity, Heading, Facing, Trigger),
    on = (Damage, Touch, Critical),
    intercepts = Damage,
    posts = (Damage, Heal),
)]
pub struct Mods;
// ANCHOR_END: scripts

// ANCHOR: world
/// The whole state of a game.
#[world(
    attributes = (
        Position, Velocity, Radius, Facing, Heading, Solid, Team, Look, Lifetime,
        Health, Shield, Aflame, Weapon, Trigger,
        Player, Stamina, Power, Kills, Mood, Warning, Bounty,
    ),
    relations = (Owner, Prey),
    resources = (Inputs, Players, Phase, Wave, Score),
    events = (
        Touch, Damage, Heal, Critical, Killed, Deflected, Recharge, Fired, Impact, Blast,
        Ignite, Soak, Flare, Exhausted, Collected, Empower, LevelUp, Recovered, CryForHelp,
        NewGame, WaveStarted, Omen, Arrive, StreakOver,
    ),
    outputs = Cue,
    schedule = (
        // Decide. A later Behavior overrules an earlier one's heading.
        Waves, Controls, Sprint, Notice, Patrol, Chase, Rally, Retreat, Charge, Aim, ..Mods,
        Magnetic,
        // Act.
        Steer, Movement, FaceForward, Collide, Confine, Mounted, Shoot, Expire,
        // React. These only handle events, and cost nothing until one comes.
        Bite, Kindle, Douse, Bullet, Pickup, Sidearm, Flammable, Burning, Shockwave, Toughen,
        Grace, Deflect, Armour, Stagger, Mortal, Flee, CallForHelp, Explode, Loot, KeepScore,
        Narrate,
        // Judge.
        Referee, Menu,
    ),
    schedules = (Paused: Menu),
    definitions = "../assets",
)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Arena;
// ANCHOR_END: world

impl Arena {
    /// A game for one or two `players`, which begins with the first step.
    ///
    /// # Panics
    /// If a value in the embedded definitions is wrong.
    pub fn start(seed: u64, players: u8) -> Self {
        Self::start_with(Self::embedded_definitions(), seed, players)
            .unwrap_or_else(|problems| panic!("{problems}"))
    }

    /// The same, with other `definitions`.
    ///
    /// # Errors
    /// All that is wrong with them.
    pub fn start_with(definitions: Source, seed: u64, players: u8) -> Result<Self, LoadError> {
        let mut arena = Self::with(Players(players.clamp(1, SEATS as u8)));
        arena.load_definitions(definitions)?;
        arena.set_seed(seed);
        arena.post(NewGame);
        Ok(arena)
    }

    // ANCHOR: step
    /// Plays one step, and returns what a host might want to show of it.
    ///
    /// # Errors
    /// If a chain of events ran away and was cut. The rest of the step has been played.
    pub fn step(&mut self, inputs: [Input; SEATS]) -> ecs_core::Result<Vec<Cue>> {
        *self.resource_mut() = Inputs(inputs);
        match self.resource() {
            Phase::Paused => self.run::<Paused>(0.0)?,
            Phase::Playing | Phase::Over => self.tick(STEP)?,
        }
        Ok(self.drain().map(|(_, cue)| cue).collect())
    }
    // ANCHOR_END: step

    /// The body of the player in `seat`, while they live.
    pub fn player(&self, seat: u8) -> Option<Entity> {
        let mut players = self.query::<(Entity, &Player)>();
        players.find(|(_, player)| player.seat == seat).map(|(body, _)| body)
    }
}
