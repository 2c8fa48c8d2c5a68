//! Effects are entities, so they stack, and each ends by itself.

use crate::motion::Speed;
use crate::prelude::*;

/// Leads from an effect to a walker, and adds this share to its speed.
#[relation]
#[derive(Clone, Serialize, Deserialize)]
pub struct Hastens(pub f32);

#[behavior(writes = Speed, peeks = Hastens, on = (Linked<Hastens>, Unlinked<Hastens>))]
#[derive(Clone, Serialize, Deserialize)]
pub struct ModifySpeed;

impl ModifySpeed {
    fn bonus(cx: &Cx<Self>) -> f32 {
        cx.sources::<Hastens>(cx.entity()).map(|(_, effect)| effect.0).sum()
    }
}

impl On<Linked<Hastens>> for ModifySpeed {
    fn on(&mut self, _: &Linked<Hastens>, me: Me<Self>, cx: &mut Cx<Self>) {
        me.speed.bonus = Self::bonus(cx);
    }
}

impl On<Unlinked<Hastens>> for ModifySpeed {
    fn on(&mut self, _: &Unlinked<Hastens>, me: Me<Self>, cx: &mut Cx<Self>) {
        me.speed.bonus = Self::bonus(cx);
    }
}

#[event]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fade;

/// Despawns its entity after so many seconds.
#[behavior(on = (Attached, Fade), posts = Fade, despawns)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Lasts(f32);

impl On<Attached> for Lasts {
    fn on(&mut self, _: &Attached, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.post_after(self.0, Fade);
    }
}

impl On<Fade> for Lasts {
    fn on(&mut self, _: &Fade, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.despawn(cx.entity());
    }
}
