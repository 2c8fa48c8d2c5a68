use ecs_core::prelude::*;

#[event]
struct Hit {
    by: Entity,
    damage: f32,
}

// ANCHOR: grudge
use ecs_core::relations::*;

#[relation]
struct Targets;

#[relation(many)]
struct Threat(f32);

/// Goes for whoever has hurt it most.
#[behavior(links = (Threat, Targets), peeks = Threat, on = (Hit, Unlinked<Targets>))]
struct Grudge;

impl On<Hit> for Grudge {
    fn on(&mut self, hit: &Hit, _: Me<Self>, cx: &mut Cx<Self>) {
        let threats = cx.targets::<Threat>(cx.entity());
        let before = threats.clone().find(|(foe, _)| *foe == hit.by);
        let now = before.map_or(0.0, |(_, threat)| threat.0) + hit.damage;
        cx.link(cx.entity(), hit.by, Threat(now));
        if threats.into_iter().all(|(_, threat)| threat.0 < now) {
            cx.link(cx.entity(), hit.by, Targets);
        }
    }
}

impl On<Unlinked<Targets>> for Grudge {
    fn on(&mut self, cut: &Unlinked<Targets>, _: Me<Self>, cx: &mut Cx<Self>) {
        let worst = cx.targets::<Threat>(cx.entity()).max_by(|a, b| a.1.0.total_cmp(&b.1.0));
        if let Some((foe, _)) = worst.filter(|_| cut.source == cx.entity()) {
            cx.link(cx.entity(), foe, Targets);
        }
    }
}

#[world(relations = (Targets, Threat), events = Hit, schedule = Grudge)]
struct Game;
// ANCHOR_END: grudge

#[test]
fn an_orc_turns_to_the_next_foe() -> ecs_core::Result {
    // ANCHOR: host
    let mut game = Game::new();
    let (orc, archer, knight) = (game.spawn(Grudge), game.spawn(()), game.spawn(()));
    game.send(orc, Hit { by: archer, damage: 2.0 });
    game.send(orc, Hit { by: knight, damage: 5.0 });
    game.flush()?;
    assert_eq!(game.linked::<Targets>(orc), Some(knight));

    game.despawn(knight);
    game.flush()?;
    assert_eq!(game.linked::<Targets>(orc), Some(archer));
    // ANCHOR_END: host
    Ok(())
}
