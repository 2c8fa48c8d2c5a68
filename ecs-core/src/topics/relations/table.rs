//! The links of one relation, without their values.
//!
//! Each entity has a list of its links, in the order made. A link knows its place in the lists of both
//! its ends, and leaves a hole there when it is cut. A list is closed up once it is half holes.
#![allow(missing_docs, reason = "the flags are hidden, for generated code")]

use crate::base::entity::Entity;
use crate::base::hash::Map;
use crate::base::order;
use crate::storage::column::Column;
use crate::storage::value::{Stored, ValueType};
use smallvec::SmallVec;

/// The flags of a `#[relation]`.
#[derive(Clone, Copy)]
pub struct RelationFlags {
    pub many: bool,
    pub exclusive: bool,
    pub symmetric: bool,
    pub acyclic: bool,
    pub despawn_with_target: bool,
}

/// One of the ends of a link.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum End {
    Source,
    Target,
}

/// A link, as one of its ends lists it.
#[derive(Clone, Copy)]
pub(crate) struct Listed {
    pub(crate) other: Entity,
    /// The number of the link, which is also the slot of its value. [`HOLE`] if it is gone.
    pub(crate) link: u32,
}

pub(crate) const HOLE: u32 = u32::MAX;

#[derive(Default)]
struct List {
    /// The one at `first`, and the last, are not holes.
    all: SmallVec<[Listed; 1]>,
    first: u32,
    len: u32,
}

impl Clone for List {
    fn clone(&self) -> Self {
        Self { all: SmallVec::from_slice(&self.all), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        self.all.clear();
        self.all.extend_from_slice(&source.all);
        (self.first, self.len) = (source.first, source.len);
    }
}

impl Stored for List {
    const BOXED: bool = false;
}

#[derive(Clone, Copy)]
struct Link {
    /// By [`End`], as is `places`.
    ends: [Entity; 2],
    places: [u32; 2],
    /// How many links were made before it, or `None` if this number is vacant.
    serial: Option<u64>,
}

pub(crate) struct Table {
    pub(crate) flags: RelationFlags,
    /// By [`End`]: the links of which each entity is that end. A symmetric relation has only the first.
    lists: [Column<List>; 2],
    /// By number.
    links: Vec<Link>,
    vacant: Vec<u32>,
    made: u64,
    /// For a relation with `many`, the link between the slots of two ends.
    pairs: Map<(u32, u32), u32>,
}

impl Table {
    pub(super) fn new(flags: RelationFlags) -> Self {
        let lists = [(); 2].map(|()| Column::new(const { &ValueType::cloneable::<List>() }));
        Self { flags, lists, links: Vec::new(), vacant: Vec::new(), made: 0, pairs: Map::default() }
    }

    #[inline(always)]
    fn side(&self, end: End) -> usize {
        usize::from(end == End::Target && !self.flags.symmetric)
    }

    /// The links of which the live `entity` is that `end`, with holes, and how many are not holes.
    #[inline(always)]
    pub(crate) fn list(&self, entity: Entity, end: End) -> (&[Listed], usize) {
        match self.lists[self.side(end)].get(entity.slot()) {
            Some(list) => {
                (list.all.get(list.first as usize..).unwrap_or_default(), list.len as usize)
            }
            None => (&[], 0),
        }
    }

    /// The same without holes.
    pub(crate) fn links_of(&self, entity: Entity, end: End) -> impl Iterator<Item = Listed> {
        self.list(entity, end).0.iter().copied().filter(|listed| listed.link != HOLE)
    }

    /// The first of them.
    #[inline]
    pub(crate) fn first(&self, entity: Entity, end: End) -> Option<Listed> {
        self.list(entity, end).0.first().copied()
    }

    fn pair(&self, [source, target]: [Entity; 2]) -> (u32, u32) {
        let (a, b) = (source.slot(), target.slot());
        if self.flags.symmetric && b < a { (b, a) } else { (a, b) }
    }

    /// The link from the live `source` to the live `target`.
    #[inline]
    pub(crate) fn find(&self, source: Entity, target: Entity) -> Option<u32> {
        if self.flags.many {
            return self.pairs.get(&self.pair([source, target])).copied();
        }
        self.first(source, End::Source).filter(|it| it.other == target).map(|it| it.link)
    }

