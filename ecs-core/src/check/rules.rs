//! The rules that constants check, and the words for breaking them.
//!
//! Each function is `#[track_caller]`, so that the error points at the user's tokens alone.

use crate::base::facts::{About, Facts, PartFacts, Sort};

/// Fails the constant that is being evaluated, with the pieces as its message.
#[track_caller]
pub(crate) const fn fail(pieces: &[&str]) -> ! {
    let mut buffer = [0; 1024];
    let (mut piece, mut end) = (0, 0);
    while piece < pieces.len() && end + pieces[piece].len() <= buffer.len() {
        let bytes = pieces[piece].as_bytes();
        buffer.split_at_mut(end).1.split_at_mut(bytes.len()).0.copy_from_slice(bytes);
        end += bytes.len();
        piece += 1;
    }
    match str::from_utf8(buffer.split_at(end).0) {
        Ok(message) => panic!("{}", message),
        Err(_) => unreachable!(),
    }
}

/// Fails with a message in which each `{}` stands for one of the arguments.
macro_rules! refuse {
    ($template:expr $(, $argument:expr)* $(,)?) => { fill_and_fail($template, &[$($argument),*]) };
}

#[track_caller]
const fn fill_and_fail(mut template: &str, arguments: &[&str]) -> ! {
    let (mut pieces, mut filled, mut at) = ([""; 17], 0, 0);
    while filled < arguments.len() {
        if template.as_bytes()[at] == b'{' {
            pieces[2 * filled] = template.split_at(at).0;
            pieces[2 * filled + 1] = arguments[filled];
            (template, filled, at) = (template.split_at(at + 2).1, filled + 1, 0);
        } else {
            at += 1;
        }
    }
    pieces[2 * filled] = template;
    fail(&pieces)
}

pub(crate) const fn noun(sort: Sort) -> &'static str {
    match sort {
        Sort::Attribute => "Attribute",
        Sort::Resource => "resource",
        Sort::Relation => "relation",
        Sort::Behavior => "Behavior",
        Sort::System => "System",
        Sort::LocalEvent => "local event",
        Sort::GameEvent => "game-level event",
        Sort::Lifecycle | Sort::Notice(_) => "built-in event",
        Sort::Changed(_) => "built-in event `Changed` of",
        Sort::Prefab => "prefab",
        Sort::Group => "group",
        Sort::World => "world",
        Sort::Door(_) | Sort::Unmarked => "unmarked type",
    }
}

