//! An inspector in the browser for a running game. The book of ecs-core has the guide and the JSON API.
//!
//! ```no_run
//! # use ecs_core::prelude::*;
//! # #[world] struct Game;
//! # let mut game = Game::new();
//! let mut inspector = ecs_inspector::Inspector::start()?;
//! loop {
//!     for _ in 0..inspector.poll(&mut game) {
//!         game.tick(1.0 / 60.0)?;
//!     }
//!     // Draw, and wait until the next tick is due.
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod call;
mod desk;
mod filter;
mod gate;
mod json;
mod listing;
mod map;
mod playback;
mod plots;
mod server;
mod target;
mod tokens;
mod views;

use desk::Desk;
use ecs_core::timeline::Timeline;
use ecs_core::{Load, Save, World};
use server::Server;
use std::net::{Ipv4Addr, TcpListener};
use std::ops::Range;
use std::{fmt, io};
use target::{Plain, Recorded};

/// Those that [`Inspector::start`] tries, in order.
const PORTS: Range<u16> = 7620..7652;

/// A server on this computer's loopback address, for as long as the value lives. It touches the game
/// only within [`poll`](Self::poll).
pub struct Inspector {
    // Dropped first, which answers the calls that wait.
    desk: Desk,
    server: Server,
}

impl Inspector {
    /// Serves on the first free port from 7620 on, and prints its address to standard error.
    ///
    /// # Errors
    /// If no port is free, or no thread can be started.
    pub fn start() -> io::Result<Self> {
        let inspector =
            Self::serve(PORTS.map(|port| (Ipv4Addr::LOCALHOST, port).into()).collect())?;
        eprintln!("Inspector: {}", inspector.url());
        Ok(inspector)
    }

    /// Serves on `port`, or with 0 on any free one, and prints nothing.
    ///
    /// # Errors
    /// As for [`start`](Self::start).
    pub fn on_port(port: u16) -> io::Result<Self> {
        Self::serve(vec![(Ipv4Addr::LOCALHOST, port).into()])
    }

    fn serve(addresses: Vec<std::net::SocketAddr>) -> io::Result<Self> {
        let listener = TcpListener::bind(&*addresses).map_err(|error| {
            io::Error::new(
                error.kind(),
                format!("the inspector cannot listen on {}: {error}", addresses[0]),
            )
        })?;
        let (server, calls) = Server::start(listener, addresses[0].port() != 0)?;
        Ok(Self { desk: Desk::new(calls), server })
    }

    /// The address of the page. It has the token, so whoever knows it can change the game.
    pub fn url(&self) -> &str {
        self.server.url()
    }

    /// Answers the page. Call it whenever a tick is due, and then run as many ticks as it returns: 1,
    /// unless the page has paused the game or changed its speed.
    pub fn poll(&mut self, world: &mut impl World) -> u32 {
        self.desk.poll(&mut Plain(ecs_core::host::WorldHost::as_any_world_mut(world)))
    }

    /// As [`poll`](Self::poll), with the past. While `timeline` is there, this plays the recorded steps
    /// itself and returns 0, and it pauses at their end.
    pub fn poll_timeline<W, I, F, R>(&mut self, timeline: &mut Timeline<W, I, F>) -> u32
    where
        W: Clone + Save + Load,
        F: FnMut(&mut W, &I) -> R,
    {
        self.desk.poll(&mut Recorded(timeline))
    }
}

impl fmt::Debug for Inspector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Inspector").finish_non_exhaustive()
    }
}
