//! Situations that go wrong in many games, and the order that the rules promise in each.

use crate::support::{Path, log, logged};
use ecs_core::DropReason;
use ecs_core::prelude::*;

mod frames {
    use super::*;

    #[event(game)]
    struct Press(u32);

    #[event(game)]
    struct Beep(u32);

    #[system(on = Press, posts = Beep)]
    struct Speaker;

    impl On<Press> for Speaker {
        fn on(&mut self, press: &Press, _: Me<Self>, cx: &mut Cx<Self>) {
            cx.post(Beep(press.0));
        }
    }

    #[world(events = Press, outputs = Beep, schedule = Speaker)]
    struct Game;

    #[test]
    fn each_input_and_output_arrives_once_at_any_number_of_ticks_per_frame() {
        let (mut game, mut heard) = (Game::new(), Vec::new());
        for (frame, ticks) in (0..).zip([0, 1, 5, 0, 0, 5, 1]) {
            game.post(Press(frame));
            (0..ticks).for_each(|_| game.tick(0.1).unwrap());
            let beeps = game.drain::<Beep>().inspect(|(target, _)| assert_eq!(*target, None));
            heard.push(beeps.map(|(_, beep)| beep.0).collect::<Vec<_>>());
        }
        assert_eq!(heard, [&[][..], &[0, 1], &[2], &[], &[], &[3, 4, 5], &[6]]);
    }
}

mod relay {
    use super::*;

    #[event]
    struct Shock(u8);

    #[behavior(on = Shock, posts = Shock)]
    struct Conduct(&'static str, Option<Entity>);

    impl On<Shock> for Conduct {
        fn on(&mut self, shock: &Shock, _: Me<Self>, cx: &mut Cx<Self>) {
            log(format!("{} conducts {}", self.0, shock.0));
            self.1.inspect(|&next| cx.send(next, Shock(shock.0 / 2)));
        }
    }

    #[behavior(on = Shock)]
    struct Flinch(&'static str);

    impl On<Shock> for Flinch {
        fn on(&mut self, shock: &Shock, _: Me<Self>, _: &mut Cx<Self>) {
            log(format!("{} flinches {}", self.0, shock.0));
        }
    }

    #[world(events = Shock, schedule = (Conduct, Flinch))]
    struct Game;

    #[test]
    fn a_handler_sends_on_the_event_type_that_it_is_handling() {
        let mut game = Game::new();
        let b = game.spawn((Conduct("b", None), Flinch("b")));
        let a = game.spawn((Conduct("a", Some(b)), Flinch("a")));
        game.send(a, Shock(8));
        game.send(b, Shock(1));
        game.flush().unwrap();
        assert_eq!(
            logged().join(", "),
            "a conducts 8, a flinches 8, b conducts 4, b flinches 4, b conducts 1, b flinches 1"
        );
    }
}

mod despawn_and_insert {
    use super::*;

    #[attribute]
    struct Wet;

    #[behavior(despawns)]
    struct Kill(Entity);

    impl Update for Kill {
        fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
            cx.despawn(self.0);
        }
    }

    #[behavior(inserts = Wet)]
    struct Soak(Entity);

    impl Update for Soak {
        fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
            cx.insert(self.0, Wet);
        }
    }

    #[world(attributes = Wet, schedule = (Kill, Soak))]
    struct KillFirst;

    #[world(attributes = Wet, schedule = (Soak, Kill))]
    struct SoakFirst;

    fn dropped<W: World>(mut world: W) -> Vec<ecs_core::Dropped>
    where
        Wet: Listed<W>,
        Kill: Listed<W>,
        Soak: Listed<W>,
        (Kill, Soak): ecs_core::Spawn<W>,
    {
        let victim = world.spawn((Kill(Entity::DEAD), Soak(Entity::DEAD)));
        world.modify(victim, |kill: &mut Kill| kill.0 = victim);
        world.modify(victim, |soak: &mut Soak| soak.0 = victim);
        world.spawn((Kill(victim), Soak(victim)));
        world.tick(1.0).unwrap();
        assert!(!world.contains(victim));
        assert_eq!(world.query::<&Wet>().count(), 0);
        world.dropped()
    }

    #[test]
    fn one_step_despawns_what_another_inserts_on_in_both_orders() {
        for path in Path::ALL {
            let late = dropped(path.force(KillFirst::new()));
            let requests: Vec<_> = late.iter().map(|entry| &*entry.request).collect();
            assert_eq!(requests, ["despawn", "insert Wet"]);
            assert!(late.iter().all(|entry| entry.reason == DropReason::Dead && entry.count == 1));
            assert_eq!(dropped(path.force(SoakFirst::new())), late[..1]);
        }
    }
}

mod health_bar {
    use super::*;

    #[attribute(guarded, watched)]
    #[derive(Clone, PartialEq)]
    struct Health(i32);

    impl Guard for Health {
        fn constrain(&mut self) {
            self.0 = self.0.clamp(0, 100);
        }
    }

    #[event]
    struct Heal(i32);

    #[behavior(writes = Health, on = Heal)]
    struct Drink;

    impl On<Heal> for Drink {
        fn on(&mut self, heal: &Heal, mut me: Me<Self>, _: &mut Cx<Self>) {
            me.health.modify(|health| health.0 += heal.0);
            log(format!("drank to {}", me.health.0));
        }
    }

    #[system(on = Changed<Health>)]
    struct Bar;

    impl On<Changed<Health>> for Bar {
        fn on(&mut self, changed: &Changed<Health>, _: Me<Self>, cx: &mut Cx<Self>) {
            log(format!("{}: {} to {}", cx.target().unwrap(), changed.before.0, changed.after.0));
        }
    }

    #[world(attributes = Health, events = Heal, schedule = (Drink, Bar))]
    struct Game;

    #[test]
    fn a_write_clamped_inside_a_handler_still_reaches_the_listener() {
        let mut game = Game::new();
        let hero = game.spawn((Health(90), Drink));
        game.send(hero, Heal(50));
        game.send(hero, Heal(50));
        game.flush().unwrap();
        assert_eq!(logged(), ["drank to 100", &format!("{hero}: 90 to 100"), "drank to 100"]);
    }
}

mod coin {
    use super::*;

    #[event]
    struct Collect(Entity);

    #[event]
    struct Paid;

    #[behavior(posts = Collect)]
    struct Reach(Entity);

    impl Update for Reach {
        fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
            cx.send(self.0, Collect(cx.entity()));
        }
    }

    #[behavior(on = Collect, posts = Paid, despawns)]
    struct Coin;

    impl On<Collect> for Coin {
        fn on(&mut self, collect: &Collect, _: Me<Self>, cx: &mut Cx<Self>) {
            cx.send(collect.0, Paid);
            cx.despawn(cx.entity());
        }
    }

    #[world(events = Collect, outputs = Paid, schedule = (Reach, Coin))]
    struct Game;

    #[test]
    fn of_two_players_who_reach_one_coin_the_first_gets_it() {
        for path in Path::ALL {
            let mut game = path.force(Game::new());
            let coin = game.spawn(Coin);
            let players = game.spawn_batch([Reach(coin), Reach(coin)]);
            game.tick(1.0).unwrap();
            let paid: Vec<_> = game.drain::<Paid>().map(|(player, _)| player).collect();
            assert_eq!(paid, [Some(players[0])]);
            assert_eq!(game.dropped()[0].count, 1);
        }
    }
}
