//! What the running call has used of its limits.
//!
//! Rhai's own count starts afresh in each callback, and takes copying an array for one step like any
//! other. This one belongs to the thread, and also counts *work*: what an operation costs by the size
//! of its values. Once a limit is passed every further step fails, so nothing can catch that.

use super::Outcome;
use super::size::Size;
use crate::scripts::limits;
use rhai::{Dynamic, EvalAltResult, EvalContext, Position};
use std::cell::Cell;

/// The least that is spent between two measurements of all a call's values.
const INTERVAL: u64 = 256;

/// While a string is alive, each step is charged one unit of work for this many of its bytes, since
/// the interpreter may walk it to find a character.
const BYTES_WALKED: u64 = 128;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::scripts) enum Limit {
    Operations,
    Work,
    Calls,
    Items,
    Text,
    Nesting,
    Requests,
}

impl Limit {
    pub(in crate::scripts) fn explain(self) -> String {
        let (start, limit, end) = match self {
            Self::Operations => {
                ("it passed", limits::OPERATIONS, "operations; is there an endless loop?")
            }
            Self::Work => (
                "it passed",
                limits::WORK,
                "units of work on large values; is there an endless loop?",
            ),
            Self::Calls => (
                "it passed",
                limits::CALL_DEPTH as u64,
                "nested calls; is there an endless recursion?",
            ),
            Self::Items => ("a value passed", limits::ITEMS as u64, "items"),
            Self::Text => ("a value passed", limits::TEXT as u64, "bytes of text"),
            Self::Nesting => ("a value is nested past", limits::VALUE_DEPTH as u64, "levels"),
            Self::Requests => ("it passed", limits::REQUESTS as u64, "requests in one call"),
        };
        format!("{start} the limit of {limit} {end}")
    }

    /// Whether a call that passes it has most likely run for as long as it may.
    pub(in crate::scripts) fn is_stall(self) -> bool {
        matches!(self, Self::Operations | Self::Work)
    }
}

struct Meter {
    is_running: Cell<bool>,
    steps: Cell<u64>,
    /// It is 0 once a limit has been passed.
    most_steps: Cell<u64>,
    work: Cell<u64>,
    passed: Cell<Option<Limit>>,
    /// The steps at the last measurement, and what will have been spent at the next.
    sampled: Cell<u64>,
    next_sample: Cell<u64>,
    /// The largest list of entities that the world has served: its rows, and its size.
    served: Cell<(u64, Size)>,
}

thread_local! {
    static METER: Meter = const {
        Meter {
            is_running: Cell::new(false),
            steps: Cell::new(0),
            most_steps: Cell::new(0),
            work: Cell::new(0),
            passed: Cell::new(None),
            sampled: Cell::new(0),
            next_sample: Cell::new(0),
            served: Cell::new((0, Size::NONE)),
        }
    };
}

/// Operators are calls here, so that scripts can be given other ones. That takes up to three steps
/// where Rhai counts two operations.
const fn steps_for(operations: u64) -> u64 {
    operations / 2 * 3
}

/// What one call has used.
#[derive(Clone, Copy, Default)]
pub(in crate::scripts) struct Usage {
    /// Its operations and its work.
    pub(in crate::scripts) spent: u64,
    /// What it was allowed beyond the limits, for the rows that it was served.
    pub(in crate::scripts) granted: u64,
}

/// Runs `work` as one call, unless it is part of one that is running.
#[inline]
pub(in crate::scripts) fn metered<R>(work: impl FnOnce() -> R) -> (R, Usage) {
    struct Running;

    impl Drop for Running {
        fn drop(&mut self) {
            METER.with(|meter| meter.is_running.set(false));
        }
    }

    let running = METER.with(|meter| {
        (!meter.is_running.replace(true)).then(|| {
            meter.steps.set(0);
            meter.most_steps.set(steps_for(limits::OPERATIONS));
            meter.work.set(0);
            meter.passed.set(None);
            meter.sampled.set(0);
            meter.next_sample.set(INTERVAL);
            meter.served.set((0, Size::NONE));
            Running
        })
    });
    let result = work();
    let usage = |meter: &Meter| Usage {
        spent: meter.steps.get() / 3 * 2 + meter.work.get(),
        granted: meter.served.get().0 * (limits::OPERATIONS_PER_ROW + limits::WORK_PER_ROW),
    };
    (result, running.map(|_| METER.with(usage)).unwrap_or_default())
}

