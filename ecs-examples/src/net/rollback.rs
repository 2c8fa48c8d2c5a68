//! Doing what GGRS asks: keeping the game's state, going back to it, and stepping.

use super::presses::HeldKeysStay;
use super::shown::Shown;
use crate::Arena;
use crate::cues::Cue;
use crate::input::Input;
use crate::prelude::*;
use ggrs::{Frame, GgrsRequest};
use std::net::SocketAddr;

/// How many steps a player may run ahead of the other's inputs.
pub const PREDICTION: usize = 8;

// ANCHOR: rollback
/// The types that GGRS works with.
#[derive(Debug)]
pub struct Types;

impl ggrs::Config for Types {
    type Input = Input;
    type InputPredictor = HeldKeysStay;
    /// The snapshots stay in [`History`], where their memory is used again.
    type State = ();
    type Address = SocketAddr;
}

/// The game as it was in each of the last few steps.
pub struct History {
    snapshots: Vec<Arena>,
    /// The step that is played next.
    pub frame: Frame,
    shown: Shown,
    /// How often the game has gone back.
    pub rollbacks: u64,
}

impl History {
    /// A history that begins with `arena`.
    pub fn new(arena: &Arena) -> Self {
        let snapshots = vec![arena.clone(); PREDICTION + 2];
        Self { snapshots, frame: 0, shown: Shown::default(), rollbacks: 0 }
    }

    /// The game as it was before the step `frame`, which must be a recent one.
    pub fn at(&mut self, frame: Frame) -> &mut Arena {
        let place = frame as usize % self.snapshots.len();
        &mut self.snapshots[place]
    }

    /// Carries out `requests`, and returns the cues that the player has not seen yet.
    ///
    /// # Errors
    /// As for [`Arena::step`].
    pub fn follow(
        &mut self,
        arena: &mut Arena,
        requests: Vec<GgrsRequest<Types>>,
    ) -> ecs_core::Result<Vec<Cue>> {
        let mut cues = Vec::new();
        for request in requests {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    self.at(frame).clone_from(arena);
                    cell.save(frame, None, Some(arena.checksum().into()));
                }
                GgrsRequest::LoadGameState { frame, .. } => {
                    arena.clone_from(self.at(frame));
                    self.shown.rewind(frame);
                    (self.frame, self.rollbacks) = (frame, self.rollbacks + 1);
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    let played = arena.step([inputs[0].0, inputs[1].0])?;
                    cues.extend(self.shown.sift(self.frame, played));
                    self.frame += 1;
                }
            }
        }
        Ok(cues)
    }
}
// ANCHOR_END: rollback
