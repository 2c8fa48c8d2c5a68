//! One small game, seen through a trial, its blueprint and its trace.

use crate::support::{log, logged};
use ecs_core::Timer;
use ecs_core::prelude::*;
use ecs_core::{Role, Trial};

#[attribute(guarded, watched, posts = Died)]
#[derive(Clone, Debug, PartialEq)]
struct Health(i32);

impl Guard for Health {
    fn notify(&self, _: &Self, cx: &mut Cx<Self>) {
        if self.0 <= 0 {
            cx.post(Died);
        }
    }
}

#[attribute]
#[derive(Debug, PartialEq)]
struct Gold(u8);

#[resource]
#[derive(Default)]
struct Score(u32);

#[event]
#[derive(Debug, PartialEq)]
struct Hit(i32);

#[event]
struct Died;

#[event(game)]
struct Unused;

#[prefab]
struct Loot(Gold);

#[behavior(peeks = Health, posts = Hit)]
struct Attack(Entity, Option<Timer>);

impl Update for Attack {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        self.1 = Some(cx.send_after(9.0, self.0, Hit(1)));
        cx.send(self.0, Hit((cx.dt() * 10.0) as i32));
    }
}

#[behavior(reads = Option<Gold>, writes = Health, on = Hit, intercepts = Hit)]
struct Bleed;

impl Intercept<Hit> for Bleed {
    fn intercept(&mut self, hit: &mut Hit, _: Me<Self>, _: &mut Cx<Self>) -> Verdict {
        hit.0 -= 1;
        Verdict::Pass
    }
}

impl On<Hit> for Bleed {
    fn on(&mut self, hit: &Hit, mut me: Me<Self>, _: &mut Cx<Self>) {
        me.health.modify(|health| health.0 -= hit.0);
    }
}

#[behavior(on = Died, spawns = Loot, inserts = Gold, posts = Hit, despawns)]
#[derive(Default)]
struct Perish(Option<(Entity, Timer)>);

impl On<Died> for Perish {
    fn on(&mut self, _: &Died, _: Me<Self>, cx: &mut Cx<Self>) {
        let loot = cx.spawn(Loot(Gold(1)));
        cx.insert(loot, Gold(2));
        cx.apply(cx.entity(), Loot(Gold(3)));
        cx.remove::<Gold>(loot);
        self.0 = Some((loot, cx.send_after(9.0, loot, Hit(0))));
        cx.despawn(cx.entity());
    }
}

#[system(writes = Score, on = Died)]
struct Tally;

impl Update for Tally {
    fn update(&mut self, me: Me<Self>, _: &mut Cx<Self>) {
        me.score.0 += 1;
    }
}

impl On<Died> for Tally {
    fn on(&mut self, _: &Died, me: Me<Self>, _: &mut Cx<Self>) {
        me.score.0 += 100;
    }
}

#[world(
    attributes = (Health, Gold),
    resources = Score,
    events = (Hit, Died, Unused),
    schedule = (Attack, Bleed, Perish, Tally),
)]
struct Game;

fn duel() -> (Game, Entity, Entity) {
    let mut game = Game::new();
    let goblin = game.spawn((Health(4), Bleed, Perish::default()));
    let hero = game.spawn(Attack(goblin, None));
    (game, hero, goblin)
}

mod trial {
    use super::*;

    #[test]
    fn an_update_runs_on_one_entity_and_its_requests_come_back() {
        let (mut game, hero, goblin) = duel();
        game.spawn(Attack(hero, None));
        let mut requests = game.trial_update::<Attack>(Some(hero), 0.5);
        assert_eq!(requests.posted::<Hit>(), [(Some(goblin), &Hit(5))]);
        assert_eq!(requests.delayed::<Hit>(), [(Some(goblin), &Hit(1))]);
        assert_eq!(requests.len(), 2);
        game.flush().unwrap();
        assert_eq!(game.get(goblin), Some(&Health(4)));
        assert!(game.trial_update::<Tally>(None, 1.0).is_empty());
        assert_eq!(game.resource::<Score>().0, 1);
    }

    #[test]
    fn an_event_reaches_one_type_whose_writes_take_effect() {
        let (mut game, _, goblin) = duel();
        game.send(goblin, Hit(2));
        let mut requests = game.trial_event::<Bleed, _>(Some(goblin), Hit(5));
        assert_eq!((game.get(goblin), requests.posted::<Died>().len()), (Some(&Health(0)), 1));

        let mut requests = game.trial_event::<Perish, _>(Some(goblin), Died);
        let (loot, _) = game.get::<Perish>(goblin).unwrap().0.unwrap();
        assert_eq!(requests.spawned::<Gold>(), [&Gold(1)]);
        assert_eq!(requests.inserted::<Gold>(), [(loot, &Gold(2)), (goblin, &Gold(3))]);
        assert_eq!((requests.removed::<Gold>(), requests.despawned()), (vec![loot], vec![goblin]));
        assert_eq!((game.len(), game.resource::<Score>().0), (2, 0));

        // What the host had queued is still waiting.
        game.flush().unwrap();
        assert!(!game.contains(goblin));
    }

