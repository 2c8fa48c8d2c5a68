//! The host of the arena game: flags, the window, and headless play.

mod assets;
mod headless;
mod options;
#[cfg(feature = "net")]
mod partner;
mod session;
#[cfg(feature = "window")]
mod window;

use arena::Arena;
use arena::prelude::*;
use assets::Assets;
use options::{Options, Task, USAGE};
use session::Session;
use std::io::{self, Write, stdout};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::process::ExitCode;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    let options = match Options::parse(lexopt::Parser::from_env()) {
        Ok(options) => options,
        Err(error) => {
            eprintln!("error: {error}\n\n{USAGE}");
            return ExitCode::from(2);
        }
    };
    let result = match &options.task {
        Task::Play => play(&options),
        Task::Check(folder) => assets::check(folder).and_then(print),
        Task::Blueprint => print(Arena::blueprint()),
        Task::Mermaid => print(Arena::blueprint().mermaid()),
        Task::Help => print(USAGE),
    };
    let Err(error) = result else { return ExitCode::SUCCESS };
    // A reader such as `head` may leave once it has seen enough.
    if error.downcast_ref::<io::Error>().is_some_and(|io| io.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    eprintln!("{error}");
    ExitCode::FAILURE
}

fn print(text: impl std::fmt::Display) -> Outcome {
    Ok(writeln!(stdout(), "{text}")?)
}

fn play(options: &Options) -> Outcome {
    let folder = options.assets.as_deref();
    let mut arena = assets::start(folder, options.seed.unwrap_or(0), options.players)?;
    let mut assets = Assets::watch(folder)?;
    arena.set_threads(options.threads);
    if let Some(path) = &options.load {
        arena.load(path)?;
    }
    let mut session = Session::start(arena, options)?;
    let outcome = run_and_record(&mut session, &mut assets, options);
    if let Some(path) = &options.save {
        session.arena().save(path)?;
    }
    outcome
}

fn run_and_record(session: &mut Session, assets: &mut Assets, options: &Options) -> Outcome {
    let outcome = catch_unwind(AssertUnwindSafe(|| run(session, assets, options)));
    let recorded = options.record.as_ref().map_or(Ok(()), |path| session.timeline.save(path));
    outcome.unwrap_or_else(|panic| resume_unwind(panic)).and(recorded.map_err(Into::into))
}

fn run(session: &mut Session, assets: &mut Assets, options: &Options) -> Outcome {
    if !options.headless {
        #[cfg(feature = "window")]
        match window::play(session, assets, options) {
            Some(outcome) => return outcome,
            None => eprintln!("No display was found, so the built-in player plays headless."),
        }
        #[cfg(not(feature = "window"))]
        eprintln!("This build has no `window` feature, so the built-in player plays headless.");
    }
    #[cfg(feature = "net")]
    if let Some(mut game) = partner::meet(session.arena(), options)? {
        let ticks = options.ticks.unwrap_or(options::TICKS);
        session.timeline.edit(|arena| game.play(arena, ticks, arena::bot::play))?;
        print(format_args!("rollbacks: {}", game.history.rollbacks))?;
        return headless::report(session.arena());
    }
    headless::play(session, assets, options)
}
