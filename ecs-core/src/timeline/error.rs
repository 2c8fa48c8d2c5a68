//! What going back and asking why can fail with.

use std::fmt;

/// Why a [`Timeline`](super::Timeline) could not go to a step, or answer a question.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TimelineError {
    /// The step is past the end.
    #[non_exhaustive]
    PastEnd {
        /// The step that was asked for.
        step: u64,
        /// How many there are.
        steps: u64,
    },
    /// Played again, the steps have given another world.
    #[non_exhaustive]
    Diverged {
        /// The first step after which the world is known to differ.
        step: u64,
        /// The last one after which it is known to be the same.
        agreed: u64,
        /// Whether the recording was made with other definitions or scripts.
        other_content: bool,
    },
    /// The question is about something that has not happened, or is not recorded. This says what.
    #[non_exhaustive]
    Unanswerable {
        /// Why, in words.
        cause: String,
    },
}

impl fmt::Display for TimelineError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::PastEnd { step, steps } => {
                write!(f, "there is no step {step}, since only {steps} are recorded")
            }
            Self::Diverged { step, agreed, other_content } => {
                match agreed + 1 {
                    first if first >= step => write!(f, "the replay diverges at step {step}")?,
                    first => {
                        write!(f, "the replay diverges at one of the steps {first} to {step}")?
                    }
                }
                f.write_str(match other_content {
                    true => "; it was recorded with other definitions or scripts",
                    false => "; the game's code has changed, or depends on more than its world and its input",
                })
            }
            Self::Unanswerable { ref cause } => f.write_str(cause),
        }
    }
}

impl std::error::Error for TimelineError {}
