//! Programs that must compile and run.

mod groups;
mod scale;
mod unchecked;
