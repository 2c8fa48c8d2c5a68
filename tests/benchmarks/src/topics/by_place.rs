//! A look-up for each of many moving entities, against trees that are built anew for each tick. The
//! peers are told that the game is flat, and give their results in no order.

use std::num::NonZero;

use ecs_core::prelude::*;
use ecs_core::search::*;
use kiddo::{ImmutableKdTree, SquaredEuclidean};
use rstar::RTree;
use rstar::primitives::GeomWithData;

use super::race_in_stretches;
use crate::Result;
use crate::data::{DT, mix};
use crate::harness::Case;
use crate::options::Options;
use crate::report::Table;
use crate::suite::Suite;
use crate::target::Rival::FastestPeer;
use crate::target::Target::Faster;
use crate::target::{OURS, TIE};

const COUNT: usize = 100_000;
/// Each layout has about eight entities within it of each.
const RADIUS: f32 = 5.0;
const JUMPS: usize = 10_000;

type Flat = [f32; 2];

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Uniform,
    Clustered,
    Line,
    /// Uniform, and so fast that no tree is of use for two ticks.
    Scattering,
}

#[derive(Clone, Copy, PartialEq)]
enum Question {
    Within,
    NearestOther,
    NearestToPoint,
}

fn unit(id: usize, stream: u64) -> f32 {
    (mix(mix(id as u64) ^ stream) >> 40) as f32 / (1 << 24) as f32
}

impl Layout {
    /// A position and a velocity. At the most, an entity crosses the radius in a sixth of a second.
    fn start(self, id: usize) -> (Flat, Flat) {
        let ([x, y], way) =
            ([unit(id, 0), unit(id, 1)], [2, 3].map(|it| (unit(id, it) - 0.5) * 60.0));
        match self {
            Self::Uniform => ([x * 1000.0, y * 1000.0], way),
            Self::Scattering => ([x * 1000.0, y * 1000.0], way.map(|it| it * 100.0)),
            Self::Line => ([x * 125_000.0, 0.0], [way[0], 0.0]),
            Self::Clustered => {
                let spread = [x + unit(id, 4), y + unit(id, 5)].map(|it| it * 70.0);
                ([0, 1].map(|axis| unit(id % 100, 6 + axis as u64) * 100_000.0 + spread[axis]), way)
            }
        }
    }
}

/// Each goes to and fro, so that the layout lasts.
#[inline]
fn moved(at: Flat, way: Flat, tick: u64) -> Flat {
    let step = if (tick / 32).is_multiple_of(2) { DT } else { -DT };
    [at[0] + way[0] * step, at[1] + way[1] * step]
}

#[inline]
fn ahead([x, y]: Flat) -> Flat {
    [x + 2.0, y]
}

#[inline]
fn gap(a: Flat, b: Flat) -> u64 {
    u64::from(((a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)).to_bits())
}

/// `ask` answers for all the points, and adds its answers up.
fn peer(layout: Layout, ask: impl Fn(&[Flat]) -> u64 + 'static) -> Case {
    let (points, ways): (Vec<_>, Vec<_>) = (0..COUNT).map(|id| layout.start(id)).unzip();
    let run = move |(points, tick, sum): &mut (Vec<Flat>, u64, u64)| {
        *tick += 1;
        points.iter_mut().zip(&ways).for_each(|(at, &way)| *at = moved(*at, way, *tick));
        *sum += ask(points);
    };
    Case::new((points, 0, 0), run, |state| state.2)
}

fn kiddo(question: Question, points: &[Flat]) -> u64 {
    type Metric = SquaredEuclidean<f32>;
    let tree = ImmutableKdTree::<f32, 2>::new_from_slice(points).expect("any points will do");
    let ask = |(id, at): (usize, &Flat)| match question {
        Question::Within => {
            let mut sum = 0;
            let near = tree.query(at).within::<Metric>(RADIUS * RADIUS).unsorted();
            near.visit(|found| sum += u64::from(found.item));
            sum - id as u64
        }
        Question::NearestOther => {
            let two = tree.query(at).nearest_n::<Metric>(NonZero::new(2).expect("it is two"));
            gap(*at, points[two.execute()[1].item as usize])
        }
        Question::NearestToPoint => {
            let to = ahead(*at);
            gap(to, points[tree.query(&to).nearest_one::<Metric>().execute().item as usize])
        }
    };
    points.iter().enumerate().map(ask).sum()
}

fn rstar(question: Question, points: &[Flat]) -> u64 {
    let tree = RTree::bulk_load(
        points.iter().zip(0_u32..).map(|(&at, id)| GeomWithData::new(at, id)).collect(),
    );
    let ask = |(id, &at): (usize, &Flat)| match question {
        Question::Within => {
            let near = tree.locate_within_distance(at, RADIUS * RADIUS);
            near.map(|found| u64::from(found.data)).sum::<u64>() - id as u64
        }
        Question::NearestOther => {
            tree.nearest_neighbor_iter(at).nth(1).map_or(0, |it| gap(at, *it.geom()))
        }
        Question::NearestToPoint => {
            tree.nearest_neighbor(ahead(at)).map_or(0, |it| gap(ahead(at), *it.geom()))
        }
    };
    points.iter().enumerate().map(ask).sum()
}

#[attribute(spatial)]
#[derive(Clone, Copy)]
struct Position(Flat);

