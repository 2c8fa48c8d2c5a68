//! A panic at every call of every kind of user code, in turn. Afterwards the world is usable, each
//! Behavior has what it requires, no request waits, and each value is dropped once.

use crate::support::{Census, Path, Token};
use ecs_core::prelude::*;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicIsize, AtomicUsize, Ordering::Relaxed};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Site {
    Update,
    Handler,
    Interceptor,
    Attached,
    Detached,
    Constrain,
    Notify,
    Equal,
    Clone,
    Drop,
    Iterator,
    Closure,
}

struct Plan {
    site: Site,
    /// How many calls at `site` still pass.
    left: AtomicIsize,
    /// How many times user code was called, at any site.
    calls: AtomicUsize,
    census: Census,
}

/// Every value holds one, so that it is counted and can panic.
struct Trap(Arc<Plan>, #[allow(dead_code)] Token);

impl Trap {
    fn new(plan: &Arc<Plan>) -> Self {
        Self(plan.clone(), plan.census.token())
    }

    fn another(&self) -> Self {
        Self::new(&self.0)
    }

    fn pass(&self, site: Site) {
        self.0.calls.fetch_add(1, Relaxed);
        if site == self.0.site && self.0.left.fetch_sub(1, Relaxed) == 0 {
            // Unlike `panic!`, this prints nothing.
            resume_unwind(Box::new(site));
        }
    }
}

impl Clone for Trap {
    fn clone(&self) -> Self {
        self.pass(Site::Clone);
        self.another()
    }
}

impl PartialEq for Trap {
    fn eq(&self, _: &Self) -> bool {
        self.pass(Site::Equal);
        false
    }
}

impl Drop for Trap {
    fn drop(&mut self) {
        self.pass(Site::Drop);
    }
}

#[attribute(guarded, watched)]
#[derive(Clone, PartialEq)]
struct Life(Trap);

impl Guard for Life {
    fn constrain(&mut self) {
        self.0.pass(Site::Constrain);
    }

    fn notify(&self, _: &Self, _: &mut Cx<Self>) {
        self.0.pass(Site::Notify);
    }
}

#[attribute(sparse)]
#[derive(Clone)]
struct Bag(Trap);

#[event]
struct Hit(Trap);

#[event]
struct Tap(#[allow(dead_code)] Trap);

#[event(game)]
struct Bang(#[allow(dead_code)] Trap);

#[prefab]
struct Unit(Worker, Bag, Life);

#[prefab]
struct Chief(Unit, Boss);

impl Unit {
    fn new(trap: &Trap) -> Self {
        Self(Worker(trap.another()), Bag(trap.another()), Life(trap.another()))
    }
}

#[behavior(
    writes = (Life, Bag), peeks = Bag, posts = (Hit, Tap), inserts = (Life, Bag), intercepts = Hit,
    on = (Hit, Tap, Bang, Attached, Detached),
)]
#[derive(Clone)]
struct Worker(Trap);

impl Update for Worker {
    fn update(&mut self, mut me: Me<Self>, cx: &mut Cx<Self>) {
        cx.post(Hit(self.0.another()));
        me.life.set(Life(self.0.another()));
        cx.insert(cx.entity(), Bag(self.0.another()));
        self.0.pass(Site::Update);
    }
}

impl Intercept<Hit> for Worker {
    fn intercept(&mut self, hit: &mut Hit, _: Me<Self>, cx: &mut Cx<Self>) -> Verdict {
        cx.post(Tap(self.0.another()));
        hit.0.pass(Site::Interceptor);
        Verdict::Pass
    }
}

macro_rules! handlers {
    ($($event:ident $site:ident),*) => {$(
        impl On<$event> for Worker {
            fn on(&mut self, _: &$event, me: Me<Self>, cx: &mut Cx<Self>) {
                cx.insert(cx.entity(), Life(self.0.another()));
                me.bag.0.pass(Site::$site);
            }
        }
    )*};
}
handlers!(Hit Handler, Tap Handler, Bang Handler, Attached Attached, Detached Detached);

#[event]
struct Order(Trap);

/// Keeps the handles that it was promised.
#[behavior(reads = Life, on = Order, posts = (Bang, Order), spawns = Unit, despawns, parents)]
struct Boss(Vec<Entity>);

impl Update for Boss {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        let trap = &me.life.0;
        self.0.first().inspect(|&&old| cx.despawn(old));
        for _ in 0..2 {
            self.0.push(cx.spawn(Unit::new(trap)));
            cx.set_parent(self.0[self.0.len() - 1], cx.entity());
            cx.post(Order(trap.another()));
        }
        cx.apply(cx.entity(), Unit::new(trap));
        cx.apply(Entity::DEAD, Unit::new(trap));
        cx.post_after(0.5, Bang(trap.another()));
        let timer = cx.post_after(0.5, Bang(trap.another()));
        cx.cancel(timer);
        trap.pass(Site::Update);
    }
}

impl On<Order> for Boss {
    fn on(&mut self, order: &Order, _: Me<Self>, _: &mut Cx<Self>) {
        order.0.pass(Site::Handler);
    }
}

#[world(attributes = (Life, Bag), events = (Hit, Tap, Bang, Order), schedule = (Worker, Boss))]
struct Game;

