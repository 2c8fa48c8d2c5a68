//! Snapshots, checksums and saves.

mod checksums;
mod colony;
mod continuing;
mod evolving;
mod files;
mod hostile;
mod snapshots;