/// The limit that the running call has passed, even if something has swallowed that error.
#[inline]
pub(in crate::scripts) fn passed() -> Option<Limit> {
    METER.with(|meter| meter.passed.get())
}

/// Ends the running call, for good.
#[cold]
pub(in crate::scripts) fn stop(limit: Limit) -> Box<EvalAltResult> {
    METER.with(|meter| {
        meter.passed.set(meter.passed.get().or(Some(limit)));
        meter.most_steps.set(0);
    });
    EvalAltResult::ErrorTerminated(Dynamic::UNIT, Position::NONE).into()
}

/// Counts one step of the interpreter, and returns whether the call may go on.
#[inline]
pub(super) fn step() -> bool {
    let goes_on = METER.with(|meter| {
        meter.steps.update(|steps| steps + 1);
        meter.steps.get() <= meter.most_steps.get()
    });
    if !goes_on {
        drop(stop(Limit::Operations));
    }
    goes_on
}

#[inline]
pub(in crate::scripts) fn charge(work: u64) -> Outcome {
    let is_within = METER.with(|meter| {
        meter.work.update(|spent| spent.saturating_add(work));
        meter.work.get() <= limits::WORK + meter.served.get().0 * limits::WORK_PER_ROW
    });
    if is_within { Ok(()) } else { Err(stop(Limit::Work)) }
}

/// The size of `value`, which has to be within the limits.
pub(super) fn measure(value: &Dynamic) -> Outcome<Size> {
    let size = Size::of(value).ok_or_else(|| stop(Limit::Nesting))?;
    admit(size).map(|()| size)
}

/// Checks that a value can have `size`. It may be larger by what a script makes of its served rows.
pub(super) fn admit(size: Size) -> Outcome {
    let served = METER.with(|meter| meter.served.get().1);
    let room = 2 * (served.items + served.entries);
    if size.items.max(size.entries) > limits::ITEMS as u64 + room {
        Err(stop(Limit::Items))
    } else if size.text.max(size.keys) > limits::TEXT as u64 + 2 * (served.text + served.keys) {
        Err(stop(Limit::Text))
    } else {
        Ok(())
    }
}

/// Charges for a copy of `value`, which has just been made.
#[inline]
pub(in crate::scripts) fn charge_copy(value: &Dynamic) -> Outcome {
    if Size::is_single(value) { Ok(()) } else { charge(measure(value)?.of_copy()) }
}

/// Charges for `list`, which has a row for each of some entities, and makes room to go through it.
pub(in crate::scripts) fn serve(list: &Dynamic, rows: usize) -> Outcome {
    let (size, rows) = (Size::of(list).ok_or_else(|| stop(Limit::Nesting))?, rows as u64);
    METER.with(|meter| {
        let (most, largest) = meter.served.get();
        meter.served.set((most.max(rows), largest.max(size)));
        if meter.passed.get().is_none() {
            let more = rows.saturating_sub(most) * limits::OPERATIONS_PER_ROW;
            meter.most_steps.update(|steps| steps + steps_for(more));
        }
    });
    charge(2 * size.of_copy())
}

/// Runs whenever a variable is made or used. Values also grow where nothing weighs them, as by
/// `map[key] = value`, so now and then this measures them all.
#[inline]
pub(super) fn sample(cx: &EvalContext) -> Outcome {
    if cx.call_level() > limits::CALL_DEPTH {
        return Err(stop(Limit::Calls));
    }
    let is_due = |meter: &Meter| meter.steps.get() + meter.work.get() >= meter.next_sample.get();
    if METER.with(is_due) { measure_all(cx) } else { Ok(()) }
}

#[cold]
fn measure_all(cx: &EvalContext) -> Outcome {
    let (mut values, mut longest) = (0, 0);
    for value in cx.scope().iter_raw().map(|(.., value)| value).chain(cx.this_ptr()) {
        let size = measure(value)?;
        (values, longest) = (values + size.items + size.entries, size.longest.max(longest));
    }
    let steps = METER.with(|meter| meter.steps.get() - meter.sampled.replace(meter.steps.get()));
    charge(steps * (longest / BYTES_WALKED))?;
    // Measuring then takes a small share of the time, however much there is to measure.
    let wait = INTERVAL.max(values / 2);
    METER.with(|meter| meter.next_sample.set(meter.steps.get() + meter.work.get() + wait));
    Ok(())
}