/// A type's own name, or for an unmarked one the user's spelling.
const fn name_of(facts: Facts, spelt: &'static str) -> &'static str {
    if facts.name.is_empty() { spelt } else { facts.name }
}

/// A key whose entries are types.
#[derive(Clone, Copy)]
pub enum Key {
    Reads,
    Writes,
    Peeks,
    On,
    Intercepts,
    Posts,
    Spawns,
    Inserts,
    Links,
    Requires,
    State,
    Attributes,
    Resources,
    Relations,
    Events,
    Outputs,
    Schedule,
    Needs,
}

impl Key {
    /// Its spelling, and the macros of the types that it takes.
    const fn words(self) -> (&'static str, &'static str) {
        const DATA: &str = "`#[attribute]` or `#[resource]`";
        const ATTRIBUTES: &str = "`#[attribute]`";
        const EVENTS: &str = "`#[event]`";
        const RELATIONS: &str = "`#[relation]`";
        match self {
            Self::Links => ("links", RELATIONS),
            Self::Relations => ("relations", RELATIONS),
            Self::State => ("state", ATTRIBUTES),
            Self::Reads => ("reads", DATA),
            Self::Writes => ("writes", DATA),
            Self::Peeks => ("peeks", "`#[attribute]` or `#[relation]`"),
            Self::On => ("on", EVENTS),
            Self::Intercepts => ("intercepts", EVENTS),
            Self::Posts => ("posts", EVENTS),
            Self::Spawns => ("spawns", "`#[prefab]`"),
            Self::Inserts => ("inserts", ATTRIBUTES),
            Self::Requires => ("requires", ATTRIBUTES),
            Self::Attributes => ("attributes", ATTRIBUTES),
            Self::Resources => ("resources", "`#[resource]`"),
            Self::Events => ("events", EVENTS),
            Self::Outputs => ("outputs", EVENTS),
            Self::Schedule => ("schedule", "`#[behavior]` or `#[system]`"),
            Self::Needs => ("needs", "`#[attribute]`, `#[resource]`, `#[relation]` or `#[event]`"),
        }
    }

    const fn takes(self, sort: Sort) -> bool {
        let event = matches!(sort, Sort::LocalEvent | Sort::GameEvent);
        let data = matches!(sort, Sort::Attribute | Sort::Resource);
        match self {
            Self::Reads | Self::Writes => data,
            Self::Peeks => matches!(sort, Sort::Attribute | Sort::Relation),
            Self::Links | Self::Relations => matches!(sort, Sort::Relation),
            Self::Inserts | Self::Requires | Self::State | Self::Attributes => {
                matches!(sort, Sort::Attribute)
            }
            Self::On => {
                event || matches!(sort, Sort::Lifecycle | Sort::Notice(_) | Sort::Changed(_))
            }
            Self::Intercepts => event || matches!(sort, Sort::Changed(_)),
            Self::Posts | Self::Events | Self::Outputs => event,
            Self::Spawns => matches!(sort, Sort::Prefab),
            Self::Resources => matches!(sort, Sort::Resource),
            Self::Schedule => matches!(sort, Sort::Behavior | Sort::System),
            Self::Needs => data || event || matches!(sort, Sort::Relation),
        }
    }
}

const fn is_logic(facts: Facts) -> bool {
    matches!(facts.sort, Sort::Behavior | Sort::System)
}

#[track_caller]
const fn refuse_logic(owner: Facts, key: Key, entry: Facts) {
    let lists_logic =
        matches!(owner.sort, Sort::World | Sort::Group | Sort::Prefab | Sort::Unmarked);
    if is_logic(entry) && !lists_logic {
        let remedy = match (key, entry.sort) {
            (Key::Spawns | Key::Inserts, Sort::Behavior) => {
                "put it in a prefab, and name that in `spawns`"
            }
            _ => "share an Attribute or post an event instead",
        };
        let (noun, key) = (noun(entry.sort), key.words().0);
        refuse!("`{}` names the {} `{}` in `{}`; {}", owner.name, noun, entry.name, key, remedy);
    }
}

/// Checks one entry under `key`.
#[track_caller]
pub const fn entry(owner: Facts, key: Key, entry: Facts, spelt: &'static str, optional: bool) {
    refuse_logic(owner, key, entry);
    let (name, (key_name, marks)) = (name_of(entry, spelt), key.words());
    let lists = matches!(owner.sort, Sort::World | Sort::Group) && !matches!(key, Key::Needs);
    let remedy = match (owner.sort, key, entry.sort) {
        (_, _, Sort::Unmarked) => refuse!(
            "`{}` names `{}` in `{}`, but that type is not marked; put {} on its definition",
            owner.name,
            name,
            key_name,
            marks,
        ),
        (Sort::World | Sort::Group, Key::Schedule, Sort::Group) => {
            "include a group with `..` before its name"
        }
        (Sort::World | Sort::Group, _, Sort::Group) => {
            "include a group in `schedule`, with `..` before its name"
        }
        (
            Sort::World | Sort::Group,
            _,
            Sort::Lifecycle | Sort::Notice(_) | Sort::Changed(_) | Sort::Prefab,
        ) => "it needs no listing, so take it out",
        (_, Key::Posts, Sort::Lifecycle | Sort::Notice(_) | Sort::Changed(_)) => {
            "only the world posts built-in events"
        }
        (_, Key::Peeks, Sort::Resource) => "list a resource under `reads`",
        (Sort::System, Key::Peeks, Sort::Attribute) => {
            "a System's `reads` already shows it every entity, so use that"
        }
        (_, Key::Intercepts, Sort::Notice(_)) => "it cannot be cancelled, so list it under `on`",
        (Sort::Behavior | Sort::System, Key::Reads, Sort::Relation) => {
            "list a relation under `peeks`"
        }
        (Sort::Behavior | Sort::System, Key::Writes | Key::Inserts, Sort::Relation) => {
            "list a relation under `links`"
        }
        _ if !key.takes(entry.sort) => match entry.sort {
            Sort::Relation if lists => "move it to `relations`",
            Sort::Attribute if lists => "move it to `attributes`",
            Sort::Resource if lists => "move it to `resources`",
            Sort::LocalEvent | Sort::GameEvent if lists => "move it to `events`",
            Sort::Behavior | Sort::System if lists => "move it to `schedule`",
            _ => refuse!(
                "`{}` names the {} `{}` in `{}`, which takes types marked {}",
                owner.name,
                noun(entry.sort),
                name,
                key_name,
                marks,
            ),
        },
        (Sort::Attribute, _, Sort::Changed(_)) if entry.id != owner.id => {
            "an Attribute depends on no other, so move this handler into a `#[behavior]`"
        }
        (_, _, Sort::Resource) if optional => "a resource is always there, so drop the `Option`",
        (_, _, Sort::Changed(false)) => {
            "only a `watched` Attribute announces changes, so mark it `#[attribute(watched)]`"
        }
        (Sort::Attribute | Sort::System, _, Sort::Lifecycle) => {
            "only a Behavior is attached and detached"
        }
        (Sort::Attribute, _, Sort::Notice(_)) => {
            "an Attribute depends on nothing, so move this handler into a `#[behavior]`"
        }
        (_, _, Sort::Notice(Some(About::Attribute))) => "its argument has to be an Attribute",
        (_, _, Sort::Notice(Some(About::Relation))) => "its argument has to be a relation",
        (Sort::Attribute, Key::Posts, Sort::GameEvent) => {
            "an Attribute posts only local events, so post one and let a Behavior pass it on"
        }
        _ => return,
    };
    refuse!(
        "`{}` names the {} `{}` in `{}`; {}",
        owner.name,
        noun(entry.sort),
        name,
        key_name,
        remedy
    );
}

/// Checks what was found in a generic argument of an entry under `key`.
#[track_caller]
pub const fn argument(owner: Facts, key: Key, mut found: &[Facts]) {
    while let [first, rest @ ..] = found {
        if first.id != owner.id {
            refuse_logic(owner, key, *first);
        }
        found = rest;
    }
}

/// Checks that none was `found` of the impls that only a macro may write.
#[track_caller]
pub const fn by_hand(owner: Facts, mut found: &[Option<&str>]) {
    while let [first, rest @ ..] = found {
        if let Some(words) = first {
            refuse!("the {} `{}` has a hand-written {}", noun(owner.sort), owner.name, words);
        }
        found = rest;
    }
}

/// Checks that an entry of `reads` or `writes` is not the `same` type as another that is written.
#[track_caller]
pub const fn distinct(owner: Facts, same: bool, entry: Facts) {
    if same {
        refuse!(
            "`{}` has `{}` twice among its `reads` and `writes`; list it once, under `writes`, which also reads",
            owner.name,
            entry.name,
        );
    }
}

/// Checks that a field of a prefab is not the `same` instance of a generic type as another.
#[track_caller]
pub const fn instance(owner: Facts, same: bool, part: Facts) {
    if same && part.generic && !matches!(part.sort, Sort::Unmarked) {
        refuse!(
            "the prefab `{}` has the same instance of `{}` twice; take one out",
            owner.name,
            part.name
        );
    }
}

/// Checks an Attribute that is peeked at and, if `same`, also written.
#[track_caller]
pub const fn peeked_and_written(owner: Facts, same: bool, entry: Facts, is_clone: bool) {
    if same && !is_clone {
        refuse!(
            "`{}` peeks at `{}` and also writes it, so it needs a copy of the old values; derive `Clone` for `{}`",
            owner.name,
            entry.name,
            entry.name
        );
    }
}

/// Checks what was found in the type of a field: what it holds, and what the signature of a function
/// pointer or trait object in it mentions.
#[track_caller]
pub const fn field(
    owner: Facts,
    field: &'static str,
    unchecked: bool,
    found: &[Facts],
    mentioned: &[Facts],
    thread_safe: bool,
) {
    let mut at = 0;
    while at < found.len() + mentioned.len() {
        let is_held = at < found.len();
        let held = if is_held { found[at] } else { mentioned[at - found.len()] };
        let remedy = match (owner.sort, held.sort) {
            _ if held.id == owner.id || !(is_held || is_logic(held)) => "",
            (_, Sort::Behavior | Sort::System | Sort::Prefab | Sort::World) => {
                "keep an `Entity` or plain data instead, and share an Attribute or post an event"
            }
            // A lock can make one thread-safe, as in `Mutex<Receiver<T>>`.
            (_, Sort::Door(false)) if !(unchecked && thread_safe) => {
                "it hides changes from the world and is not thread-safe, so keep plain data"
            }
            _ if unchecked => "",
            (_, Sort::Door(true)) => {
                "it lets state change behind the world's back, so keep plain data, or mark the field `#[unchecked]`"
            }
            (Sort::Relation, Sort::Attribute) => {
                "a relation depends on nothing, so keep plain data, or mark the field `#[unchecked]` to keep a copy"
            }
            (Sort::Attribute, Sort::Attribute) => {
                "an Attribute depends on nothing, so give the entity both, or mark the field `#[unchecked]` to keep a copy"
            }
            _ => "",
        };
        if !remedy.is_empty() {
            let what = if let Sort::Door(_) = held.sort { "back door" } else { noun(held.sort) };
            refuse!(
                "the {} `{}` has the {} `{}` in {}; {}",
                noun(owner.sort),
                owner.name,
                what,
                held.name,
                field,
                remedy
            );
        }
        at += 1;
    }
    if !thread_safe {
        refuse!(
            "the {} `{}` has a type that is not `Send + Sync` in {}; keep it in the host, and store plain data or an index here",
            noun(owner.sort),
            owner.name,
            field
        );
    }
}

/// Checks one entry of a schedule, which has come up in it before if `again`.
#[track_caller]
pub const fn step(owner: Facts, step: Facts, does_something: bool, again: bool) {
    let noun = noun(step.sort);
    if matches!(step.sort, Sort::Behavior | Sort::System) && !does_something {
        refuse!(
            "`{}` schedules the {} `{}`, which would never run; write `impl Update for {}`, or give it `on` or `intercepts`",
            owner.name,
            noun,
            step.name,
            step.name
        );
    }
    if matches!(step.sort, Sort::Behavior) && again {
        refuse!(
            "`{}` lists the Behavior `{}` twice in one schedule; take one out, since only a System may run twice",
            owner.name,
            step.name
        );
    }
}

/// How many of the Attributes and Behaviors in `parts`, at any depth, are of the type `id`.
const fn count(parts: &[PartFacts], id: u64) -> usize {
    let (mut at, mut found) = (0, 0);
    while at < parts.len() {
        found += (parts[at].facts.id == id) as usize + count(parts[at].parts, id);
        at += 1;
    }
    found
}

const fn lists(list: &[Facts], id: u64) -> bool {
    let mut at = 0;
    while at < list.len() && list[at].id != id {
        at += 1;
    }
    at < list.len()
}

/// Checks that no type in `part` is also in `earlier` or `required`.
#[track_caller]
const fn refuse_repeats(owner: Facts, part: &PartFacts, earlier: &[PartFacts], required: &[Facts]) {
    // Instances of one generic type share an id. Spawning the prefab tells those apart.
    if !part.facts.generic && part.parts.is_empty() {
        if count(earlier, part.facts.id) != 0 {
            refuse!("the prefab `{}` has `{}` twice; take one out", owner.name, part.facts.name);
        }
        if lists(required, part.facts.id) {
            refuse!(
                "the prefab `{}` has `{}` and also `requires` it; take one out",
                owner.name,
                part.facts.name
            );
        }
    }
    let mut at = 0;
    while at < part.parts.len() {
        refuse_repeats(owner, &part.parts[at], earlier, required);
        at += 1;
    }
}

/// Checks that the Attribute which names the machine of a state is among its `parts`.
#[track_caller]
pub const fn machine(owner: Facts, parts: &[PartFacts], machine: Facts) {
    if matches!(machine.sort, Sort::Attribute) && count(parts, machine.id) == 0 {
        refuse!(
            "the prefab `{}` is a state of `{}`, which it lacks; add a field for it, so that other logic can tell the state",
            owner.name,
            machine.name
        );
    }
}

/// Checks the field `at` of a prefab with these `parts`, which `requires` these Attributes.
#[track_caller]
pub const fn part(
    owner: Facts,
    parts: &[PartFacts],
    required: &[Facts],
    at: usize,
    spelt: &'static str,
) {
    let part = &parts[at];
    if !matches!(part.facts.sort, Sort::Attribute | Sort::Behavior | Sort::Prefab) {
        refuse!(
            "the prefab `{}` has the {} `{}` in a field; its fields are Attributes, Behaviors and other prefabs",
            owner.name,
            noun(part.facts.sort),
            name_of(part.facts, spelt)
        );
    }
    refuse_repeats(owner, part, parts.split_at(at).0, required);
    let mut need = 0;
    while need < part.needs.len() {
        let Facts { name, id, sort, .. } = part.needs[need];
        if matches!(sort, Sort::Attribute) && count(parts, id) == 0 && !lists(required, id) {
            refuse!(
                "`{}` requires `{}`, which the prefab `{}` lacks; add a field for it, or leave it to the target with `#[prefab(requires = {})]`",
                part.facts.name,
                name,
                owner.name,
                name
            );
        }
        need += 1;
    }
}
