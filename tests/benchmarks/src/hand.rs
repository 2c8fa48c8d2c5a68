//! No library: a `Vec` per field, kept packed, with generational handles.

use std::iter::zip;

use crate::components::*;
use crate::data::{FULL_HEALTH, HEAT, Volleys, absorb, tenth, total};
use crate::harness::Case;
use crate::rows::{KINDS, PER_KIND, Workload};
use crate::store::{self, Store};

pub fn build(workload: Workload) -> Vec<Case> {
    vec![match workload {
        Workload::Pipeline(count) => pipeline(count),
        Workload::Fragmented => fragmented(),
        Workload::AddRemove(count) => add_remove(count),
        Workload::Status(count) => status(count),
        Workload::Events { entities, hits } => events(entities, hits),
        Workload::Snapshot(count) => {
            let columns = Columns::batch(count);
            Case::fresh(move || columns.clone(), Columns::checksum)
        }
        Workload::Restore(count) => {
            let columns = Columns::batch(count);
            Case::new(Columns::empty(), move |copy| copy.restore(&columns), Columns::checksum)
        }
        _ => return store::build::<Columns>(workload),
    }]
}

#[derive(Clone, Copy)]
struct Handle {
    slot: u32,
    generation: u32,
}

#[derive(Clone, Copy)]
struct Slot {
    row: u32,
    generation: u32,
}

#[derive(Clone, Default)]
struct Columns {
    slots: Vec<Slot>,
    free: Vec<u32>,
    owners: Vec<u32>,
    positions: Vec<Position>,
    velocities: Vec<Velocity>,
    rotations: Vec<Rotation>,
    transforms: Vec<Transform>,
}

impl Columns {
    #[inline]
    fn row(&self, handle: Handle) -> Option<usize> {
        let slot = self.slots.get(handle.slot as usize)?;
        (slot.generation == handle.generation).then_some(slot.row as usize)
    }

    fn restore(&mut self, source: &Self) {
        self.slots.clone_from(&source.slots);
        self.free.clone_from(&source.free);
        self.owners.clone_from(&source.owners);
        self.positions.clone_from(&source.positions);
        self.velocities.clone_from(&source.velocities);
        self.rotations.clone_from(&source.rotations);
        self.transforms.clone_from(&source.transforms);
    }
}

impl Store for Columns {
    type Handle = Handle;

    fn empty() -> Self {
        Self::default()
    }

    fn batch(count: usize) -> Self {
        Self {
            slots: (0..count as u32).map(|row| Slot { row, generation: 0 }).collect(),
            free: Vec::new(),
            owners: (0..count as u32).collect(),
            positions: (0..count).map(|id| four(id).0).collect(),
            velocities: (0..count).map(|id| four(id).1).collect(),
            rotations: (0..count).map(|id| four(id).2).collect(),
            transforms: (0..count).map(|id| four(id).3).collect(),
        }
    }

    #[inline]
    fn add(&mut self, id: usize) -> Handle {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.slots.push(Slot { row: 0, generation: 0 });
            self.slots.len() as u32 - 1
        });
        self.slots[slot as usize].row = self.owners.len() as u32;
        let (position, velocity, rotation, transform) = four(id);
        self.owners.push(slot);
        self.positions.push(position);
        self.velocities.push(velocity);
        self.rotations.push(rotation);
        self.transforms.push(transform);
        Handle { slot, generation: self.slots[slot as usize].generation }
    }

    #[inline]
    fn delete(&mut self, handle: Handle) {
        let Some(row) = self.row(handle) else { return };
        self.slots[handle.slot as usize].generation += 1;
        self.free.push(handle.slot);
        self.owners.swap_remove(row);
        self.positions.swap_remove(row);
        self.velocities.swap_remove(row);
        self.rotations.swap_remove(row);
        self.transforms.swap_remove(row);
        if let Some(&moved) = self.owners.get(row) {
            self.slots[moved as usize].row = row as u32;
        }
    }

    fn advance(&mut self) {
        pairs(&mut self.positions, &self.velocities, movement);
    }

    fn gather(&mut self, handles: &[Handle]) -> u32 {
        let rows = handles.iter().filter_map(|&handle| self.row(handle));
        rows.map(|row| self.positions[row].0.to_array()).fold(0, absorb)
    }

    fn checksum(&mut self) -> u64 {
        let rows =
            zip(zip(&self.positions, &self.velocities), zip(&self.rotations, &self.transforms));
        total(rows.map(|((p, v), (r, t))| digest_four((p, v, r, t))))
    }
}

