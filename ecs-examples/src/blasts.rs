//! Explosions, of rockets, barrels and bombers.

use crate::bullets::{Impact, Owner};
use crate::collision::{Team, allied};
use crate::health::{Damage, Health, Killed};
use crate::motion::{Position, Radius};
use crate::prelude::*;

/// An explosion has gone off.
#[event(game)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Blast {
    /// Its centre.
    pub at: Vec2,
    /// How far it reaches.
    pub radius: f32,
    /// The damage at the centre. At the edge it is half that.
    pub damage: i32,
    /// Who gets the credit.
    pub by: Option<Entity>,
    /// Who is spared.
    pub team: Option<Team>,
}

/// Blows up when it is killed or strikes something.
#[behavior(reads = (Position, Option<Team>), peeks = Owner, on = (Killed, Impact), posts = Blast)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Explode {
    radius: f32,
    damage: i32,
}

impl On<Killed> for Explode {
    fn on(&mut self, &Killed { by }: &Killed, me: Me<Self>, cx: &mut Cx<Self>) {
        let Self { radius, damage } = *self;
        cx.post(Blast { at: me.position.0, radius, damage, by, team: None });
    }
}

impl On<Impact> for Explode {
    fn on(&mut self, _: &Impact, me: Me<Self>, cx: &mut Cx<Self>) {
        let Self { radius, damage } = *self;
        let by = cx.linked::<Owner>(cx.entity());
        cx.post(Blast { at: me.position.0, radius, damage, by, team: me.team.copied() });
    }
}

/// Damages everything within a blast.
#[system(reads = (Position, Radius, Health, Team), on = Blast, posts = Damage)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Shockwave;

impl On<Blast> for Shockwave {
    fn on(&mut self, blast: &Blast, me: Me<Self>, cx: &mut Cx<Self>) {
        let victims = join((&me.position, &me.radius, &me.health, maybe(&me.team)));
        for (victim, (position, radius, _, team)) in victims {
            let offset = position.0 - blast.at;
            let distance = offset.length() / (blast.radius + radius.0);
            if distance < 1.0 && !allied(blast.team.as_ref(), team) {
                let amount = (blast.damage as f32 * (1.0 - distance / 2.0)) as i32;
                let push = offset.normalize_or_zero() * 600.0;
                cx.send(victim, Damage { amount, by: blast.by, push, burn: false });
            }
        }
    }
}
