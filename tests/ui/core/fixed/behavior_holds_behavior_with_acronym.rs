use ecs_core::prelude::*;

#[behavior]
struct AI;

const SIZE: usize = 2;

struct Slots<T, const N: usize>([T; N]);

#[behavior]
struct Lead {
    next: Slots<Entity, SIZE>,
}

fn main() {}
