//! Meeting the other player, and making sure that both are about to play the same game.

use super::Result;
use crate::Arena;
use crate::prelude::*;
use std::net::{SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

/// No message of GGRS starts like this.
const MARK: [u8; 8] = *b"\xff\xff\xffarena";
const ASK_EVERY: Duration = Duration::from_millis(100);

/// What two players must have in common.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Greeting {
    mark: [u8; 8],
    assets: u64,
    state: u64,
}

impl Greeting {
    fn of(arena: &Arena) -> Self {
        Self { mark: MARK, assets: ecs_core::definitions::checksum(arena), state: arena.checksum() }
    }

    fn compare(self, other: Self) -> Result {
        let cause = match () {
            () if self.assets != other.assets => "the other player has other assets",
            () if self.state != other.state => "both players need the same build, and seed or save",
            () => return Ok(()),
        };
        Err(format!("the two games differ: {cause}").into())
    }

    fn read(packet: &[u8]) -> Option<Self> {
        postcard::from_bytes(packet).ok().filter(|greeting: &Self| greeting.mark == MARK)
    }

    fn send(self, udp: &UdpSocket, to: SocketAddr) -> Result {
        udp.send_to(&postcard::to_allocvec(&self)?, to)?;
        Ok(())
    }
}

/// Waits for a guest, and returns their address.
pub fn receive(arena: &Arena, udp: &UdpSocket) -> Result<SocketAddr> {
    let (own, mut packet) = (Greeting::of(arena), [0; super::socket::PACKET]);
    loop {
        let (length, guest) = udp.recv_from(&mut packet)?;
        if let Some(theirs) = Greeting::read(&packet[..length]) {
            // A guest who is refused hears nothing else, and a packet may be lost.
            (0..3).try_for_each(|_| own.send(udp, guest))?;
            return own.compare(theirs).map(|()| guest);
        }
    }
}

/// Calls `host` until they answer, for as long as `patience`.
pub fn call(arena: &Arena, udp: &UdpSocket, host: SocketAddr, patience: Duration) -> Result {
    let (own, mut packet, began) =
        (Greeting::of(arena), [0; super::socket::PACKET], Instant::now());
    udp.set_read_timeout(Some(ASK_EVERY))?;
    while began.elapsed() < patience {
        own.send(udp, host)?;
        if let Ok((length, from)) = udp.recv_from(&mut packet)
            && from == host
        {
            // Anything else is from GGRS, which the host starts only for a guest whom it accepts.
            return Greeting::read(&packet[..length]).map_or(Ok(()), |theirs| own.compare(theirs));
        }
    }
    Err(format!("nobody answers at {host}").into())
}
