//! Parents and children.

use crate::support::{Dice, log, logged};
use ecs_core::Error;
use ecs_core::prelude::*;

#[event]
struct Grow;

#[event]
struct Leave;

#[prefab]
struct Twig(Limb);

#[behavior(on = (Grow, Leave, Detached), spawns = Twig, parents)]
struct Limb(u8);

impl On<Grow> for Limb {
    fn on(&mut self, _: &Grow, _: Me<Self>, cx: &mut Cx<Self>) {
        let count = cx.children(cx.entity()).count() as u8;
        let twig = cx.spawn(Twig(Limb(self.0 * 10 + count + 1)));
        cx.set_parent(twig, cx.entity());
    }
}

impl On<Leave> for Limb {
    fn on(&mut self, _: &Leave, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.remove_parent(cx.entity());
    }
}

impl On<Detached> for Limb {
    fn on(&mut self, detached: &Detached, _: Me<Self>, cx: &mut Cx<Self>) {
        assert_eq!(detached.reason, DetachReason::Despawned);
        let family = cx.parent(cx.entity()).into_iter().chain(cx.children(cx.entity()));
        log(format!("{} of {}", self.0, family.filter(|&entity| cx.contains(entity)).count()));
    }
}

#[world(events = (Grow, Leave), schedule = Limb)]
struct Game;

#[test]
fn a_despawn_tells_parents_first_while_the_family_is_whole() {
    let mut game = Game::new();
    let root = game.spawn(Limb(1));
    (0..3).for_each(|_| game.send(root, Grow));
    game.flush().unwrap();
    let children: Vec<_> = game.children(root).collect();
    game.send(children[0], Grow);
    game.send(children[1], Leave);
    game.flush().unwrap();
    game.despawn(root);
    assert_eq!(logged(), ["1 of 2", "11 of 2", "111 of 1", "13 of 1"]);
    assert_eq!(game.query::<Entity>().collect::<Vec<_>>(), [children[1]]);
}

#[test]
fn a_cycle_is_refused_and_the_old_link_kept() {
    let mut game = Game::new();
    let [a, b, c] = [(); 3].map(|()| game.spawn(()));
    game.set_parent(b, a).unwrap();
    game.set_parent(c, b).unwrap();
    assert_eq!(
        game.set_parent(b, c).unwrap_err().to_string(),
        format!("entity {c} cannot be the parent of {b}, which would become its own ancestor")
    );
    assert!(matches!(game.set_parent(a, a), Err(Error::Cycle { .. })));
    assert_eq!([a, b, c].map(|entity| game.parent(entity)), [None, Some(a), Some(b)]);
}

#[test]
fn a_chain_100_000_deep_is_built_from_either_end_and_despawned() {
    for downwards in [true, false] {
        let mut game = Game::new();
        let chain = game.spawn_batch((0..100_000).map(|_| ()));
        let mut pairs: Vec<_> = chain.windows(2).collect();
        if !downwards {
            pairs.reverse();
        }
        pairs.iter().for_each(|pair| game.set_parent(pair[1], pair[0]).unwrap());
        assert!(matches!(game.set_parent(chain[0], chain[99_999]), Err(Error::Cycle { .. })));
        assert!(game.despawn(chain[0]) && game.is_empty());
    }
}

#[test]
fn links_match_a_list_of_pairs() {
    let (mut game, mut dice) = (Game::new(), Dice(6));
    // Each link is a child and its parent, oldest first.
    let (mut all, mut links) = (vec![game.spawn(())], Vec::<(Entity, Entity)>::new());
    let parent = |links: &[(Entity, Entity)], child| {
        links.iter().find(|link| link.0 == child).map(|link| link.1)
    };
    let descends = |links: &[_], entity, root| {
        std::iter::successors(Some(entity), |&at| parent(links, at)).any(|at| at == root)
    };
    for _ in 0..2000 {
        let (a, b) = (dice.pick(&all), dice.pick(&all));
        match dice.below(12) {
            0 => {
                assert_eq!(game.remove_parent(a), parent(&links, a));
                links.retain(|link| link.0 != a);
            }
            1 => {
                game.despawn(a);
                all.retain(|&entity| !descends(&links, entity, a));
                links.retain(|link| all.contains(&link.0));
            }
            _ if descends(&links, b, a) => assert!(game.set_parent(a, b).is_err()),
            _ => {
                game.set_parent(a, b).unwrap();
                links.retain(|link| link.0 != a);
                links.push((a, b));
            }
        }
        all.extend(game.spawn_batch((all.len()..20).map(|_| ())));
        assert_eq!(game.len(), all.len());
        for &entity in &all {
            assert_eq!(game.parent(entity), parent(&links, entity));
            let children = links.iter().filter(|link| link.1 == entity).map(|link| link.0);
            assert!(game.children(entity).eq(children));
        }
    }
}
