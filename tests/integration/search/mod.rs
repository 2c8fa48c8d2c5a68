//! Look-ups by value and by place, against brute force.

mod changes;
mod logic;
mod points;
mod scripts;

use crate::support::{Dice, Path};
use ecs_core::{lifecycle::*, prelude::*, search::*};
use serde::{Deserialize, Serialize};

type Point = [f32; 3];

#[attribute(spatial)]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct At(Point);

impl Spatial for At {
    fn point(&self) -> Point {
        self.0
    }
}

/// Has both indexes, and every other flag.
#[attribute(indexed, spatial, guarded, watched, sparse, on = Nudge)]
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Tile(i32, String);

impl Spatial for Tile {
    fn point(&self) -> Point {
        assert_ne!(self.1, "poison");
        [self.0 as f32, 0.0, 0.0]
    }
}

/// Many values share each hash.
impl std::hash::Hash for Tile {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (self.0 / 3).hash(state);
    }
}

impl Guard for Tile {
    fn constrain(&mut self) {
        self.0 = self.0.rem_euclid(20);
    }
}

impl On<Nudge> for Tile {
    fn on(&mut self, _: &Nudge, _: Me<Self>, _: &mut Cx<Self>) {
        self.0 += 1;
    }
}

fn tile(number: i32) -> Tile {
    Tile(number, String::new())
}

macro_rules! data {
    ($(#[$($mark:tt)*] $item:item)*) => {$(
        #[$($mark)*]
        #[derive(Clone, Default, Serialize, Deserialize)]
        $item
    )*};
}

data! {
    #[attribute] struct Red;
    #[attribute] struct Blue;
    #[attribute] struct Seen(Vec<Entity>);
    #[event] struct Nudge;
    #[event] struct Jump(Point);
    #[event(game)] struct Survey(f32);
    #[event(game)] struct Say(String);
    #[resource] struct Close(Vec<(Entity, Entity)>, Vec<(Entity, Entity)>);
    #[behavior(writes = (At, Option<Tile>))] struct Drift(Point);
    #[behavior(writes = (At, Seen), peeks = At, on = Jump)] struct Flock(f32);
    #[behavior(reads = Tile, writes = Seen, peeks = Tile)] struct Kin;
    #[system(reads = (At, Red, Blue), writes = Close, on = Survey)] struct Surveyor;
    #[system(writes = (At, Tile, Seen), reads = Red, on = Jump)] struct Mover;
}

impl Update for Drift {
    fn update(&mut self, me: Me<Self>, _: &mut Cx<Self>) {
        me.at.0 = std::array::from_fn(|axis| me.at.0[axis] + self.0[axis]);
        me.tile.into_iter().for_each(|mut tile| tile.modify(|tile| tile.0 += 7));
    }
}

/// Moves first, and then looks round where it was.
impl Update for Flock {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        let was = me.at.0;
        me.at.0[0] += 3.0;
        me.seen.0 = cx.within::<At>(was, self.0).map(|(other, _)| other).collect();
        me.seen.0.extend(cx.nearest::<At>(was, f32::INFINITY).take(2).map(|(other, _)| other));
    }
}

impl On<Jump> for Flock {
    fn on(&mut self, Jump(to): &Jump, me: Me<Self>, cx: &mut Cx<Self>) {
        me.at.0 = *to;
        me.seen.0 = cx.within::<At>(*to, self.0).map(|(other, _)| other).collect();
        assert!(self.0 >= 0.0, "as ordered");
    }
}

impl Update for Kin {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        me.seen.0 = cx.find(me.tile).collect();
    }
}

impl On<Survey> for Surveyor {
    fn on(&mut self, &Survey(distance): &Survey, me: Me<Self>, cx: &mut Cx<Self>) {
        *me.close = Close(
            cx.pairs::<At>(distance).collect(),
            cx.pairs_between::<At, Red, Blue>(distance).collect(),
        );
    }
}

/// Moves the red ones, and must not see that itself.
impl Update for Mover {
    fn update(&mut self, mut me: Me<Self>, cx: &mut Cx<Self>) {
        for (red, (at, _)) in join((&mut me.at, &me.red)).take(40) {
            let was = at.0;
            at.0[1] -= 2.0;
            if is_finite(was) {
                assert!(cx.within::<At>(was, 0.0).any(|found| found == (red, &At(was))));
            }
        }
    }
}

/// Takes a red one to the place, and notes what was there before.
impl On<Jump> for Mover {
    fn on(&mut self, Jump(to): &Jump, mut me: Me<Self>, cx: &mut Cx<Self>) {
        let Some(red) = cx.target().filter(|&it| me.red.contains(it)) else { return };
        me.at.get_mut(red).into_iter().for_each(|at| at.0 = *to);
        me.tile.get_mut(red).into_iter().for_each(|mut it| it.set(tile(5)));
        if let Some(seen) = me.seen.get_mut(red) {
            seen.0 =
                cx.within::<At>(*to, 1.0).map(|found| found.0).chain(cx.find(&tile(5))).collect();
        }
    }
}

#[scripts(writes = (At, Tile), reads = Red, posts = Say)]
struct Mods;

#[world(
    attributes = (At, Tile, Red, Blue, Seen),
    resources = Close,
    events = (Nudge, Jump, Survey),
    outputs = Say,
    schedule = (Flock, Kin, Drift, Mover, Surveyor, ..Mods),
    definitions,
)]
#[derive(Clone, Serialize, Deserialize)]
struct Game;

fn is_finite(point: Point) -> bool {
    point.iter().all(|it| it.is_finite())
}

/// The squared distance, if the two are near.
fn gap(a: Point, b: Point, radius: f32) -> Option<f32> {
    let [dx, dy, dz] = [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
    Some(dx * dx + dy * dy + dz * dz)
        .filter(|&gap| is_finite(a) && is_finite(b) && gap <= radius * radius)
}

fn all_points<T: Spatial + ecs_core::Component + Listed<Game>>(
    game: &Game,
) -> Vec<(Entity, Point)> {
    game.query::<(Entity, &T)>().map(|(entity, value)| (entity, value.point())).collect()
}

/// What `within` and `nearest` should give.
fn brute_force(all: &[(Entity, Point)], from: Point, radius: f32) -> [Vec<Entity>; 2] {
    let mut near: Vec<_> =
        all.iter().filter_map(|it| Some((gap(it.1, from, radius)?, it.0))).collect();
    let by_slot = near.iter().map(|it| it.1).collect();
    near.sort_by(|a, b| a.0.total_cmp(&b.0));
    [by_slot, near.into_iter().map(|it| it.1).collect()]
}

fn look_up<T: Spatial + Listed<Game>>(game: &Game, from: Point, radius: f32) -> [Vec<Entity>; 2] {
    [
        game.within::<T>(from, radius).map(|it| it.0).collect(),
        game.nearest::<T>(from, radius).map(|it| it.0).collect(),
    ]
}

/// A point in a square of `side`.
fn scattered(dice: &mut Dice, side: f32) -> Point {
    [dice.below(1 << 20) as f32, dice.below(1 << 20) as f32, 0.0]
        .map(|it| it * side / (1 << 20) as f32)
}
