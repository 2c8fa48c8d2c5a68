//! An hour of arena on a timeline.

use std::time::{Duration, Instant};

use arena_game::health::Health;
use arena_game::input::Input;
use arena_game::motion::Radius;
use arena_game::referee::Players;
use arena_game::{Arena, bot};
use ecs_core::host::*;
use ecs_core::prelude::*;
use ecs_core::timeline::*;

use crate::data::sample;
use crate::options::Options;
use crate::report::{Table, number};
use crate::suite::Suite;
use crate::{Result, allocator};

const HOUR: usize = 60 * 60 * 60;
const SEEKS: usize = 400;

fn play(arena: &mut Arena, inputs: &[Input; 2]) {
    arena.step(*inputs).expect("arena has no runaway chain");
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let began = Instant::now();
    (work(), began.elapsed())
}

pub fn run(_: &Suite, _: &Options) -> Result<Table> {
    let (start, mut inputs, mut bodies) =
        (Arena::start(0, 1), Vec::with_capacity(HOUR), Vec::new());
    let (_, usage) = allocator::count(|| {
        let mut timeline = Timeline::new(start.clone(), play);
        for step in 0..HOUR {
            inputs.push([0, 1].map(|seat| bot::play(timeline.world(), seat)));
            timeline.step(inputs[step]);
            bodies.extend(timeline.world().player(0).filter(|body| bodies.last() != Some(body)));
        }
        timeline
    });

    let (mut plain, mut timeline) = (start.clone(), Timeline::new(start, play));
    let (mut played, mut recorded) = (Duration::ZERO, Duration::ZERO);
    for stretch in inputs.chunks(600) {
        played += timed(|| stretch.iter().for_each(|input| play(&mut plain, input))).1;
        recorded += timed(|| stretch.iter().for_each(|&input| timeline.step(input))).1;
    }
    if let Some(difference) = plain.difference(timeline.world()) {
        return Err(difference.to_string().into());
    }

    // Values that have not changed for long take longest.
    let (old, body) =
        (timeline.world().entities().nth(2).ok_or("no level")?, bodies[bodies.len() - 1]);
    let questions: [&dyn Fn() -> std::result::Result<Why, TimelineError>; 5] = [
        &|| timeline.why::<Health>(body),
        &|| timeline.why::<Radius>(old),
        &|| timeline.why_resource::<Players>(),
        &|| timeline.why_despawned(bodies[0]),
        &|| timeline.why_spawned(bodies[1]),
    ];
    let mut whys = Vec::new();
    for question in questions {
        let (answer, time) = timed(question);
        whys.push(answer.map(|_| time)?);
    }
    let (file, saving) = timed(|| timeline.to_bytes());
    let mut seeks = Vec::new();
    for step in sample(SEEKS, HOUR, 1) {
        let (sought, time) = timed(|| timeline.seek(step as u64));
        seeks.push(sought.map(|()| time)?);
    }

    let caption =
        format!("An hour of the built-in player, whose tick takes {:.1?}.", played / HOUR as u32);
    let mut table = Table::new(caption, &["Measurement", "Figure"]);
    let mut row = |label: &str, figure: f64, unit: &str, most: Option<f64>| {
        let target = most.map_or(String::new(), |most| format!("under {most} {unit}"));
        table.push(
            [label.into(), format!("{} {unit}", number(figure))],
            &target,
            most.map(|it| figure < it),
        );
    };
    let in_ms = |time: Duration| time.as_secs_f64() * 1e3;
    let worst = |times: &[Duration]| in_ms(times.iter().copied().max().unwrap_or_default());
    row(
        "recording, on top of the ticks",
        (recorded.div_duration_f64(played) - 1.0) * 100.0,
        "%",
        Some(10.0),
    );
    row("memory", usage.live_bytes as f64 / 1e6, "MB", Some(64.0));
    row("a seek, on average", in_ms(seeks.iter().sum()) / SEEKS as f64, "ms", None);
    row("the slowest seek", worst(&seeks), "ms", Some(50.0));
    row("why the player's health is what it is", in_ms(whys[0]), "ms", None);
    row("why the first player died", in_ms(whys[3]), "ms", None);
    row("the slowest why", worst(&whys), "ms", Some(2000.0));
    row("saving the replay", in_ms(saving), "ms", None);
    row("its size", file?.len() as f64 / 1e6, "MB", None);
    Ok(table)
}
