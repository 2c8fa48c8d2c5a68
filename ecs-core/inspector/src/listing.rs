//! Lists of entities. A search of a large world goes on over several polls.

use crate::call::{Outcome, Page, Refusal};
use crate::filter::Filter;
use crate::json::{list, object};
use crate::target::Target;
use ecs_core::Entity;
use ecs_core::host::{AnyWorld, Data};
use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

const MOST_ROWS: usize = 1000;
/// How many searches are kept, for as many pages.
const MOST_SEARCHES: usize = 4;
/// How long a search runs at a time, and how many entities it tests between two looks at the clock.
const SLICE: Duration = Duration::from_micros(500);
const BETWEEN_LOOKS: usize = 64;

/// How long the past is searched for the dead, and how many entities are looked at there for each step.
const LOOK_BACK: Duration = Duration::from_millis(700);
const LOOKS_PER_STEP: usize = 40;

/// An entity, and how deep in the tree it is.
type Row = (Entity, u32);

/// The latest last.
#[derive(Default)]
pub(crate) struct Listings(Vec<Search>);

struct Search {
    query: String,
    open: Option<HashSet<Entity>>,
    filter: Filter,
    /// Those that the running pass has yet to test, and what it has found.
    left: std::vec::IntoIter<Entity>,
    found: Vec<Row>,
    /// What the last whole pass has found.
    whole: Option<Vec<Row>>,
}

impl Listings {
    pub(crate) fn is_busy(&self) -> bool {
        self.0.iter().any(Search::is_running)
    }

    pub(crate) fn work(&mut self, world: &dyn AnyWorld) {
        self.0
            .iter_mut()
            .rfind(|search| search.is_running())
            .into_iter()
            .for_each(|it| it.work(world));
    }

    pub(crate) fn page(&mut self, world: &dyn AnyWorld, page: &Page) -> Outcome<Data> {
        let &Page { ref query, ref open, offset, limit } = page;
        if limit > MOST_ROWS {
            return Err(Refusal::unfit(format_args!("a page can have up to {MOST_ROWS} rows")));
        } else if query.trim().is_empty() && open.is_none() {
            let rows = world.entities().skip(offset).take(limit).map(|entity| (entity, 0));
            return Ok(answer(world, offset, world.entities().len(), true, rows));
        }
        let open = open.as_ref().map(|open| open.iter().copied().collect());
        let known = self.0.iter().position(|search| search.query == *query && search.open == open);
        let mut search = match known {
            Some(at) => self.0.remove(at),
            None => Search::new(query, open, world)?,
        };
        if !search.is_running() {
            search.left = world.entities().collect::<Vec<_>>().into_iter();
        }
        search.work(world);
        let rows = search.whole.as_ref().unwrap_or(&search.found);
        let shown = rows.iter().skip(offset).take(limit).copied();
        let answer = answer(world, offset, rows.len(), search.whole.is_some(), shown);
        self.0.drain(..self.0.len().saturating_sub(MOST_SEARCHES - 1));
        self.0.push(search);
        Ok(answer)
    }
}

impl Search {
    fn new(query: &str, open: Option<HashSet<Entity>>, world: &dyn AnyWorld) -> Outcome<Self> {
        let (filter, left) = (Filter::parse(query, world)?, Default::default());
        Ok(Self { query: query.to_owned(), open, filter, left, found: Vec::new(), whole: None })
    }

    fn is_running(&self) -> bool {
        self.left.len() != 0
    }

    fn work(&mut self, world: &dyn AnyWorld) {
        let began = Instant::now();
        while self.is_running() && began.elapsed() < SLICE {
            for _ in 0..BETWEEN_LOOKS {
                let Some(entity) = self.left.next() else { break };
                self.consider(world, entity);
            }
        }
        if !self.is_running() {
            self.whole = Some(std::mem::take(&mut self.found));
        }
    }

    /// A tree starts from the roots, or else from all that the filter admits.
    fn consider(&mut self, world: &dyn AnyWorld, entity: Entity) {
        let is_top = match self.filter.is_empty() {
            true => world.parent(entity).is_none(),
            false => self.filter.admits(world, entity),
        };
        let (mut next, mut rest) =
            ((is_top && world.contains(entity)).then_some((entity, 0)), Vec::new());
        while let Some((entity, depth)) = next {
            self.found.push((entity, depth));
            if self.open.as_ref().is_some_and(|open| open.contains(&entity)) {
                rest.extend(
                    world.children(entity).into_iter().rev().map(|child| (child, depth + 1)),
                );
            }
            next = rest.pop();
        }
    }
}

fn answer(
    world: &dyn AnyWorld,
    offset: usize,
    total: usize,
    is_complete: bool,
    rows: impl Iterator<Item = Row>,
) -> Data {
    let rows = list(rows, |(entity, depth)| {
        object! {
            entity: entity,
            definition: world.definition_of(entity),
            parts: world.parts(entity),
            enabled: world.is_enabled(entity),
            depth: depth,
            children: world.children(entity).len(),
        }
    });
    object! { total: total, complete: is_complete, offset: offset, rows: rows }
}

/// Those that have matched `query` in the recent past and are dead now, the latest first. Only some
/// steps are looked at, the fewer the larger the world.
pub(crate) fn dead(target: &mut dyn Target, query: &str) -> Outcome<Data> {
    let filter = Filter::parse(query, target.world())?;
    let living: HashSet<_> = target.world().entities().collect();
    let mut seen: HashMap<Entity, (u64, Option<&str>, Vec<String>)> = HashMap::new();
    let since = target.expect_past()?.look_back(LOOK_BACK, &mut |step, world| {
        if (step - 1) % world.entities().len().div_ceil(LOOKS_PER_STEP).max(1) as u64 != 0 {
            return;
        }
        for entity in world.entities().filter(|entity| !living.contains(entity)) {
            if let Some((last, ..)) = seen.get_mut(&entity) {
                *last = step.max(*last);
            } else if filter.admits(world, entity) {
                seen.insert(entity, (step, world.definition_of(entity), world.parts(entity)));
            }
        }
    });
    let mut all: Vec<_> = seen.into_iter().collect();
    all.sort_unstable_by_key(|&(entity, (step, ..))| (std::cmp::Reverse(step), entity));
    let rows = list(all.iter().take(MOST_ROWS), |(entity, (step, definition, parts))| {
        object! { entity: entity, definition: definition, parts: parts, seen: step }
    });
    Ok(object! { total: all.len(), since: since, rows: rows })
}
