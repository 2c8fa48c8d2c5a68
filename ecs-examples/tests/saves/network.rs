//! Rollback with GGRS: in one process, and in two.

use crate::{arena, value};
use arena::net::rollback::{History, PREDICTION, Types};
use arena::prelude::*;
use arena::score::Score;
use arena::{Arena, bot};
use ggrs::{GgrsError, SessionBuilder};
use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Child, Output, Stdio};
use std::time::{Duration, Instant};

// ANCHOR: sync_test
/// Plays `steps` steps, and after each goes back and plays the last few again. GGRS compares the
/// checksums. `meddle` stands for code that changes the game behind its back.
fn sync_test(steps: u32, meddle: impl Fn(&mut Arena)) -> Result<(Arena, History), GgrsError> {
    let mut arena = Arena::start(5, 2);
    let mut history = History::new(&arena);
    let builder = SessionBuilder::<Types>::new().with_max_prediction_window(PREDICTION);
    let mut session = builder.with_check_distance(3).start_synctest_session()?;
    for _ in 0..steps {
        for seat in 0..2 {
            session.add_local_input(seat.into(), bot::play(&arena, seat))?;
        }
        for request in session.advance_frame()? {
            history.follow(&mut arena, vec![request]).unwrap();
            meddle(&mut arena);
        }
    }
    Ok((arena, history))
}
// ANCHOR_END: sync_test

#[test]
fn the_sync_test_passes_and_ends_where_plain_play_does() {
    let (rolled, history) = sync_test(700, |_| ()).unwrap();
    let mut plain = Arena::start(5, 2);
    for _ in 0..700 {
        plain.step([0, 1].map(|seat| bot::play(&plain, seat))).unwrap();
    }
    assert_eq!(rolled.difference(&plain), None);
    assert!(history.rollbacks > 690 && plain.resource::<Score>().points > 0);
}

#[test]
fn the_sync_test_fails_on_state_outside_the_world() {
    let outside = std::cell::Cell::new(0);
    let result = sync_test(20, |arena| arena.set_seed(outside.replace(outside.get() + 1)));
    assert!(matches!(result, Err(GgrsError::MismatchedChecksum { .. })));
}

/// A process that does not outlive its test.
struct Player(Child);

impl Drop for Player {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

impl Player {
    fn start(flags: &str) -> Self {
        Self(arena(flags).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap())
    }

    fn finish(mut self, deadline: Instant) -> Output {
        let status = loop {
            assert!(Instant::now() < deadline, "a player hangs");
            match self.0.try_wait().unwrap() {
                Some(status) => break status,
                None => std::thread::sleep(Duration::from_millis(20)),
            }
        };
        let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
        self.0.stdout.take().unwrap().read_to_end(&mut stdout).unwrap();
        self.0.stderr.take().unwrap().read_to_end(&mut stderr).unwrap();
        Output { status, stdout, stderr }
    }
}

/// Plays a host and a guest against each other over loopback, on ports that the system picks.
fn duel(host: &str, guest: &str) -> [Output; 2] {
    let mut host = Player::start(&format!("{host} --host 127.0.0.1:0"));
    let mut line = String::new();
    BufReader::new(host.0.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
    let port = line.trim_end().strip_prefix("Waiting for the other player at 127.0.0.1:");
    let guest = Player::start(&format!("{guest} --join 127.0.0.1:{}", port.expect(&line)));
    let deadline = Instant::now() + Duration::from_secs(120);
    [host.finish(deadline), guest.finish(deadline)]
}

#[test]
fn two_processes_roll_back_and_agree() {
    let flags = "--seed 9 --ticks 600 --latency 20";
    let [host, guest] = duel(flags, flags);
    assert_eq!(value(&host, "checksum"), value(&guest, "checksum"));
    for player in [host, guest] {
        assert!(value(&player, "ticks").starts_with("600 "));
        assert!(value(&player, "rollbacks").parse::<u32>().unwrap() > 10);
    }
}

#[test]
fn two_processes_with_different_seeds_say_so() {
    for player in duel("--seed 1 --ticks 600", "--seed 2 --ticks 600") {
        let message = String::from_utf8_lossy(&player.stderr);
        assert!(!player.status.success() && message.contains("the two games differ"), "{message}");
    }
}

#[test]
fn a_guest_with_other_assets_is_refused_on_joining() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("modded");
    fs::create_dir_all(&folder).unwrap();
    for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/assets")).unwrap() {
        let file = file.unwrap();
        let text = fs::read_to_string(file.path()).unwrap();
        fs::write(folder.join(file.file_name()), text.replace('\n', "\r\n")).unwrap();
    }
    let _ = fs::remove_file(folder.join("extra.toml"));
    let [host, guest] = duel("--ticks 5", "--ticks 5 --assets modded");
    assert_eq!(value(&host, "checksum"), value(&guest, "checksum"));

    // Nothing spawns it, so the worlds' checksums would never tell.
    fs::write(folder.join("extra.toml"), "extra = {}").unwrap();
    for player in duel("--ticks 5", "--ticks 5 --assets modded") {
        let message = String::from_utf8_lossy(&player.stderr);
        assert!(!player.status.success() && message.contains("other assets"), "{message}");
    }
}
