use ecs_core::prelude::*;

#[attribute]
#[derive(Clone, Debug, PartialEq)]
struct Position(f32);

#[attribute]
#[derive(Clone)]
struct Heat(f32);

// ANCHOR: peek
#[behavior(writes = Position, peeks = Position)]
struct Follow(Entity);

impl Update for Follow {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        match cx.peek::<Position>(self.0) {
            Some(leader) => me.position.0 = leader.0,
            None => cx.detach(),
        }
    }
}

#[test]
fn followers_see_the_old_positions() {
    let mut game = Game::new();
    let head = game.spawn(Position(3.0));
    let body = game.spawn((Position(2.0), Follow(head)));
    let tail = game.spawn((Position(1.0), Follow(body)));
    game.tick(1.0).unwrap();
    assert_eq!(game.get(body), Some(&Position(3.0)));
    assert_eq!(game.get(tail), Some(&Position(2.0)));
}
// ANCHOR_END: peek

// ANCHOR: others
#[behavior(reads = Position, writes = Heat, peeks = (Position, Heat))]
struct Huddle;

impl Update for Huddle {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        for (position, heat) in cx.others::<(&Position, &Heat)>() {
            if (position.0 - me.position.0).abs() < 2.0 {
                me.heat.0 += heat.0 * cx.dt();
            }
        }
    }
}
// ANCHOR_END: others

#[world(attributes = (Position, Heat), schedule = (Follow, Huddle))]
struct Game;

#[test]
fn others_leaves_out_the_own_entity() {
    let mut game = Game::new();
    game.spawn_batch([0.0, 1.0, 9.0].map(|x| (Position(x), Heat(1.0), Huddle)));
    game.tick(1.0).unwrap();
    assert_eq!(game.query::<&Heat>().map(|heat| heat.0).collect::<Vec<_>>(), [2.0, 2.0, 1.0]);
}