impl Spatial for Position {
    fn point(&self) -> [f32; 3] {
        [self.0[0], self.0[1], 0.0]
    }
}

#[resource]
#[derive(Default)]
struct Sum(u64);

#[event]
struct Jump(Flat);

#[behavior(writes = Position)]
struct Move(Flat);

impl Update for Move {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        me.position.0 = moved(me.position.0, self.0, cx.ticks());
    }
}

/// The entities are of one kind, so their slots count up as the peers' numbers do.
fn slots<'a>(found: impl Iterator<Item = (Entity, &'a Position)>) -> u64 {
    found.map(|(entity, _)| u64::from(entity.to_bits() as u32)).sum()
}

#[behavior(reads = Position, writes = Sum, peeks = Position)]
struct Ask(Question);

impl Update for Ask {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        let (at, point) = (me.position.0, me.position.point());
        me.sum.0 += match self.0 {
            Question::Within => slots(cx.within::<Position>(point, RADIUS)),
            Question::NearestOther => {
                cx.nearest::<Position>(point, f32::INFINITY).next().map_or(0, |it| gap(at, it.1.0))
            }
            Question::NearestToPoint => {
                let to = Position(ahead(at));
                let other = cx.nearest::<Position>(to.point(), f32::INFINITY).next();
                gap(to.0, at).min(other.map_or(u64::MAX, |it| gap(to.0, it.1.0)))
            }
        };
    }
}

#[behavior(writes = (Position, Sum), peeks = Position, on = Jump)]
struct Land;

impl On<Jump> for Land {
    fn on(&mut self, &Jump(to): &Jump, me: Me<Self>, cx: &mut Cx<Self>) {
        me.position.0 = to;
        me.sum.0 += slots(cx.within::<Position>(me.position.point(), RADIUS));
    }
}

#[world(attributes = Position, resources = Sum, events = Jump, schedule = (Move, Ask, Land))]
struct Game;

fn ours(layout: Layout, question: Question) -> Case {
    let (mut game, starts) = (Game::new(), (0..COUNT).map(|id| layout.start(id)));
    game.set_threads(1);
    game.spawn_batch(starts.map(|(at, way)| (Position(at), Move(way), Ask(question))));
    Case::new(
        game,
        |game| game.tick(DT).expect("there are no events"),
        |game| game.resource::<Sum>().0,
    )
}

/// The entity and the place of the jump `number`.
fn jump(number: usize) -> (usize, Flat) {
    (mix(number as u64) as usize % COUNT, Layout::Uniform.start(COUNT + number).0)
}

fn our_jumps() -> Case {
    let mut game = Game::new();
    let all = game.spawn_batch((0..COUNT).map(|id| (Position(Layout::Uniform.start(id).0), Land)));
    let mut jumps = (0..).map(jump);
    let run = move |game: &mut Game| {
        jumps.by_ref().take(JUMPS).for_each(|(id, to)| game.send(all[id], Jump(to)));
        game.flush().expect("no event sets off another");
    };
    Case::new(game, run, |game| game.resource::<Sum>().0)
}

/// One tree, from which each point is removed, and to which it is added again.
fn rstar_jumps() -> Case {
    let point = |id| GeomWithData::new(Layout::Uniform.start(id).0, id as u32);
    let (mut points, mut jumps): (Vec<_>, _) = ((0..COUNT).map(point).collect(), (0..).map(jump));
    let mut tree = RTree::bulk_load(points.clone());
    let run = move |sum: &mut u64| {
        for (id, to) in jumps.by_ref().take(JUMPS) {
            tree.remove(&points[id]);
            *sum += tree
                .locate_within_distance(to, RADIUS * RADIUS)
                .map(|it| u64::from(it.data))
                .sum::<u64>();
            points[id] = GeomWithData::new(to, id as u32);
            tree.insert(points[id]);
        }
    };
    Case::new(0, run, |sum| *sum)
}

pub fn run(_: &Suite, options: &Options) -> Result<Table> {
    let caption = format!("Nanoseconds per look-up among {COUNT}, with the moving and the upkeep.");
    let mut table = Table::comparing(caption, &["kiddo", "rstar", OURS]);
    let layouts = [
        ("uniform", Layout::Uniform),
        ("clustered", Layout::Clustered),
        ("on a line", Layout::Line),
        ("scattering", Layout::Scattering),
    ];
    let questions = [
        ("within", Question::Within),
        ("nearest other", Question::NearestOther),
        ("nearest to a point", Question::NearestToPoint),
    ];
    for ((asked, question), (laid_out, layout)) in
        questions.into_iter().flat_map(|it| layouts.map(|layout| (it, layout)))
    {
        let cases = [
            ("kiddo", peer(layout, move |points| kiddo(question, points))),
            ("rstar", peer(layout, move |points| rstar(question, points))),
            (OURS, ours(layout, question)),
        ];
        let row = format!("{asked}, {laid_out}");
        let target = (layout != Layout::Scattering).then_some(Faster(TIE, FastestPeer));
        table.push_figures(&row, &race_in_stretches(&row, cases, COUNT, options)?, target);
    }
    let (row, cases) =
        ("an event that jumps, and asks within", [("rstar", rstar_jumps()), (OURS, our_jumps())]);
    table.push_figures(
        row,
        &race_in_stretches(row, cases, JUMPS, options)?,
        Some(Faster(TIE, FastestPeer)),
    );
    Ok(table)
}
