use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

use crate::minds::Target;
use crate::motion::Position;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Element {
    Steel,
    Fire,
    Venom,
}

#[attribute(guarded, on = Heal, posts = Critical)]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Health {
    pub current: i32,
    pub max: i32,
}

impl Guard for Health {
    fn constrain(&mut self) {
        self.current = self.current.clamp(0, self.max.max(0));
    }

    fn notify(&self, before: &Self, cx: &mut Cx<Self>) {
        if self.current * 4 < self.max && before.current * 4 >= before.max {
            cx.post(Critical);
        }
    }
}

impl On<Heal> for Health {
    fn on(&mut self, heal: &Heal, _: Me<Self>, _: &mut Cx<Self>) {
        self.current += heal.amount;
    }
}

#[attribute]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Armour {
    pub rating: i32,
    pub wear: u32,
    pub resists: Vec<Element>,
}

#[attribute]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Weapon {
    pub damage: i32,
    pub element: Element,
    pub reach: f32,
    pub interval: f32,
}

#[event]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Damage {
    pub amount: i32,
    pub element: Element,
    pub by: Option<Entity>,
}

#[event]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Heal {
    pub amount: i32,
}

#[event]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Critical;

#[event]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Killed {
    pub by: Option<Entity>,
}

#[behavior(reads = (Position, Target, Weapon), peeks = Position, posts = Damage)]
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Attack {
    pub wait: f32,
}

impl Update for Attack {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        self.wait -= cx.dt();
        let Some(foe) = me.target.entity else { return };
        let near = |at: &Position| at.distance(me.position) <= me.weapon.reach;
        if self.wait <= 0.0 && cx.peek(foe).is_some_and(near) {
            self.wait = me.weapon.interval;
            let Weapon { damage: amount, element, .. } = *me.weapon;
            cx.send(foe, Damage { amount, element, by: Some(cx.entity()) });
        }
    }
}

#[behavior(reads = Option<Armour>, writes = Health, on = Damage, posts = Killed, despawns)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Mortal;

impl On<Damage> for Mortal {
    fn on(&mut self, damage: &Damage, mut me: Me<Self>, cx: &mut Cx<Self>) {
        let armour = me.armour.filter(|armour| armour.resists.contains(&damage.element));
        let amount = (damage.amount - armour.map_or(0, |armour| armour.rating)).max(1);
        me.health.modify(|health| health.current -= amount);
        if me.health.current == 0 {
            cx.post(Killed { by: damage.by });
            cx.despawn(cx.entity());
        }
    }
}

#[behavior(on = Critical, posts = Heal)]
#[derive(Clone, Serialize, Deserialize)]
pub struct SecondWind {
    pub charges: u8,
}

impl On<Critical> for SecondWind {
    fn on(&mut self, _: &Critical, _: Me<Self>, cx: &mut Cx<Self>) {
        if self.charges > 0 {
            self.charges -= 1;
            cx.post_after(0.5, Heal { amount: 20 });
        }
    }
}
