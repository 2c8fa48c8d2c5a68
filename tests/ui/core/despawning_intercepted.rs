use ecs_core::lifecycle::*;
use ecs_core::prelude::*;

#[behavior(intercepts = Despawning)]
struct Spill;

impl Intercept<Despawning> for Spill {
    fn intercept(&mut self, _: &mut Despawning, _: Me<Self>, _: &mut Cx<Self>) -> Verdict {
        Verdict::Cancel
    }
}

fn main() {}
