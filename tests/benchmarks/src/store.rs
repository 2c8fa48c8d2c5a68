//! The workloads that differ between contestants only in how entities of the four are kept.

use crate::data::sample;
use crate::harness::Case;
use crate::rows::Workload;

/// A world of entities with position, velocity, rotation and transform.
pub trait Store: Sized + 'static {
    type Handle: Copy + 'static;

    fn empty() -> Self;

    /// A new world of entities `0..count`, made in the library's fastest way.
    fn batch(count: usize) -> Self;

    fn add(&mut self, id: usize) -> Self::Handle;

    fn delete(&mut self, handle: Self::Handle);

    /// `position += velocity * dt`
    fn advance(&mut self);

    /// Folds the entities' positions with [`crate::data::absorb`].
    fn gather(&mut self, handles: &[Self::Handle]) -> u32;

    fn checksum(&mut self) -> u64;

    fn populated(count: usize) -> (Self, Vec<Self::Handle>) {
        let mut store = Self::empty();
        let handles = (0..count).map(|id| store.add(id)).collect();
        (store, handles)
    }
}

/// Sets up a workload, if it is one that needs no more than a [`Store`].
pub fn build<S: Store>(workload: Workload) -> Vec<Case> {
    vec![match workload {
        Workload::Iter(count) => Case::new(S::populated(count).0, S::advance, S::checksum),
        Workload::SpawnBatch(count) => Case::fresh(move || S::batch(count), S::checksum),
        Workload::SpawnSingly(count) => Case::fresh(move || singly::<S>(count), S::checksum),
        Workload::RandomGet(count) => random_get::<S>(count),
        Workload::Churn(count) => churn::<S>(count, |store, victims, turn, handles| {
            victims.iter().for_each(|&index| handles[index] = store.add(index + turn));
        }),
        Workload::Holes { entities, percent } => holes::<S>(entities, percent),
        _ => return Vec::new(),
    }]
}

pub fn singly<S: Store>(count: usize) -> S {
    let mut store = S::empty();
    for id in 0..count {
        store.add(id);
    }
    store
}

fn random_get<S: Store>(count: usize) -> Case {
    let (mut store, handles) = S::populated(count);
    let shuffled: Vec<_> =
        sample(count, count, 2).into_iter().map(|index| handles[index]).collect();
    Case::new(0, move |sum| *sum += u64::from(store.gather(&shuffled)), |sum| *sum)
}

/// `refill` spawns the entity `index + turn` for each index of the victims, and keeps its handle there.
pub fn churn<S: Store>(
    count: usize,
    refill: impl Fn(&mut S, &[usize], usize, &mut [S::Handle]) + 'static,
) -> Case {
    let (store, mut handles) = S::populated(count);
    let victims: Vec<_> = (0..64).map(|seed| sample(count / 10, count, seed)).collect();
    let mut turn = 0;
    let run = move |store: &mut S| {
        turn += 1;
        let victims = &victims[turn % victims.len()];
        for &index in victims {
            store.delete(handles[index]);
        }
        refill(store, victims, turn, &mut handles);
        store.advance();
    };
    Case::new(store, run, S::checksum)
}

fn holes<S: Store>(count: usize, percent: usize) -> Case {
    let (mut store, handles) = S::populated(count);
    for index in sample(count * percent / 100, count, 3) {
        store.delete(handles[index]);
    }
    Case::new(store, S::advance, S::checksum)
}
