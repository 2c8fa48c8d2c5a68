use ecs_core::prelude::*;

#[attribute]
struct Name(String);

#[behavior(reads = Name)]
struct Remember(&'static str);

impl Update for Remember {
    fn update(&mut self, me: Me<Self>, _: &mut Cx<Self>) {
        self.0 = &me.name.0;
    }
}

fn main() {}
