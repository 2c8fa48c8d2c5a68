//! Timing: interleaved rounds, of which the fastest sample counts.

use std::hint::black_box;
use std::time::Instant;

use crate::Result;

trait Subject {
    fn reset(&mut self);
    fn run(&mut self);
    fn checksum(&mut self) -> u64;
}

struct Parts<S, R, C> {
    state: S,
    reset: fn(&mut S),
    run: R,
    checksum: C,
}

impl<S, R: FnMut(&mut S), C: FnMut(&mut S) -> u64> Subject for Parts<S, R, C> {
    fn reset(&mut self) {
        (self.reset)(&mut self.state);
    }

    fn run(&mut self) {
        (self.run)(&mut self.state);
    }

    fn checksum(&mut self) -> u64 {
        (self.checksum)(&mut self.state)
    }
}

/// One workload, set up in one library and ready to be timed.
pub struct Case {
    way: &'static str,
    subject: Box<dyn Subject>,
}

impl Case {
    /// Times `run`, again and again on the same state.
    pub fn new<S: 'static>(
        state: S,
        run: impl FnMut(&mut S) + 'static,
        checksum: impl FnMut(&mut S) -> u64 + 'static,
    ) -> Self {
        Self { way: "", subject: Box::new(Parts { state, reset: |_| {}, run, checksum }) }
    }

    /// Times `run`, each time after a `reset` that is not timed.
    #[cfg(feature = "peers")]
    pub fn resetting<S: 'static>(
        state: S,
        reset: fn(&mut S),
        run: fn(&mut S),
        checksum: fn(&mut S) -> u64,
    ) -> Self {
        Self { way: "", subject: Box::new(Parts { state, reset, run, checksum }) }
    }

    /// Times `make`, but not the dropping of what it made.
    pub fn fresh<S: 'static>(
        mut make: impl FnMut() -> S + 'static,
        mut checksum: impl FnMut(&mut S) -> u64 + 'static,
    ) -> Self {
        let parts = Parts {
            state: None,
            reset: |made| *made = None,
            run: move |made: &mut Option<S>| *made = Some(make()),
            checksum: move |made: &mut Option<S>| {
                checksum(made.as_mut().expect("the case has run"))
            },
        };
        Self { way: "", subject: Box::new(parts) }
    }

    /// Labels one of several ways in which a library can do the workload.
    pub fn way(self, way: &'static str) -> Self {
        Self { way, ..self }
    }

    /// Runs the case `runs` times, and returns the nanoseconds that took.
    pub fn time(&mut self, runs: usize) -> f64 {
        self.subject.reset();
        let start = Instant::now();
        for _ in 0..runs {
            black_box(&mut self.subject).run();
        }
        start.elapsed().as_secs_f64() * 1e9
    }
}

pub struct Entry {
    pub name: &'static str,
    pub case: Case,
}

impl Entry {
    pub fn figure(&self, nanoseconds: f64) -> Figure {
        Figure { name: self.name.to_owned(), way: self.case.way.to_owned(), nanoseconds }
    }
}

#[derive(Clone)]
pub struct Figure {
    pub name: String,
    pub way: String,
    pub nanoseconds: f64,
}

/// How a workload is sampled. It is the same for all contestants, so they end in the same state.
#[derive(Clone, Copy)]
pub struct Plan {
    /// Operations in a run, by which its time is divided.
    pub operations: usize,
    /// Runs between two readings of the clock.
    pub runs: usize,
}

impl Plan {
    /// Repeats short runs until reading the clock costs nothing beside them.
    pub fn repeated(operations: usize) -> Self {
        Self { operations, runs: (20_000 / operations).max(1) }
    }

    /// For a case that is reset between runs, such as a [`Case::fresh`].
    pub fn single(operations: usize) -> Self {
        Self { operations, runs: 1 }
    }
}

/// Returns each entry's least nanoseconds per operation.
pub fn measure(entries: &mut [Entry], plan: Plan, rounds: usize) -> Vec<Figure> {
    // The first samples of a turn refill the caches that the previous contestant emptied.
    let samples = if plan.operations < 500_000 { 10 } else { 4 };
    let mut best = vec![f64::INFINITY; entries.len()];
    for round in 0..rounds {
        for turn in 0..entries.len() {
            let index = (round + turn) % entries.len();
            for _ in 0..samples {
                best[index] = best[index].min(entries[index].case.time(plan.runs));
            }
        }
    }
    let operations = (plan.operations * plan.runs) as f64;
    entries.iter().zip(best).map(|(entry, best)| entry.figure(best / operations)).collect()
}

/// Fails unless all entries computed the same thing.
pub fn compare_checksums(row: &str, entries: &mut [Entry]) -> Result {
    let sums: Vec<u64> = entries.iter_mut().map(|entry| entry.case.subject.checksum()).collect();
    if sums.iter().all(|&sum| sum == sums[0]) {
        return Ok(());
    }
    let lines = entries
        .iter()
        .zip(sums)
        .map(|(entry, sum)| format!("\n  {sum:016x} {} {}", entry.name, entry.case.way));
    Err(format!("the checksums of `{row}` differ:{}", lines.collect::<String>()).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn counter(name: &'static str, step: u64) -> Entry {
        Entry { name, case: Case::new(0, move |count| *count += step, |count| *count) }
    }

    #[test]
    fn only_equal_work_passes() {
        let mut entries = [counter("a", 1), counter("b", 1), counter("c", 2)];
        measure(&mut entries, Plan::single(1), 2);
        assert!(compare_checksums("count", &mut entries[..2]).is_ok());
        assert!(compare_checksums("count", &mut entries).is_err());
    }
}
