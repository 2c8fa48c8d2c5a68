//! A script's look-ups. What they are charged depends only on what they find, and so on no index.

use super::call::Caller;
use super::engine::meter::{self, Limit};
use super::exposed::Maker;
use super::host::Answer;
use super::limits;
use crate::base::order;
use crate::storage::column::tracking::Searched;
use crate::topics::search::by_place::{self, ByDistance, Slots};
use crate::topics::search::{FoundEntities, Scope};
use rhai::{Array, Dynamic};

/// The work of a look-up that finds nothing.
const LOOK_UP: u64 = 10;

fn charge(work: u64) -> Answer {
    meter::charge(work).map_err(|_| Limit::Work.explain())
}

impl Caller<'_> {
    /// A script that writes what it peeks at has its writes wait, so the column has the old values.
    fn scope(&self, index: u32) -> Scope<'_> {
        let values = Searched::unwritten(&self.state.columns[index as usize]);
        Scope { values, entities: &self.state.entities, own: Some(self.entity) }
    }

    pub(super) fn search_by_place(
        &mut self,
        name: &str,
        (point, radius): ([f32; 3], f32),
        by_distance: bool,
        most: usize,
    ) -> Answer<Array> {
        let (entry, registry) = (self.peeked(name, false)?, self.state.registry);
        let spatial =
            self.datum(entry).and_then(|it| Some((it.index, registry.entry(it.index).points?)));
        let (index, points) = spatial.ok_or_else(|| {
            format!("`{name}` cannot be searched by place, since it is not `spatial`")
        })?;
        let mut slots = Slots::new();
        match by_distance {
            true => {
                slots.extend(ByDistance::new(self.scope(index), points, point, radius).take(most))
            }
            false => by_place::within(&self.scope(index), points, point, radius, &mut slots),
        }
        charge(LOOK_UP + slots.len() as u64)?;
        let (mut rows, shown_before) = (Array::new(), self.wide.shown);
        for &slot in slots.iter().take(most) {
            if self.wide.shown - shown_before > limits::WORK {
                drop(meter::stop(Limit::Work));
                return Err(Limit::Work.explain());
            }
            let entity = self.state.entities.slots.entity(slot);
            let value = ((*entry.field).into(), self.look(entry, entity)?.unwrap_or_default());
            rows.push(Dynamic::from_map(order::tree_of([
                ("entity".into(), Dynamic::from(entity)),
                value,
            ])));
        }
        Ok(rows)
    }

    pub(super) fn search_by_value(&mut self, name: &str, value: &Dynamic) -> Answer<Array> {
        let (entry, registry) = (self.peeked(name, false)?, self.state.registry);
        let indexed =
            self.datum(entry).and_then(|it| Some((it.index, registry.entry(it.index).keys?)));
        let (index, keys) = indexed.ok_or_else(|| {
            format!("`{name}` cannot be searched by value, since it is not `indexed`")
        })?;
        let maker = Maker::if_readable(registry, index).ok_or_else(|| {
            format!("a script cannot make a `{name}` to find, since it is not `Deserialize`")
        })?;
        let wanted = maker.make(value, &mut self.wide).map_err(|fault| fault.about(name))?;
        let scope = self.scope(index);
        let holding = (keys.0)(scope.values, &scope.entities.slots, wanted.last(1));
        let found: Array =
            FoundEntities { scope, holding }.take(limits::ROWS + 1).map(Dynamic::from).collect();
        charge(LOOK_UP + found.len() as u64).map(|()| found)
    }
}
