use ecs_core::prelude::*;

#[behavior]
struct Patrol {
    route: std::rc::Rc<[f32]>,
}

fn main() {}
