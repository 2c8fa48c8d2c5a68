//! What went wrong in scripts, kept for the host. It is no part of a world's state.

use super::library::{Function, Script};
use super::stored;
use super::value::Text;
use crate::base::dropped::{DropReason, Dropped};
use crate::base::entity::Entity;
use crate::base::error::RunawayLink;
use rhai::Position;
use std::collections::{BTreeMap, VecDeque};
use std::fmt;

/// Calls of a script that failed at one place.
///
/// None of them changed the world or made a request. `Display` writes it on one line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScriptError {
    /// The script Behavior, or the script Attribute whose guard failed.
    pub script: String,
    /// The function that the world called, such as `update`.
    pub function: String,
    /// The script's path.
    pub file: String,
    /// The line, counted from 1. For a wrong value that is found only once the function has
    /// returned, it is the function's first line.
    pub line: usize,
    /// The entity of the first call.
    pub entity: Entity,
    /// The cause of the first call's failure.
    pub message: String,
    /// How many calls failed here.
    pub count: u64,
}

impl fmt::Display for ScriptError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { script, function, file, line, entity, message, count } = self;
        write!(
            f,
            "{file}:{line}: `{function}` of `{script}` failed on entity {entity}: {message}"
        )?;
        if *count > 1 { write!(f, " ({count} times)") } else { Ok(()) }
    }
}

impl std::error::Error for ScriptError {}

/// One failed call.
pub(super) struct Failure(Box<(ScriptError, Position, bool)>);

impl Failure {
    /// A script can throw any text.
    const MESSAGE_CHARS: usize = 500;

    /// It has `stalled` if it ran out of operations.
    #[cold]
    pub(super) fn new(
        script: &Script,
        function: &Function,
        at: Position,
        message: String,
        stalled: bool,
    ) -> Self {
        let at = if at.is_none() { function.at } else { at };
        let printable = |letter: char| if letter.is_control() { ' ' } else { letter };
        let error = ScriptError {
            script: script.name.to_string(),
            function: function.name.clone(),
            file: script.path.clone(),
            line: at.line().unwrap_or(1),
            entity: Entity::DEAD,
            message: message.chars().take(Self::MESSAGE_CHARS).map(printable).collect(),
            count: 0,
        };
        // An endless loop is cut wherever the count happens to run out.
        Self(Box::new((error, if stalled { Position::NONE } else { at }, stalled)))
    }

    pub(super) fn stalled(&self) -> bool {
        self.0.2
    }

    /// In words, for one who gave the guard a value.
    pub(super) fn in_guard(&self) -> String {
        let ScriptError { script, file, line, message, .. } = &self.0.0;
        format!("the guard of `{script}` failed at {file}:{line}: {message}")
    }
}

#[derive(Default)]
pub(super) struct Log {
    /// In the order of their first calls, each with its place. Places are finite, so this is too.
    errors: Vec<(ScriptError, Position)>,
    /// The same since the scripts were loaded, whether or not the host has taken them.
    history: Vec<(ScriptError, Position)>,
    /// The last events that scripts posted, each after its poster.
    trail: VecDeque<(Text, Text)>,
    /// The removals of script Attributes that were refused: by sender, Behavior and Attribute.
    refused: BTreeMap<(Text, String, String), u64>,
}

impl Log {
    const TRAIL: usize = 32;

    pub(super) fn note(&mut self, failure: &Failure, entity: Entity) {
        let (error, at, _) = &*failure.0;
        let same = |(other, place): &&mut (ScriptError, Position)| {
            place == at && other.script == error.script && other.function == error.function
        };
        let first = || (ScriptError { entity, count: 1, ..error.clone() }, *at);
        #[cfg(feature = "tracing")]
        if !self.errors.iter_mut().any(|it| same(&it)) {
            tracing::warn!("{}", first().0);
        }
        for list in [&mut self.errors, &mut self.history] {
            match list.iter_mut().find(same) {
                Some((earlier, _)) => earlier.count += 1,
                None => list.push(first()),
            }
        }
    }

    pub(super) fn history(&self) -> impl Iterator<Item = &ScriptError> {
        self.history.iter().map(|it| &it.0)
    }

    pub(super) fn forget_history(&mut self) {
        self.history.clear();
    }

    pub(super) fn take_errors(&mut self) -> Vec<ScriptError> {
        self.errors.drain(..).map(|(error, _)| error).collect()
    }

    pub(super) fn trace(&mut self, script: &Text, event: &Text) {
        if self.trail.len() == Self::TRAIL {
            self.trail.pop_front();
        }
        self.trail.push_back((script.clone(), event.clone()));
    }

    /// The queue knows all scripts as one sender, and their events as two types. This puts their own
    /// names in the `links` of a chain that has just been cut.
    pub(super) fn name(&self, links: Vec<RunawayLink>) -> Vec<RunawayLink> {
        let mut named = Vec::new();
        for link in &links {
            let is_own = matches!(&*link.request, "ScriptRequest" | "ScriptGameEvent");
            let fits = |event: &Text| match is_own {
                true => links.iter().all(|link| *link.request != **event),
                false => *link.request == **event,
            };
            let from_script = link.sender.as_deref() == Some(stored::NAME);
            let posts = self.trail.iter().filter(|(_, event)| from_script && fits(event));
            let mut posts: Vec<_> = posts
                .map(|(script, event)| RunawayLink {
                    sender: Some(script.to_string()),
                    request: event.to_string(),
                })
                .collect();
            if posts.is_empty() {
                posts.push(link.clone());
            }
            for post in posts {
                if !named.contains(&post) {
                    named.push(post);
                }
            }
        }
        named
    }

    pub(super) fn refuse(&mut self, sender: &Text, behavior: String, attribute: String) {
        *self.refused.entry((sender.clone(), behavior, attribute)).or_default() += 1;
    }

    pub(super) fn dropped(&self) -> impl Iterator<Item = Dropped> {
        self.refused.iter().map(|((sender, behavior, attribute), &count)| Dropped {
            sender: Some(sender.to_string()),
            request: format!("remove {attribute}"),
            reason: DropReason::Requires {
                behavior: behavior.clone(),
                attribute: attribute.clone(),
            },
            count,
            last: None,
        })
    }

    pub(super) fn clear_dropped(&mut self) {
        self.refused.clear();
    }
}
