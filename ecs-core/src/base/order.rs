//! Sorting for code that is not hot.

use std::cmp::Ordering;

/// As `slice::sort_by`, whose thousands of lines are compiled anew for each call. This shares one.
pub(crate) fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    let mut sources = sorted_places(items.len(), &|a, b| compare(&items[a], &items[b]));
    for at in 0..items.len() {
        // An item that has been swapped away from an earlier place is where that place points.
        let mut source = sources[at];
        while source < at {
            source = sources[source];
        }
        sources[at] = source;
        items.swap(at, source);
    }
}

pub(crate) fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    sort_by(items, |a, b| key(a).cmp(&key(b)));
}

pub(crate) fn sort<T: Ord>(items: &mut [T]) {
    sort_by(items, T::cmp);
}

/// As `collect` into a `BTreeMap` or a `BTreeSet`, which compiles a sort for each call.
pub(crate) fn tree_of<T, C: Default + Extend<T>>(items: impl IntoIterator<Item = T>) -> C {
    let mut tree = C::default();
    tree.extend(items);
    tree
}

#[inline(never)]
fn sorted_places(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut places: Vec<_> = (0..count).collect();
    places.sort_by(|&a, &b| compare(a, b));
    places
}

#[cfg(test)]
mod tests {
    use crate::base::random::Random;

    #[test]
    fn it_sorts_as_the_standard_library_does() {
        let mut random = Random::new(1);
        for count in (0..60).chain([1000]) {
            let mut ours: Vec<(u8, usize)> =
                (0..count).map(|at| (random.range(0..9), at)).collect();
            let mut theirs = ours.clone();
            super::sort_by_key(&mut ours, |item| item.0);
            theirs.sort_by_key(|item| item.0);
            assert_eq!(ours, theirs);
        }
    }
}
