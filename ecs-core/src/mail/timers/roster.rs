//! The timers that are running, by handle and by number.
//!
//! Most timers are never looked up by handle, and in a `HashMap` each would still wait for memory twice.
//! Here a start only writes, and an end leaves its link in the chain until many have, when all chains are
//! made anew in one sweep.

use super::{Running, Timer};
use crate::base::hash::GOLDEN;
use crate::storage::sweep::prefetch;

/// The hash of a link whose timer has ended.
const VACANT: u32 = 0;
const CHAINS_END: u32 = u32::MAX;
/// The order of an entry whose timer has ended.
const ENDED: u64 = u64::MAX;

#[derive(Clone, Copy)]
struct Link {
    hash: u32,
    next: u32,
}

#[derive(Default)]
pub(super) struct Roster {
    /// By number, as are the links.
    entries: Vec<(Timer, Running)>,
    links: Vec<Link>,
    /// The first number of each chain. There are a power of two of them.
    chains: Vec<u32>,
    /// The numbers that are in no chain, the lowest last.
    free: Vec<u32>,
    len: usize,
}

#[inline]
fn hash(Timer([pass, place]): Timer) -> u32 {
    let key = (pass.wrapping_mul(GOLDEN) ^ place.rotate_left(32)).wrapping_mul(GOLDEN);
    ((key >> 32) as u32).max(VACANT + 1)
}

impl Roster {
    pub(super) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    fn chain(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.chains.len() as u64) >> 32) as usize
    }

    /// Adds a timer that is not running yet, and returns its number.
    #[inline]
    pub(super) fn insert(&mut self, timer: Timer, running: Running) -> u32 {
        if self.free.is_empty() && self.entries.len() == self.chains.len() {
            self.relink();
        }
        let (hash, number) = (hash(timer), self.free.pop().unwrap_or(self.entries.len() as u32));
        let chain = self.chain(hash);
        let link = Link { hash, next: std::mem::replace(&mut self.chains[chain], number) };
        if let Some(entry) = self.entries.get_mut(number as usize) {
            (*entry, self.links[number as usize]) = ((timer, running), link);
        } else {
            self.entries.push((timer, running));
            self.links.push(link);
        }
        self.len += 1;
        number
    }

    /// Frees the numbers of those that have ended. If they are few, makes room for more.
    #[cold]
    fn relink(&mut self) {
        let count = (self.len + self.len / 2).max(self.chains.len()).max(8).next_power_of_two();
        self.chains.clear();
        self.chains.resize(count, CHAINS_END);
        for number in (0..self.links.len()).rev() {
            let (hash, chain) = (self.links[number].hash, self.chain(self.links[number].hash));
            if hash == VACANT {
                self.free.push(number as u32);
            } else {
                self.links[number].next = std::mem::replace(&mut self.chains[chain], number as u32);
            }
        }
    }

    pub(super) fn number(&self, timer: Timer) -> Option<u32> {
        let hash = hash(timer);
        let mut number = *self.chains.get(self.chain(hash))?;
        loop {
            let link = self.links.get(number as usize)?;
            if link.hash == hash && self.entries[number as usize].0 == timer {
                return Some(number);
            }
            number = link.next;
        }
    }

    pub(super) fn get(&self, timer: Timer) -> Option<&Running> {
        self.number(timer).map(|number| &self.entries[number as usize].1)
    }

    pub(super) fn get_mut(&mut self, timer: Timer) -> Option<&mut Running> {
        self.number(timer).map(|number| self.numbered_mut(number))
    }

    pub(super) fn numbered_mut(&mut self, number: u32) -> &mut Running {
        &mut self.entries[number as usize].1
    }

    /// The timer `number`, if it is still the one that ends at `due` with the `order`.
    #[inline]
    pub(super) fn at(&self, (due, order, number): super::End) -> Option<&(Timer, Running)> {
        self.entries.get(number as usize).filter(|(_, it)| (it.due, it.order) == (due, order))
    }

    #[inline]
    pub(super) fn prefetch(&self, number: u32) {
        let entry = self.entries.as_ptr().wrapping_add(number as usize);
        // It may lie across two cache lines.
        prefetch(entry);
        prefetch(entry.wrapping_add(1).wrapping_byte_sub(1));
        prefetch(self.links.as_ptr().wrapping_add(number as usize));
    }

    /// Ends the running timer `number`.
    #[inline]
    pub(super) fn remove(&mut self, number: u32) -> Running {
        let entry = &mut self.entries[number as usize].1;
        (self.links[number as usize].hash, self.len) = (VACANT, self.len - 1);
        std::mem::replace(entry, Running { order: ENDED, ..*entry })
    }

    /// The running timers, in no order that matters.
    pub(super) fn iter(&self) -> impl Iterator<Item = &(Timer, Running)> {
        self.entries.iter().filter(|it| it.1.order != ENDED).take(self.len)
    }

    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = (Timer, &mut Running)> {
        self.entries.iter_mut().filter(|it| it.1.order != ENDED).map(|it| (it.0, &mut it.1))
    }

    /// Whether a peak has left it so empty that a copy had better start afresh.
    pub(super) fn is_mostly_vacant(&self) -> bool {
        self.entries.len() > 64 + 8 * self.len
    }

    /// Ends every timer, and keeps the memory.
    pub(super) fn clear(&mut self) {
        self.copy(&Self::default(), |_| true);
    }

    /// Becomes equal to `source`, in the memory that it has, as far as its timers are `kept`.
    pub(super) fn copy(&mut self, source: &Self, kept: impl Fn(&Running) -> bool) {
        let Self { entries, links, chains, free, len } = source;
        self.entries.clone_from(entries);
        self.links.clone_from(links);
        self.chains.clone_from(chains);
        self.free.clone_from(free);
        self.len = *len;
        for (number, (_, running)) in (0..).zip(entries) {
            if running.order != ENDED && !kept(running) {
                self.remove(number);
            }
        }
    }

    /// About how many bytes it takes.
    pub(super) fn weight(&self) -> usize {
        size_of_val(&*self.entries) + size_of_val(&*self.links) + size_of_val(&*self.chains)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;
    use crate::mail::request::{Action, Header, Op, Origin};

    #[test]
    fn it_finds_just_the_running_timers_and_reuses_numbers() {
        let header = Header { op: Op::new(Action::Event, 0), target: None, origin: Origin::HOST };
        let (mut roster, mut random) = (Roster::default(), Random::new(4));
        let (mut running, mut ended) = (Vec::new(), vec![Timer::DEAD]);
        for order in 0..20_000 {
            let timer = Timer([order / 7, (order % 7) << 32 | 1]);
            let entry = Running { due: 0, order, header, place: 0, is_special: false };
            running.push((timer, (0, order, roster.insert(timer, entry))));
            while running.len() > random.range(100..300) {
                let (timer, end) = running.swap_remove(random.range(0..running.len()));
                assert_eq!(roster.at(end).map(|it| it.0), Some(timer));
                assert_eq!(roster.remove(end.2).order, end.1);
                assert!(roster.at(end).is_none());
                ended.push(timer);
            }
            let &(timer, end) = random.pick(&running).unwrap();
            assert_eq!(roster.number(timer), Some(end.2));
            assert_eq!(roster.number(*random.pick(&ended).unwrap()), None);
        }
        assert_eq!((roster.len(), roster.iter().count()), (running.len(), running.len()));
        assert!(roster.entries.len() <= 512);
    }
}
