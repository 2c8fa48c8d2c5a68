//! Shields and armour. They intercept damage, so nothing that deals or takes it knows of them.

use crate::health::Damage;
use crate::prelude::*;

/// Charge that is lost instead of health.
#[attribute]
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Shield {
    /// The full charge.
    pub max: i32,
    /// How much of that is gone.
    #[serde(default)]
    pub lost: i32,
}

/// A shield took a blow.
#[event]
#[derive(Clone, Serialize, Deserialize)]
pub struct Deflected;

/// A shield has been left alone for long enough.
#[event]
#[derive(Clone, Serialize, Deserialize)]
pub struct Recharge;

/// Spends the shield on incoming damage, and refills it after a quiet spell.
#[behavior(writes = Shield, intercepts = Damage, on = Recharge, posts = (Deflected, Recharge))]
#[derive(Clone, Serialize, Deserialize)]
pub struct Deflect {
    /// The quiet spell, in seconds.
    delay: f32,
    #[serde(default)]
    recharge: Option<Timer>,
}

impl Intercept<Damage> for Deflect {
    fn intercept(&mut self, damage: &mut Damage, me: Me<Self>, cx: &mut Cx<Self>) -> Verdict {
        if damage.burn {
            return Verdict::Pass;
        }
        if let Some(earlier) = self.recharge.replace(cx.post_after(self.delay, Recharge)) {
            cx.cancel(earlier);
        }
        let absorbed = damage.amount.min(me.shield.max - me.shield.lost);
        if absorbed > 0 {
            me.shield.lost += absorbed;
            damage.amount -= absorbed;
            cx.post(Deflected);
        }
        if damage.amount > 0 { Verdict::Pass } else { Verdict::Cancel }
    }
}

impl On<Recharge> for Deflect {
    fn on(&mut self, _: &Recharge, me: Me<Self>, _: &mut Cx<Self>) {
        me.shield.lost = 0;
    }
}

// ANCHOR: armour
/// Takes a fixed amount off each blow, but always lets 1 through.
#[behavior(intercepts = Damage)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Armour {
    blocks: i32,
}

impl Intercept<Damage> for Armour {
    fn intercept(&mut self, damage: &mut Damage, _: Me<Self>, _: &mut Cx<Self>) -> Verdict {
        if !damage.burn {
            damage.amount = (damage.amount - self.blocks).max(1);
        }
        Verdict::Pass
    }
}
// ANCHOR_END: armour

/// Ignores blows for a moment after each one, so that a crowd cannot kill in an instant.
#[behavior(intercepts = Damage)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Grace {
    seconds: f64,
    #[serde(default)]
    until: f64,
}

impl Intercept<Damage> for Grace {
    fn intercept(&mut self, damage: &mut Damage, _: Me<Self>, cx: &mut Cx<Self>) -> Verdict {
        if !damage.burn {
            if cx.time() < self.until {
                return Verdict::Cancel;
            }
            self.until = cx.time() + self.seconds;
        }
        Verdict::Pass
    }
}
