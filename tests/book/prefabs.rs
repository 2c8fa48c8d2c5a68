use ecs_core::prelude::*;

#[attribute]
#[derive(Debug, PartialEq)]
struct Health(i32);

#[attribute]
struct Position(f32);

#[behavior(writes = Position)]
struct Wander;

impl Update for Wander {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        me.position.0 += cx.dt();
    }
}

// ANCHOR: spawn
#[prefab]
struct Rat {
    position: Position,
    health: Health,
    wander: Wander,
}

impl Rat {
    fn at(x: f32) -> Self {
        Self { position: Position(x), health: Health(10), wander: Wander }
    }
}

#[behavior(reads = Position, spawns = Rat)]
struct Nest;

impl Update for Nest {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        cx.spawn(Rat::at(me.position.0));
    }
}
// ANCHOR_END: spawn

// ANCHOR: apply
#[behavior(writes = Health)]
struct Poison {
    ticks_left: u32,
}

impl Update for Poison {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        me.health.0 -= 1;
        self.ticks_left -= 1;
        if self.ticks_left == 0 {
            cx.detach();
        }
    }
}

#[prefab(requires = Health)]
struct Poisoned(Poison);

impl Poisoned {
    fn briefly() -> Self {
        Self(Poison { ticks_left: 3 })
    }
}

#[event]
struct Touched(Entity);

#[behavior(on = Touched, spawns = Poisoned)]
struct Venomous;

impl On<Touched> for Venomous {
    fn on(&mut self, touched: &Touched, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.apply(touched.0, Poisoned::briefly());
    }
}
// ANCHOR_END: apply

#[world(
    attributes = (Health, Position),
    events = Touched,
    schedule = (Nest, Wander, Venomous, Poison),
)]
struct Game;

#[test]
fn a_spawn_is_there_for_later_steps_of_the_same_tick() {
    let mut game = Game::new();
    game.spawn((Position(4.0), Nest));
    game.tick(1.0).unwrap();
    let rats = game.query::<(&Position, With<Wander>)>();
    assert_eq!(rats.map(|(at, ())| at.0).collect::<Vec<_>>(), [5.0]);
}

#[test]
fn poison_needs_health_and_wears_off() {
    let mut game = Game::new();
    let (toad, rat) = (game.spawn(Venomous), game.spawn(Rat::at(0.0)));
    let stone = game.spawn(Position(0.0));
    game.send(toad, Touched(rat));
    game.send(toad, Touched(stone));
    (0..5).for_each(|_| game.tick(1.0).unwrap());
    assert_eq!(game.get(rat), Some(&Health(7)));
    assert_eq!(game.dropped()[0].reason.to_string(), "`Poison` requires `Health`");
}
