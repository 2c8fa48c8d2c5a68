//! The way from a function that a script calls to the world that is running the script.
//!
//! Rhai's native functions are `'static` and shared by all worlds, so the world is lent to them
//! through the thread, for the length of one call.
#![allow(unsafe_code)]

use crate::base::entity::Entity;
use crate::base::random::Random;
use crate::mail::timers::{Timer, Timers};
use crate::storage::entities::Entities;
use crate::topics::relations::table::End;
use rhai::{Array, Dynamic, Map};
use std::cell::Cell;
use std::ptr::NonNull;

/// An answer, or why the script may not ask.
pub(super) type Answer<T = ()> = Result<T, String>;

/// One call of a script, as its functions see it.
pub(super) trait Host {
    fn entities(&self) -> &Entities;
    fn timers(&self) -> &Timers;
    fn entity(&self) -> Entity;
    /// Fails in a guard, which knows only its own value.
    fn in_behavior(&self) -> Answer;
    fn random(&mut self) -> &mut Random;
    fn peek(&mut self, entity: Entity, name: &str) -> Answer<Dynamic>;
    /// It stops one row past the limit.
    fn others(&mut self, names: &[&str]) -> Answer<Array>;
    /// The first `most` entities near `point`, by slot or else `by_distance`.
    fn near(
        &mut self,
        name: &str,
        around: ([f32; 3], f32),
        by_distance: bool,
        most: usize,
    ) -> Answer<Array>;
    /// It stops one entity past the limit.
    fn find(&mut self, name: &str, value: &Dynamic) -> Answer<Array>;
    /// Posts, or with a target sends.
    fn post(&mut self, to: Option<Entity>, name: &str, event: &Dynamic) -> Answer;
    fn post_after(
        &mut self,
        seconds: f32,
        to: Option<Entity>,
        name: &str,
        event: &Dynamic,
    ) -> Answer<Timer>;
    /// Makes `timer`, which has just been set for the event `name`, repeat.
    fn repeat(&mut self, timer: Timer, period: f32, name: &str) -> Answer;
    fn bind(&mut self, timer: Timer) -> Answer;
    fn cancel(&mut self, timer: Timer) -> Answer;
    /// Spawns, or with a target applies.
    fn build(&mut self, on: Option<Entity>, definition: &str, overrides: &Map) -> Answer<Entity>;
    fn spawn_child(&mut self, parent: Entity, definition: &str, overrides: &Map) -> Answer<Entity>;
    fn set_enabled(&mut self, entity: Entity, enabled: bool) -> Answer;
    fn link(&mut self, source: Entity, target: Entity, name: &str, value: &Dynamic) -> Answer;
    fn unlink(&mut self, source: Entity, target: Option<Entity>, name: &str) -> Answer;
    /// The first `most` links of which `entity` is that `end`.
    fn related(&mut self, entity: Entity, end: End, name: &str, most: usize) -> Answer<Array>;
    /// Inserts, or without a value removes.
    fn insert(&mut self, on: Entity, name: &str, value: Option<&Dynamic>) -> Answer;
    fn detach(&mut self) -> Answer;
    fn despawn(&mut self, entity: Entity) -> Answer;
    fn set_parent(&mut self, child: Entity, parent: Option<Entity>) -> Answer;
}

type Lent = Option<NonNull<dyn Host>>;

thread_local! {
    /// While this is set, it is the only way to a host that `enter` has borrowed exclusively.
    static HOST: Cell<Lent> = const { Cell::new(None) };
}

/// Puts back what the thread had, also after a panic.
struct Restore(Lent);

impl Drop for Restore {
    #[inline]
    fn drop(&mut self) {
        HOST.set(self.0);
    }
}

/// Lends `host` to [`with`] while `work` runs.
#[inline]
pub(super) fn enter<R>(host: &mut (dyn Host + '_), work: impl FnOnce() -> R) -> R {
    // SAFETY: only the lifetime changes, and `Restore` takes the pointer away before it ends.
    let host =
        unsafe { std::mem::transmute::<NonNull<dyn Host + '_>, NonNull<dyn Host>>(host.into()) };
    let _restore = Restore(HOST.replace(Some(host)));
    work()
}

/// Runs `work` with the host of the call that is running.
#[inline]
pub(super) fn with<R>(work: impl FnOnce(&mut (dyn Host + '_)) -> Answer<R>) -> Answer<R> {
    let restore = Restore(HOST.take());
    let mut host = restore.0.ok_or("this works only inside `update` or a handler")?;
    // SAFETY: the invariant of `HOST`, which stays empty until `work` returns.
    work(unsafe { host.as_mut() })
}

/// Runs `work` with no host, even inside a call.
pub(super) fn without<R>(work: impl FnOnce() -> R) -> R {
    let _restore = Restore(HOST.take());
    work()
}
