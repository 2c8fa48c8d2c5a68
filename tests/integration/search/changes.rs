//! An index follows every way in which a value can change.

use super::*;
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

fn change(game: &mut Game, spare: &mut Game, all: &mut Vec<Entity>, dice: &mut Dice) {
    let (entity, at, number) = (dice.pick(all), At(scattered(dice, 60.0)), dice.below(20) as i32);
    match dice.below(22) {
        0 => all.push(game.spawn((at, tile(number), Red))),
        1 => {
            all.push(game.spawn((at, tile(number), Drift(dice.pick(&[[0.1; 3], [9.0, 0.0, 0.0]])))))
        }
        2 => {
            let count = dice.pick(&[5, 40, 300]);
            all.extend(game.spawn_batch(
                (0..count).map(|_| (At(scattered(dice, 60.0)), Drift([0.2, 0.0, 0.0]))),
            ));
        }
        3 => drop(game.despawn(entity)),
        4 => all.iter().filter(|_| dice.below(3) != 0).for_each(|&it| _ = game.despawn(it)),
        5 => drop(game.insert(entity, at)),
        6 => drop(game.insert(entity, tile(number))),
        7 => drop((game.remove::<At>(entity), game.remove::<Tile>(entity))),
        8 => drop(game.modify(entity, |old: &mut At| old.0[0] += 0.7)),
        9 => drop(game.modify(entity, |old: &mut At| old.0[1] = dice.pick(&[f32::NAN, 3.0]))),
        10 => drop(game.modify(entity, |old: &mut Tile| old.0 = number)),
        11 => game.query_mut::<&mut At>().for_each(|at| at.0[0] += dice.below(3) as f32 - 1.0),
        12 => game
            .query_mut::<(Option<&mut At>, With<Red>)>()
            .flat_map(|it| it.0)
            .take(3)
            .for_each(|old| *old = at),
        13 => game.send(entity, Nudge),
        14 => game.send(entity, Jump(at.0)),
        15 => drop(game.set_enabled(entity, dice.below(2) == 0)),
        16 => spare.clone_from(game),
        17 => game.clone_from(spare),
        18 if game.len() < 100 => game.load_bytes(spare.to_bytes().unwrap()).unwrap(),
        19 => game.flush().unwrap(),
        _ => game.tick(1.0).unwrap(),
    }
}

#[test]
fn look_ups_agree_with_brute_force_through_random_changes() {
    for seed in 0..12 {
        let (mut game, mut spare) = (Path::ALL[seed as usize % 4].force(Game::new()), Game::new());
        let (mut dice, mut all) = (Dice(seed), vec![Entity::DEAD]);
        for round in 0..120 {
            (0..dice.pick(&[1, 1, 4]))
                .for_each(|_| change(&mut game, &mut spare, &mut all, &mut dice));
            all.retain(|&it| it == Entity::DEAD || game.contains(it));
            let (from, radius) = (scattered(&mut dice, 60.0), dice.pick(&[8.0, 25.0, 1e9]));
            let (checksum, place) =
                ((round % 16 == 0).then(|| game.checksum()), format!("seed {seed}, round {round}"));
            assert_eq!(
                look_up::<At>(&game, from, radius),
                brute_force(&all_points::<At>(&game), from, radius),
                "{place}"
            );
            if dice.below(2) == 0 {
                assert_eq!(
                    look_up::<Tile>(&game, [9.0; 3], 14.0),
                    brute_force(&all_points::<Tile>(&game), [9.0; 3], 14.0),
                    "{place}"
                );
            }
            for wanted in (0..20).map(tile).filter(|_| round % 3 == 0) {
                let equal = game.query::<(Entity, &Tile)>().filter(|it| *it.1 == wanted);
                assert!(game.find(&wanted).eq(equal.map(|it| it.0)), "{place}");
            }
            assert!(checksum.is_none_or(|before| before == game.checksum()));
        }
    }
}

#[test]
fn a_panic_leaves_no_index_behind() {
    let mut game = Game::new();
    let (jumper, other) =
        (game.spawn((At([0.0; 3]), Seen::default(), Flock(-1.0))), game.spawn(tile(3)));
    game.send(jumper, Jump([50.0; 3]));
    assert!(catch_unwind(AssertUnwindSafe(|| game.flush())).is_err());
    assert_eq!(look_up::<At>(&game, [50.0; 3], 1.0)[0], [jumper]);

    assert_eq!(game.within::<Tile>([0.0; 3], 9.0).len(), 1);
    let poisoned = game.spawn(Tile(4, "poison".into()));
    assert!(catch_unwind(AssertUnwindSafe(|| game.within::<Tile>([0.0; 3], 9.0).len())).is_err());
    game.insert(poisoned, tile(1)).unwrap();
    assert_eq!(look_up::<Tile>(&game, [0.0; 3], 9.0)[1], [poisoned, other]);
}

thread_local!(static READS: Cell<usize> = const { Cell::new(0) });

#[attribute(spatial)]
struct Counted<T: Send + Sync>(Point, T);

impl<T: Send + Sync + 'static> Spatial for Counted<T> {
    fn point(&self) -> Point {
        READS.set(READS.get() + 1);
        self.0
    }
}

#[system(writes = Counted<u8>, on = Jump)]
struct Carry;

impl On<Jump> for Carry {
    fn on(&mut self, Jump(to): &Jump, mut me: Me<Self>, cx: &mut Cx<Self>) {
        me.counted.get_mut(cx.target().unwrap()).unwrap().0 = *to;
    }
}

#[world(attributes = Counted<u8>, events = Jump, schedule = Carry)]
struct Counting;

#[test]
fn upkeep_reads_only_the_values_that_were_lent() {
    let (mut game, mut dice) = (Counting::new(), Dice(1));
    let all = game.spawn_batch((0..3000).map(|_| Counted(scattered(&mut dice, 100.0), 0_u8)));
    assert_eq!(READS.take(), 0);
    assert_eq!(game.within::<Counted<u8>>([0.0; 3], 200.0).len(), 3000);
    assert_eq!(READS.take(), 3000);
    for &entity in &all[..700] {
        let to = scattered(&mut dice, 100.0);
        game.send(entity, Jump(to));
        game.flush().unwrap();
        assert_eq!(game.nearest::<Counted<u8>>(to, 1.0).next().unwrap().0, entity);
    }
    assert_eq!(READS.take(), 700);
    assert_eq!(game.within::<Counted<u8>>([0.0; 3], 200.0).len(), 3000);
}
