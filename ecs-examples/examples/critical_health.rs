//! Health announces that it has turned critical, and a Behavior that knows nothing of the cause
//! drinks a potion.

use ecs_core::prelude::*;

#[event]
struct Critical;

#[attribute(guarded, posts = Critical)]
#[derive(Clone)]
struct Health(i32);

impl Guard for Health {
    fn constrain(&mut self) {
        self.0 = self.0.clamp(0, 100);
    }

    fn notify(&self, before: &Self, cx: &mut Cx<Self>) {
        if before.0 > 25 && self.0 <= 25 {
            cx.post(Critical);
        }
    }
}

#[behavior(writes = Health)]
struct Poisoned;

impl Update for Poisoned {
    fn update(&mut self, mut me: Me<Self>, _: &mut Cx<Self>) {
        me.health.modify(|health| health.0 -= 30);
    }
}

#[behavior(writes = Health, on = Critical)]
struct Potion;

impl On<Critical> for Potion {
    fn on(&mut self, _: &Critical, mut me: Me<Self>, cx: &mut Cx<Self>) {
        me.health.modify(|health| health.0 += 60);
        cx.detach();
    }
}

// As an output, `Critical` also reaches the host, which might flash the screen.
#[world(attributes = Health, outputs = Critical, schedule = (Poisoned, Potion))]
struct Dungeon;

/// After each turn, the hero's health, and whether it turned critical.
fn turns() -> ecs_core::Result<Vec<(i32, bool)>> {
    let mut dungeon = Dungeon::new();
    let hero = dungeon.spawn((Health(100), Poisoned, Potion));
    let mut turns = Vec::new();
    for _ in 0..6 {
        dungeon.tick(1.0)?;
        let critical = dungeon.drain::<Critical>().next().is_some();
        turns.extend(dungeon.get::<Health>(hero).map(|health| (health.0, critical)));
    }
    Ok(turns)
}

fn main() -> ecs_core::Result {
    for (health, critical) in turns()? {
        println!("{}health {health}", if critical { "critical! " } else { "" });
    }
    Ok(())
}

#[test]
fn each_crossing_is_announced_once_and_the_potion_helps_once() {
    let expected = [(70, false), (40, false), (70, true), (40, false), (10, true), (0, false)];
    assert_eq!(turns().unwrap(), expected);
}
