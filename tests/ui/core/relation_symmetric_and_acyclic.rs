use ecs_core::relations::*;

#[relation(symmetric, acyclic)]
struct Allied;

fn main() {}
