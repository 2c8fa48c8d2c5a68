use ecs_core::prelude::*;

#[event]
struct Hit;

#[behavior]
struct Shield;

impl Intercept<Hit> for Shield {
    fn intercept(&mut self, _: &mut Hit, _: Me<Self>, _: &mut Cx<Self>) -> Verdict {
        Verdict::Cancel
    }
}

fn main() {}
