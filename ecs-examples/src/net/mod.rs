//! Two players on two computers, with rollback by GGRS. Only inputs cross the network.

mod greeting;
pub mod presses;
pub mod rollback;
mod shown;
mod socket;

use crate::Arena;
use crate::cues::Cue;
use crate::input::{Input, SEATS};
use ggrs::{DesyncDetection, GgrsEvent, P2PSession, PlayerType, SessionState};
use presses::Presses;
use rollback::{History, PREDICTION, Types};
use socket::Socket;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::thread::sleep;
use std::time::{Duration, Instant};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// How long the other player may be silent.
const PATIENCE: Duration = Duration::from_secs(10);
/// A player's own inputs take effect this many steps late, which makes rollbacks shorter.
const INPUT_DELAY: usize = 2;
/// Checksums are compared once in this many steps.
const CHECK_EVERY: u32 = 10;
const PAUSE: Duration = Duration::from_millis(1);

/// A game with another player. Both must start from the same state.
pub struct Match {
    session: P2PSession<Types>,
    /// The steps that can still be played again.
    pub history: History,
    /// This player's seat: 0 for the host.
    pub seat: u8,
    /// Whether the other player has been silent for a while. The game stands still meanwhile.
    pub is_interrupted: bool,
    presses: Presses,
    latency: Duration,
    /// How many steps to sit out, so that the other player catches up.
    ahead: u32,
}

impl Match {
    /// Waits for a player to join at `udp`. Each packet is held back for `latency`.
    ///
    /// # Errors
    /// If the socket fails, or the player who joined has another game or falls silent.
    pub fn host(arena: &Arena, udp: UdpSocket, latency: Duration) -> Result<Self> {
        let guest = greeting::receive(arena, &udp)?;
        Self::start(arena, udp, guest, 0, latency)
    }

    /// Joins the player who waits at `host`.
    ///
    /// # Errors
    /// If the socket fails, nobody answers, or the host has another game.
    pub fn join(arena: &Arena, host: SocketAddr, latency: Duration) -> Result<Self> {
        let own: IpAddr = match host.ip() {
            ip if ip.is_loopback() => ip,
            IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        let udp = UdpSocket::bind((own, 0))?;
        greeting::call(arena, &udp, host, PATIENCE)?;
        Self::start(arena, udp, host, 1, latency)
    }

    fn start(
        arena: &Arena,
        udp: UdpSocket,
        other: SocketAddr,
        seat: u8,
        latency: Duration,
    ) -> Result<Self> {
        // ANCHOR: session
        let mut session = ggrs::SessionBuilder::<Types>::new()
            .with_num_players(SEATS)?
            .with_max_prediction_window(PREDICTION)
            .with_input_delay(INPUT_DELAY)
            .with_desync_detection_mode(DesyncDetection::On { interval: CHECK_EVERY })
            .with_disconnect_timeout(PATIENCE)
            .add_player(PlayerType::Local, seat.into())?
            .add_player(PlayerType::Remote(other), (1 - seat).into())?
            .start_p2p_session(Socket::new(udp, latency)?)?;
        // ANCHOR_END: session
        let began = Instant::now();
        while session.current_state() != SessionState::Running {
            if began.elapsed() > PATIENCE + latency * 10 {
                return Err(format!("nobody answers at {other}").into());
            }
            session.poll_remote_clients();
            sleep(PAUSE);
        }
        let (history, presses) = (History::new(arena), Presses::default());
        Ok(Self { session, history, seat, is_interrupted: false, presses, latency, ahead: 0 })
    }

    /// Plays one step with this player's `input`, after mending the steps that guessed wrong about
    /// the other's. It plays none while this player is too far ahead, and keeps presses for later.
    ///
    /// # Errors
    /// If the other player has left, or the two games differ.
    pub fn step(&mut self, arena: &mut Arena, input: Input) -> Result<Vec<Cue>> {
        self.presses.note(input);
        self.listen()?;
        if self.ahead > 0 {
            self.ahead -= 1;
            return Ok(Vec::new());
        }
        let input = self.presses.offer(self.seat, self.session.current_frame());
        self.session.add_local_input(self.seat.into(), input)?;
        Ok(self.history.follow(arena, self.session.advance_frame()?)?)
    }

    fn listen(&mut self) -> Result {
        self.session.poll_remote_clients();
        for event in self.session.events() {
            match event {
                GgrsEvent::WaitRecommendation { skip_frames } => self.ahead = skip_frames,
                GgrsEvent::NetworkInterrupted { .. } => self.is_interrupted = true,
                GgrsEvent::NetworkResumed { .. } => self.is_interrupted = false,
                GgrsEvent::Disconnected { .. } => return Err("the other player has left".into()),
                GgrsEvent::DesyncDetected { frame, .. } => {
                    let cause = "both players need the same build";
                    return Err(format!("the two games differ at step {frame}; {cause}").into());
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Plays as fast as the other player allows, and leaves `arena` as both agree that it is after
    /// `steps` steps. It says on standard error when the connection is interrupted.
    ///
    /// # Errors
    /// As for [`step`](Self::step).
    pub fn play(
        &mut self,
        arena: &mut Arena,
        steps: u64,
        mut input: impl FnMut(&Arena, u8) -> Input,
    ) -> Result {
        let end = i32::try_from(steps).map_err(|_| "a network game cannot last that long")?;
        let outcome = loop {
            let (confirmed, frame) = (self.session.confirmed_frame(), self.session.current_frame());
            let was_interrupted = self.is_interrupted;
            if let Err(error) = self.step(arena, input(arena, self.seat)) {
                break Err(error);
            }
            match (was_interrupted, self.is_interrupted) {
                (false, true) => eprintln!("The connection is interrupted."),
                (true, false) => eprintln!("The connection is back."),
                _ => {}
            }
            if self.session.current_frame() == frame {
                sleep(PAUSE);
            } else if frame >= end && confirmed >= end - 1 {
                // This step has mended every guess before the end, and kept the state there.
                arena.clone_from(self.history.at(end));
                break Ok(());
            }
        };
        // The other player may still need what was sent last.
        let began = Instant::now();
        while began.elapsed() < Duration::from_millis(300) + self.latency {
            self.session.poll_remote_clients();
            sleep(PAUSE);
        }
        outcome
    }
}
