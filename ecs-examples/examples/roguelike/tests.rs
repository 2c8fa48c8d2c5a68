//! Scripted games.

use crate::game::Game;
use crate::{creatures::*, items::*, levels::*, map::*, prefabs::*, screen::draw, story::Look};
use ecs_core::{prelude::*, relations::*};
use std::collections::{BTreeSet, VecDeque};

const START: Position = Position(1, 1);

/// The hero alone, in the corner of a room of six tiles by three.
fn bare_room() -> Game {
    let mut dungeon = crate::game::Dungeon::new();
    let floor = area(START, Position(6, 3)).into_iter().collect();
    *dungeon.resource_mut() = Map { depth: 1, floor };
    let hero = dungeon.spawn(Adventurer::new());
    dungeon.insert(hero, START).unwrap();
    Game { dungeon, hero }
}

/// Plays commands that are set apart by commas, and returns all that the game said.
fn play(game: &mut Game, script: &str) -> String {
    script.split(',').flat_map(|line| game.play(line).unwrap()).collect::<Vec<_>>().join(" ")
}

fn pack(game: &Game) -> Vec<String> {
    draw(game).lines().skip(HEIGHT as usize + 1).map(String::from).collect()
}

#[test]
fn a_refused_command_costs_no_turn() {
    let mut game = bare_room();
    assert_eq!(
        play(&mut game, "n, g, >, use 1, drop 0"),
        "A wall is in the way. Nothing lies here. There are no stairs here. \
         You have no such item. You have no such item."
    );
    assert!(play(&mut game, "dance").contains("q: quit"));
    assert_eq!(game.dungeon.ticks(), 0);
    play(&mut game, "e, ., s");
    assert_eq!((game.dungeon.ticks(), game.dungeon.get(game.hero)), (3, Some(&Position(2, 2))));
}

#[test]
fn items_are_carried_and_dropped() {
    let mut game = bare_room();
    let sword = game.dungeon.spawn(Arms::sword(START));
    game.dungeon.spawn(Arms::dagger(START));
    play(&mut game, "g, g, equip 2, equip 1");
    assert_eq!(pack(&game), ["1: sword (equipped)", "2: dagger"]);
    assert_eq!(play(&mut game, "e, drop 1"), "You drop the sword.");
    assert_eq!(game.dungeon.get(sword), Some(&Position(2, 1)));
    play(&mut game, "g, equip 1, equip 1");
    assert_eq!(pack(&game), ["1: dagger", "2: sword"]);
    assert_eq!(game.dungeon.dropped().len(), 0);
}

#[test]
fn a_pack_fills_up() {
    let mut game = bare_room();
    game.dungeon.spawn_batch((0..=PACK_SIZE).map(|_| Potion::new(START)));
    play(&mut game, &["g"; PACK_SIZE].join(","));
    assert_eq!(play(&mut game, "g, equip 1"), "Your pack is full. You cannot equip that.");
}

#[test]
fn gear_and_potions_change_a_fight() {
    let mut game = bare_room();
    game.dungeon.spawn(Arms::sword(START));
    game.dungeon.spawn(Arms::mail(START));
    game.dungeon.spawn(Potion::new(START));
    play(&mut game, "g, g, g, equip 1");
    game.dungeon.spawn(Monster::orc(Position(2, 1)));
    assert_eq!(
        play(&mut game, "e, equip 2, e"),
        "The hero hits the orc for 6. The orc hits the hero for 4. \
         You equip the mail shirt. The orc hits the hero for 2. \
         The hero hits the orc for 6. The orc dies."
    );
    assert_eq!(game.dungeon.get(game.hero), Some(&Health { now: 24, max: 30 }));
    assert_eq!(
        play(&mut game, "use 1, use 3"),
        "Nothing happens. Try to equip it. You feel better."
    );
    assert_eq!(game.dungeon.get(game.hero), Some(&Health { now: 30, max: 30 }));
    assert_eq!(pack(&game).len(), 2);
}

