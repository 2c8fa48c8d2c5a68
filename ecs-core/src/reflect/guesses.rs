//! Trying the meanings of ambiguous RON in turn.
//!
//! Inside a tagged, untagged or flattened type, serde reads a value before it knows its type. There
//! `(5)` may be a newtype or an array of one, and `None` an empty option or the name of a variant.

use std::collections::VecDeque;

/// How often one value is read again.
const MOST_TRIES: usize = 256;

/// The meanings for the readings of one value. The first takes the likeliest everywhere, and later
/// ones differ from that in ever more places.
#[derive(Default)]
pub(crate) struct Guesses {
    /// The ambiguous places that have been met, each with how many meanings it has.
    places: Vec<(u64, u8)>,
    /// Where this reading differs from the first: positions in `places`, ascending, with meanings.
    current: Vec<(usize, u8)>,
    untried: VecDeque<Vec<(usize, u8)>>,
    tries: usize,
}

impl Guesses {
    /// Which of its `meanings` the text at `place` has in this reading.
    pub(crate) fn pick(&mut self, place: u64, meanings: u8) -> u8 {
        let known = self.places.iter().position(|&known| known == (place, meanings));
        if known.is_none() && self.places.len() < MOST_TRIES {
            self.places.push((place, meanings));
        }
        self.current.iter().find(|guess| Some(guess.0) == known).map_or(0, |guess| guess.1)
    }

    /// Moves on to the next reading, after one that failed. Returns whether there is one.
    pub(crate) fn next(&mut self) -> bool {
        let first = self.current.last().map_or(0, |guess| guess.0 + 1);
        let others = self.places.iter().enumerate().skip(first);
        let others = others.flat_map(|(at, place)| (1..place.1).map(move |meaning| (at, meaning)));
        let room = MOST_TRIES - self.tries - self.untried.len();
        self.untried.extend(others.take(room).map(|guess| [&self.current[..], &[guess]].concat()));
        let Some(next) = self.untried.pop_front() else { return false };
        (self.current, self.tries) = (next, self.tries + 1);
        true
    }

    /// Starts afresh, for another value.
    pub(crate) fn clear(&mut self) {
        self.places.clear();
        self.current.clear();
        self.untried.clear();
        self.tries = 0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn readings(meanings: &[u8]) -> Vec<Vec<u8>> {
        let (mut guesses, mut all) = (Guesses::default(), Vec::new());
        loop {
            all.push((0..).zip(meanings).map(|(place, &n)| guesses.pick(place, n)).collect());
            if !guesses.next() {
                return all;
            }
        }
    }

    #[test]
    fn each_reading_comes_once_and_the_likeliest_first() {
        assert_eq!(readings(&[2, 3]), [[0, 0], [1, 0], [0, 1], [0, 2], [1, 1], [1, 2]]);
        assert_eq!(readings(&[2; 1000]).len(), MOST_TRIES + 1);
    }
}
