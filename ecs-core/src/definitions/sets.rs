//! Finding the lists in a value whose order means nothing, such as those of a `HashSet`.
//!
//! serde writes a set as it writes a `Vec`. So the type is asked: it is given its own value, with the
//! lists forwards and backwards, and a list that comes back in another order is a set.

use super::image::{Order, image_in};
use crate::base::hash::{combine, name_key};
use crate::base::order;
use crate::reflect::digest::digest;
use crate::reflect::tree::{Form, Tree};
use ecs_format::node::Node;
use std::collections::{BTreeSet, HashMap};

/// A `HashSet` of two keeps their order by chance half of the time.
const TRIALS: usize = 40;

/// The places of the sets in a type. The items of a list, or of a map, all have one place.
#[derive(Clone, Default)]
pub(super) struct Sets(BTreeSet<u64>);

/// Each value that is directly in `tree`, with its place, given that of `tree`.
pub(super) fn insides(tree: &Tree, place: u64) -> Vec<(&Tree, u64)> {
    let at = |step: u64| combine(place, step);
    match &tree.form {
        Form::Option(Some(inner)) => vec![(inner, at(0))],
        Form::List(items) => items.iter().map(|item| (item, at(0))).collect(),
        Form::Tuple(items) => items.iter().zip((0..).map(at)).collect(),
        Form::Map(entries) => {
            entries.iter().flat_map(|(key, item)| [(key, at(0)), (item, at(1))]).collect()
        }
        Form::Struct(fields) => fields.iter().map(|it| (&it.1, at(name_key(it.0)))).collect(),
        Form::Variant(name, Some(data)) => vec![(data, at(name_key(name)))],
        _ => Vec::new(),
    }
}

/// A hash of `tree` in which the order of no list or map counts.
pub(super) fn loose_hash(tree: &Tree) -> u64 {
    let inner = insides(tree, 0).into_iter().map(|(inner, at)| combine(at, loose_hash(inner)));
    match &tree.form {
        Form::Bool(it) => digest(it),
        Form::Int(it) => digest(it),
        Form::Huge(it) => digest(it),
        Form::F32(it) => digest(it),
        Form::F64(it) => digest(it),
        Form::Char(it) => digest(it),
        Form::Text(it) => digest(it),
        Form::Bytes(it) => digest(it),
        Form::Variant(name, None) => digest(name),
        Form::Map(_) => {
            let hashes: Vec<_> = inner.collect();
            hashes.chunks(2).map(|entry| combine(entry[0], entry[1])).fold(0, u64::wrapping_add)
        }
        _ => inner.fold(0, u64::wrapping_add),
    }
}

impl Sets {
    /// Those of the value `tree`. `round_trip` has its type read an image, and gives the result.
    pub(super) fn of(tree: &Tree, round_trip: &dyn Fn(&Node) -> Option<Tree>) -> Self {
        let mut sets = Self::default();
        for order in [Order::Reversed, Order::AsItIs].iter().cycle().take(TRIALS) {
            if !sets.has_doubt(tree, 0) {
                break;
            }
            if let Some(read) = round_trip(&image_in(tree, *order)) {
                sets.learn(tree, &read, 0, matches!(order, Order::Reversed));
            }
        }
        sets
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn has(&self, place: u64) -> bool {
        self.0.contains(&place)
    }

    pub(super) fn with(&self, other: &Self) -> Self {
        Self(order::tree_of(self.0.iter().chain(&other.0).copied()))
    }

    /// Whether `tree` has a list whose order is not known to mean nothing.
    fn has_doubt(&self, tree: &Tree, place: u64) -> bool {
        matches!(&tree.form, Form::List(items) if items.len() > 1 && !self.has(place))
            || insides(tree, place).into_iter().any(|(inner, at)| self.has_doubt(inner, at))
    }

    /// `read` is what the type made of `given`, whose lists it got in reverse if `was_reversed`.
    fn learn(&mut self, given: &Tree, read: &Tree, place: u64, was_reversed: bool) {
        let keyed =
            |tree| insides(tree, place).into_iter().map(|it| ((it.1, loose_hash(it.0)), it.0));
        let (mut fed, got): (Vec<_>, Vec<_>) = (keyed(given).collect(), keyed(read).collect());
        if matches!(given.form, Form::List(_)) && loose_hash(given) == loose_hash(read) {
            if was_reversed {
                fed.reverse();
            }
            if fed.iter().zip(&got).any(|(fed, got)| fed.0 != got.0) {
                self.0.insert(place);
            }
        }
        let mut twins = HashMap::new();
        // Of items that differ only in order, nobody can tell which has become which.
        for (key, inner) in got {
            twins.entry(key).and_modify(|twin| *twin = None).or_insert(Some(inner));
        }
        for (key, inner) in fed {
            if let Some(Some(twin)) = twins.get(&key) {
                self.learn(inner, twin, key.0, was_reversed);
            }
        }
    }
}
