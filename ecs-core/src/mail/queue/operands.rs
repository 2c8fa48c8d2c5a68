//! How the operands of each sort of request lie in the queue's words, or in its header's flags.

use super::RequestQueue;
use crate::base::entity::Entity;
use crate::mail::request::{Action, Header, Op, Origin, Parts, Recipe, Request, Task};
use crate::mail::terms::{Part, Terms};
use crate::mail::timers::Timer;

/// The flag of a spawn or an apply whose parts are followed by [`Terms`].
const HAS_TERMS: u32 = 1;
/// In the place of that flag, the numbers from this on name the recipes. Such a request has no words.
const FIRST_RECIPE: u32 = 2;

/// Where the words of an unfinished spawn or apply start.
pub(crate) struct BuildStart(usize);

/// Writing them.
impl RequestQueue {
    /// Starts a spawn or an apply with `parts`. No other request may be made until it is finished.
    #[inline(always)]
    pub(crate) fn start_build(&mut self, parts: &[u32]) -> BuildStart {
        let start = BuildStart(self.words.fresh.len());
        self.words.fresh.push(0);
        self.words.fresh.extend(parts.iter().map(|&part| u64::from(part)));
        start
    }

    #[inline(always)]
    pub(crate) fn add_part(&mut self, index: u32) {
        self.words.fresh.push(index.into());
    }

    #[inline(always)]
    pub(crate) fn finish_build(
        &mut self,
        start: BuildStart,
        applies: bool,
        to: Entity,
        by: Origin,
        terms: &Terms,
    ) {
        self.words.fresh[start.0] = (self.words.fresh.len() - start.0 - 1) as u64;
        let mut flags = 0;
        if !terms.is_empty() {
            terms.encode(&mut self.words.fresh);
            flags = HAS_TERMS;
        }
        self.push_build(flags, applies, to, by);
    }

    /// Pushes a spawn or an apply of the recipe `number`, without terms.
    #[inline(always)]
    pub(crate) fn push_recipe(&mut self, number: u32, applies: bool, to: Entity, by: Origin) {
        self.push_build(FIRST_RECIPE + number, applies, to, by);
    }

    #[inline(always)]
    fn push_build(&mut self, flags: u32, applies: bool, to: Entity, by: Origin) {
        let op = Op::new(if applies { Action::Apply } else { Action::Spawn }, flags);
        self.push_header(Header { op, target: Some(to), origin: by });
    }

    /// Pushes the start of a timer.
    #[inline]
    pub(crate) fn push_timer(&mut self, header: Header, timer: Timer, due: f64) {
        self.words.fresh.extend([timer.0[0], timer.0[1], due.to_bits()]);
        self.push_header(header);
    }

    pub(crate) fn push(&mut self, request: &Request) {
        let words = &mut self.words.fresh;
        match &request.task {
            task @ (Task::Spawn(parts, terms) | Task::Apply(parts, terms)) => {
                let (start, applies) = (self.start_build(parts), matches!(task, Task::Apply(..)));
                let to = request.target.unwrap_or(Entity::DEAD);
                return self.finish_build(start, applies, to, request.origin, terms);
            }
            Task::Repeat { timer, start, period } => {
                words.extend([timer.0[0], timer.0[1], start.to_bits(), period.to_bits().into()]);
            }
            Task::Bind { timer, owner, departures } => {
                words.extend(timer.0.into_iter().chain(owner.words()).chain([*departures]));
                self.binds += 1;
            }
            Task::Link { to, .. } => words.push(to.to_bits()),
            Task::Unlink { from, .. } => words.push(from.map_or(0, Entity::to_bits)),
            Task::SetParent(parent) => words.push(parent.map_or(0, Entity::to_bits)),
            &Task::StartTimer { timer, due, .. } => {
                return self.push_timer(request.header(), timer, due);
            }
            Task::CancelTimer(timer) => words.extend(timer.0),
            Task::Event(_)
            | Task::Changed(_)
            | Task::Insert(_)
            | Task::Remove(_)
            | Task::Despawn
            | Task::Switch(_)
            | Task::Undefined => {}
        }
        self.push_header(request.header());
    }
}

/// The recipe that the spawn or apply `op` names.
#[inline(always)]
fn recipe_of(op: Op, recipes: &[Recipe]) -> Option<&Recipe> {
    recipes.get(op.subject().wrapping_sub(FIRST_RECIPE) as usize)
}

