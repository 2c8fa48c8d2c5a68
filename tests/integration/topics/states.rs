use super::*;

fn parts(game: &Game, entity: Entity) -> (Option<Task>, bool, bool) {
    (
        game.get(entity).cloned(),
        game.get::<Cargo>(entity).is_some(),
        game.get::<Walk>(entity).is_some(),
    )
}

#[test]
fn two_entries_in_one_step_both_happen() {
    let mut game = Game::new();
    let worker = game.spawn((Obey, Idling(Task::Idle)));
    game.send(worker, Order(Command::HaulThenIdle));
    assert_eq!(tick(&mut game, 5.0), ["walk", "stop Removed"]);
    assert_eq!(parts(&game, worker), (Some(Task::Idle), false, false));
}

#[test]
fn what_was_there_before_a_state_stays() {
    let mut game = Game::new();
    let worker = game.spawn(Cargo(9));
    game.insert(worker, hauling()).unwrap();
    game.insert(worker, Idling(Task::Idle)).unwrap();
    assert_eq!(parts(&game, worker), (Some(Task::Idle), true, false));
}

#[test]
fn writing_the_machine_changes_no_parts_and_removing_it_leaves_the_state() {
    let mut game = Game::new();
    let workers = game.spawn_batch([hauling(), hauling()]);
    for worker in workers {
        game.insert(worker, Task::Idle).unwrap();
        assert_eq!(parts(&game, worker), (Some(Task::Idle), true, true));
        assert_eq!(game.remove::<Task>(worker), Ok(Task::Idle));
        assert_eq!(parts(&game, worker), (None, false, false));
    }
}

#[test]
fn the_parts_beside_a_nested_state_are_not_its_own() {
    #[prefab]
    struct Porter(Hauling, Limit);

    let mut game = Game::new();
    let porter = game.spawn(Porter(hauling(), Limit(None)));
    game.insert(porter, Idling(Task::Idle)).unwrap();
    assert_eq!(parts(&game, porter), (Some(Task::Idle), false, false));
    assert!(game.get::<Limit>(porter).is_some());
}

#[test]
fn a_transition_that_is_refused_leaves_the_old_state_whole() {
    let mut game = Game::new();
    let worker = game.spawn(hauling());
    assert!(game.insert(worker, (Idling(Task::Idle), Count)).is_err(), "it lacks `Health`");
    assert_eq!(parts(&game, worker), (Some(Task::Haul), true, true));
    assert_eq!(logged(), ["walk"]);
}