fn play(game: &mut Game, trap: &Trap) {
    let units = game.spawn_batch((0..3).map(|_| {
        trap.pass(Site::Iterator);
        Unit::new(trap)
    }));
    let chief = game.spawn(Chief(Unit::new(trap), Boss(Vec::new())));
    game.set_parent(units[0], chief).unwrap();
    game.insert(units[1], Unit::new(trap)).unwrap();
    game.insert(units[1], Bag(trap.another())).unwrap();
    game.modify(units[1], |life: &mut Life| life.0.pass(Site::Closure));
    let removed = game.remove::<Worker>(units[2]);
    game.send(units[1], Hit(trap.another()));
    game.tick(1.0).unwrap();
    game.tick(1.0).unwrap();
    game.despawn(chief);
    game.flush().unwrap();
    // It is the host's, so the world would not know of a panic in its drop.
    let left = trap.0.left.swap(-1, Relaxed);
    drop(removed);
    trap.0.left.store(left, Relaxed);
}

fn check(game: &mut Game, trap: &Trap, place: &str) {
    let promised = game.query::<&Boss>().flat_map(|boss| boss.0.clone());
    let dead: Vec<_> = promised.filter(|&entity| !game.contains(entity)).collect();
    let (calls, len) = (trap.0.calls.load(Relaxed), game.len());
    game.flush().unwrap();
    assert_eq!((trap.0.calls.load(Relaxed), game.len()), (calls, len), "{place}: requests waited");
    assert_eq!(game.query::<Entity>().count(), len, "{place}");
    for entity in game.query::<Entity>() {
        let (life, bag) = (game.get::<Life>(entity).is_some(), game.get::<Bag>(entity).is_some());
        assert!(game.get::<Worker>(entity).is_none() || life && bag, "{place}");
        assert!(game.get::<Boss>(entity).is_none() || life, "{place}");
        assert!(game.parent(entity).is_none_or(|parent| game.contains(parent)), "{place}");
        assert!(game.children(entity).all(|child| game.parent(child) == Some(entity)), "{place}");
    }
    play(game, trap);
    assert!(dead.iter().all(|&entity| !game.contains(entity)), "{place}: a dropped spawn lives");
}

fn panic_at_each_call(site: Site) {
    for path in [Path::ALONE, Path::SHARED] {
        for nth in 0.. {
            let (left, census) = (AtomicIsize::new(nth), Census::default());
            let plan = Arc::new(Plan { site, left, calls: 0.into(), census: census.clone() });
            let (mut game, trap) = (path.force(Game::new()), Trap::new(&plan));
            let result = catch_unwind(AssertUnwindSafe(|| play(&mut game, &trap)));
            let place = format!("{site:?} {nth}, {path:?}");
            plan.left.store(-1, Relaxed);
            let Err(panic) = result else {
                assert_ne!(nth, 0, "{place} is never reached");
                break;
            };
            assert_eq!(panic.downcast_ref(), Some(&site), "{place}");
            check(&mut game, &trap, &place);
            drop((game, trap));
            assert_eq!(census.alive(), 0, "{place}");
        }
    }
}

#[test]
fn in_an_update_a_handler_or_an_interceptor() {
    [Site::Update, Site::Handler, Site::Interceptor].into_iter().for_each(panic_at_each_call);
}

#[test]
fn in_attached_or_detached() {
    [Site::Attached, Site::Detached].into_iter().for_each(panic_at_each_call);
}

#[test]
fn in_a_guard_or_a_comparison() {
    [Site::Constrain, Site::Notify, Site::Equal].into_iter().for_each(panic_at_each_call);
}

#[test]
fn in_clone() {
    panic_at_each_call(Site::Clone);
}

#[test]
fn in_drop() {
    panic_at_each_call(Site::Drop);
}

#[test]
fn in_the_hosts_iterator_or_closure() {
    [Site::Iterator, Site::Closure].into_iter().for_each(panic_at_each_call);
}

#[test]
fn in_a_drop_while_the_world_is_dropped() {
    for nth in 0..12 {
        let census = Census::default();
        let plan =
            Plan { site: Site::Drop, left: (-1).into(), calls: 0.into(), census: census.clone() };
        let (mut game, trap) = (Game::new(), Trap::new(&Arc::new(plan)));
        game.spawn_batch((0..3).map(|_| Unit::new(&trap)));
        trap.0.left.store(nth, Relaxed);
        assert!(catch_unwind(AssertUnwindSafe(|| drop(game))).is_err());
        assert_eq!(census.alive(), 1, "drop {nth}");
    }
}

mod every_drop {
    use super::*;

    #[event]
    struct Mine(#[allow(dead_code)] Token);

    impl Drop for Mine {
        fn drop(&mut self) {
            resume_unwind(Box::new(()));
        }
    }

    #[behavior(posts = Mine)]
    struct Layer(Census, bool);

    impl Update for Layer {
        fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
            (0..3).for_each(|_| cx.post(Mine(self.0.token())));
            if self.1 {
                resume_unwind(Box::new(()));
            }
        }
    }

    #[world(events = Mine, schedule = Layer)]
    struct Field;

    #[test]
    fn of_the_waiting_requests_may_panic() {
        for (path, in_update) in
            [Path::ALONE, Path::SHARED].into_iter().flat_map(|path| [(path, false), (path, true)])
        {
            let (mut game, census) = (path.force(Field::new()), Census::default());
            game.spawn_batch((0..300).map(|n| Layer(census.clone(), in_update && n == 200)));
            assert!(catch_unwind(AssertUnwindSafe(|| game.tick(1.0))).is_err());
            assert_eq!(census.alive(), 0);
            game.flush().unwrap();
        }
    }
}
