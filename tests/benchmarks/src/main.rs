//! Measures ecs-core against hand-written loops and other ECS libraries, and judges the results
//! against the project's targets. `--help` lists the options.

mod allocator;
mod arena;
mod components;
mod data;
mod gameplay;
mod hand;
mod harness;
mod options;
mod ours;
#[cfg(feature = "peers")]
mod peers;
mod report;
mod rows;
mod sections;
mod store;
mod suite;
mod target;
#[cfg(feature = "peers")]
mod topics;
mod vec3;

use std::process::ExitCode;

use options::{Options, USAGE};
use suite::Suite;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    let mut suite = Suite::new();
    ours::register(&mut suite);
    #[cfg(feature = "peers")]
    topics::register(&mut suite);
    sections::register(&mut suite);

    let options = Options::parse(std::env::args().skip(1))
        .and_then(|options| suite.check_filters(&options).map(|()| options));
    match options.map(|options| suite.run(&options)) {
        Ok(Ok(())) => ExitCode::SUCCESS,
        Ok(Err(error)) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
        Err(error) => {
            eprintln!("error: {error}\n\n{USAGE}");
            ExitCode::from(2)
        }
    }
}
