use ecs_core::prelude::*;

// ANCHOR: states
#[attribute]
#[derive(Debug, PartialEq)]
enum Task {
    Idle,
    Haul,
}

#[prefab(state = Task)]
struct Idling(Task, LookForWork);

#[prefab(state = Task)]
struct Hauling(Task, Distance, Walk);

impl Idling {
    fn new() -> Self {
        Self(Task::Idle, LookForWork)
    }
}

impl Hauling {
    fn new(steps: u32) -> Self {
        Self(Task::Haul, Distance(steps), Walk)
    }
}
// ANCHOR_END: states

#[attribute]
struct Distance(u32);

// ANCHOR: transitions
#[behavior(spawns = Hauling)]
struct LookForWork;

impl Update for LookForWork {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.apply(cx.entity(), Hauling::new(2));
    }
}

#[behavior(writes = Distance, spawns = Idling)]
struct Walk;

impl Update for Walk {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        me.distance.0 -= 1;
        if me.distance.0 == 0 {
            cx.apply(cx.entity(), Idling::new());
        }
    }
}
// ANCHOR_END: transitions

#[world(attributes = (Task, Distance), schedule = (LookForWork, Walk))]
struct Game;

#[test]
fn a_worker_hauls_and_idles() {
    let mut game = Game::new();
    let worker = game.spawn(Idling::new());
    game.tick(1.0).unwrap();
    assert_eq!(game.get(worker), Some(&Task::Haul));
    assert!(game.get::<LookForWork>(worker).is_none());
    game.tick(1.0).unwrap();
    assert_eq!(game.get(worker), Some(&Task::Idle));
    assert!(game.get::<Distance>(worker).is_none() && game.get::<Walk>(worker).is_none());
}
