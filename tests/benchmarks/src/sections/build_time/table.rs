//! The table of a build-time section, and the targets by which it is judged.

use super::sides::Sides;
use crate::report::{Table, number};
use crate::target::TIE;

#[derive(Clone, Copy)]
pub enum Goal {
    /// So many times as fast as the release.
    Faster(f64),
    /// No more than the release's figure, or in a tie with it.
    NoWorse,
    /// A limit on the working tree's own figure, which is a ratio.
    AtMost(f64),
}

impl Goal {
    fn is_met(self, release: f64, working: f64) -> bool {
        match self {
            Self::Faster(factor) => release >= working * factor,
            Self::NoWorse => working < release * TIE,
            Self::AtMost(limit) => working <= limit,
        }
    }

    fn wording(self) -> String {
        match self {
            Self::Faster(factor) => format!("{factor}x faster than the release"),
            Self::NoWorse => "no worse than the release".into(),
            Self::AtMost(limit) => format!("at most {limit}x"),
        }
    }
}

pub struct BuildTable(pub Table);

impl BuildTable {
    /// `what` continues "CPU seconds for".
    pub fn new(what: &str) -> Self {
        let columns = ["Build", "Release", "Working tree", "Release over working tree"];
        Self(Table::new(format!("CPU seconds for {what}"), &columns))
    }

    pub fn row(mut self, label: &str, sides: Sides<f64>, goal: Option<Goal>) -> Self {
        let Sides { release, working, .. } = sides;
        let ratio = working.map(|working| format!("{:.2}x", release / working));
        let [left, right] = cells(sides, number);
        self.0.push(
            [label.into(), left, right, ratio.unwrap_or_default()],
            &goal.map(Goal::wording).unwrap_or_default(),
            goal.zip(working).map(|(goal, working)| goal.is_met(release, working)),
        );
        self
    }

    /// A row of whole numbers, which is not judged.
    pub fn count(mut self, label: &str, sides: Sides<f64>) -> Self {
        let [left, right] = cells(sides, |count| count.to_string());
        self.0.push([label.into(), left, right, String::new()], "", None);
        self
    }
}

fn cells(sides: Sides<f64>, show: fn(f64) -> String) -> [String; 2] {
    let note = if sides.is_stored { " (stored)" } else { "" };
    [show(sides.release) + note, sides.working.map(show).unwrap_or_default()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_no_worse_allows_a_tie() {
        assert!(Goal::NoWorse.is_met(10.0, 10.9));
        assert!(!Goal::NoWorse.is_met(10.0, 11.1));
        assert!(Goal::Faster(4.0).is_met(40.0, 10.0));
        assert!(!Goal::Faster(4.0).is_met(40.0, 10.1));
        assert!(Goal::AtMost(1.5).is_met(1.0, 1.5));
        assert!(!Goal::AtMost(1.5).is_met(2.5, 1.51));
    }
}
