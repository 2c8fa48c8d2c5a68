//! Steps in which several threads are certain to take part, since each waits for the others.

use crate::support::{Census, Path, Token};
use ecs_core::prelude::*;
use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, mpsc};
use std::thread::{self, ThreadId};

#[derive(Default)]
struct Meeting(Mutex<HashSet<ThreadId>>, Condvar);

impl Meeting {
    fn attend(&self) {
        let mut present = self.0.lock().unwrap();
        present.insert(thread::current().id());
        self.1.notify_all();
        drop(self.1.wait_while(present, |present| present.len() < Path::SHARED.threads));
    }
}

#[attribute]
#[derive(Clone)]
struct Name(String);

#[event]
struct Report(String, #[allow(dead_code)] Token);

#[resource]
#[derive(Default)]
struct Orders {
    meeting: Arc<Meeting>,
    census: Census,
    /// If set, every other thread panics.
    spared: Option<ThreadId>,
}

#[behavior(reads = Orders, writes = Name, peeks = Name, posts = Report)]
struct Delegate(Entity);

impl Update for Delegate {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        // Only some wait, so that the lock does not put the rest in an order.
        if cx.entity().to_bits().is_multiple_of(50) {
            me.orders.meeting.attend();
            if me.orders.spared.is_some_and(|spared| spared != thread::current().id()) {
                resume_unwind(Box::new("worker"));
            }
        }
        me.name.0 = format!("{}!", cx.peek::<Name>(self.0).unwrap().0);
        cx.post(Report(me.name.0.clone(), me.orders.census.token()));
    }
}

#[world(attributes = Name, resources = Orders, outputs = Report, schedule = Delegate)]
struct Game;

/// Each delegate looks at the one opposite, which another thread is writing.
fn assembly() -> (Game, Vec<Entity>) {
    let mut game = Path::SHARED.force(Game::new());
    let all = game.spawn_batch((0..3000).map(|n| (Name(n.to_string()), Delegate(Entity::DEAD))));
    for (&entity, &opposite) in all.iter().zip(all.iter().rev()) {
        game.insert(entity, Delegate(opposite)).unwrap();
    }
    (game, all)
}

#[test]
fn requests_from_several_threads_come_in_visiting_order() {
    let (mut game, all) = assembly();
    game.tick(1.0).unwrap();
    let reports = game.drain::<Report>().map(|(from, report)| (from.unwrap(), report.0));
    assert!(reports.eq(all.into_iter().zip((0..3000).rev().map(|n| format!("{n}!")))));
}

#[test]
fn a_panic_on_the_other_threads_reaches_the_host_and_drops_every_threads_requests() {
    let (mut game, all) = assembly();
    game.resource_mut::<Orders>().spared = Some(thread::current().id());
    let panic = catch_unwind(AssertUnwindSafe(|| game.tick(1.0))).unwrap_err();
    assert_eq!(panic.downcast_ref(), Some(&"worker"));
    assert_eq!(game.resource::<Orders>().census.alive(), 0);

    *game.resource_mut() = Orders::default();
    game.tick(1.0).unwrap();
    assert!(game.drain::<Report>().map(|(from, _)| from.unwrap()).eq(all));
}

#[behavior(writes = Name)]
struct Shout;

impl Update for Shout {
    fn update(&mut self, me: Me<Self>, _: &mut Cx<Self>) {
        me.name.0.push('!');
    }
}

#[world(attributes = Name, schedule = Shout)]
struct Crowd;

/// No other test of this binary may use rayon's global pool.
#[test]
fn a_tick_leaves_the_games_own_pool_alone() {
    let mut crowd = Crowd::new();
    ecs_core::__private::force_path(&mut crowd, false, true);
    crowd.spawn_batch((0..3000).map(|_| (Name(String::new()), Shout)));
    crowd.tick(1.0).unwrap();
    rayon_core::ThreadPoolBuilder::new().num_threads(1).build_global().unwrap();

    // The only thread of the pool is kept busy until the tick is over.
    let (release, released) = mpsc::channel::<()>();
    rayon_core::spawn(move || _ = released.recv());
    crowd.tick(1.0).unwrap();
    drop(release);

    // A tick on that thread does not take up the job that waits there.
    let job_ran = AtomicBool::new(false);
    rayon_core::scope(|scope| {
        scope.spawn(|_| job_ran.store(true, Ordering::Relaxed));
        crowd.tick(1.0).unwrap();
        assert!(!job_ran.load(Ordering::Relaxed));
    });
    assert!(crowd.query::<&Name>().all(|name| name.0 == "!!!"));
}
