//! Snapshots, checksums and saves.

mod snapshots;
