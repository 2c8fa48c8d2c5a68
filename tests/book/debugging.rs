use ecs_core::prelude::*;

#[attribute]
struct Health(i32);

#[event]
struct Damage(i32);

#[event]
struct Died;

#[event]
struct Heal;

#[behavior(posts = Damage)]
struct Burn;

impl Update for Burn {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.post(Damage(5));
    }
}

#[behavior(writes = Health, on = Damage, posts = Died)]
struct TakeDamage;

impl On<Damage> for TakeDamage {
    fn on(&mut self, damage: &Damage, me: Me<Self>, cx: &mut Cx<Self>) {
        me.health.0 -= damage.0;
        if me.health.0 <= 0 {
            cx.post(Died);
        }
    }
}

#[behavior(on = Died, despawns)]
struct Mortal;

impl On<Died> for Mortal {
    fn on(&mut self, _: &Died, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.despawn(cx.entity());
    }
}

// ANCHOR: blueprint
#[world(attributes = Health, events = (Damage, Died, Heal), schedule = (Burn, TakeDamage, Mortal))]
struct Game;

fn describe() {
    println!("{}", Game::blueprint());
}
// ANCHOR_END: blueprint

#[test]
fn the_blueprint_is_as_shown() {
    describe();
    crate::output::assert_printed("blueprint");
}

#[test]
fn fire_kills() {
    let mut game = Game::new();
    game.spawn((Health(5), Burn, TakeDamage, Mortal));
    game.send(Entity::DEAD, Heal);
    game.tick(0.1).unwrap();
    assert!(game.is_empty());
}

#[cfg(feature = "tracing")]
#[test]
fn the_trace_is_as_shown() {
    use tracing_subscriber::{filter::LevelFilter, util::SubscriberInitExt};

    struct Printer;

    impl std::io::Write for Printer {
        fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
            crate::output::push(&String::from_utf8_lossy(bytes));
            Ok(bytes.len())
        }

        fn flush(&mut self) -> std::io::Result<()> {
            Ok(())
        }
    }

    let format = tracing_subscriber::fmt().with_max_level(LevelFilter::DEBUG).without_time();
    let format = format.with_ansi(false).with_level(false).with_target(false);
    // While there is only one subscriber, `tracing` asks the thread that first reaches a call site
    // whether it is of interest, and other tests' threads would say no for all.
    let _second = tracing_subscriber::fmt().finish().set_default();
    let _printing = format.with_writer(|| Printer).finish().set_default();
    let mut game = Game::new();
    game.spawn((Health(5), Burn, TakeDamage, Mortal));
    game.tick(0.1).unwrap();
    crate::output::assert_printed("trace");
}
