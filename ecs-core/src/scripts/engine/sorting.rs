//! Sorting arrays. Rhai's own panics on a NaN, and passes over a comparer's errors and decimal numbers.

use super::{Outcome, meter};
use rhai::{Array, Dynamic, Engine, FnPtr, NativeCallContext};
use std::cmp::Ordering;

pub(super) fn register(engine: &mut Engine) {
    type Sorter = fn(&mut Array) -> Outcome;
    let by_value: [(&str, &str, Sorter); 2] = [
        ("sort", "order", |items| sort(items, &|a, b| Ok(compare(a, b)?.is_lt()))),
        ("sort_desc", "order_desc", |items| sort(items, &|a, b| Ok(compare(a, b)?.is_gt()))),
    ];
    for (in_place, copying, sorter) in by_value {
        engine.register_fn(in_place, sorter);
        engine.register_fn(copying, move |mut items: Array| sorter(&mut items).map(|()| items));
    }
    for (in_place, copying) in [("sort", "order"), ("sort_by", "order_by")] {
        engine.register_fn(in_place, sort_by);
        engine.register_fn(copying, |cx: NativeCallContext, mut items: Array, by: FnPtr| {
            sort_by(cx, &mut items, by).map(|()| items)
        });
    }
    engine.register_fn("sort", |cx: NativeCallContext, items: &mut Array, name: &str| {
        sort_by(cx, items, FnPtr::new(name)?)
    });
}

/// Numbers by size with NaNs last, and other values among their own kind.
fn compare(a: &Dynamic, b: &Dynamic) -> Outcome<Ordering> {
    fn both<T: Ord, E>(a: Result<T, E>, b: Result<T, E>) -> Option<Ordering> {
        Some(a.ok()?.cmp(&b.ok()?))
    }

    let number =
        |it: &Dynamic| it.as_float().map(f64::from).or(it.as_int().map(|it| it as f64)).ok();
    let numbers = || {
        let (a, b) = (number(a)?, number(b)?);
        Some(a.partial_cmp(&b).unwrap_or(a.is_nan().cmp(&b.is_nan())))
    };
    both(a.as_int(), b.as_int())
        .or_else(numbers)
        .or_else(|| {
            both(a.as_immutable_string_ref().as_deref(), b.as_immutable_string_ref().as_deref())
        })
        .or_else(|| both(a.as_char(), b.as_char()))
        .or_else(|| both(a.as_bool(), b.as_bool()))
        .or_else(|| both(a.as_unit(), b.as_unit()))
        .ok_or_else(|| {
            let [a, b] = [a, b].map(|it| it.type_name().rsplit("::").next().unwrap_or_default());
            format!("`{a}` and `{b}` have no order; give `sort` a function that compares two items")
                .into()
        })
}

fn sort_by(cx: NativeCallContext, items: &mut Array, comparer: FnPtr) -> Outcome {
    sort(items, &|a, b| {
        let verdict = comparer.call_raw(&cx, None, [a.clone(), b.clone()])?;
        match (verdict.as_bool(), verdict.as_int(), verdict.as_float()) {
            (Ok(is_first), ..) => Ok(is_first),
            (_, Ok(number), _) => Ok(number < 0),
            (.., Ok(number)) if !number.is_nan() => Ok(number < 0.0),
            _ => Err(format!(
                "a function that compares has to return a number, `true` or `false`, not `{verdict:?}`"
            )
            .into()),
        }
    })
}

type IsBefore<'a> = &'a dyn Fn(&Dynamic, &Dynamic) -> Outcome<bool>;

/// A stable merge sort, which takes any answers, and leaves `items` as they were after an error.
fn sort(items: &mut Array, is_before: IsBefore<'_>) -> Outcome {
    let whole = Dynamic::from(std::mem::take(items));
    let size = meter::measure(&whole);
    *items = whole.cast();
    meter::charge(size?.of_copy() * u64::from(items.len().max(1).ilog2() + 1))?;

    let (mut order, mut merged) = (Vec::from_iter(0..items.len()), Vec::new());
    let mut width = 1;
    while width < items.len() {
        for pair in order.chunks(2 * width) {
            let (mut left, mut right) = pair.split_at(width.min(pair.len()));
            while let (Some(&first), Some(&second)) = (left.first(), right.first()) {
                let side =
                    if is_before(&items[second], &items[first])? { &mut right } else { &mut left };
                merged.extend(side.split_off_first());
            }
            merged.extend(left.iter().chain(right));
        }
        (order, width) = (std::mem::take(&mut merged), 2 * width);
    }
    *items = order.into_iter().map(|at| items[at].take()).collect();
    Ok(())
}