#[test]
fn a_second_scroll_starts_the_sleep_afresh() {
    let mut game = bare_room();
    game.dungeon.spawn_batch([Scroll::new(START), Scroll::new(START)]);
    assert!(play(&mut game, "g, g, use 1").ends_with("Nobody is there to hear it."));
    game.dungeon.spawn(Monster::rat(Position(2, 1)));
    assert_eq!(
        play(&mut game, "use 1, ., use 1, ., ., ., ."),
        ["The rat falls asleep."; 2].join(" ")
    );
    assert_eq!(play(&mut game, "."), "The rat wakes. The rat hits the hero for 2.");
}

#[test]
fn monsters_crowd_in_on_tiles_of_their_own_and_kill() {
    let mut game = bare_room();
    game.dungeon.spawn_batch((1..=3).map(|y| Monster::orc(Position(6, y))));
    for _ in 0..20 {
        play(&mut game, ".");
        let orcs = game.dungeon.query::<(&Position, With<Hunt>)>();
        assert_eq!(orcs.collect::<BTreeSet<_>>().len(), 3);
    }
    assert!(game.ending().unwrap().starts_with("You died on level 1"));
}

#[test]
fn only_the_pack_comes_down_the_stairs() {
    let mut game = bare_room();
    let taken = game.dungeon.spawn(Potion::new(START));
    let left = game.dungeon.spawn(Potion::new(START));
    game.dungeon.spawn(Staircase::new(START));
    assert_eq!(play(&mut game, "g, >"), "You pick up the potion. You enter level 2.");
    assert!(game.dungeon.contains(taken) && !game.dungeon.contains(left));
}

/// The next command of a player who takes what it can, and then makes for the stairs.
fn advice(game: &Game) -> String {
    let Game { dungeon, hero } = game;
    let hurt = dungeon.get::<Health>(*hero).unwrap().now <= 18;
    for (number, (item, _)) in (1..).zip(dungeon.sources::<CarriedBy>(*hero)) {
        let name = dungeon.get::<Look>(item).unwrap().name;
        let in_use = pack(game).iter().any(|line| line.ends_with(&format!("{name} (equipped)")));
        match name {
            "potion" if hurt => return format!("use {number}"),
            "sword" | "mail shirt" if !in_use => return format!("equip {number}"),
            _ => {}
        }
    }
    let item = dungeon.query::<(&Position, With<Item>)>().min();
    let stairs = dungeon.query::<(&Position, With<Stairs>)>().next().unwrap();
    let (goal, on_arrival) = match item {
        Some((&at, ())) if pack(game).len() < PACK_SIZE => (at, "g"),
        _ => (*stairs.0, ">"),
    };
    let mut unseen = dungeon.resource::<Map>().floor.clone();
    let mut edge = VecDeque::from([(goal, on_arrival)]);
    loop {
        let (at, command) = edge.pop_front().expect("every room can be reached");
        if dungeon.get(*hero) == Some(&at) {
            return command.into();
        }
        let next = STEPS.map(|step| step.from(at)).into_iter().zip(["s", "n", "e", "w"]);
        edge.extend(next.filter(|(at, _)| unseen.remove(at)));
    }
}

#[test]
fn a_whole_game_is_won_and_replays_from_its_seed() {
    let mut game = Game::new(1).unwrap();
    let mut script = String::new();
    while game.ending().is_none() {
        let command = advice(&game);
        game.play(&command).unwrap();
        script += &(command + "\n");
        assert!(game.dungeon.ticks() < 2000);
    }
    let transcript = |seed| {
        let mut output = Vec::new();
        crate::run(seed, script.as_bytes(), &mut output).unwrap();
        String::from_utf8(output).unwrap()
    };
    let replay = transcript(1);
    assert!(replay.ends_with(&format!("You escaped, after {} turns.\n", script.lines().count())));
    assert_ne!(replay, transcript(2));
}