    #[test]
    fn the_handles_from_a_trial_are_never_given_out_again() {
        let (mut game, _, goblin) = duel();
        let earlier = game.send_after(1.0, goblin, Hit(0));
        game.trial_event::<Perish, _>(Some(goblin), Died);
        let (loot, timer) = game.get::<Perish>(goblin).unwrap().0.unwrap();
        assert!(![earlier, game.send_after(1.0, goblin, Hit(0))].contains(&timer));
        assert_ne!(game.spawn(Loot(Gold(0))), loot);
    }

    #[test]
    #[should_panic = "has no `Attack`"]
    fn an_update_on_an_entity_without_the_behavior_panics() {
        let (mut game, _, goblin) = duel();
        game.trial_update::<Attack>(Some(goblin), 1.0);
    }

    #[test]
    #[should_panic = "`Bleed` did not hear the event"]
    fn an_event_that_is_not_heard_panics() {
        let (mut game, hero, _) = duel();
        game.trial_event::<Bleed, _>(Some(hero), Hit(1));
    }
}

mod blueprint {
    use super::*;

    #[test]
    fn the_report_has_every_declaration_and_the_loose_events() {
        let blueprint = Game::blueprint();
        let expected = "\
world Game
schedule main: Attack, Bleed, Perish, Tally
Health: posts Died, Changed<Health>
Attack: peeks Health; posts Hit; updates, on threads
Bleed: reads Gold; writes Health; on Hit; intercepts Hit
Perish: on Died; posts Hit; spawns Loot; inserts Gold; despawns
Tally: writes Score; on Died; updates, on one thread
only the host posts: Unused
nobody hears: Unused
";
        assert_eq!(blueprint.to_string(), expected);
        let roles = ["Gold", "Score", "Hit", "Unused", "Bleed", "Tally"]
            .map(|name| blueprint.get(name).unwrap().role);
        use Role::*;
        assert_eq!(roles, [Attribute, Resource, LocalEvent, GameEvent, Behavior, System]);
    }

    #[test]
    fn the_graph_follows_the_data() {
        let graph = Game::blueprint().mermaid();
        let line = |name: &str| {
            graph.lines().find(|line| line.contains(&format!("\"{name}\""))).unwrap().trim()
        };
        let node = |name| line(name).split(['[', '(', '{']).next().unwrap();
        for (from, key, to) in [
            ("Attack", "posts", "Hit"),
            ("Hit", "intercepts", "Bleed"),
            ("Health", "peeks", "Attack"),
            ("Bleed", "writes", "Health"),
            ("Perish", "spawns", "Loot"),
            ("Health", "posts", "Changed#lt;Health#gt;"),
        ] {
            assert!(
                graph.contains(&format!(" {} -->|{key}| {}\n", node(from), node(to))),
                "{graph}"
            );
        }
        assert!(graph.starts_with("flowchart LR\n"));
        assert!(line("Attack").ends_with(":::threads") && line("Unused").ends_with(":::loose"));
    }
}

mod trace {
    use super::*;
    use tracing::field::Field;
    use tracing::span::{Attributes, Id, Record};
    use tracing::{Dispatch, Event, Metadata, Subscriber};

    struct ToLog;

    fn fields(record: impl FnOnce(&mut dyn tracing::field::Visit)) {
        let mut fields = Vec::new();
        record(&mut |field: &Field, value: &dyn std::fmt::Debug| {
            fields.push(format!("{field}={value:?}").replace('"', ""));
        });
        log(fields.join(", "));
    }

    impl Subscriber for ToLog {
        fn enabled(&self, metadata: &Metadata<'_>) -> bool {
            metadata.target() == "ecs_core"
        }

        fn new_span(&self, span: &Attributes<'_>) -> Id {
            fields(|visit| span.record(visit));
            Id::from_u64(1)
        }

        fn event(&self, event: &Event<'_>) {
            fields(|visit| event.record(visit));
        }

        fn record(&self, _: &Id, _: &Record<'_>) {}
        fn record_follows_from(&self, _: &Id, _: &Id) {}
        fn enter(&self, _: &Id) {}
        fn exit(&self, _: &Id) {
            log("end");
        }
    }

    #[test]
    fn the_trace_tells_why_the_goblin_died() {
        // With one dispatcher, `tracing` lets another test's thread decide that nobody listens.
        let _second = Dispatch::new(tracing::subscriber::NoSubscriber::new());
        tracing::subscriber::with_default(ToLog, || {
            duel().0.tick(0.5).unwrap();
            tracing::callsite::rebuild_interest_cache();
            logged();

            let (mut game, hero, goblin) = duel();
            game.tick(0.5).unwrap();
            let trace = logged().join("\n");
            let trace =
                trace.replace(&hero.to_string(), "hero").replace(&format!(" {goblin}"), " goblin");
            let trace = trace.replace(&format!("={goblin}"), "=goblin");
            let lines: Vec<_> = trace.lines().collect();
            assert_eq!(lines[0], "name=Attack, tick=1");
            assert_eq!(lines[2], "request=Hit, sender=Attack on hero, target=goblin");
            let death = "request=despawn, sender=Perish on goblin, target=goblin, \
                         cause=Died from Health on goblin <- Hit from Attack on hero";
            let last_change = "request=Changed<Health>, sender=Health on goblin, target=goblin";
            let pair = lines.array_windows().find(|[_, second]| *second == death);
            assert!(pair.is_some_and(|[first, _]| first.starts_with(last_change)), "{trace}");
            assert!(lines.ends_with(&["end", "name=Tally, tick=1", "end"]), "{trace}");
        });
    }
}
