use ecs_core::prelude::*;

#[behavior]
struct Chase;

struct Dash;

#[attribute]
struct Cooldown<K>(f32, std::marker::PhantomData<K>);

#[behavior(reads = Cooldown<Chase>)]
struct Flee;

fn main() {}
