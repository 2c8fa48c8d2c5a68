//! The other player of a network game.

use crate::Outcome;
use crate::options::{Options, Remote};
use arena::Arena;
use arena::net::Match;
use std::net::UdpSocket;

/// Waits for the other player, if the flags ask for one.
pub fn meet(arena: &Arena, options: &Options) -> Outcome<Option<Match>> {
    Ok(Some(match options.remote {
        None => return Ok(None),
        Some(Remote::Join(host)) => Match::join(arena, host, options.latency)?,
        Some(Remote::Host(own)) => {
            let udp = UdpSocket::bind(own).map_err(|error| format!("{own}: {error}"))?;
            eprintln!("Waiting for the other player at {}", udp.local_addr()?);
            Match::host(arena, udp, options.latency)?
        }
    }))
}
