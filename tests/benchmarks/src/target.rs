//! What ecs-core must achieve, as a ratio of times taken in one run.

use std::fmt;

use crate::harness::Figure;

pub const OURS: &str = "ecs-core";
pub const HAND: &str = "hand-written";
pub const BEVY: &str = "bevy_ecs";
pub const HECS: &str = "hecs";

/// A gap smaller than this is a tie.
pub const TIE: f64 = 1.1;

#[derive(Clone, Copy)]
pub enum Rival {
    FastestPeer,
    Named(&'static str),
    /// A contestant, in one of its ways.
    Way(&'static str, &'static str),
}

impl Rival {
    /// The rival's best figure, if it took part.
    pub fn best(self, figures: &[Figure]) -> Option<&Figure> {
        figures
            .iter()
            .filter(|figure| match self {
                Self::FastestPeer => figure.name != OURS && figure.name != HAND,
                Self::Named(name) => figure.name == name,
                Self::Way(name, way) => figure.name == name && figure.way == way,
            })
            .min_by(|a, b| a.nanoseconds.total_cmp(&b.nanoseconds))
    }

    /// The rival's time over ecs-core's: above 1, ecs-core is faster.
    pub fn speedup(self, figures: &[Figure]) -> Option<f64> {
        Some(self.best(figures)?.nanoseconds / Self::Named(OURS).best(figures)?.nanoseconds)
    }
}

#[derive(Clone, Copy)]
pub enum Target {
    Faster(f64, Rival),
    Level(Rival),
    Within(f64, Rival),
}

impl Target {
    pub fn rival(self) -> Rival {
        let (Self::Faster(_, rival) | Self::Level(rival) | Self::Within(_, rival)) = self;
        rival
    }

    /// Whether the target is met, or `None` if one side did not take part.
    pub fn is_met(self, figures: &[Figure]) -> Option<bool> {
        let speedup = self.rival().speedup(figures)?;
        Some(match self {
            Self::Faster(factor, _) => speedup >= factor,
            Self::Level(_) => speedup * TIE > 1.0,
            Self::Within(factor, _) => speedup * factor >= 1.0,
        })
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rival = match self.rival() {
            Rival::FastestPeer => "the fastest peer",
            Rival::Named(name) => name,
            Rival::Way(name, way) => &format!("{name}'s {way}"),
        };
        match self {
            Self::Faster(factor, _) => write!(f, "{factor}x {rival}"),
            Self::Level(_) => write!(f, "level with {rival}"),
            Self::Within(factor, _) => write!(f, "within {factor}x of {rival}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn targets_are_judged_against_the_right_rival() {
        let figures =
            [(HAND, 1.0), (BEVY, 8.0), (HECS, 2.0), (OURS, 2.1)].map(|(name, nanoseconds)| {
                Figure { name: name.into(), way: String::new(), nanoseconds }
            });
        let met = |target: Target| target.is_met(&figures);
        assert_eq!(met(Target::Level(Rival::FastestPeer)), Some(true));
        assert_eq!(met(Target::Level(Rival::Named(HAND))), Some(false));
        assert_eq!(met(Target::Faster(1.1, Rival::FastestPeer)), Some(false));
        assert_eq!(met(Target::Faster(3.0, Rival::Named(BEVY))), Some(true));
        assert_eq!(met(Target::Within(2.5, Rival::Named(HAND))), Some(true));
        assert_eq!(met(Target::Within(2.0, Rival::Named(HAND))), Some(false));
        assert_eq!(met(Target::Level(Rival::Named("gecs"))), None);
        assert_eq!(met(Target::Level(Rival::Way(BEVY, "observers"))), None);
    }
}
