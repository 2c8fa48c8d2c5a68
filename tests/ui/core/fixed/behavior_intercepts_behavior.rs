use ecs_core::prelude::*;

#[event]
struct Chase;

#[behavior(intercepts = Chase)]
struct Flee;

impl Intercept<Chase> for Flee {
    fn intercept(&mut self, _: &mut Chase, _: Me<Self>, _: &mut Cx<Self>) -> Verdict {
        Verdict::Cancel
    }
}

fn main() {}
