//! UDP for GGRS, on one chosen address, and as slow as asked.

use ggrs::Message;
use std::collections::VecDeque;
use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

/// More than any message of GGRS.
pub const PACKET: usize = 4096;

pub struct Socket {
    udp: UdpSocket,
    latency: Duration,
    /// The packets that are held back, each with the time to send it.
    held: VecDeque<(Instant, Vec<u8>, SocketAddr)>,
}

impl Socket {
    pub fn new(udp: UdpSocket, latency: Duration) -> io::Result<Self> {
        udp.set_nonblocking(true)?;
        Ok(Self { udp, latency, held: VecDeque::new() })
    }

    fn send_due(&mut self) {
        let now = Instant::now();
        while let Some((_, packet, to)) = self.held.pop_front_if(|(due, ..)| *due <= now) {
            // GGRS sends again what is lost, and notices if everything is.
            let _ = self.udp.send_to(&packet, to);
        }
    }
}

impl ggrs::NonBlockingSocket<SocketAddr> for Socket {
    fn send_to(&mut self, message: &Message, to: &SocketAddr) {
        let packet = postcard::to_allocvec(message).expect("a message is plain data");
        self.held.push_back((Instant::now() + self.latency, packet, *to));
        self.send_due();
    }

    fn receive_all_messages(&mut self) -> Vec<(SocketAddr, Message)> {
        self.send_due();
        let (mut packet, mut messages) = ([0; PACKET], Vec::new());
        while let Ok((length, from)) = self.udp.recv_from(&mut packet) {
            messages.extend(postcard::from_bytes(&packet[..length]).map(|message| (from, message)));
        }
        messages
    }
}
