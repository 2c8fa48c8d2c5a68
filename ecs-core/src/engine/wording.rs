//! Types and requests in words, for errors, traces and the blueprint.

use super::notices::Happening;
use super::registry::{Entry, Registry};
use super::wiring::TypeName;
use crate::base::dropped::{DropReason, Refusal, Unmet};
use crate::base::facts::Sort;
use crate::mail::request::{Action, Op};

impl Registry {
    #[cold]
    pub(crate) fn name(&self, index: u32) -> String {
        self.entry(index).name.to_owned()
    }

    /// The names of the Behavior and the Attribute.
    #[cold]
    pub(crate) fn names(&self, unmet: Unmet) -> (String, String) {
        (self.name(unmet.behavior), self.name(unmet.attribute))
    }

    /// The name of a request's sender, or `None` for the host.
    pub(crate) fn sender_name(&self, sender: u32) -> Option<String> {
        self.entries.get(sender as usize).map(|entry| entry.name.to_owned())
    }

    /// A request in words.
    pub(crate) fn describe(&self, op: Op) -> String {
        let subject = || self.entry(op.subject());
        match op.action() {
            Action::Event => subject().name.to_owned(),
            Action::Changed => format!("Changed<{}>", subject().name),
            Action::Insert => format!("insert {}", subject().name),
            Action::Remove if subject().sort == Sort::Behavior => {
                format!("detach {}", subject().name)
            }
            Action::Remove => format!("remove {}", subject().name),
            Action::Spawn => "spawn".to_owned(),
            Action::Apply | Action::Undefined => "apply".to_owned(),
            Action::Despawn => "despawn".to_owned(),
            Action::SetParent => "set parent".to_owned(),
            Action::StartTimer => format!("start a timer for {}", subject().name),
            Action::CancelTimer => "cancel a timer".to_owned(),
            Action::Repeat => "repeat a timer".to_owned(),
            Action::Bind => "bind a timer".to_owned(),
            Action::SwitchOn => "switch on".to_owned(),
            Action::SwitchOff => "switch off".to_owned(),
            Action::Link => format!("link {}", subject().name),
            Action::Unlink => format!("unlink {}", subject().name),
        }
    }

    /// The name of a built-in event, such as `Added<Health>`.
    pub(crate) fn describe_notice(&self, happening: Happening, about: Option<u32>) -> String {
        match about {
            Some(index) => format!("{happening:?}<{}>", self.entry(index).name),
            None => format!("{happening:?}"),
        }
    }

    /// Tells `Stock<farm::Food>` from `Stock<shop::Food>`.
    pub(super) fn set_saved_names_apart(&mut self) {
        for at in 0..self.entries.len() {
            let own = &self.entries[at];
            let is_twin = |it: &&Entry| it.name == own.name && !std::ptr::eq(*it, own);
            if own.spelling.full.is_none() {
                continue;
            }
            let twins: Vec<_> = self.entries.iter().filter(is_twin).collect();
            let is_free =
                |name: &String| twins.iter().all(|it| it.longer_names().all(|it| it != *name));
            let longer = own.longer_names().filter(|_| !twins.is_empty()).find(is_free);
            if let Some(name) = longer {
                self.entries[at].saved_name = name.leak();
            }
        }
    }

    pub(crate) fn explain(&self, refusal: Refusal) -> DropReason {
        match refusal {
            Refusal::Dead => DropReason::Dead,
            Refusal::Requires(unmet) => {
                let (behavior, attribute) = self.names(unmet);
                DropReason::Requires { behavior, attribute }
            }
            Refusal::Cycle => DropReason::Cycle,
            Refusal::Cut => DropReason::Runaway,
            Refusal::Undefined => DropReason::Undefined,
            Refusal::Off => DropReason::SwitchedOff,
            Refusal::Overdue => DropReason::Overdue,
            Refusal::SameEnds => DropReason::SameEnds,
            Refusal::Taken => DropReason::Taken,
        }
    }
}

impl Entry {
    /// Its name with ever more of the paths of its generic arguments, if it has any.
    pub(crate) fn longer_names(&self) -> impl Iterator<Item = String> {
        let (stem, full) = (self.spelling.stem, self.spelling.full.map_or("", |full| full()));
        (1..=full.matches("::").count()).map(move |modules| with_arguments(stem, full, modules))
    }
}

/// A type's name with its generic arguments, and no module paths: `Cooldown<Fire>`.
pub(super) fn stable_name(TypeName { stem, full }: TypeName) -> &'static str {
    full.map_or(stem, |full| with_arguments(stem, full(), 0).leak())
}

/// `name`, followed by the generic arguments that end `full`, each with the last `modules` of its path.
fn with_arguments(name: &str, full: &str, modules: usize) -> String {
    let mut depth = 0;
    let opening = full.rmatch_indices(['<', '>']).find(|&(at, bracket)| {
        if bracket == "<" {
            depth -= 1;
        } else if !full[..at].ends_with('-') {
            depth += 1;
        }
        depth == 0
    });
    let is_in_path = |c: char| c.is_alphanumeric() || matches!(c, '_' | '{' | '}' | ':');
    let mut short = name.to_owned();
    for piece in opening.map_or("", |(at, _)| &full[at..]).split_inclusive(|c| !is_in_path(c)) {
        let start = piece.rmatch_indices("::").nth(modules).map_or(0, |(at, _)| at + 2);
        short.push_str(&piece[start..]);
    }
    short
}

#[cfg(test)]
mod tests {
    use super::with_arguments;

    #[test]
    fn generic_arguments_lose_their_paths() {
        for (full, short) in [
            ("game::Pool<game::kinds::Fire>", "Pool<Fire>"),
            ("game::Pool<alloc::vec::Vec<(u8, game::Ice)>, 3>", "Pool<Vec<(u8, Ice)>, 3>"),
            ("game::run<u8>::Pool<game::main::{{closure}}::Fire>", "Pool<Fire>"),
            ("game::Pool<fn(game::Fire) -> u8>", "Pool<fn(Fire) -> u8>"),
        ] {
            assert_eq!(with_arguments("Pool", full, 0), short);
        }
        assert_eq!(with_arguments("Pool", "a::Pool<a::b::C, u8, a::D>", 1), "Pool<b::C, u8, a::D>");
    }
}
