use ecs_core::prelude::*;

#[system]
struct Render;

impl Update for Render {
    fn update(&mut self, _: Me<Self>, _: &mut Cx<Self>) {}
}

#[group(schedule = Render)]
struct Graphics;

#[world(schedule = ..Graphics)]
struct Game;

fn main() {}
