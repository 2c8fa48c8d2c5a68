//! Showing each cue once, however often its step is played.
//!
//! A step that is played again may have new cues, such as those of a shot that was not guessed. It may
//! also have those of before, a little elsewhere or a few steps off.

use super::rollback::PREDICTION;
use crate::cues::Cue;
use ggrs::Frame;

/// The cues of the last few steps that the player has seen.
#[derive(Default)]
pub struct Shown {
    /// Those that the game, as it stands, has had.
    standing: Vec<(Frame, Cue)>,
    /// Those of steps that were taken back, and that have not come again.
    undone: Vec<(Frame, Cue)>,
}

impl Shown {
    /// Notes that the game has gone back to before the step `frame`.
    pub fn rewind(&mut self, frame: Frame) {
        self.undone.extend(self.standing.extract_if(.., |(shown, _)| *shown >= frame));
    }

    /// Returns those of `cues`, which are from the step `frame`, that the player has not seen.
    pub fn sift(&mut self, frame: Frame, mut cues: Vec<Cue>) -> Vec<Cue> {
        let is_recent = |(shown, _): &(Frame, Cue)| frame - shown <= PREDICTION as Frame;
        self.standing.retain(is_recent);
        self.undone.retain(is_recent);
        self.standing.extend(cues.iter().map(|cue| (frame, cue.clone())));
        cues.retain(|cue| {
            let alike = self.undone.iter().enumerate().filter(|(_, old)| old.1.is_like(cue));
            let nearest = alike.min_by_key(|(_, old)| old.0.abs_diff(frame)).map(|(at, _)| at);
            nearest.map(|at| self.undone.remove(at)).is_none()
        });
        cues
    }
}
