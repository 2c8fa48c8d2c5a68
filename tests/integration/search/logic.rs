//! What Behaviors and Systems see.

use super::*;
use ecs_core::Trial;

fn seen(game: &Game, entity: Entity) -> &[Entity] {
    &game.get::<Seen>(entity).unwrap().0
}

#[test]
fn a_behavior_sees_the_others_as_they_were_before_its_step_on_any_path() {
    for path in Path::ALL {
        let (mut game, mut dice) = (path.force(Game::new()), Dice(5));
        let birds = game.spawn_batch(
            (0..600).map(|_| (At(scattered(&mut dice, 60.0)), Seen::default(), Flock(4.0))),
        );
        game.spawn_batch(
            (0..100).map(|_| (At(scattered(&mut dice, 60.0)), Drift([0.0, 5.0, 0.0]))),
        );
        for _ in 0..3 {
            let before = all_points::<At>(&game);
            game.tick(1.0).unwrap();
            for (&bird, (_, was)) in birds.iter().zip(&before).step_by(13) {
                let others: Vec<_> = before.iter().copied().filter(|it| it.0 != bird).collect();
                let ([near, _], [_, nearest]) =
                    (brute_force(&others, *was, 4.0), brute_force(&others, *was, 1e9));
                assert_eq!(seen(&game, bird), [&near[..], &nearest[..2]].concat(), "{path:?}");
            }
        }
    }
}

#[test]
fn find_skips_the_own_entity_and_those_that_are_off() {
    let mut game = Game::new();
    let all = [3, 4, 3, 3, 3].map(|number| game.spawn((tile(number), Seen::default(), Kin)));
    game.set_enabled(all[3], false).unwrap();
    game.tick(1.0).unwrap();
    assert_eq!(seen(&game, all[2]), [all[0], all[4]]);
    assert_eq!(seen(&game, all[1]), []);
}

#[test]
fn each_event_sees_the_writes_of_those_before_it() {
    let mut game = Game::new();
    let birds = [(); 3].map(|()| game.spawn((At([0.0; 3]), Seen::default(), Flock(1.0))));
    let reds = [(); 2].map(|()| game.spawn((At([0.0; 3]), tile(0), Seen::default(), Red)));
    birds.iter().chain(&reds).for_each(|&it| game.send(it, Jump([9.0; 3])));
    game.flush().unwrap();
    assert_eq!(birds.map(|it| seen(&game, it)), [&birds[..0], &birds[..1], &birds[..2]]);
    assert_eq!(seen(&game, reds[0]), birds);
    // The first is found by its place, and then by its tile.
    assert_eq!(seen(&game, reds[1]), [&birds[..], &[reds[0]; 2]].concat());
}

#[test]
fn a_trial_searches_and_its_writes_are_found() {
    let mut game = Game::new();
    let (bird, stone) =
        (game.spawn((At([0.0; 3]), Seen::default(), Flock(1.0))), game.spawn(At([0.5, 0.0, 0.0])));
    game.trial_update::<Flock>(Some(bird), 1.0);
    assert_eq!(seen(&game, bird), [stone, stone]);
    assert_eq!(look_up::<At>(&game, [3.0, 0.0, 0.0], 0.0)[0], [bird]);
}

/// Its entries may be one type.
#[system(reads = (a: A, b: B, At), posts = Nudge)]
struct Meet<A: ecs_core::Attribute, B: ecs_core::Attribute>(std::marker::PhantomData<(A, B)>);

impl Update for Meet<Red, Blue> {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        for (red, _) in cx.pairs_between::<At, Red, Blue>(1.0) {
            cx.send(red, Nudge);
        }
    }
}

#[world(attributes = (At, Tile, Red, Blue), events = Nudge, schedule = Meet<Red, Blue>)]
struct Meeting;

#[test]
fn a_generic_system_makes_requests_while_it_holds_pairs() {
    let mut game = Meeting::with(Meet::<Red, Blue>(Default::default()));
    let red = game.spawn((At([0.0; 3]), Red, tile(0)));
    game.spawn_batch([0.5, -0.5, 2.0].map(|x| (At([x, 0.0, 0.0]), Blue)));
    game.tick(1.0).unwrap();
    assert!(game.find(&tile(2)).eq([red]));
}
