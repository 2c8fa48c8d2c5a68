//! An allocator that counts for each thread, and the promise that a steady tick does not use it.
#![allow(unsafe_code)]

use crate::support::Path;
use ecs_core::prelude::*;
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    /// How many allocations, and how many bytes.
    static USED: Cell<(usize, usize)> = const { Cell::new((0, 0)) };
    /// How many bytes have been freed.
    static FREED: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call goes on to `System` unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        USED.set((USED.get().0 + 1, USED.get().1 + layout.size()));
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        FREED.set(FREED.get() + layout.size());
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// How many times `work` allocates or reallocates on this thread.
pub fn count(work: impl FnOnce()) -> usize {
    let before = USED.get().0;
    work();
    USED.get().0 - before
}

/// How many bytes `work` asks for on this thread.
pub fn bytes(work: impl FnOnce()) -> usize {
    let before = USED.get().1;
    work();
    USED.get().1 - before
}

/// How many more bytes this thread has asked for than it has freed.
pub fn held() -> isize {
    USED.get().1.wrapping_sub(FREED.get()).cast_signed()
}

#[attribute(guarded, watched)]
#[derive(Clone, PartialEq)]
struct Heat(u32);

impl Guard for Heat {}

#[attribute]
struct Lit;

#[event]
struct Expire;

#[event(game)]
struct Flash;

#[prefab]
struct Shot(Heat, Fuse);

#[behavior(writes = Heat, peeks = Heat, spawns = Shot, inserts = Lit, posts = Expire, parents)]
struct Gun;

impl Update for Gun {
    fn update(&mut self, mut me: Me<Self>, cx: &mut Cx<Self>) {
        me.heat.modify(|heat| heat.0 += 1);
        let shot = cx.spawn(Shot(Heat(0), Fuse));
        cx.set_parent(shot, cx.entity());
        cx.insert(shot, Lit);
        cx.remove::<Lit>(shot);
        let timer = cx.post_after(100.0, Expire);
        cx.cancel(timer);
        cx.send(Entity::DEAD, Expire);
    }
}

#[behavior(on = (Attached, Detached, Expire), posts = (Expire, Flash), despawns)]
struct Fuse;

impl On<Attached> for Fuse {
    fn on(&mut self, _: &Attached, _: Me<Self>, cx: &mut Cx<Self>) {
        let delay = cx.rng().range(2.1..2.9);
        cx.post_after(delay, Expire);
    }
}

impl On<Expire> for Fuse {
    fn on(&mut self, _: &Expire, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.despawn(cx.entity());
    }
}

impl On<Detached> for Fuse {
    fn on(&mut self, _: &Detached, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.post(Flash);
    }
}

#[world(attributes = (Heat, Lit), events = Expire, outputs = Flash, schedule = (Gun, Fuse))]
struct Game;

#[test]
fn a_steady_tick_allocates_nothing() {
    let mut game = Path::ALONE.force(Game::new());
    let mut tick = {
        assert_ne!(count(|| _ = game.spawn_batch((0..100).map(|_| (Heat(0), Gun)))), 0);
        || {
            game.tick(1.0).unwrap();
            game.drain::<Flash>().count()
        }
    };
    (0..100).for_each(|_| _ = tick());
    assert_eq!(count(|| (0..100).for_each(|_| assert_eq!(tick(), 100))), 0);
}
