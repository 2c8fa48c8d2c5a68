//! What a spawn or an apply asks for besides its parts.

use crate::base::entity::Entity;
use smallvec::SmallVec;

/// An Attribute or a Behavior.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Part {
    /// The index of its type.
    Listed(u32),
    /// The hash of the name of one that an extension keeps, such as a script.
    Foreign(u64),
}

pub(crate) type PartList = SmallVec<[Part; 4]>;

/// A state of a machine.
#[derive(Clone, PartialEq)]
pub(crate) struct StateOutline {
    /// The Attribute that names the machine.
    pub(crate) machine: Part,
    pub(crate) parts: PartList,
    pub(crate) requires: PartList,
}

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Terms {
    /// Whose child a new entity becomes.
    pub(crate) parent: Option<Entity>,
    /// The states that it enters.
    pub(crate) states: Vec<StateOutline>,
    /// With those, the foreign parts that it brings.
    pub(crate) foreign: Vec<Part>,
    /// The key of its definition, if that names members of its own family.
    pub(crate) family: Option<u64>,
}

impl Terms {
    pub(crate) const NONE: &Self =
        &Self { parent: None, states: Vec::new(), foreign: Vec::new(), family: None };

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.parent.is_none() && self.states.is_empty() && self.family.is_none()
    }

    pub(super) fn encode(&self, words: &mut Vec<u64>) {
        let Self { parent, states, foreign, family } = self;
        let list = |words: &mut Vec<u64>, parts: &[Part]| {
            words.push(parts.len() as u64);
            words.extend(parts.iter().flat_map(|part| part.words()));
        };
        words.extend([parent.map_or(0, Entity::to_bits), states.len() as u64]);
        for StateOutline { machine, parts, requires } in states {
            words.extend(machine.words());
            list(words, parts);
            list(words, requires);
        }
        list(words, foreign);
        words.extend([family.is_some().into(), family.unwrap_or(0)]);
    }

    pub(super) fn decode(word: &mut dyn FnMut() -> u64) -> Self {
        fn list<L: FromIterator<Part>>(word: &mut dyn FnMut() -> u64) -> L {
            (0..word()).map(|_| Part::decode(word)).collect()
        }

        let parent = Entity::from_bits(word());
        let states = (0..word()).map(|_| StateOutline {
            machine: Part::decode(word),
            parts: list(word),
            requires: list(word),
        });
        let (states, foreign) = (states.collect(), list(word));
        let (has_family, family) = (word() != 0, word());
        Self { parent, states, foreign, family: has_family.then_some(family) }
    }

    /// The same without the listed types that are not `kept`, and without their machines.
    pub(crate) fn retain(&mut self, kept: &dyn Fn(u32) -> bool) {
        self.states.retain_mut(|state| state.retain(kept));
    }
}

impl StateOutline {
    /// Leaves out the listed types that are not `kept`. Returns whether its machine is.
    pub(crate) fn retain(&mut self, kept: &dyn Fn(u32) -> bool) -> bool {
        self.parts.retain(|part| part.is(kept));
        self.requires.retain(|part| part.is(kept));
        self.machine.is(kept)
    }
}

impl Part {
    /// Whether it is foreign, or a listed type that is `kept`.
    pub(crate) fn is(self, kept: &dyn Fn(u32) -> bool) -> bool {
        !matches!(self, Self::Listed(index) if !kept(index))
    }

    pub(super) fn words(self) -> [u64; 2] {
        match self {
            Self::Listed(index) => [0, index.into()],
            Self::Foreign(key) => [1, key],
        }
    }

    pub(super) fn decode(word: &mut dyn FnMut() -> u64) -> Self {
        if word() == 0 { Self::Listed(word() as u32) } else { Self::Foreign(word()) }
    }
}