    /// Adds a link between two living entities that have none, and returns its number.
    pub(super) fn add(&mut self, source: Entity, target: Entity) -> u32 {
        let number = self.vacant.pop().unwrap_or(self.links.len() as u32);
        assert!(number != HOLE, "a relation has outgrown its numbers");
        let places = [(source, End::Source, target), (target, End::Target, source)].map(
            |(own, end, other)| {
                let (lists, listed) =
                    (&mut self.lists[self.side(end)], Listed { other, link: number });
                let Some(list) = lists.get_mut(own.slot()) else {
                    let all = SmallVec::from_buf([listed]);
                    lists.insert(own.slot(), List { all, first: 0, len: 1 }, || ());
                    return 0;
                };
                list.all.push(listed);
                list.len += 1;
                list.all.len() as u32 - 1
            },
        );
        let link = Link { ends: [source, target], places, serial: Some(self.made) };
        self.made += 1;
        match self.links.get_mut(number as usize) {
            Some(vacant) => *vacant = link,
            None => self.links.push(link),
        }
        if self.flags.many {
            self.pairs.insert(self.pair(link.ends), number);
        }
        number
    }

    /// Cuts the link `number`, and returns its source and target.
    pub(super) fn cut(&mut self, number: u32) -> [Entity; 2] {
        let Link { ends, places, .. } = self.links[number as usize];
        self.links[number as usize].serial = None;
        self.vacant.push(number);
        if self.flags.many {
            self.pairs.remove(&self.pair(ends));
        }
        for end in [End::Source, End::Target] {
            self.unlist(ends[end as usize], self.side(end), places[end as usize]);
        }
        ends
    }

    #[inline]
    fn unlist(&mut self, entity: Entity, side: usize, place: u32) {
        let list = self.lists[side].get_mut(entity.slot()).expect("both ends list a link");
        list.len -= 1;
        if list.len == 0 {
            return drop(self.lists[side].remove(entity.slot()));
        }
        list.all[place as usize].link = HOLE;
        while list.all[list.first as usize].link == HOLE {
            list.first += 1;
        }
        while list.all.last().is_some_and(|last| last.link == HOLE) {
            list.all.pop();
        }
        if list.all.len() > 2 * list.len as usize + 8 {
            list.all.retain(|listed| listed.link != HOLE);
            list.first = 0;
            for (place, listed) in (0..).zip(&list.all) {
                let link = &mut self.links[listed.link as usize];
                link.places[usize::from(link.ends[1] == entity)] = place;
            }
        }
    }

    /// Whether links lead from the live `start` to the live `goal`. It searches from both in turn, so
    /// that joining two long chains costs only the shorter.
    pub(super) fn leads(&self, start: Entity, goal: Entity) -> bool {
        if self.first(start, End::Source).is_none() || self.first(goal, End::Target).is_none() {
            return false;
        }
        let mut walks =
            [(start, End::Source, goal), (goal, End::Target, start)].map(|(from, end, to)| {
                (vec![self.list(from, end).0], Map::<Entity, ()>::default(), end, to)
            });
        loop {
            for (open, seen, end, to) in &mut walks {
                let Some(rest) = open.last_mut() else { return false };
                match rest.split_off_first() {
                    None => drop(open.pop()),
                    Some(next) if next.link == HOLE => {}
                    Some(next) if next.other == *to => return true,
                    Some(next) if seen.insert(next.other, ()).is_some() => {}
                    Some(next) => open.push(self.list(next.other, *end).0),
                }
            }
        }
    }

    /// How many links were made before the link `number`, and its source and target.
    pub(crate) fn link(&self, number: u32) -> (Option<u64>, [Entity; 2]) {
        let Link { ends, serial, .. } = self.links[number as usize];
        (serial, ends)
    }

    /// The number and the ends of each link, in the order made.
    pub(crate) fn in_order(&self) -> Vec<(u32, [Entity; 2])> {
        let mut all: Vec<_> = (0..).zip(&self.links).filter(|it| it.1.serial.is_some()).collect();
        order::sort_by_key(&mut all, |it| it.1.serial);
        all.into_iter().map(|(number, link)| (number, link.ends)).collect()
    }

    pub(super) fn shrink_to_fit(&mut self) {
        while self.links.pop_if(|link| link.serial.is_none()).is_some() {}
        self.vacant.retain(|&number| (number as usize) < self.links.len());
        self.lists.iter_mut().for_each(Column::shrink_to_fit);
        self.links.shrink_to_fit();
        self.vacant.shrink_to_fit();
        self.pairs.shrink_to_fit();
    }

    /// About how many bytes it takes.
    pub(super) fn weight(&self) -> usize {
        let links = self.links.len() * (size_of::<Link>() + 2 * size_of::<Listed>());
        self.lists.iter().map(Column::weight).sum::<usize>() + links + self.pairs.capacity() * 16
    }

    /// Becomes equal to `source`, in the memory that it has.
    pub(super) fn copy(&mut self, source: &Self) {
        let Self { flags: _, lists, links, vacant, made, pairs } = source;
        self.lists.iter_mut().zip(lists).for_each(|(into, from)| into.copy(from));
        self.links.clone_from(links);
        self.vacant.clone_from(vacant);
        self.made = *made;
        self.pairs.clone_from(pairs);
    }
}
