//! The inventory. A carried item is linked to its carrier, and has no `Position`.

use crate::creatures::{Health, Hit};
use crate::map::{Map, Position};
use crate::prefabs::Sleep;
use crate::story::{Look, Message, Refused};
use ecs_core::{prelude::*, relations::*};

pub const PACK_SIZE: usize = 6;

#[attribute]
pub struct Item;

/// An item that can be equipped, with what it adds to attack or defence.
#[attribute]
#[derive(Clone, Copy)]
pub enum Gear {
    Weapon(i32),
    Armour(i32),
}

#[relation(despawn_with_target)]
pub struct CarriedBy {
    pub equipped: bool,
}

#[event]
pub enum Handle {
    PickUp,
    Drop(Entity),
    Equip(Entity),
}

/// Sent to the item.
#[event]
pub struct Use {
    pub by: Entity,
}

// ANCHOR: pack
#[behavior(
    reads = Position,
    peeks = (Position, Item, Look, Gear, CarriedBy),
    on = Handle,
    inserts = Position,
    links = CarriedBy,
    posts = (Message, Refused),
)]
pub struct Pack;

impl On<Handle> for Pack {
    fn on(&mut self, handle: &Handle, me: Me<Self>, cx: &mut Cx<Self>) {
        let done = match *handle {
            Handle::PickUp => pick_up(*me.position, cx).map(|item| ("pick up", item)),
            Handle::Equip(item) => equip(item, cx).map(|verb| (verb, item)),
            Handle::Drop(item) => {
                cx.unlink_all::<CarriedBy>(item);
                cx.insert(item, *me.position);
                Ok(("drop", item))
            }
        };
        match done {
            Ok((verb, item)) => {
                let name = cx.peek::<Look>(item).map_or("thing", |look| look.name);
                cx.post(Message(format!("You {verb} the {name}.")));
            }
            Err(refused) => cx.post(refused),
        }
    }
}

fn pick_up(here: Position, cx: &mut Cx<Pack>) -> Result<Entity, Refused> {
    let mut items = cx.others::<(Entity, &Position, With<Item>)>();
    let (item, ..) = items.find(|(_, at, ())| **at == here).ok_or(Refused("Nothing lies here."))?;
    if cx.sources::<CarriedBy>(cx.entity()).len() >= PACK_SIZE {
        return Err(Refused("Your pack is full."));
    }
    cx.remove::<Position>(item);
    cx.link(item, cx.entity(), CarriedBy { equipped: false });
    Ok(item)
}
// ANCHOR_END: pack

/// Equips the item in place of any other of its sort, or puts it away if it was equipped.
fn equip(item: Entity, cx: &mut Cx<Pack>) -> Result<&'static str, Refused> {
    let sort = |gear: &Gear| std::mem::discriminant(gear);
    let wanted = cx.peek::<Gear>(item).map(sort).ok_or(Refused("You cannot equip that."))?;
    let mut verb = "put away";
    for (other, carried) in cx.sources::<CarriedBy>(cx.entity()) {
        if cx.peek::<Gear>(other).map(sort) == Some(wanted) {
            let equipped = other == item && !carried.equipped;
            verb = if equipped { "equip" } else { verb };
            cx.link(other, cx.entity(), CarriedBy { equipped });
        }
    }
    Ok(verb)
}

/// Adds the attacker's weapon to each hit, and takes off the defender's armour.
#[system(reads = Gear, peeks = CarriedBy, intercepts = Hit)]
pub struct Equipment;

impl Intercept<Hit> for Equipment {
    fn intercept(&mut self, hit: &mut Hit, me: Me<Self>, cx: &mut Cx<Self>) -> Verdict {
        for carrier in [hit.by].into_iter().chain(cx.target()) {
            for (item, CarriedBy { equipped }) in cx.sources(carrier) {
                match me.gear.get(item).filter(|_| *equipped) {
                    Some(Gear::Weapon(bonus)) if carrier == hit.by => hit.damage += bonus,
                    Some(Gear::Armour(bonus)) if carrier != hit.by => hit.damage -= bonus,
                    _ => {}
                }
            }
        }
        hit.damage = hit.damage.max(1);
        Verdict::Pass
    }
}

#[event]
pub struct Heal(pub i32);

#[behavior(writes = Health, on = Heal)]
pub struct Recover;

impl On<Heal> for Recover {
    fn on(&mut self, heal: &Heal, mut me: Me<Self>, _: &mut Cx<Self>) {
        me.health.modify(|health| health.now += heal.0);
    }
}

#[behavior(on = Use, posts = (Heal, Message), despawns)]
pub struct Healing(pub i32);

impl On<Use> for Healing {
    fn on(&mut self, used: &Use, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.post(Message("You feel better.".into()));
        cx.send(used.by, Heal(self.0));
        cx.despawn(cx.entity());
    }
}

/// Puts to sleep every other creature that its user can see.
#[behavior(reads = Map, peeks = (Position, Health), on = Use, spawns = Sleep, posts = Refused, despawns)]
pub struct Lullaby;

impl On<Use> for Lullaby {
    fn on(&mut self, used: &Use, me: Me<Self>, cx: &mut Cx<Self>) {
        let Some(&here) = cx.peek::<Position>(used.by) else { return };
        let mut heard = false;
        for (creature, &at, ()) in cx.others::<(Entity, &Position, With<Health>)>() {
            if creature != used.by && me.map.in_sight(here, at) {
                cx.apply(creature, Sleep::default());
                heard = true;
            }
        }
        if heard {
            cx.despawn(cx.entity());
        } else {
            cx.send(used.by, Refused("Nobody is there to hear it."));
        }
    }
}

/// Answers for items that have no use.
#[behavior(on = Use, posts = Refused)]
pub struct Inert;

impl On<Use> for Inert {
    fn on(&mut self, used: &Use, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.send(used.by, Refused("Nothing happens. Try to equip it."));
    }
}
