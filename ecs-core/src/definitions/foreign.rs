//! Attributes and Behaviors that are not compiled in, but come from other files of the same load.

use super::input::Input;
use super::part::Filled;
use crate::Role;
use crate::world::schema::Schema;
use crate::world::state::State;
use ecs_format::file::File;
use ecs_format::problem::{Place, Problems};

/// What the checks of a load know about a type.
pub(crate) struct Kind {
    pub(crate) name: String,
    pub(crate) role: Role,
    /// Where a file declares it.
    pub(crate) place: Option<Place>,
    /// The Attributes that a Behavior cannot be attached without.
    pub(crate) requires: Vec<String>,
    /// What a Behavior declares under each key of `outline::USES`.
    pub(crate) uses: [Vec<String>; 8],
}

/// Compiles a load's scripts, each of which comes with its number among the load's files.
pub(crate) type Dialect<W> = fn(&[(u32, &File)], &mut Problems) -> Box<dyn Foreign<W>>;

/// The types that one load's scripts declare.
pub(crate) trait Foreign<W: Schema> {
    fn kinds(&self) -> Vec<Kind>;

    /// The listed type that holds an entity's foreign parts.
    fn carrier(&self) -> u32;

    /// The values of listed types that carry one entity's foreign `parts`, which are given by their
    /// places in `kinds`. It is not called for an entity that has none.
    fn build(&self, parts: &[(usize, Input<'_>)]) -> Vec<Filled<W>>;

    /// The definitions that the scripts name, for the load to check.
    fn mentions(&self) -> Vec<(Place, String)> {
        Vec::new()
    }

    /// Runs once the whole load is known to be sound, before living entities are updated. Returns the
    /// names of the types that are new or edited.
    fn install(&self, state: &mut State<W>) -> Vec<String>;
}
