//! Each awkward layout of points.

use super::*;

type Layout = fn(&mut Dice) -> Point;

const ODD: [f32; 12] =
    [0.0, -0.0, 1.0, -1.0, 1e-30, -1e-42, 3e19, -1e30, f32::MAX, f32::MIN, f32::INFINITY, f32::NAN];

const LAYOUTS: [(&str, Layout); 9] = [
    ("uniform", |dice| scattered(dice, 30.0).map(|it| it - 15.0)),
    ("a cube", |dice| [(); 3].map(|()| dice.below(1000) as f32 / 100.0 - 5.0)),
    ("clustered", |dice| {
        let (centre, side) = dice.pick(&[(0.0, 0.001), (5.0, 2.0), (-4000.0, 9.0)]);
        scattered(dice, side).map(|it| it + centre)
    }),
    ("identical", |_| [1.0, 2.0, 3.0]),
    ("a lattice", |dice| [dice.below(12) as f32, dice.below(12) as f32, 0.0]),
    ("a line", |dice| [0.0, scattered(dice, 100.0)[0], 0.0]),
    ("far out", |dice| scattered(dice, 100.0).map(|it| it - 16_777_200.0)),
    ("every size", |dice| [(); 3].map(|()| f32::from_bits(dice.roll() as u32))),
    ("not finite", |dice| [(); 3].map(|()| dice.pick(&ODD))),
];

const RADII: [f32; 10] = [0.0, 1e-25, 0.0005, 1.0, 2.5, -2.0, 1e18, 2e19, f32::INFINITY, f32::NAN];

#[test]
fn within_and_nearest_agree_with_brute_force() {
    for (name, layout) in LAYOUTS {
        let wide = [0, 1, 16, 17, 129, 1100].map(|count| (count, false));
        for (count, baseline) in wide.into_iter().chain([(9, true), (300, true)]) {
            let (mut game, mut dice) = (Game::new(), Dice(count));
            ecs_core::__private::force_path(&mut game, baseline, false);
            game.spawn_batch((0..count).map(|_| At(layout(&mut dice))));
            let all = all_points::<At>(&game);
            for radius in RADII {
                let own = all.get(dice.below(all.len() + 1)).map_or([0.0; 3], |it| it.1);
                for from in [own, layout(&mut dice)] {
                    let expected = brute_force(&all, from, radius);
                    assert_eq!(
                        look_up::<At>(&game, from, radius),
                        expected,
                        "{count} in {name}, {from:?}, {radius}"
                    );
                }
            }
        }
    }
}

#[test]
fn pairs_agree_with_brute_force() {
    let sizes = LAYOUTS.map(|layout| (layout, 110, [(2, 5), (5, 2)], &RADII[..]));
    // Both sides fill more than a page.
    let large =
        [LAYOUTS[0], LAYOUTS[1]].map(|layout| (layout, 700, [(1, 2), (2, 1)], &RADII[3..4]));
    for (turn, ((name, layout), count, shares, radii)) in sizes.into_iter().chain(large).enumerate()
    {
        let (mut game, mut dice) = (Game::new(), Dice(3));
        let (reds, blues) = shares[turn % 2];
        for _ in 0..count {
            let entity = game.spawn(At(layout(&mut dice)));
            (dice.below(reds) == 0).then(|| game.insert(entity, Red));
            (dice.below(blues) == 0).then(|| game.insert(entity, Blue));
            game.set_enabled(entity, dice.below(10) != 0).unwrap();
        }
        game.spawn((Red, Blue));
        let all = all_points::<At>(&game);
        for (distance, path) in radii.iter().copied().zip(Path::ALL.into_iter().cycle()) {
            let close = all.iter().flat_map(|a| {
                let near =
                    all.iter().filter(move |b| a.0 != b.0 && gap(a.1, b.1, distance).is_some());
                near.map(|b| (a.0, b.0))
            });
            let (mut among, mut between): (Vec<_>, Vec<_>) =
                (close.clone().collect(), close.collect());
            among.retain(|(a, b)| a < b);
            between.retain(|&(a, b)| game.get::<Red>(a).is_some() && game.get::<Blue>(b).is_some());
            game = path.force(game);
            game.post(Survey(distance));
            game.flush().unwrap();
            assert!(game.resource::<Close>().0 == among, "{name}, {distance}");
            assert!(game.resource::<Close>().1 == between, "{name}, {distance}");
        }
    }
}

/// Each would take minutes if it looked at all the others.
#[test]
fn the_nearest_in_a_crowd_on_one_spot_is_found_without_the_rest() {
    let mut game = Game::new();
    let crowd = game.spawn_batch((0..30_000).map(|_| At([1.0; 3])));
    for _ in 0..10_000 {
        assert_eq!(game.nearest::<At>([1.0; 3], f32::INFINITY).next().unwrap().0, crowd[0]);
    }
}
