//! Fire, a status that lasts for a time, and water, which ends it.

use crate::bullets::Owner;
use crate::collision::{Team, Touch, allied};
use crate::health::Damage;
use crate::prelude::*;

/// Marks an entity that is on fire.
#[attribute]
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Aflame;

/// Fire has touched the entity.
#[event]
#[derive(Clone, Serialize, Deserialize)]
pub struct Ignite {
    /// Who gets the credit.
    pub by: Option<Entity>,
}

/// Water has touched the entity.
#[event]
#[derive(Clone, Serialize, Deserialize)]
pub struct Soak;

/// It is time for the next burn.
#[event]
#[derive(Clone, Serialize, Deserialize)]
pub struct Flare;

/// Sets fire to the foes that it touches.
#[behavior(reads = Option<Team>, peeks = (Team, Owner), on = Touch, posts = Ignite)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Kindle;

impl On<Touch> for Kindle {
    fn on(&mut self, &Touch(other): &Touch, me: Me<Self>, cx: &mut Cx<Self>) {
        if !allied(me.team, cx.peek(other)) {
            cx.send(other, Ignite { by: cx.linked::<Owner>(cx.entity()) });
        }
    }
}

/// Soaks whatever it touches.
#[behavior(on = Touch, posts = Soak)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Douse;

impl On<Touch> for Douse {
    fn on(&mut self, &Touch(other): &Touch, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.send(other, Soak);
    }
}

// ANCHOR: status
/// Can catch fire.
#[behavior(reads = Option<Aflame>, on = Ignite, spawns = OnFire)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Flammable {
    /// How long it burns.
    seconds: f64,
    /// The damage of each burn.
    damage: i32,
}

impl On<Ignite> for Flammable {
    fn on(&mut self, ignite: &Ignite, me: Me<Self>, cx: &mut Cx<Self>) {
        if me.aflame.is_none() {
            let burn = Damage { amount: self.damage, by: ignite.by, push: Vec2::ZERO, burn: true };
            cx.apply(cx.entity(), OnFire::new(burn, cx.time() + self.seconds));
        }
    }
}

/// The status, which lasts while [`Aflame`] does. Its constructor lets a Behavior apply it without
/// naming another Behavior.
#[prefab(state = Aflame)]
pub struct OnFire {
    aflame: Aflame,
    burning: Burning,
}

impl OnFire {
    pub(crate) fn new(burn: Damage, until: f64) -> Self {
        Self { aflame: Aflame, burning: Burning { burn, until } }
    }
}

/// Burns at intervals, until the time is up or water comes. It has no `Update`: a timer drives it.
#[behavior(on = (Attached, Flare, Soak), posts = (Flare, Damage), inserts = Aflame)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Burning {
    burn: Damage,
    until: f64,
}

impl On<Attached> for Burning {
    fn on(&mut self, _: &Attached, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.post_every(0.4, Flare).bind(cx);
    }
}

impl On<Flare> for Burning {
    fn on(&mut self, _: &Flare, _: Me<Self>, cx: &mut Cx<Self>) {
        if cx.time() >= self.until {
            cx.remove::<Aflame>(cx.entity());
        }
        cx.post(self.burn);
    }
}

impl On<Soak> for Burning {
    fn on(&mut self, _: &Soak, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.remove::<Aflame>(cx.entity());
    }
}
// ANCHOR_END: status
