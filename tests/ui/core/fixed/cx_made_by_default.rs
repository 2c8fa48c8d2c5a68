use ecs_core::prelude::*;

#[behavior]
struct Chase;

fn run(cx: &mut Cx<Chase>) {
    cx.detach();
}

fn main() {}
