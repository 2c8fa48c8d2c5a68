//! Getting each press of pause or restart across exactly once.
//!
//! A held key is simply sent again with the next step. A press is not, and a step that is sat out
//! takes no input at all, so presses wait here for a step that will carry them.

use crate::input::{Input, SEATS};
use ggrs::Frame;
use std::collections::VecDeque;

/// The menu takes presses in neighbouring steps for one held key. So the seats take turns, with a
/// step between them.
const ROUND: Frame = 2 * SEATS as Frame;

#[derive(Clone, Copy, PartialEq)]
enum Press {
    Pause,
    Restart,
}

/// One player's presses that have not been sent.
#[derive(Default)]
pub struct Presses {
    waiting: VecDeque<Press>,
    last: Input,
    /// The first step that has not been offered an input. GGRS keeps only the first offer.
    unoffered: Frame,
}

impl Presses {
    /// Keeps the presses that begin with `input`.
    pub fn note(&mut self, input: Input) {
        let last = std::mem::replace(&mut self.last, input);
        self.waiting.extend((input.restart && !last.restart).then_some(Press::Restart));
        self.waiting.extend((input.pause && !last.pause).then_some(Press::Pause));
    }

    /// The input that `seat` offers for the step `frame`.
    pub fn offer(&mut self, seat: u8, frame: Frame) -> Input {
        let is_turn = frame >= self.unoffered && frame % ROUND == 2 * Frame::from(seat);
        self.unoffered = frame + 1;
        let press = self.waiting.pop_front_if(|_| is_turn);
        let (pause, restart) = (press == Some(Press::Pause), press == Some(Press::Restart));
        Input { pause, restart, ..self.last }
    }
}

/// Guesses that the other player holds the same keys as before, and presses none.
pub struct HeldKeysStay;

impl ggrs::InputPredictor<Input> for HeldKeysStay {
    fn predict(previous: Input) -> Input {
        Input { pause: false, restart: false, ..previous }
    }
}
