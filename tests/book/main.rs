//! The code that the book quotes: a module for each page, and one for each step of the tutorial.

/// Shadows the standard macro, so that tests can compare what the book's programs print.
macro_rules! println {
    ($($arguments:tt)*) => {
        crate::output::push(&(format!($($arguments)*) + "\n"))
    };
}

mod attributes;
mod behaviors;
mod coming_from;
mod debugging;
mod determinism;
mod embedding;
mod events;
mod groups;
mod hierarchy;
mod host;
mod lifecycle;
mod macros;
mod modifiers;
mod output;
mod peeking;
mod prefabs;
mod randomness;
mod relations;
mod saves;
mod schedules;
mod search;
mod states;
mod systems;
mod testing;
mod threads;
mod timeline;
mod timers;
mod tutorial;
mod world;
