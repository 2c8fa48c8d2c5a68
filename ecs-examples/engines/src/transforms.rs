//! Transforms down a hierarchy of any depth, in one step.

use bevy_transform::prelude::Transform;
use ecs_core::{lifecycle::*, prelude::*};

// ANCHOR: propagate
/// Where an entity is, seen from its parent.
#[attribute]
pub struct Local(pub Transform);

/// Where that puts it in the world.
#[attribute]
#[derive(Default)]
pub struct Global(pub Transform);

#[system(reads = Local, writes = Global)]
pub struct Propagate;

impl Update for Propagate {
    fn update(&mut self, mut me: Me<Self>, cx: &mut Cx<Self>) {
        for (root, _) in join(&me.local).filter(|&(entity, _)| cx.parent(entity).is_none()) {
            for entity in [root].into_iter().chain(cx.descendants(root)) {
                let above = cx.parent(entity).and_then(|parent| me.global.get(parent));
                let above = above.map_or(Transform::IDENTITY, |global| global.0);
                if let (Some(local), Some(global)) =
                    (me.local.get(entity), me.global.get_mut(entity))
                {
                    global.0 = above * local.0;
                }
            }
        }
    }
}
// ANCHOR_END: propagate

#[world(attributes = (Local, Global), schedule = Propagate)]
pub struct Game;

#[test]
fn the_tip_of_a_long_chain_follows_in_the_same_tick() -> ecs_core::Result {
    let mut game = Game::new();
    // Each child has a lower slot than its parent, which is the worst order for a Behavior.
    let link = |_| (Local(Transform::from_xyz(1.0, 0.0, 0.0)), Global::default());
    let chain = game.spawn_batch((0..10_000).map(link));
    chain.windows(2).try_for_each(|pair| game.set_parent(pair[0], pair[1]))?;
    for scale in [1.0, 2.0] {
        game.modify(chain[9_999], |root: &mut Local| root.0.scale.x = scale);
        game.tick(1.0)?;
        assert_eq!(game.get::<Global>(chain[0]).unwrap().0.translation.x, 1.0 + 9_999.0 * scale);
    }
    Ok(())
}
