//! What a world's derives demand of its types, checked in constants.

use super::rules::fail;
use crate::base::facts::{Facts, PartFacts, Sort};

const fn lists(transient: &[Facts], facts: Facts) -> bool {
    let mut at = 0;
    while at < transient.len() {
        if transient[at].id == facts.id && !facts.generic {
            return true;
        }
        at += 1;
    }
    false
}

/// Checks that a type which is not transient has the trait that the world derives.
#[track_caller]
pub const fn derives(world: Facts, derive: &str, member: Facts, has: bool, transient: bool) {
    if !has && !transient && !matches!(member.sort, Sort::Unmarked) {
        fail(&[
            "the world `",
            world.name,
            "` derives `",
            derive,
            "`, but `",
            member.name,
            "` does not implement it; derive `",
            derive,
            "` for `",
            member.name,
            "`, or leave it out of copies, checksums and saves with `transient = ",
            member.name,
            "` in the `#[world]`",
        ]);
    }
}

/// Checks that a Behavior which is kept requires no transient Attribute.
#[track_caller]
pub const fn keeps_whole(member: PartFacts, transient: bool, all: &[Facts]) {
    let mut at = 0;
    while at < member.needs.len() && !transient {
        let needed = member.needs[at];
        if matches!(needed.sort, Sort::Attribute) && lists(all, needed) {
            fail(&[
                "`",
                member.facts.name,
                "` requires `",
                needed.name,
                "`, which is `transient`, so a copy of the world would have one without the other; list `",
                member.facts.name,
                "` under `transient` too, or make it use `Option<",
                needed.name,
                ">`",
            ]);
        }
        at += 1;
    }
}

/// Checks that a new world can make the transient type that it is not given.
#[track_caller]
pub const fn restarts(member: Facts, has_default: bool) {
    if !member.starts(has_default) {
        fail(&[
            "`",
            member.name,
            "` is `transient`, so a copy of the world starts it afresh; implement `Default` for it",
        ]);
    }
}

/// Checks that no two of `members` that are not transient have one stable name. The instances of
/// generic types are told apart when a save is made.
#[track_caller]
pub const fn distinct_names<const N: usize>(world: Facts, members: [(Facts, bool); N]) {
    // A hash table with chains, since comparing all pairs would be slow in a large game.
    let (mut keys, mut heads, mut links) = ([0; N], [N; N], [N; N]);
    let mut at = 0;
    while at < N {
        let (facts, transient) = members[at];
        if !transient && !facts.generic {
            keys[at] = crate::base::hash::name_key(facts.stable_name);
            let bucket = (keys[at] % N as u64) as usize;
            let mut other = heads[bucket];
            while other != N {
                if keys[other] == keys[at] && members[other].0.id != facts.id {
                    fail(&[
                        "two types of the world `",
                        world.name,
                        "` would both be saved as `",
                        facts.stable_name,
                        "`; give one another name, with `name = \"...\"` in its macro",
                    ]);
                }
                other = links[other];
            }
            (links[at], heads[bucket]) = (heads[bucket], at);
        }
        at += 1;
    }
}
