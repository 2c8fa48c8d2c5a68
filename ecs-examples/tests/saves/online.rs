//! What a player sees of a network game: cues, presses and a bad connection.

use arena::cues::Cue;
use arena::input::Input;
use arena::net::Match;
use arena::net::presses::Presses;
use arena::net::rollback::{History, Types};
use arena::prelude::*;
use arena::referee::Phase;
use arena::{Arena, bot};
use ggrs::{GgrsRequest, InputStatus, SessionBuilder};
use std::net::UdpSocket;
use std::sync::atomic::{AtomicU8, Ordering};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

/// Plays 600 steps, each three times over, with `guess` for the second player's input in a step's
/// first run. Returns the cues that were shown, and those of the game as it really went.
fn cues(guess: impl Fn(Input) -> Input) -> [Vec<Cue>; 2] {
    let (mut arena, mut plain) = (Arena::start(5, 2), Arena::start(5, 2));
    let (mut history, mut shown, mut real) = (History::new(&arena), Vec::new(), Vec::new());
    // This session only makes the requests. It would object to the checksums of wrong guesses.
    let builder = SessionBuilder::<Types>::new().with_check_distance(2);
    let mut session = builder.start_synctest_session().unwrap();
    for step in 0..600 {
        let inputs = [0, 1].map(|seat| bot::play(&plain, seat));
        real.extend(plain.step(inputs).unwrap());
        (0..2).for_each(|seat| session.add_local_input(seat, inputs[seat]).unwrap());
        let mut requests = session.advance_frame().unwrap();
        if let Some(GgrsRequest::AdvanceFrame { inputs }) = requests.last_mut()
            && (3..599).contains(&step)
        {
            inputs[1] = (guess(inputs[1].0), InputStatus::Predicted);
        }
        let cells: Vec<_> = requests.iter().filter_map(saved).collect();
        shown.extend(history.follow(&mut arena, requests).unwrap());
        cells.into_iter().for_each(|(cell, frame)| cell.save(frame, None, None));
    }
    assert_eq!(arena.difference(&plain), None);
    [shown, real]
}

fn saved(request: &GgrsRequest<Types>) -> Option<(ggrs::GameStateCell<()>, ggrs::Frame)> {
    match request {
        GgrsRequest::SaveGameState { cell, frame } => Some((cell.clone(), *frame)),
        _ => None,
    }
}

fn shots(cues: &[Cue]) -> usize {
    cues.iter().filter(|cue| matches!(cue, Cue::Fired(_))).count()
}

#[test]
fn a_cue_is_shown_once_whether_or_not_it_was_guessed() {
    let [shown, real] = cues(|input| input);
    assert!(shown.len() == real.len() && shots(&real) > 30);
    // Only the corrected runs have this player's shots, and the guessed ones are a little off.
    let [shown, real] = cues(|_| Input::default());
    assert_eq!(shots(&shown), shots(&real));
    assert!(real.iter().all(|cue| shown.iter().any(|seen| seen.is_like(cue))));
}

struct Peer {
    arena: Arena,
    game: Match,
}

impl Peer {
    fn step(&mut self, input: Input) {
        self.game.step(&mut self.arena, input).unwrap();
    }

    #[track_caller]
    fn idle_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let began = Instant::now();
        while !is_done(self) {
            assert!(began.elapsed() < Duration::from_secs(60));
            self.step(Input::default());
            thread::sleep(Duration::from_millis(1));
        }
    }

    fn press_pause(&mut self, times: usize) {
        for pause in [true, false].repeat(times) {
            self.step(Input { pause, ..Input::default() });
        }
    }
}

#[test]
fn an_interruption_is_told_and_no_press_is_lost_in_it() {
    let (arena, udp) = (Arena::start(1, 2), UdpSocket::bind("127.0.0.1:0").unwrap());
    let (address, theirs) = (udp.local_addr().unwrap(), arena.clone());
    let (wake, woken) = mpsc::channel();
    let settled = AtomicU8::new(0);
    let finish = |mut peer: Peer| {
        peer.idle_until(|peer| peer.game.history.frame > 100);
        settled.fetch_add(1, Ordering::Relaxed);
        peer.idle_until(|_| settled.load(Ordering::Relaxed) == 2);
        assert!(!peer.game.is_interrupted);
        (*peer.arena.resource::<Phase>(), peer.arena.ticks())
    };
    let [host, guest] = thread::scope(|scope| {
        let guest = scope.spawn(move || {
            let game = Match::join(&theirs, address, Duration::ZERO).unwrap();
            let mut guest = Peer { arena: theirs, game };
            guest.idle_until(|guest| guest.arena.ticks() > 12);
            woken.recv().unwrap();
            guest.press_pause(2);
            finish(guest)
        });
        let game = Match::host(&arena, udp, Duration::ZERO).unwrap();
        let mut host = Peer { arena, game };
        host.idle_until(|host| host.game.is_interrupted);
        host.press_pause(3);
        wake.send(()).unwrap();
        [finish(host), guest.join().unwrap()]
    });
    assert_eq!((host.0, host), (Phase::Paused, guest));
}

#[test]
fn each_press_is_offered_once_and_the_seats_take_turns() {
    let offers = |seat| {
        let mut presses = Presses::default();
        for (pause, restart) in [(true, true), (true, false), (false, false), (true, false)] {
            presses.note(Input { pause, restart, ..Input::default() });
        }
        // A step that could not be played is offered an input again.
        let frames = (0..20).flat_map(|frame| [frame, frame]);
        let offered = frames.map(|frame| (frame, presses.offer(seat, frame)));
        let pressed = offered.filter(|(_, input)| input.pause || input.restart);
        pressed.map(|(frame, input)| (frame, input.pause)).collect::<Vec<_>>()
    };
    assert_eq!(offers(0), [(0, false), (4, true), (8, true)]);
    assert_eq!(offers(1), [(2, false), (6, true), (10, true)]);
}
