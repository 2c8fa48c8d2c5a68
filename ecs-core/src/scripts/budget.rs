//! What each script has used in one tick, so that none can hold it up however often it is called.

use super::engine::meter::Usage;
use super::limits;
use super::log::Failure;
use crate::base::hash::Map;

/// The accounts of the scripts, by key, in one call of the world.
#[derive(Default)]
pub(super) struct Budgets {
    call: u64,
    accounts: Map<u64, Account>,
}

#[derive(Default)]
pub(super) struct Account {
    spent: u64,
    /// The most that one call was allowed beyond its limits.
    granted: u64,
    /// How many calls in a row have run for as long as they may.
    stalls: u32,
    /// Why its further calls are skipped.
    pub(super) barred: Option<Failure>,
}

impl Budgets {
    /// The account of the script `key`. Outside a tick, a `flush` or a `run`, each is a new one.
    pub(super) fn take(&mut self, call: Option<u64>, key: u64) -> Account {
        if call != Some(self.call) && !self.accounts.is_empty() {
            self.accounts.clear();
        }
        self.call = call.unwrap_or(self.call);
        self.accounts.get_mut(&key).map(std::mem::take).unwrap_or_default()
    }

    pub(super) fn keep(&mut self, key: u64, account: Account) {
        self.accounts.insert(key, account);
    }
}

impl Account {
    /// Books a call, which may have failed. An `update` is paid for in part by its entity, since a
    /// step has no more calls than there are entities.
    #[inline]
    pub(super) fn book(&mut self, usage: Usage, is_update: bool, failure: Option<Failure>) {
        self.spent += match is_update {
            true => usage.spent.saturating_sub(limits::FREE_IN_UPDATE),
            false => usage.spent + limits::HANDLER_CALL,
        };
        self.granted = self.granted.max(usage.granted);
        let failure = failure.filter(Failure::stalled);
        self.stalls = if failure.is_some() { self.stalls + 1 } else { 0 };
        self.barred = failure.filter(|_| self.stalls == limits::STALLS || self.is_spent());
    }

    #[inline]
    pub(super) fn is_spent(&self) -> bool {
        self.spent > limits::PER_TICK + self.granted
    }
}
