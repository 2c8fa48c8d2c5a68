//! Tests too large for every run: `cargo test --release -p ecs-tests --test soak`.

mod crowd;
mod runaways;
