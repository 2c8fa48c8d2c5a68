//! The inspector answers whatever is asked of it, and a refusal has changed nothing. An input has a
//! request on each line: what follows `/api/`, a space, and the body.
#![no_main]

mod village;

use ecs_core::prelude::*;
use ecs_inspector::Inspector;
use std::cell::RefCell;
use std::io::{ErrorKind, Read, Write};
use std::net::TcpStream;
use village::Recording;

thread_local! {
    static INSPECTOR: RefCell<Inspector> = RefCell::new(Inspector::on_port(0).unwrap());
}

/// The status of the answer, unless the server has hung up before all was sent.
fn ask(inspector: &mut Inspector, game: &mut Recording, name: &[u8], body: &[u8]) -> Option<u16> {
    let (address, token) = inspector.url()["http://".len()..].split_once("/?token=").unwrap();
    let head = format!(
        " HTTP/1.1\r\nHost: {address}\r\nAuthorization: Bearer {token}\r\nContent-Length: {}\r\n\r\n",
        body.len()
    );
    let (mut stream, mut answer) = (TcpStream::connect(address).unwrap(), Vec::new());
    stream.write_all(&[b"POST /api/", name, head.as_bytes(), body].concat()).ok()?;
    stream.set_nonblocking(true).unwrap();
    while stream.read_to_end(&mut answer).is_err_and(|it| it.kind() == ErrorKind::WouldBlock) {
        inspector.poll_timeline(game);
        std::thread::yield_now();
    }
    Some(str::from_utf8(answer.get(9..12)?).unwrap().parse().unwrap())
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut game = Recording::new(village::busy(), village::play);
    (0..5).for_each(|_| game.step(None));
    INSPECTOR.with_borrow_mut(|inspector| {
        // While it is paused, only a request changes the world.
        let pause = br#"{"paused": true}"#;
        for line in data.split(|&byte| byte == b'\n').take(4) {
            assert_eq!(ask(inspector, &mut game, b"control", pause), Some(200));
            let (name, body) = line.split_at(line.iter().take_while(|&&it| it != b' ').count());
            let (step, before) = (game.present(), game.world().checksum());
            let status = ask(inspector, &mut game, name, body).unwrap_or(400);
            assert!(status < 500, "{status}");
            assert!(status == 200 || game.present() != step || game.world().checksum() == before);
        }
    });
});
