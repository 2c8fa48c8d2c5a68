use ecs_core::prelude::*;

#[attribute]
struct Texture(u32);

#[behavior(writes = Texture)]
#[derive(Clone)]
struct Animate;

impl Update for Animate {
    fn update(&mut self, me: Me<Self>, _: &mut Cx<Self>) {
        me.texture.0 += 1;
    }
}

#[world(attributes = Texture, schedule = Animate, transient = (Texture, Animate))]
#[derive(Clone)]
struct Game;

fn main() {}
