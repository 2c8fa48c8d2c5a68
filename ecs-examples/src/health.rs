//! Being hurt, healed and killed.

use crate::collision::Solid;
use crate::motion::Velocity;
use crate::prelude::*;

// ANCHOR: health
/// How much damage an entity can take. It keeps itself in range, whoever writes to it.
#[attribute(guarded, on = Heal, posts = Critical)]
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Health {
    /// Health when unhurt.
    pub max: i32,
    /// How much of that is gone.
    #[serde(default)]
    pub lost: i32,
}

impl Guard for Health {
    fn constrain(&mut self) {
        self.max = self.max.max(1);
        self.lost = self.lost.clamp(0, self.max);
    }

    fn notify(&self, before: &Self, cx: &mut Cx<Self>) {
        if self.is_critical() && !before.is_critical() && self.is_alive() {
            cx.post(Critical);
        }
    }
}

impl On<Heal> for Health {
    fn on(&mut self, heal: &Heal, _: Me<Self>, _: &mut Cx<Self>) {
        self.lost = self.lost.saturating_sub(heal.0);
    }
}
// ANCHOR_END: health

impl Health {
    /// The share that is left, from 0 to 1.
    pub fn fraction(self) -> f32 {
        1.0 - self.lost as f32 / self.max as f32
    }

    /// Whether about a third or less is left.
    pub fn is_critical(self) -> bool {
        self.fraction() <= 0.35
    }

    /// Whether any is left.
    pub fn is_alive(self) -> bool {
        self.lost < self.max
    }
}

/// Harm on its way to an entity. Defences may weaken or stop it.
#[event]
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Damage {
    /// Health to take.
    pub amount: i32,
    /// Who gets the credit.
    pub by: Option<Entity>,
    /// The knock that comes with it.
    pub push: Vec2,
    /// Whether it comes from burning, which goes through every defence.
    pub burn: bool,
}

/// Gives health back.
#[event]
#[derive(Clone, Serialize, Deserialize)]
pub struct Heal(pub i32);

/// Health has just become critical.
#[event]
#[derive(Clone, Serialize, Deserialize)]
pub struct Critical;

/// Health has just run out. The entity is still whole while this is handled.
#[event]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Killed {
    /// Who gets the credit.
    pub by: Option<Entity>,
}

/// Takes damage off health, and dies when none is left.
#[behavior(writes = Health, on = Damage, posts = Killed, despawns)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Mortal;

impl On<Damage> for Mortal {
    fn on(&mut self, damage: &Damage, mut me: Me<Self>, cx: &mut Cx<Self>) {
        // A death can set off more damage before the despawn: a barrel is inside its own blast.
        let was_alive = me.health.is_alive();
        me.health.modify(|health| health.lost = health.lost.saturating_add(damage.amount));
        if was_alive && !me.health.is_alive() {
            cx.post(Killed { by: damage.by });
            cx.despawn(cx.entity());
        }
    }
}

/// Is knocked back by damage, the lighter the further.
#[behavior(reads = Solid, writes = Velocity, on = Damage)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Stagger;

impl On<Damage> for Stagger {
    fn on(&mut self, damage: &Damage, me: Me<Self>, _: &mut Cx<Self>) {
        me.velocity.0 += damage.push / me.solid.mass;
    }
}
