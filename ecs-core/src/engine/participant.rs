//! A type's turns in one world: which columns it borrows, and the proof that it may.
#![allow(unsafe_code)]

use super::access::{Claim, Env};
use super::state::State;
use super::turn::{Heard, RunHandler, RunUpdate};
use super::wiring::{Borrows, Channel, Handler, Updater};
use crate::base::entity::Entity;
use crate::logic::cx::Pass;
use crate::storage::column::UntypedColumn;
use crate::storage::mask::{Mask, split};
use crate::storage::slots::Signature;
use crate::storage::stretch::Stretch;
use std::any::TypeId;

/// Gives the index of a world's column for a type.
pub(super) type IndexOf<'a> = &'a dyn Fn(TypeId) -> u32;

/// [`Borrows`] that have been checked, and found in one world.
#[derive(Clone)]
struct Participant {
    /// Its own column, then those that it reads or writes, then those that it peeks at.
    indices: Box<[u32]>,
    /// The columns that it both writes and peeks at.
    shadowed: Box<[u32]>,
    /// The tracked columns that it writes.
    lent: Box<[u32]>,
    is_system: bool,
    /// Whether it has any of those two, and so has to `prepare`.
    has_chores: bool,
}

impl Participant {
    /// The macros have refused all that this panics on, with better words.
    fn new(Borrows { own, claims, peeks }: Borrows, index_of: IndexOf<'_>) -> Self {
        let (claims, peeks) = (claims.flatten(), peeks.flatten());
        let held = || [&own].into_iter().chain(&claims);
        let is_alone = |claim: &Claim| held().filter(|other| other.ty == claim.ty).count() == 1;
        assert!(
            held().all(|claim| !claim.write || is_alone(claim))
                && peeks.iter().all(|peek| peek.ty != own.ty),
            "a type that is written stands twice among the `reads` and `writes` of one Behavior"
        );
        let is_peeked = |claim: &&Claim| peeks.iter().any(|peek| peek.ty == claim.ty);
        let shadowed: Vec<_> =
            claims.iter().filter(|claim| claim.write).filter(is_peeked).collect();
        // Shadows cover only the slots to be visited, and a view or a resource is not at those.
        assert!(
            shadowed.is_empty() || !own.single && shadowed.iter().all(|claim| !claim.whole),
            "a type that peeks at what it writes must write it on its own entity"
        );
        let lent = held().filter(|claim| claim.write && claim.tracked);
        let lent: Box<[_]> = lent.map(|claim| index_of(claim.ty)).collect();
        Self {
            has_chores: shadowed.len() + lent.len() != 0,
            lent,
            is_system: own.single,
            indices: held().chain(&peeks).map(|claim| index_of(claim.ty)).collect(),
            shadowed: shadowed.into_iter().map(|claim| index_of(claim.ty)).collect(),
        }
    }

    /// Keeps the values that a turn on `target`, or on every entity, can both write and look at.
    fn prepare(&self, columns: &mut [UntypedColumn], target: Option<Entity>) {
        self.lent.iter().for_each(|&index| columns[index as usize].begin_lending(self.is_system));
        for &index in &self.shadowed {
            let [own, written] = [self.indices[0], index].map(|index| index as usize);
            let [own, written] = columns.get_disjoint_mut([own, written]).expect("`new` checked");
            match target.map(|entity| split(entity.slot())) {
                Some((page, place)) => {
                    written.copy_to_shadow([(page, Mask::run(place, 1))].into_iter())
                }
                None => {
                    let own = own.presence();
                    written.copy_to_shadow(own.pages().iter().map(|&page| (page, own.mask(page))));
                }
            }
        }
    }

    fn tidy(&self, columns: &mut [UntypedColumn], target: Option<Entity>) {
        self.lent.iter().for_each(|&index| columns[index as usize].end_lending());
        for &index in &self.shadowed {
            columns[index as usize].clear_shadow(target.map(Entity::slot));
        }
    }
}

/// The `update` of one type in one world. The flags are derived from what `run` borrows, since the
/// safety of running it on threads depends on them.
#[derive(Clone)]
pub(crate) struct Step {
    /// That of its type. A tick looks at it even if no entity has the type.
    index: u32,
    participant: Participant,
    run: RunUpdate,
    /// A call writes only its own entity's values, so calls can run at the same time.
    splittable: bool,
    /// It also reads no other entity's values, so it can take turns with others that do not.
    local: bool,
    /// A write by it can lead to a request.
    hooked: bool,
}

