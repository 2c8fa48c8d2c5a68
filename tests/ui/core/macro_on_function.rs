use ecs_core::prelude::*;

#[system]
fn render() {}

fn main() {}
