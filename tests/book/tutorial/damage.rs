use super::collision::Hit;
use ecs_core::prelude::*;

#[event]
pub struct Destroyed;

#[attribute(guarded, posts = Destroyed)]
#[derive(Clone, Debug, PartialEq)]
pub struct Hull(pub i32);

impl Guard for Hull {
    fn constrain(&mut self) {
        self.0 = self.0.max(0);
    }

    fn notify(&self, before: &Self, cx: &mut Cx<Self>) {
        if before.0 > 0 && self.0 == 0 {
            cx.post(Destroyed);
        }
    }
}

#[behavior(writes = Hull, on = (Hit, Destroyed), despawns)]
pub struct Breakable;

impl On<Hit> for Breakable {
    fn on(&mut self, _: &Hit, mut me: Me<Self>, _: &mut Cx<Self>) {
        me.hull.modify(|hull| hull.0 -= 1);
    }
}

impl On<Destroyed> for Breakable {
    fn on(&mut self, _: &Destroyed, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.despawn(cx.entity());
    }
}

#[resource]
#[derive(Default)]
pub struct Score(pub u32);

/// Pays its points when its entity is destroyed.
#[behavior(writes = Score, on = Destroyed)]
pub struct Bounty(pub u32);

impl On<Destroyed> for Bounty {
    fn on(&mut self, _: &Destroyed, me: Me<Self>, _: &mut Cx<Self>) {
        me.score.0 += self.0;
    }
}