/// A function of its own, so that the compiler knows that the slices do not overlap.
#[inline(never)]
fn pairs<A, B>(written: &mut [A], read: &[B], step: impl Fn(&mut A, &B)) {
    zip(written, read).for_each(|(a, b)| step(a, b));
}

fn pipeline(count: usize) -> Case {
    let columns: (Vec<_>, Vec<_>, Vec<_>, Vec<_>, Vec<_>, Vec<_>, Vec<_>) =
        (0..count).map(particle).collect();
    Case::new(
        columns,
        |(positions, velocities, rotations, accelerations, turns, staminas, ages)| {
            velocities.iter_mut().for_each(gravity);
            pairs(velocities, accelerations, accelerate);
            velocities.iter_mut().for_each(drag);
            pairs(positions, velocities, movement);
            zip(positions, velocities).for_each(|(p, v)| bounce(p, v));
            pairs(rotations, turns, spin);
            staminas.iter_mut().for_each(regenerate);
            ages.iter_mut().for_each(grow_old);
        },
        |(p, v, r, _, _, s, a)| {
            total((0..p.len()).map(|i| digest_particle((&p[i], &v[i], &r[i], &s[i], &a[i]))))
        },
    )
}

fn fragmented() -> Case {
    Case::new(
        vec![vec![Shared(0.0); PER_KIND]; KINDS],
        |kinds| kinds.iter_mut().flatten().for_each(count_up),
        |kinds| total(kinds.iter().flatten().map(digest_shared)),
    )
}

fn add_remove(count: usize) -> Case {
    let (columns, handles) = Columns::populated(count);
    let mut burning = vec![None; count];
    let run = move |removed: &mut u64| {
        let rows = || handles.iter().filter_map(|&handle| columns.row(handle));
        rows().for_each(|row| burning[row] = Some(Burning(HEAT)));
        *removed += rows().filter_map(|row| burning[row].take()).count() as u64;
    };
    Case::new(0, run, |removed| *removed)
}

fn status(count: usize) -> Case {
    let (columns, handles) = Columns::populated(count);
    let rows = tenth(&handles).filter_map(|handle| columns.row(handle));
    let mut burning: Vec<_> = rows.map(|row| (row, Burning(HEAT))).collect();
    burning.sort_by_key(|&(row, _)| row);
    let run = move |columns: &mut Columns| {
        for (row, burning) in &burning {
            burn(&mut columns.positions[*row], burning);
        }
    };
    Case::new(columns, run, Columns::checksum)
}

fn events(entities: usize, hits: usize) -> Case {
    let (columns, handles) = Columns::populated(entities);
    let mut volleys = Volleys::new(&handles, hits);
    let (mut damage, mut critical) = (Vec::new(), Vec::new());
    Case::new(
        (vec![Health(FULL_HEALTH); entities], vec![Scares(0); entities]),
        move |(healths, scares)| {
            damage.extend_from_slice(volleys.fire());
            for (target, amount) in damage.drain(..) {
                critical.extend(columns.row(target).filter(|&row| hurt(&mut healths[row], amount)));
            }
            critical.drain(..).for_each(|row| scares[row].0 += 1);
        },
        |(healths, scares)| total(zip(&*healths, &*scares).map(digest_victim)),
    )
}
