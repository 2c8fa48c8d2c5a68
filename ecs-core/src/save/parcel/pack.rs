//! From a world to a parcel.

use super::{Alarm, Member, Parcel};
use crate::base::entity::Entity;
use crate::base::facts::Sort;
use crate::base::hash::Map;
use crate::base::order;
use crate::engine::state::State;
use crate::mail::request::{Action, Header, Op, Task};
use crate::mail::timers::Repeat;
use crate::save::error::{SaveError, SaveErrorKind};
use crate::save::proof::Packed;
use crate::storage::mask::split;
use crate::storage::value::ValueRef;
use crate::topics::lifecycle::switching::is_switched_off;
use crate::topics::relations::linking::Tables;
use crate::topics::relations::table::End;
use crate::topics::states::InStates;
use crate::topics::timers::binding::Bindings;

type Result<T = ()> = std::result::Result<T, SaveError>;

/// `value` is of the type `index`, and belongs to `entity`.
fn pack(state: &State, index: u32, entity: Entity, value: Option<ValueRef<'_>>) -> Result<Packed> {
    Packed::new(state.registry, index, value.expect("it is there")).map_err(|problem| {
        let place =
            format_args!("`{}` of entity {entity} cannot be copied", state.registry.name(index));
        SaveError::new(SaveErrorKind::Unsaveable, problem).within(place)
    })
}

impl Parcel {
    /// That of `entities` and their descendants.
    pub(in crate::save) fn pack(state: &State, entities: &[Entity], stays: bool) -> Result<Self> {
        if let Some(dead) = entities.iter().find(|&&entity| !state.contains(entity)) {
            return Err(SaveError::new(
                SaveErrorKind::Dead,
                format_args!("entity {dead} is not alive"),
            ));
        }
        let (hierarchy, mut inside) = (&state.entities.hierarchy, Map::default());
        for &entity in entities {
            let mut next = Some(entity);
            while let Some(member) = next {
                next = match inside.insert(member, ()) {
                    None => hierarchy.next_in_family(entity, member),
                    Some(()) => hierarchy.next_beside(entity, member),
                };
            }
        }
        let is_inside = |entity: Entity| inside.contains_key(&entity);
        let (mut roots, mut seen) = (entities.to_vec(), Map::default());
        roots.retain(|&it| {
            !hierarchy.parent(it).is_some_and(is_inside) && seen.insert(it, ()).is_none()
        });

        let family = roots.iter().flat_map(|&root| hierarchy.family(root));
        let members = family.map(|entity| Member::of(state, entity)).collect::<Result<_>>()?;
        let mut parcel = Self { roots, members, links: Vec::new(), timers: Vec::new(), stays };
        parcel.add_links(state, &is_inside)?;
        parcel.add_timers(state, &is_inside)?;
        Ok(parcel)
    }

    fn add_links(&mut self, state: &State, is_inside: &dyn Fn(Entity) -> bool) -> Result {
        let entries = (0..).zip(&state.registry.entries);
        for (index, _) in entries.filter(|it| it.1.sort == Sort::Relation && !it.1.is_transient) {
            let table = Tables::of(&state.entities, index);
            let all = self.members.iter().flat_map(|it| table.links_of(it.entity, End::Source));
            let kept = all.filter(|listed| self.stays || is_inside(listed.other));
            let mut numbers: Vec<_> = kept.map(|listed| listed.link).collect();
            order::sort_by_key(&mut numbers, |&number| table.link(number).0);
            numbers.dedup();
            for number in numbers {
                let (ends, value) =
                    (table.link(number).1, state.columns[index as usize].get(number));
                self.links.push((ends, pack(state, index, ends[0], value)?));
            }
        }
        Ok(())
    }

    fn add_timers(&mut self, state: &State, is_inside: &dyn Fn(Entity) -> bool) -> Result {
        let (timers, now) = (&state.timers, state.entities.clock.time);
        let is_wanted = |header: &Header| {
            header.target.is_some_and(is_inside)
                && !state.registry.is_transient(header.op.subject())
        };
        let alarm = |timer, header: Header, due, event| {
            let target = header.target.unwrap_or(Entity::DEAD);
            let (event, repeat) =
                (pack(state, header.op.subject(), target, event)?, timers.repeat_of(timer));
            let time = timers.stopped_since(timer).unwrap_or(now);
            Ok(Alarm { timer, header, event, due, time, repeat, owners: Vec::new() })
        };
        let outbox = state.lock_outbox();
        let (queue, mut running) = (outbox.queue.borrow(), timers.in_order_where(&is_wanted));
        order::sort_by_key(&mut running, |it| it.2.order);
        for (timer, due, running) in running {
            self.timers.push(alarm(timer, running.header, due, timers.event(&running))?);
        }

        // What an entity has asked for on being spawned by the host may still wait.
        let (mut values_before, mut cancelled) = (Map::<u32, usize>::default(), Map::default());
        for request in queue.iter() {
            if let Task::StartTimer { event, timer, due } = request.task {
                let header = Header { op: Op::new(Action::Event, event), ..request.header() };
                if is_wanted(&header) {
                    let value = queue.value(event, values_before.get(&event).copied().unwrap_or(0));
                    self.timers.push(alarm(timer, header, due, value)?);
                }
            } else if let Task::CancelTimer(timer) = request.task {
                cancelled.insert(timer, ());
            }
            request
                .task
                .value_types()
                .iter()
                .for_each(|&it| *values_before.entry(it).or_default() += 1);
        }
        self.timers.retain(|alarm| !cancelled.contains_key(&alarm.timer));
        if self.timers.is_empty() {
            return Ok(());
        }
        let mut alarms: Map<_, _> = self.timers.iter_mut().map(|it| (it.timer, it)).collect();
        let bound = Bindings::of(&state.entities).into_iter().flat_map(|bindings| &bindings.bound);
        let mut binds: Vec<_> = bound
            .flat_map(|(&entity, list)| {
                list.iter().map(move |&(part, timer)| (timer, entity, part))
            })
            .collect();
        for request in queue.iter() {
            match (request.task, request.origin.entity) {
                (Task::Bind { timer, owner, .. }, Some(entity)) => {
                    binds.push((timer, entity, owner))
                }
                (Task::Repeat { timer, start, period }, _) => {
                    alarms
                        .entry(timer)
                        .and_modify(|it| it.repeat = Some(Repeat { start, period, fired: 0 }));
                }
                _ => {}
            }
        }
        for (timer, entity, part) in binds {
            alarms.entry(timer).and_modify(|alarm| alarm.owners.push((entity, part)));
        }
        Ok(())
    }
}

impl Member {
    fn of(state: &State, entity: Entity) -> Result<Self> {
        let (slot, kept) = (entity.slot(), |index| !state.registry.is_transient(index));
        let types = state.entities.slots.types_near(slot).iter().copied();
        let parts = types.filter(|&index| kept(index) && state.has(index, entity));
        let parts =
            parts.map(|index| pack(state, index, entity, state.columns[index as usize].get(slot)));
        let states = InStates::of(state).and_then(|all| all.get(&entity)).cloned();
        let kind = state.lock_outbox().allocator.borrow().kind_of(split(slot).0);
        Ok(Self {
            entity,
            kind,
            parent: state.entities.parent(entity),
            is_switched_off: is_switched_off(state, entity),
            parts: parts.collect::<Result<_>>()?,
            states: states.and_then(|mut current| current.retain(&kept).then_some(current)),
        })
    }
}
