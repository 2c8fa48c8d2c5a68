use ecs_core::prelude::*;

#[behavior]
struct Chase;

fn run() {
    let mut cx: Cx<Chase> = Default::default();
    cx.detach();
}

fn main() {}
