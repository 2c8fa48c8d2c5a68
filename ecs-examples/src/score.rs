//! Points, and the streak that multiplies them.

use crate::health::Killed;
use crate::prelude::*;
use crate::referee::NewGame;

/// The points for killing this entity.
#[attribute]
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Bounty(pub u32);

/// How many enemies this entity has killed. Only such an entity's kills score.
#[attribute]
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Kills(pub u32);

/// The players' common score.
#[resource]
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Score {
    /// The points of this game.
    pub points: u64,
    /// The most points of any game.
    pub best: u64,
    /// Kills in quick succession.
    pub streak: u32,
}

impl Score {
    /// What the streak multiplies points by.
    pub fn multiplier(&self) -> u64 {
        (1 + u64::from(self.streak) / 5).min(9)
    }
}

/// Too long has passed without a kill.
#[event(game)]
#[derive(Clone, Serialize, Deserialize)]
pub struct StreakOver;

/// Credits each kill to the killer and to the score.
#[system(
    reads = Bounty,
    writes = (Kills, Score),
    on = (Killed, StreakOver, NewGame),
    posts = StreakOver,
)]
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct KeepScore {
    streak_end: Option<Timer>,
}

impl On<Killed> for KeepScore {
    fn on(&mut self, killed: &Killed, mut me: Me<Self>, cx: &mut Cx<Self>) {
        let Some(bounty) = cx.target().and_then(|victim| me.bounty.get(victim)) else { return };
        let Some(kills) = killed.by.and_then(|killer| me.kills.get_mut(killer)) else { return };
        kills.0 += 1;
        me.score.streak += 1;
        me.score.points += u64::from(bounty.0) * me.score.multiplier();
        me.score.best = me.score.best.max(me.score.points);
        if let Some(earlier) = self.streak_end.replace(cx.post_after(2.5, StreakOver)) {
            cx.cancel(earlier);
        }
    }
}

impl On<StreakOver> for KeepScore {
    fn on(&mut self, _: &StreakOver, me: Me<Self>, _: &mut Cx<Self>) {
        me.score.streak = 0;
    }
}

impl On<NewGame> for KeepScore {
    fn on(&mut self, _: &NewGame, me: Me<Self>, _: &mut Cx<Self>) {
        *me.score = Score { best: me.score.best, ..Score::default() };
    }
}