impl Step {
    pub(super) fn new(Updater { borrows, run }: Updater, index_of: IndexOf<'_>) -> Self {
        let (claims, peeks) = (borrows.claims.flatten(), borrows.peeks.flatten());
        let splittable =
            !borrows.own.single && !claims.iter().any(|claim| claim.whole && claim.write);
        let roams = !peeks.is_empty() || claims.iter().any(|claim| claim.whole && !claim.single);
        Self {
            index: index_of(borrows.own.ty),
            participant: Participant::new(borrows, index_of),
            run,
            splittable,
            local: splittable && !roams,
            hooked: claims.iter().any(|claim| claim.hooked),
        }
    }

    #[inline]
    pub(super) fn index(&self) -> u32 {
        self.index
    }

    pub(crate) fn is_splittable(&self) -> bool {
        self.splittable
    }

    /// Whether it can take turns with like steps, if it makes no requests of its own.
    pub(super) fn is_fusable(&self) -> bool {
        self.local && !self.hooked
    }

    /// Whether it writes something that it peeks at, or that is tracked.
    #[inline]
    pub(super) fn has_chores(&self) -> bool {
        self.participant.has_chores
    }

    pub(super) fn prepare(&self, columns: &mut [UntypedColumn]) {
        self.participant.prepare(columns, None);
    }

    pub(super) fn tidy(&self, columns: &mut [UntypedColumn]) {
        self.participant.tidy(columns, None);
    }

    /// Runs it on `stretch`, or without one on every slot.
    ///
    /// # Safety
    /// `env` is of its world, and `prepare` has run. Nothing else uses the columns meanwhile,
    /// except this step on other slots if it is splittable, or fusable steps on other slots if it
    /// is one.
    #[inline(always)]
    pub(super) unsafe fn run(&self, env: &Env<'_>, pass: Pass, stretch: Option<&Stretch<'_>>) {
        // SAFETY: the caller's promise, and `Participant::new` has checked the borrows.
        unsafe { (self.run)(env, self.participant.indices.as_ptr(), pass, stretch) }
    }
}

/// A handler or an interceptor in one world.
#[derive(Clone)]
pub(crate) struct Listener {
    participant: Participant,
    /// That of its type, if it is called only where the target has that.
    signature: Signature,
    run: RunHandler,
    /// Whether it visits every entity that has the type.
    everyone: bool,
}

impl Listener {
    pub(super) fn new(handler: &Handler, index_of: IndexOf<'_>) -> Self {
        let participant = Participant::new(handler.borrows, index_of);
        let everyone = matches!(handler.channel, Channel::Game(_));
        Self {
            signature: match participant.is_system || everyone {
                true => Signature::ALL,
                false => Signature::NONE.with(participant.indices[0]),
            },
            participant,
            run: handler.run,
            everyone,
        }
    }

    /// Whether it writes something that it peeks at, or that is tracked.
    #[inline(always)]
    pub(super) fn has_chores(&self) -> bool {
        self.participant.has_chores
    }

    /// Whether a local event may concern it, if the target has no types but those of `near`.
    #[inline(always)]
    pub(super) fn may_hear(&self, near: Signature) -> bool {
        self.signature.may_meet(near)
    }

    /// The columns that a call may touch.
    pub(super) fn columns(&self) -> &[u32] {
        &self.participant.indices
    }

    /// # Safety
    /// `state` is of its world, and `event` is of its handler's channel. Making requests does not
    /// touch the event, and nothing else does meanwhile.
    #[inline(always)]
    pub(super) unsafe fn call(
        &self,
        state: &mut State,
        event: *mut u8,
        target: Option<Entity>,
    ) -> Heard {
        // SAFETY: the caller's promise, and `state` is borrowed exclusively.
        unsafe {
            if self.has_chores() {
                return self.call_with_chores(state, event, target);
            }
            self.call_in(&state.env(), event, target)
        }
    }

    /// # Safety
    /// As for `call`. Nothing else uses the columns of `env` meanwhile, and if it has chores, it has
    /// been prepared.
    #[inline(always)]
    pub(super) unsafe fn call_in(
        &self,
        env: &Env<'_>,
        event: *mut u8,
        target: Option<Entity>,
    ) -> Heard {
        // SAFETY: the caller's promise, and `Participant::new` has checked the borrows.
        unsafe { (self.run)(env, self.participant.indices.as_ptr(), event, target) }
    }

    /// # Safety
    /// As for `call`.
    #[inline(never)]
    unsafe fn call_with_chores(
        &self,
        state: &mut State,
        event: *mut u8,
        target: Option<Entity>,
    ) -> Heard {
        let visited = target.filter(|_| !self.everyone);
        self.participant.prepare(&mut state.columns, visited);
        // SAFETY: as in `call`, and it has been prepared.
        let heard = unsafe { self.call_in(&state.env(), event, target) };
        self.participant.tidy(&mut state.columns, visited);
        heard
    }
}
