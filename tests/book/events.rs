use ecs_core::prelude::*;

// ANCHOR: coin
#[event]
struct Collect {
    by: Entity,
}

#[event]
struct Paid(u32);

#[behavior(on = Collect, posts = Paid, despawns)]
struct Coin(u32);

impl On<Collect> for Coin {
    fn on(&mut self, collect: &Collect, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.send(collect.by, Paid(self.0));
        cx.despawn(cx.entity());
    }
}

#[behavior(on = Paid)]
struct Purse(u32);

impl On<Paid> for Purse {
    fn on(&mut self, paid: &Paid, _: Me<Self>, _: &mut Cx<Self>) {
        self.0 += paid.0;
    }
}
// ANCHOR_END: coin

// ANCHOR: intercept
#[behavior(intercepts = Paid)]
struct Tax(u32);

impl Intercept<Paid> for Tax {
    fn intercept(&mut self, paid: &mut Paid, _: Me<Self>, _: &mut Cx<Self>) -> Verdict {
        paid.0 = paid.0.saturating_sub(self.0);
        if paid.0 == 0 { Verdict::Cancel } else { Verdict::Pass }
    }
}
// ANCHOR_END: intercept

#[event]
struct Ping;

#[behavior(on = Ping, posts = Ping)]
struct Echo;

impl On<Ping> for Echo {
    fn on(&mut self, _: &Ping, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.post(Ping);
    }
}

#[world(events = (Collect, Ping), outputs = Paid, schedule = (Coin, Purse, Tax, Echo))]
struct Game;

// ANCHOR: once
#[test]
fn a_coin_is_collected_once() {
    let mut game = Game::new();
    let (ann, bob) = (game.spawn(Purse(0)), game.spawn(Purse(0)));
    let coin = game.spawn(Coin(5));

    game.send(coin, Collect { by: ann });
    game.send(coin, Collect { by: bob });
    game.flush().unwrap();

    assert_eq!(game.query::<&Purse>().map(|purse| purse.0).collect::<Vec<_>>(), [5, 0]);
    assert_eq!(
        game.dropped()[0].to_string(),
        "1 x `Collect` from the host: the entity was not alive"
    );
}
// ANCHOR_END: once

#[test]
fn interceptors_change_and_cancel() {
    let mut game = Game::new();
    let ann = game.spawn((Purse(0), Tax(2)));
    game.send(ann, Paid(5));
    game.send(ann, Paid(2));
    game.flush().unwrap();
    assert_eq!(game.get::<Purse>(ann).unwrap().0, 3);
    assert_eq!(game.drain::<Paid>().count(), 1);
}

// ANCHOR: runaway
fn echo() {
    let mut game = Game::new();
    let mut limits = game.limits();
    limits.depth = 100;
    game.set_limits(limits);

    let cave = game.spawn(Echo); // Posts a `Ping` whenever it hears one.
    game.send(cave, Ping);
    println!("{}", game.tick(0.1).unwrap_err());
}
// ANCHOR_END: runaway

#[test]
fn a_loop_is_cut() {
    echo();
    crate::output::assert_printed("runaway");
}
