use ecs_core::prelude::*;

// ANCHOR: split
#[attribute]
struct Stamina(f32);

#[attribute]
struct Speed(f32);

#[attribute]
struct Load(f32);

#[behavior(reads = Option<Load>, writes = (Stamina, Speed))]
struct Sprint {
    boost: f32,
}

impl Update for Sprint {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        let cost = (1.0 + me.load.map_or(0.0, |load| load.0)) * cx.dt();
        if me.stamina.0 >= cost {
            me.stamina.0 -= cost;
            me.speed.0 = self.boost;
        } else {
            me.speed.0 = 1.0;
            cx.detach();
        }
    }
}
// ANCHOR_END: split

// ANCHOR: lifecycle
#[attribute]
struct Glowing(bool);

#[behavior(writes = Glowing, on = (Attached, Detached))]
struct Blessing;

impl On<Attached> for Blessing {
    fn on(&mut self, _: &Attached, me: Me<Self>, _: &mut Cx<Self>) {
        me.glowing.0 = true;
    }
}

impl On<Detached> for Blessing {
    fn on(&mut self, _: &Detached, me: Me<Self>, _: &mut Cx<Self>) {
        me.glowing.0 = false;
    }
}
// ANCHOR_END: lifecycle

#[world(attributes = (Stamina, Speed, Load, Glowing), schedule = (Sprint, Blessing))]
struct Game;

// ANCHOR: required
#[test]
fn a_behavior_keeps_what_it_requires() {
    let mut game = Game::new();
    let statue = game.spawn(Speed(0.0));
    let refused = game.insert(statue, Sprint { boost: 2.0 }).unwrap_err();
    assert_eq!(
        refused.to_string(),
        "`Sprint` requires `Stamina`, which entity 0v1 lacks; insert them together"
    );

    game.insert(statue, (Stamina(5.0), Sprint { boost: 2.0 })).unwrap();
    assert!(game.remove::<Stamina>(statue).is_err());
}
// ANCHOR_END: required

#[test]
fn a_sprint_ends_with_the_stamina() {
    let mut game = Game::new();
    let runner = game.spawn((Stamina(3.0), Speed(1.0), Load(1.0), Sprint { boost: 2.0 }));
    game.tick(1.0).unwrap();
    assert_eq!(game.get::<Speed>(runner).unwrap().0, 2.0);
    game.tick(1.0).unwrap();
    assert_eq!(game.get::<Speed>(runner).unwrap().0, 1.0);
    assert!(game.get::<Sprint>(runner).is_none());
}

#[test]
fn a_blessing_cleans_up_after_itself() {
    let mut game = Game::new();
    let saint = game.spawn((Glowing(false), Blessing));
    assert!(game.get::<Glowing>(saint).unwrap().0);
    game.remove::<Blessing>(saint).unwrap();
    assert!(!game.get::<Glowing>(saint).unwrap().0);
}
