//! The world, and the host's side of a turn.

use crate::{creatures::*, items::*, levels::*, map::*, prefabs::Adventurer, story::*};
use ecs_core::{prelude::*, relations::*};

#[world(
    attributes = (Position, Look, Health, Strength, Hero, Item, Gear, Stairs),
    relations = CarriedBy,
    resources = Map,
    events = (Step, Hit, Died, Heal, Wake, Handle, Use, Descend, NextLevel),
    outputs = (Message, Refused),
    schedule = (
        Hunt, Asleep, Walk, Equipment, Mortal, Recover, Pack, Healing, Lullaby, Inert, Climb, Build,
    ),
)]
pub struct Dungeon;

const HELP: &str = "n s e w: walk or attack   .: wait   g: pick up   >: take the stairs   q: quit
use N, equip N, drop N: item N of your pack";

pub struct Game {
    pub dungeon: Dungeon,
    pub hero: Entity,
}

impl Game {
    pub fn new(seed: u64) -> ecs_core::Result<Self> {
        let mut dungeon = Dungeon::new();
        dungeon.set_seed(seed);
        let hero = dungeon.spawn(Adventurer::new());
        dungeon.post(NextLevel);
        dungeon.flush()?;
        Ok(Self { dungeon, hero })
    }

    // ANCHOR: turn
    /// Plays one line of input, and returns what there is to tell.
    pub fn play(&mut self, line: &str) -> ecs_core::Result<Vec<String>> {
        if let Err(advice) = self.send_command(line) {
            return Ok(vec![advice.into()]);
        }
        self.dungeon.flush()?; // The hero acts. No time passes.

        let refusal = self.dungeon.drain::<Refused>().find(|(who, _)| *who == Some(self.hero));
        if let Some((_, Refused(why))) = refusal {
            return Ok(vec![why.into()]);
        }
        self.dungeon.tick(1.0)?; // The monsters act.
        Ok(self.messages())
    }
    // ANCHOR_END: turn

    fn send_command(&mut self, line: &str) -> Result<(), &'static str> {
        let Self { dungeon, hero } = self;
        let hero = *hero;
        let item = |number: &str| {
            let index = number.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
            let carried = index.and_then(|index| dungeon.sources::<CarriedBy>(hero).nth(index));
            carried.map(|(item, _)| item).ok_or("You have no such item.")
        };
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["n"] => dungeon.send(hero, Step(0, -1)),
            ["s"] => dungeon.send(hero, Step(0, 1)),
            ["w"] => dungeon.send(hero, Step(-1, 0)),
            ["e"] => dungeon.send(hero, Step(1, 0)),
            ["."] => {}
            ["g"] => dungeon.send(hero, Handle::PickUp),
            [">"] => dungeon.send(hero, Descend),
            ["use", number] => dungeon.send(item(number)?, Use { by: hero }),
            ["equip", number] => dungeon.send(hero, Handle::Equip(item(number)?)),
            ["drop", number] => dungeon.send(hero, Handle::Drop(item(number)?)),
            _ => return Err(HELP),
        }
        Ok(())
    }

    pub fn messages(&mut self) -> Vec<String> {
        self.dungeon.drain::<Message>().map(|(_, message)| message.0).collect()
    }

    /// The last words of a game that is over.
    pub fn ending(&self) -> Option<String> {
        let (depth, turns) = (self.dungeon.resource::<Map>().depth, self.dungeon.ticks());
        if !self.dungeon.contains(self.hero) {
            Some(format!("You died on level {depth}, after {turns} turns."))
        } else {
            (depth > LAST_DEPTH).then(|| format!("You escaped, after {turns} turns."))
        }
    }
}
