use ecs_core::prelude::*;

#[attribute(guarded)]
#[derive(Clone)]
struct Health(i32);

// ANCHOR: fix
impl Guard for Health {
    fn constrain(&mut self) {
        self.0 = self.0.max(0);
    }
}
// ANCHOR_END: fix

fn main() {}
