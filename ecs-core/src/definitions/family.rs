//! Building a definition whose members name each other, in links or in fields of the type `Entity`.
//!
//! A value holds a stand-in for each such member. All the entities are made first, and each value gets
//! the real handles just before it is placed.

use super::library::{LoadedLibrary, Plan};
use crate::base::dropped::Refusal;
use crate::base::entity::Entity;
use crate::base::hash::Map;
use crate::engine::state::State;
use crate::engine::{build, drops};
use crate::mail::request::{Action, Header, Op, Origin};
use crate::storage::values::Values;
use crate::topics::relations::linking::{Made, announce_refusal, link_quietly};

/// What a path leads to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Aim {
    /// The member whose plan has this key.
    Member(u64),
    /// The parent of the whole family.
    Parent,
}

pub(super) struct PlannedLink {
    pub(super) relation: u32,
    pub(super) to: Aim,
    /// Just the one.
    pub(super) value: Values,
    /// Its hash, by which a reload tells an edit.
    pub(super) digest: u64,
}

/// The members of its family that one plan names.
#[derive(Default)]
pub(super) struct Kin {
    /// The stand-ins in its values, each with what it stands for.
    pub(super) stand_ins: Vec<(Entity, Aim)>,
    /// The indices of the parts that have any.
    pub(super) parts: Vec<u32>,
    pub(super) links: Vec<PlannedLink>,
}

impl Kin {
    pub(super) fn is_empty(&self) -> bool {
        self.parts.is_empty() && self.links.is_empty()
    }

    /// Whether it has the links that `old` has.
    pub(super) fn is_same(&self, old: &Self) -> bool {
        let outline = |link: &PlannedLink| (link.relation, link.to, link.digest);
        self.links.iter().map(outline).eq(old.links.iter().map(outline))
    }
}

pub(super) struct Family {
    /// By the keys of their plans.
    members: Map<u64, Entity>,
    parent: Option<Entity>,
    /// Its links, of which nobody has heard yet, each with its relation and ends.
    links: Vec<(u32, [Entity; 2], Result<Made, Refusal>)>,
}

impl Family {
    fn entity(&self, aim: Aim) -> Entity {
        match aim {
            Aim::Member(key) => self.members.get(&key).copied(),
            Aim::Parent => self.parent,
        }
        .unwrap_or(Entity::DEAD)
    }

    /// Makes the descendants of `entity`, which have no parts yet, and lists it and them in `all`.
    fn add<'p>(
        &mut self,
        state: &mut State,
        entity: Entity,
        plan: &'p Plan,
        all: &mut Vec<(Entity, &'p Plan)>,
    ) {
        self.members.insert(plan.key, entity);
        all.push((entity, plan));
        for plan in &plan.children {
            let child = build::create_entity(state, plan.kind);
            state.entities.hierarchy.link(child, entity);
            self.add(state, child, plan, all);
        }
    }
}

/// Starts to build `plan` on the live `root`. The values of `parts` that have stand-ins are the first
/// of their types.
pub(super) fn begin(state: &mut State, root: Entity, plan: &Plan, parts: &[u32]) {
    let parent = state.entities.hierarchy.parent(root);
    let (mut family, mut all) =
        (Family { members: Map::default(), parent, links: Vec::new() }, Vec::new());
    family.add(state, root, plan, &mut all);
    for (source, plan) in all {
        for PlannedLink { relation, to, value, .. } in &plan.kin.links {
            let target = family.entity(*to);
            state.queue().first_values(*relation).push_clone(value.last(1));
            family.links.push((
                *relation,
                [source, target],
                link_quietly(state, *relation, source, target),
            ));
        }
    }
    LoadedLibrary::of_mut(state).family = Some(family);
    fill_in(state, plan, parts);
}

/// The entity that has been made for the member `plan`, if its family is being built.
pub(super) fn made_for(state: &State, plan: &Plan) -> Option<Entity> {
    LoadedLibrary::of(&state.entities).family.as_ref()?.members.get(&plan.key).copied()
}

/// Gives real handles to the first waiting value of each of `parts` that has stand-ins in `plan`.
pub(super) fn fill_in(state: &mut State, plan: &Plan, parts: &[u32]) {
    let Some(family) = &LoadedLibrary::of(&state.entities).family else { return };
    let handles: Vec<_> =
        plan.kin.stand_ins.iter().map(|&(it, aim)| (it, family.entity(aim))).collect();
    for part in
        plan.kin.parts.iter().filter(|it| parts.contains(it)).filter_map(|&it| plan.part(it))
    {
        part.replace_handles(state.queue().first_values(part.index), &handles);
    }
}

/// Tells the family, which is whole, of its links.
pub(super) fn end(state: &mut State) {
    let Some(family) = LoadedLibrary::of_mut(state).family.take() else { return };
    for (relation, ends, made) in family.links {
        match made {
            Ok(made) => made.announce(state),
            Err(refusal) => {
                let (op, target) = (Op::new(Action::Link, relation), Some(ends[0]));
                drops::count_plain(state, Header { op, target, origin: Origin::HOST }, refusal, 1);
                announce_refusal(state, relation, ends, refusal);
            }
        }
    }
}
