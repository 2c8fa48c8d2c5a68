//! The points of a spatial Attribute, as many as a screen can show.

use crate::call::{MapView, Outcome, Refusal};
use crate::json::{ToData, list, object};
use ecs_core::Entity;
use ecs_core::host::{AnyWorld, Data};

/// With more points in view than this grid has cells, each cell shows one.
const GRID: [usize; 2] = [80, 50];

type Point = (Entity, [f32; 2]);

pub(crate) fn points(world: &dyn AnyWorld, view: &MapView) -> Outcome {
    let [across, down] = view.axes.unwrap_or([0, 1]);
    if across.max(down) > 2 {
        return Err(Refusal::unfit("an axis is 0, 1 or 2"));
    }
    let [left, top, right, bottom] =
        view.within.unwrap_or([f32::MIN, f32::MIN, f32::MAX, f32::MAX]);
    let (mut points, mut selected, mut is_any) = (Vec::<Point>::new(), None, false);
    world.each_point(&view.attribute, &mut |entity, point| {
        let at @ [x, y] = [point[across], point[down]];
        is_any = true;
        if (left..=right).contains(&x) && (top..=bottom).contains(&y) {
            points.push((entity, at));
        }
        if Some(entity) == view.selected {
            selected = Some(at.to_vec());
        }
    });
    if !is_any && !world.types().iter().any(|it| it.spatial && it.name == view.attribute) {
        return Err(Refusal::unfit(format_args!("`{}` is no spatial Attribute", view.attribute)));
    }
    let (total, bounds) = (points.len(), bounds_of(&points));
    if total > GRID[0] * GRID[1] {
        thin(&mut points, bounds);
    }
    let definitions: Vec<_> = points.iter().map(|point| world.definition_of(point.0)).collect();
    Ok(Box::new(move || {
        let row = |((entity, [x, y]), definition): (Point, Option<&str>)| {
            Data::List(vec![entity.to_data(), x.to_data(), y.to_data(), definition.to_data()])
        };
        let (bounds, points) =
            ((total != 0).then(|| bounds.to_vec()), points.into_iter().zip(definitions));
        object! { total: total, bounds: bounds, selected: selected, points: list(points, row) }
    }))
}

fn bounds_of(points: &[Point]) -> [f32; 4] {
    let widen = |[left, top, right, bottom]: [f32; 4], &(_, [x, y]): &Point| {
        [left.min(x), top.min(y), right.max(x), bottom.max(y)]
    };
    points.iter().fold([f32::MAX, f32::MAX, f32::MIN, f32::MIN], widen)
}

fn thin(points: &mut Vec<Point>, [left, top, right, bottom]: [f32; 4]) {
    let mut is_taken = [[false; GRID[1]]; GRID[0]];
    let scale = [GRID[0] as f32 / (right - left), GRID[1] as f32 / (bottom - top)];
    points.retain(|&(_, [x, y])| {
        let cell = |offset: f32, axis: usize| ((offset * scale[axis]) as usize).min(GRID[axis] - 1);
        !std::mem::replace(&mut is_taken[cell(x - left, 0)][cell(y - top, 1)], true)
    });
}
