use super::*;

fn chimes(game: &mut Game, dt: f32) -> Vec<u32> {
    game.tick(dt).unwrap();
    game.drain::<Chime>().map(|(_, chime)| chime.0).collect()
}

#[test]
fn a_period_of_40_ms_fires_1500_times_a_minute_for_ever() {
    let mut game = Game::new();
    game.post_every(0.04, Chime(0));
    let fired: usize = (0..3600).map(|_| chimes(&mut game, 1.0 / 60.0).len()).sum();
    assert_eq!(fired, 1500);
    let fired: usize = (0..120).map(|_| chimes(&mut game, 30.0).len()).sum();
    assert_eq!(fired, 90_000);
}

#[test]
fn a_long_tick_catches_up_by_1000_and_counts_the_rest() {
    let mut game = Game::new();
    let timer = game.post_every(1.0, Chime(0));
    assert_eq!(chimes(&mut game, 2500.25).len(), 1000);
    assert_eq!(dropped(&game), [("Chime".into(), DropReason::Overdue, 1500)]);
    assert!((game.remaining(timer).unwrap() - 0.75).abs() < 0.01);
    assert_eq!(chimes(&mut game, 1.0).len(), 1);
}

#[test]
fn periods_that_are_no_length_fire_once_a_tick_and_endless_ones_never() {
    let mut game = Game::new();
    let periods = [0.0, -1.0, f32::NAN, f32::INFINITY];
    (0..).zip(periods).for_each(|(number, period)| _ = game.post_every(period, Chime(number)));
    for _ in 0..3 {
        assert_eq!(chimes(&mut game, 5.0), [0, 1, 2]);
        game = serde_json::from_str(&serde_json::to_string(&game).unwrap()).unwrap();
    }
    game.post_every(f32::MIN_POSITIVE, Chime(9));
    assert_eq!([1, 2].map(|_| chimes(&mut game, 1e9).len()), [1003; 2]);
}

#[test]
fn equal_ends_fire_in_the_order_set_also_after_a_load() {
    let mut game = Game::new();
    game.post_after(4.0, Chime(0));
    game.post_every(2.0, Chime(1));
    game.post_every(1.0, Chime(2));
    game.post_after(4.0, Chime(3));
    assert_eq!(chimes(&mut game, 1.5), [2]);
    let mut loaded = Game::new();
    loaded.load_bytes(game.to_bytes().unwrap()).unwrap();
    for game in [&mut game, &mut loaded] {
        assert_eq!(chimes(game, 3.0), [1, 2, 2, 0, 1, 2, 3]);
    }
}

#[test]
fn a_timer_stands_still_while_its_target_is_off() {
    let mut game = Game::new();
    let unit = listener(&mut game, "a");
    let timer = game.send_after(3.0, unit, Bell(1));
    assert_eq!(game.remaining(timer), None, "its request still waits");
    game.tick(1.0).unwrap();
    game.set_enabled(unit, false).unwrap();
    assert_eq!(tick(&mut game, 50.0), SILENCE);
    game.set_enabled(unit, true).unwrap();
    assert!((game.remaining(timer).unwrap() - 2.0).abs() < 1e-3);
    assert_eq!([1.5, 0.5].map(|dt| tick(&mut game, dt).len()), [0, 1]);
    assert_eq!((game.remaining(timer), dropped(&game)), (None, vec![]));
}

#[test]
fn a_repeating_timer_ends_with_its_target_and_a_bound_one_with_its_behavior() {
    let mut game = Game::new();
    let (unit, doomed) = (listener(&mut game, "a"), game.spawn(()));
    let timer: Timer = game.send_every(1.0, doomed, Bell(0));
    game.insert(unit, (Cargo(1), Walk)).unwrap();
    game.insert(unit, Walk).unwrap();
    assert_eq!(tick(&mut game, 1.0), ["a bell 7"], "the first was replaced before its bind");
    game.remove::<Walk>(unit).unwrap();
    game.despawn(doomed);
    assert_eq!(
        (tick(&mut game, 5.0).len(), game.remaining(timer), dropped(&game)),
        (0, None, vec![])
    );
}
