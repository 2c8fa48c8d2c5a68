//! A System's views of whole columns, and `join`.

use crate::support::{log, logged};
use ecs_core::prelude::*;

#[attribute]
#[derive(Debug, PartialEq)]
struct Mass(u32);

#[attribute(sparse)]
#[derive(Debug)]
struct Push(u32);

#[attribute(guarded, watched)]
#[derive(Clone, Debug, PartialEq)]
struct Heat(u32);

impl Guard for Heat {
    fn constrain(&mut self) {
        self.0 = self.0.min(10);
    }
}

#[resource]
#[derive(Default)]
struct Total(u32);

type Body = Box<dyn FnMut(Me<Physics>, &mut Cx<Physics>) + Send + Sync>;

/// Runs a test's code as its update.
#[system(reads = Push, writes = (Mass, Heat, Total), on = Changed<Heat>, despawns)]
#[derive(Default)]
struct Physics(Option<Body>);

impl Update for Physics {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        self.0.as_mut().unwrap()(me, cx);
    }
}

impl On<Changed<Heat>> for Physics {
    fn on(&mut self, changed: &Changed<Heat>, _: Me<Self>, cx: &mut Cx<Self>) {
        log(format!("{} {}", cx.target().unwrap(), changed.after.0));
    }
}

#[world(attributes = (Mass, Push, Heat), resources = Total, schedule = Physics)]
struct Game;

/// Entity `n` has `Mass(n)` if 2 divides `n`, `Push(n)` if 3 does, and `Heat(0)` if 5 does. The
/// body gets the handles, then a stale one whose slot is in use again.
fn run(body: fn(&[Entity], Entity, Me<Physics>, &mut Cx<Physics>)) -> (Game, Vec<Entity>) {
    let populate = |game: &mut Game| {
        let stale = game.spawn(());
        game.despawn(stale);
        let all = game.spawn_batch((0..700).map(|_| ()));
        for (n, &entity) in (0_u32..).zip(&all) {
            n.is_multiple_of(2).then(|| game.insert(entity, Mass(n)).unwrap());
            n.is_multiple_of(3).then(|| game.insert(entity, Push(n)).unwrap());
            n.is_multiple_of(5).then(|| game.insert(entity, Heat(0)).unwrap());
        }
        (all, stale)
    };
    // Two worlds with one history give out the same handles.
    let (all, stale) = populate(&mut Game::new());
    let mut game = Game::with(Physics(Some(Box::new(move |me, cx| body(&all, stale, me, cx)))));
    let (all, _) = populate(&mut game);
    game.tick(1.0).unwrap();
    (game, all)
}

#[test]
fn a_join_visits_the_entities_in_all_its_views_in_order() {
    let (game, all) = run(|all, _, mut me, _| {
        let visited = join((&mut me.mass, &me.push)).map(|(entity, (mass, push))| {
            mass.0 += push.0;
            entity
        });
        assert!(visited.eq(all.iter().copied().step_by(6)));
        me.total.0 = join(&me.push).map(|(_, push)| push.0).sum();
    });
    assert_eq!(game.resource::<Total>().0, (0..700).step_by(3).sum::<u32>());
    assert_eq!((game.get(all[6]), game.get(all[8])), (Some(&Mass(12)), Some(&Mass(8))));
}

#[test]
fn maybe_and_without_widen_and_narrow_a_join() {
    run(|all, _, mut me, _| {
        let rows = join((&me.mass, maybe(&me.push), without(&me.heat)));
        let expected = (0..700).filter(|n| n % 2 == 0 && n % 5 != 0);
        assert!(
            rows.map(|(_, (mass, push, ()))| (mass.0, push.is_some()))
                .eq(expected.map(|n| (n, n % 3 == 0)))
        );
        assert!(join(maybe(&mut me.mass)).map(|(entity, _)| entity).eq(all.iter().copied()));
        assert_eq!(join(without(&me.push)).count(), 700 - me.push.len());
    });
}

#[test]
fn lookups_give_none_for_stale_lacking_and_equal_handles() {
    let (game, all) = run(|all, stale, mut me, _| {
        assert!(me.mass.get(stale).is_none() && me.push.get(stale).is_none());
        assert!(me.mass.get_mut(stale).is_none() && me.mass.get_mut(Entity::DEAD).is_none());
        assert!(me.mass.contains(all[2]) && !me.mass.contains(all[1]) && !me.push.contains(stale));
        for (a, b) in [(all[2], all[2]), (all[2], all[1]), (all[1], all[2]), (stale, all[0])] {
            assert!(me.mass.get_pair_mut(a, b).is_none());
        }
        let (a, b) = me.mass.get_pair_mut(all[2], all[600]).unwrap();
        std::mem::swap(a, b);
        assert_eq!((me.mass.len(), me.mass.is_empty()), (350, false));
    });
    assert_eq!((game.get(all[2]), game.get(all[600])), (Some(&Mass(600)), Some(&Mass(2))));
}

#[test]
fn writes_through_a_view_pass_the_guard_and_keep_their_place_among_requests() {
    let (game, all) = run(|all, _, mut me, cx| {
        let (mut a, mut b) = me.heat.get_pair_mut(all[5], all[10]).unwrap();
        b.set(Heat(99));
        a.set(Heat(1));
        cx.despawn(all[5]);
        a.set(Heat(2));
        join((&mut me.heat, &me.push))
            .skip(1)
            .take(1)
            .for_each(|(_, (mut heat, _))| heat.set(Heat(3)));
    });
    let expected = [(10, 10), (5, 1), (15, 3)].map(|(at, heat)| format!("{} {heat}", all[at]));
    assert_eq!(logged(), expected);
    assert_eq!(game.dropped()[0].request, "Changed<Heat>");
}
