use ecs_core::prelude::*;

#[event]
struct Gain<T>(T);

#[behavior(posts = Gain<u8>)]
struct Mine;

impl Update for Mine {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.post(Gain(1_u32));
    }
}

fn main() {}
