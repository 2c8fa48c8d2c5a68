//! Telling the host what just happened, so that it can add sparks and sound.
//!
//! One System overhears the game's own events. No other feature knows that there are effects.

use crate::blasts::Blast;
use crate::bullets::Impact;
use crate::defence::Deflected;
use crate::enemies::help::CryForHelp;
use crate::health::{Damage, Killed};
use crate::look::Look;
use crate::motion::{Position, Radius};
use crate::pickups::Collected;
use crate::power::LevelUp;
use crate::prelude::*;
use crate::waves::{Omen, WaveStarted};
use crate::weapons::Fired;

/// Something worth showing.
#[event(game)]
#[derive(Clone, Serialize, Deserialize)]
pub enum Cue {
    /// It fired a round.
    Fired(Subject),
    /// It struck something.
    Impact(Subject),
    /// Damage reached it.
    Hurt(Subject),
    /// Its shield took a blow.
    Deflected(Subject),
    /// It died.
    Killed(Subject),
    /// It was picked up.
    Collected(Subject),
    /// It gained a level.
    LevelUp(Subject),
    /// An explosion, with its centre and radius.
    Blast(Vec2, f32),
    /// An enemy cried for help here.
    Cry(Vec2),
    /// Something is about to arrive here.
    Omen(Vec2),
    /// This wave has begun.
    Wave(u32),
}

impl Cue {
    /// Whether a player would take the two for one happening. Handles alone do not tell, since a
    /// corrected step may hand them out in another order.
    pub fn is_like(&self, other: &Self) -> bool {
        use Cue::*;
        match (self, other) {
            (Fired(a), Fired(b))
            | (Impact(a), Impact(b))
            | (Hurt(a), Hurt(b))
            | (Deflected(a), Deflected(b))
            | (Killed(a), Killed(b))
            | (Collected(a), Collected(b))
            | (LevelUp(a), LevelUp(b)) => {
                let reach = if a.entity == b.entity { DRIFT } else { a.radius };
                a.look == b.look && a.at.distance(b.at) <= reach
            }
            (Blast(a, _), Blast(b, _)) | (Cry(a), Cry(b)) | (Omen(a), Omen(b)) => {
                a.distance(*b) <= DRIFT
            }
            (Wave(a), Wave(b)) => a == b,
            _ => false,
        }
    }
}

/// How far a wrong guess about a player's input can leave something from where it should be.
const DRIFT: f32 = 100.0;

/// An entity as it was at the time, since it may be gone when the host gets the cue.
#[derive(Clone, Serialize, Deserialize)]
pub struct Subject {
    /// Its handle.
    pub entity: Entity,
    /// Its position.
    pub at: Vec2,
    /// Its size.
    pub radius: f32,
    /// Its appearance.
    pub look: Look,
}

/// Turns events into cues.
#[system(
    reads = (Position, Radius, Look),
    on = (
        Fired, Impact, Damage, Deflected, Killed, Collected, LevelUp,
        Blast, CryForHelp, Omen, WaveStarted,
    ),
    posts = Cue,
)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Narrate;

impl Narrate {
    fn about_target(cue: fn(Subject) -> Cue, me: Me<Self>, cx: &mut Cx<Self>) {
        if let Some(entity) = cx.target()
            && let Some(&Position(at)) = me.position.get(entity)
            && let Some(&Radius(radius)) = me.radius.get(entity)
            && let Some(look) = me.look.get(entity).cloned()
        {
            cx.post(cue(Subject { entity, at, radius, look }));
        }
    }
}

macro_rules! narrate {
    (local: $($local:ty => $variant:path),*; game: $($game:ty => $cue:expr),*;) => {
        $(impl On<$local> for Narrate {
            fn on(&mut self, _: &$local, me: Me<Self>, cx: &mut Cx<Self>) {
                Self::about_target($variant, me, cx);
            }
        })*
        $(impl On<$game> for Narrate {
            fn on(&mut self, event: &$game, _: Me<Self>, cx: &mut Cx<Self>) {
                let cue: fn(&$game) -> Cue = $cue;
                cx.post(cue(event));
            }
        })*
    };
}

narrate! {
    local:
        Fired => Cue::Fired,
        Impact => Cue::Impact,
        Damage => Cue::Hurt,
        Deflected => Cue::Deflected,
        Killed => Cue::Killed,
        Collected => Cue::Collected,
        LevelUp => Cue::LevelUp;
    game:
        Blast => |blast| Cue::Blast(blast.at, blast.radius),
        CryForHelp => |cry| Cue::Cry(cry.at),
        Omen => |omen| Cue::Omen(omen.0),
        WaveStarted => |wave| Cue::Wave(wave.0);
}
