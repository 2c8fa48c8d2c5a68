//! Numbers over time. Each is noted at every poll for as long as somebody asks for it.

use crate::call::{Outcome, Place, Refusal};
use crate::json::{number, object};
use crate::target::Target;
use ecs_core::host::AnyWorld;
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

const MOST_PLOTS: usize = 16;
/// How many steps back a plot goes.
const SPAN: u64 = 3600;
/// No poll plays more steps. A wider gap before the present is filled by replaying the past.
const WIDEST_GAP: u64 = 64;
/// How long that may take, and how long a plot is kept unasked.
const LOOK_BACK: Duration = Duration::from_millis(150);
const KEPT_FOR: Duration = Duration::from_secs(10);

#[derive(Default)]
pub(crate) struct Plots {
    all: Vec<Plot>,
    /// How many steps there were at the last poll. If there are fewer, a future has been dropped.
    steps: u64,
}

struct Plot {
    place: Place,
    asked: Instant,
    /// By step.
    values: BTreeMap<u64, Option<f64>>,
}

fn read(world: &dyn AnyWorld, Place { entity, name, path }: &Place) -> Option<f64> {
    number(world.get(*entity, name)?.data?.at(path)?)
}

impl Plots {
    pub(crate) fn sample(&mut self, target: &mut dyn Target) {
        if self.all.is_empty() {
            return;
        }
        self.all.retain(|plot| plot.asked.elapsed() < KEPT_FOR);
        let step = target.step();
        let steps = target.past().map_or(step, |past| past.steps());
        for Plot { place, values, .. } in &mut self.all {
            if steps < self.steps {
                values.split_off(&steps);
            }
            values.insert(step, read(target.world(), place));
            while values.len() as u64 > 2 * SPAN {
                let is_first_far = values.first_key_value().is_some_and(|it| it.0 + SPAN < step);
                if is_first_far {
                    values.pop_first()
                } else {
                    values.pop_last()
                };
            }
        }
        self.steps = steps;
    }

    pub(crate) fn series(&mut self, target: &mut dyn Target, place: &Place) -> Outcome {
        let step = target.step();
        let at = match self.all.iter().position(|plot| plot.place == *place) {
            Some(at) => at,
            None if self.all.len() == MOST_PLOTS => {
                return Err(Refusal::unfit(format_args!(
                    "up to {MOST_PLOTS} numbers can be plotted"
                )));
            }
            None => {
                self.all.push(Plot {
                    place: place.clone(),
                    asked: Instant::now(),
                    values: BTreeMap::new(),
                });
                self.all.len() - 1
            }
        };
        let Plot { asked, values, .. } = &mut self.all[at];
        values.insert(step, read(target.world(), place));
        let is_bare =
            step > 1 && values.range(step.saturating_sub(WIDEST_GAP)..step).next().is_none();
        if let Some(past) = target.past().filter(|_| is_bare) {
            past.look_back(LOOK_BACK, &mut |step, world| {
                values.entry(step).or_insert_with(|| read(world, place));
            });
        }
        *asked = Instant::now();
        let shown =
            self.all[at].values.range(step.saturating_sub(SPAN)..=step.saturating_add(SPAN));
        let (steps, values): (Vec<u64>, Vec<_>) =
            shown.map(|(&step, &value)| (step, value)).unzip();
        Ok(Box::new(move || object! { steps: steps, values: values }))
    }
}