/// The request that `header` starts, with its operands from `word`.
#[inline]
pub(super) fn decode(
    Header { op, target, origin }: Header,
    recipes: &[Recipe],
    mut word: impl FnMut() -> u64,
) -> Request {
    let subject = op.subject();
    let mut build = |task: fn(Parts, Terms) -> Task| {
        if let Some(recipe) = recipe_of(op, recipes) {
            return task(Parts::from_slice(&recipe.parts), Terms::default());
        }
        let parts = (0..word()).map(|_| word() as u32).collect();
        task(parts, if subject == HAS_TERMS { Terms::decode(&mut word) } else { Terms::default() })
    };
    let task = match op.action() {
        Action::Event => Task::Event(subject),
        Action::Changed => Task::Changed(subject),
        Action::Insert => Task::Insert(subject),
        Action::Remove => Task::Remove(subject),
        Action::Spawn => build(Task::Spawn),
        Action::Apply => build(Task::Apply),
        Action::Despawn => Task::Despawn,
        Action::SetParent => Task::SetParent(Entity::from_bits(word())),
        Action::StartTimer => {
            let timer = Timer([word(), word()]);
            Task::StartTimer { event: subject, timer, due: f64::from_bits(word()) }
        }
        Action::CancelTimer => Task::CancelTimer(Timer([word(), word()])),
        Action::Undefined => Task::Undefined,
        Action::Repeat => {
            let (timer, start) = (Timer([word(), word()]), f64::from_bits(word()));
            Task::Repeat { timer, start, period: f32::from_bits(word() as u32) }
        }
        Action::Bind => {
            let (timer, owner) = (Timer([word(), word()]), Part::decode(&mut word));
            Task::Bind { timer, owner, departures: word() }
        }
        Action::SwitchOn => Task::Switch(true),
        Action::SwitchOff => Task::Switch(false),
        Action::Link => {
            Task::Link { relation: subject, to: Entity::from_bits(word()).unwrap_or(Entity::DEAD) }
        }
        Action::Unlink => Task::Unlink { relation: subject, from: Entity::from_bits(word()) },
    };
    Request { task, target, origin }
}

/// Reading them.
impl RequestQueue {
    /// Takes the first committed request. Its values stay, as the first of their types.
    #[inline]
    pub(crate) fn pop(&mut self) -> Request {
        let header = self.headers.pop();
        self.binds -= usize::from(header.op.action() == Action::Bind);
        decode(header, self.recipes, || self.words.pop())
    }

    /// The recipe that `op` names, if any. It has to be a spawn or an apply.
    #[inline(always)]
    pub(crate) fn recipe(&self, op: Op) -> Option<&'static Recipe> {
        recipe_of(op, self.recipes)
    }

    /// `op` as it would be if its request listed its parts, as it does once it has been saved and loaded.
    pub(crate) fn without_recipe(op: Op) -> Op {
        let is_build = matches!(op.action(), Action::Spawn | Action::Apply);
        if is_build && !Self::has_terms(op) { op.plain() } else { op }
    }

    /// Whether the spawn or apply `op` has [`Terms`].
    #[inline(always)]
    pub(crate) fn has_terms(op: Op) -> bool {
        op.subject() == HAS_TERMS
    }

    /// As `pop`, for a spawn or an apply without terms, whose parts replace those in `parts`.
    #[inline(always)]
    pub(crate) fn pop_build(&mut self, parts: &mut Vec<u32>) -> Header {
        let header = self.headers.pop();
        parts.clear();
        if let Some(recipe) = self.recipe(header.op) {
            parts.extend_from_slice(&recipe.parts);
        } else {
            let (count, words) = (self.words.pop() as usize, &mut self.words.committed);
            parts.extend(words[words.len() - count..].iter().rev().map(|&part| part as u32));
            words.truncate(words.len() - count);
        }
        header
    }

    /// As `pop`, for the start of a timer. Returns that, and its end.
    #[inline(always)]
    pub(crate) fn pop_timer(&mut self) -> (Timer, f64) {
        self.headers.pop();
        (Timer([self.words.pop(), self.words.pop()]), f64::from_bits(self.words.pop()))
    }
}
