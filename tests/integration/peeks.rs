//! Reading other entities, also while writing the same Attribute.

use crate::support::{Census, Path, Token, log, logged};
use ecs_core::prelude::*;

#[attribute]
#[derive(Clone)]
struct Height(u64, #[allow(dead_code)] Token);

#[attribute(sparse, watched)]
#[derive(Clone, PartialEq)]
struct Trail(Vec<u64>);

#[attribute]
struct Flag;

#[event]
struct Jump;

#[event(game)]
struct Quake;

#[event]
struct Look;

#[behavior(writes = Height, peeks = Height, on = (Jump, Quake))]
struct Mimic(Entity);

impl Mimic {
    fn add_neighbour(&self, me: Me<Self>, cx: &Cx<Self>) {
        let own = cx.peek::<Height>(cx.entity()).unwrap();
        me.height.0 = 0;
        me.height.0 = own.0 + cx.peek::<Height>(self.0).map_or(0, |other| other.0);
    }
}

impl Update for Mimic {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        self.add_neighbour(me, cx);
    }
}

impl On<Jump> for Mimic {
    fn on(&mut self, _: &Jump, me: Me<Self>, cx: &mut Cx<Self>) {
        self.add_neighbour(me, cx);
    }
}

impl On<Quake> for Mimic {
    fn on(&mut self, _: &Quake, me: Me<Self>, cx: &mut Cx<Self>) {
        self.add_neighbour(me, cx);
    }
}

#[behavior(writes = Trail, peeks = Trail)]
struct Gather;

impl Update for Gather {
    fn update(&mut self, mut me: Me<Self>, cx: &mut Cx<Self>) {
        let own = &cx.peek::<Trail>(cx.entity()).unwrap().0[0];
        me.trail.set(Trail(cx.others::<&Trail>().map(|trail| trail.0[0]).collect()));
        me.trail.modify(|trail| trail.0.push(*own));
    }
}

#[behavior(peeks = (Height, Flag), on = Look, despawns)]
struct Survey;

impl On<Look> for Survey {
    fn on(&mut self, _: &Look, _: Me<Self>, cx: &mut Cx<Self>) {
        let flags = cx.others::<(&Height, Option<&Flag>)>().map(|(h, flag)| (h.0, flag.is_some()));
        log(format!("{:?} of {}", flags.collect::<Vec<_>>(), cx.others::<Entity>().count()));
        for (entity, ..) in cx.others::<(Entity, With<Height>, Without<Flag>)>() {
            cx.despawn(entity);
        }
    }
}

#[world(
    attributes = (Height, Trail, Flag),
    events = (Jump, Quake, Look),
    schedule = (Mimic, Gather, Survey),
)]
struct Game;

/// Each looks at the one before it. The first has no `Mimic`.
fn queue(game: &mut Game, census: &Census, count: u64) -> Vec<Entity> {
    let mut all = vec![game.spawn(Height(1, census.token()))];
    for height in 2..=count {
        all.push(game.spawn((Height(height, census.token()), Mimic(all[all.len() - 1]))));
    }
    all
}

fn heights(game: &Game) -> Vec<u64> {
    game.query::<&Height>().map(|height| height.0).collect()
}

#[test]
fn a_step_and_a_game_level_event_see_the_values_from_before_them() {
    for path in Path::ALL {
        let (mut game, census) = (path.force(Game::new()), Census::default());
        queue(&mut game, &census, 1000);
        let mut expected = heights(&game);
        for round in 0..4 {
            if round % 2 == 0 {
                game.tick(1.0).unwrap();
            } else {
                game.post(Quake);
                game.flush().unwrap();
            }
            (1..1000).rev().for_each(|at| expected[at] += expected[at - 1]);
            assert_eq!(heights(&game), expected);
            assert_eq!(census.alive(), 1000, "the copies are dropped");
        }
    }
}

#[test]
fn each_local_event_sees_the_writes_of_those_before_it() {
    let (mut game, census) = (Game::new(), Census::default());
    let all = queue(&mut game, &census, 3);
    [1, 2, 1].into_iter().for_each(|at| game.send(all[at], Jump));
    game.flush().unwrap();
    assert_eq!((heights(&game), census.alive()), (vec![1, 4, 6], 3));
}

#[test]
fn a_stale_handle_shows_nothing_of_the_slots_next_entity() {
    let (mut game, census) = (Game::new(), Census::default());
    let all = queue(&mut game, &census, 2);
    game.despawn(all[0]);
    game.spawn(Height(50, census.token()));
    game.tick(1.0).unwrap();
    assert_eq!(heights(&game), [50, 2]);
}

#[test]
fn a_peeked_value_outlives_a_write_that_frees_the_original() {
    for path in Path::ALL {
        let mut game = path.force(Game::new());
        game.spawn_batch((1..=3).map(|n| (Trail(vec![n]), Gather)));
        game.spawn(Trail(vec![4]));
        game.tick(1.0).unwrap();
        let trails: Vec<_> = game.query::<&Trail>().map(|trail| &trail.0[..]).collect();
        assert_eq!(trails, [&[2, 3, 4, 1][..], &[1, 3, 4, 2], &[1, 2, 4, 3], &[4]]);
    }
}

#[test]
fn others_skips_the_own_entity_and_allows_requests_meanwhile() {
    let (mut game, census) = (Game::new(), Census::default());
    let surveyor = game.spawn((Height(1, census.token()), Survey));
    game.spawn(Height(2, census.token()));
    game.spawn((Height(3, census.token()), Flag));
    game.spawn(Flag);
    game.send(surveyor, Look);
    game.flush().unwrap();
    assert_eq!(logged(), ["[(2, false), (3, true)] of 3"]);
    assert_eq!(heights(&game), [1, 3]);
}
