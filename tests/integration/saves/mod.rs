//! Snapshots, checksums and saves.

mod changes;
mod checksums;
mod colony;
mod continuing;
mod edges;
mod evolving;
mod files;
mod hostile;
mod shapes;
mod snapshots;
