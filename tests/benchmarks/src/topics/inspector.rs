//! A world of 100,000 moving entities, alone and beside clients that call as the inspector's page does.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::thread;
use std::time::{Duration, Instant};

use ecs_core::prelude::*;
use ecs_core::search::Spatial;
use ecs_inspector::Inspector;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::data::position;
use crate::options::Options;
use crate::report::{Table, number};
use crate::suite::Suite;

const COUNT: usize = 100_000;
const WINDOW: Duration = Duration::from_millis(700);
const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);

/// A call, its arguments, and the milliseconds until it is made again.
type Repeated = (&'static str, &'static str, u64);

const STATUS: Repeated = ("status", "{}", 100);
const ENTITY: Repeated = ("entity", r#"{"entity":"7v1"}"#, 100);
const MAP: Repeated = ("map", r#"{"attribute":"Position"}"#, 250);
const PLOT: Repeated = ("plot", r#"{"entity":"7v1","name":"Position","path":["0"]}"#, 200);
const LIST: Repeated = ("entities", r#"{"offset":90000,"limit":120}"#, 250);
const SEARCH: Repeated = ("entities", r#"{"query":"Position.0>5"}"#, 250);
const DIAGNOSTICS: Repeated = ("diagnostics", "{}", 1000);

#[attribute(spatial)]
#[derive(Serialize, Deserialize)]
struct Position([f32; 3]);

impl Spatial for Position {
    fn point(&self) -> [f32; 3] {
        self.0
    }
}

#[behavior(writes = Position)]
#[derive(Serialize, Deserialize)]
struct Drift([f32; 3]);

impl Update for Drift {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        (0..3).for_each(|axis| me.position.0[axis] += self.0[axis] * cx.dt());
    }
}

#[world(attributes = Position, schedule = Drift)]
struct Game;

fn is_answered(url: &str, (name, body, _): Repeated) -> std::io::Result<bool> {
    let (address, query) = url["http://".len()..].split_once('/').unwrap_or_default();
    let (mut stream, mut answer, length) = (TcpStream::connect(address)?, Vec::new(), body.len());
    let head =
        format!("POST /api/{name}{query} HTTP/1.1\r\nHost: {address}\r\nContent-Length: {length}");
    stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes())?;
    stream.read_to_end(&mut answer).map(|_| answer.starts_with(b"HTTP/1.1 200"))
}

/// The mean time of a poll and a tick, in microseconds, and the answers in a second. A `frame` paces them.
fn measure(game: &mut Game, calls: &[Repeated], frame: Duration) -> Result<(f64, f64)> {
    let mut inspector = Inspector::on_port(0)?;
    let (url, is_done, answers) =
        (inspector.url().to_owned(), AtomicBool::new(false), AtomicU32::new(0));
    let (mut busy, mut ticks) = (Duration::ZERO, 0);
    thread::scope(|scope| {
        for &call in calls {
            let (url, is_done, answers) = (&url, &is_done, &answers);
            scope.spawn(move || {
                while is_answered(url, call).unwrap_or(false) {
                    answers.fetch_add(1, Relaxed);
                    thread::sleep(Duration::from_millis(call.2.min(250)));
                }
                assert!(is_done.load(Relaxed), "`{}` has failed", call.0);
            });
        }
        let began = Instant::now();
        while began.elapsed() < WINDOW {
            let start = Instant::now();
            let due = if calls.is_empty() { 1 } else { inspector.poll(game) };
            (0..due).for_each(|_| game.tick(1.0 / 60.0).expect("it makes no requests"));
            (busy, ticks) = (busy + start.elapsed(), ticks + 1);
            thread::sleep(frame.saturating_sub(start.elapsed()));
        }
        is_done.store(true, Relaxed);
        drop(inspector);
    });
    ecs_core::host::WorldHost::set_profiling(game, false);
    Ok((
        busy.as_secs_f64() * 1e6 / f64::from(ticks),
        f64::from(answers.into_inner()) / WINDOW.as_secs_f64(),
    ))
}

pub fn run(_: &Suite, options: &Options) -> Result<Table> {
    let mut game = Game::new();
    game.set_threads(1);
    game.spawn_batch((0..COUNT).map(|id| (Position(position(id)), Drift([1.0, 0.5, 0.0]))));
    let caption =
        format!("Mean microseconds for a poll and a tick of {COUNT} entities, in the best window.");
    let mut table =
        Table::new(caption, &["The page shows", "Alone", "Inspected", "Ratio", "Answers a second"]);
    let usual = [STATUS, ENTITY, MAP, PLOT, LIST];
    for (label, calls, frame) in [
        ("the list, the map, an entity and a plot", &usual[..], Duration::ZERO),
        ("the same with a search by value", &[STATUS, ENTITY, MAP, PLOT, SEARCH], Duration::ZERO),
        ("step times", &[STATUS, DIAGNOSTICS], Duration::ZERO),
        ("the first, at 60 ticks a second", &usual, FRAME),
    ] {
        let (mut alone, mut inspected) = (f64::INFINITY, (f64::INFINITY, 0.0));
        for _ in 0..options.rounds.div_ceil(3) {
            alone = alone.min(measure(&mut game, &[], frame)?.0);
            let figures = measure(&mut game, calls, frame)?;
            inspected = if figures.0 < inspected.0 { figures } else { inspected };
        }
        let (ratio, is_judged) = (inspected.0 / alone, frame.is_zero());
        let cells = [
            label.into(),
            number(alone),
            number(inspected.0),
            format!("{ratio:.2}x"),
            number(inspected.1),
        ];
        table.push(
            cells,
            if is_judged { "under 1.1x" } else { "" },
            is_judged.then_some(ratio < 1.1),
        );
    }
    Ok(table)
}
