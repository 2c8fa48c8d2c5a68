//! The inspector's JSON API and its guards, over loopback. Its page has tests of its own.

mod calls;
mod guards;

use ecs_core::definitions::Source;
use ecs_core::prelude::*;
use ecs_core::search::Spatial;
use ecs_core::timeline::Timeline;
use ecs_inspector::Inspector;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::io::{Read, Write};
use std::net::TcpStream;
use std::thread;

#[attribute(spatial)]
#[derive(Clone, Serialize, Deserialize)]
struct Position(f32, f32);

impl Spatial for Position {
    fn point(&self) -> [f32; 3] {
        [self.0, self.1, 0.0]
    }
}

#[attribute(guarded)]
#[derive(Clone, Serialize, Deserialize)]
struct Health {
    now: u32,
    id: u64,
}

impl Guard for Health {
    fn constrain(&mut self) {
        self.now = self.now.min(10);
    }
}

#[resource]
#[derive(Clone, Default, Serialize, Deserialize)]
struct Motto(String);

#[event]
#[derive(Clone, Serialize, Deserialize)]
struct Hit(u32);

#[behavior(writes = Health, on = Hit, despawns)]
#[derive(Clone, Serialize, Deserialize)]
struct Mortal;

impl On<Hit> for Mortal {
    fn on(&mut self, hit: &Hit, mut me: Me<Self>, cx: &mut Cx<Self>) {
        me.health.modify(|health| health.now = health.now.saturating_sub(hit.0));
        if me.health.now == 0 {
            cx.despawn(cx.entity());
        }
    }
}

#[behavior(writes = Position)]
#[derive(Clone, Serialize, Deserialize)]
struct Walk;

impl Update for Walk {
    fn update(&mut self, me: Me<Self>, _: &mut Cx<Self>) {
        me.position.0 += 1.0;
    }
}

#[world(attributes = (Position, Health), resources = Motto, events = Hit, schedule = (Walk, Mortal), definitions)]
#[derive(Clone, Serialize, Deserialize)]
struct Game;

/// A goblin, which is `0v1`.
fn game() -> Game {
    let mut game = Game::new();
    let goblin =
        "goblin = { Position = [0, 0], Health = { now = 5, id = 0 }, Mortal = {}, Walk = {} }";
    game.load_definitions(Source::text("all.toml", goblin)).unwrap();
    game.spawn_definition("goblin", Health { now: 5, id: u64::MAX }).unwrap();
    game
}

#[allow(dead_code, reason = "the book quotes it, and it would take the usual port")]
fn as_in_the_book(mut game: Game) -> Result<(), Box<dyn std::error::Error>> {
    const STEP: f32 = 1.0 / 60.0;
    // ANCHOR: start
    let mut inspector = ecs_inspector::Inspector::start()?;
    // ANCHOR_END: start
    // ANCHOR: poll
    for _ in 0..inspector.poll(&mut game) {
        game.tick(STEP)?;
    }
    // ANCHOR_END: poll
    Ok(())
}

struct Client {
    address: String,
    token: String,
}

impl Client {
    fn of(inspector: &Inspector) -> Self {
        let (address, token) = inspector.url()["http://".len()..].split_once("/?token=").unwrap();
        Self { address: address.to_owned(), token: token.to_owned() }
    }

    /// The status, the head and the body of the answer to `request`.
    fn raw(&self, request: &str) -> (u16, String, String) {
        let (mut stream, mut answer) = (TcpStream::connect(&self.address).unwrap(), Vec::new());
        // A refusal can come, and end the connection, before all has been read.
        _ = stream.write_all(request.as_bytes());
        _ = stream.read_to_end(&mut answer);
        let answer = String::from_utf8(answer).unwrap();
        let Some((head, body)) = answer.split_once("\r\n\r\n") else { return Default::default() };
        (head[9..12].parse().unwrap(), head.to_owned(), body.to_owned())
    }

    fn request(&self, name: &str, body: &str) -> String {
        let (Self { address, token }, length) = (self, body.len());
        format!(
            "POST /api/{name} HTTP/1.1\r\nHost: {address}\r\nAuthorization: Bearer {token}\r\n\
             Content-Length: {length}\r\n\r\n{body}"
        )
    }

    fn call(&self, name: &str, arguments: Value) -> (u16, Value) {
        let (status, _, body) = self.raw(&self.request(name, &arguments.to_string()));
        (status, serde_json::from_str(&body).unwrap())
    }

    #[track_caller]
    fn ok(&self, name: &str, arguments: Value) -> Value {
        let (status, answer) = self.call(name, arguments);
        assert_eq!(status, 200, "{answer}");
        answer
    }

    #[track_caller]
    fn refused(&self, name: &str, arguments: Value, status: u16, cause: &str) {
        let (given, answer) = self.call(name, arguments);
        assert!(
            given == status && answer["error"].as_str().unwrap().contains(cause),
            "{given} {answer}"
        );
    }

    fn play(&self, steps: u64) {
        let end = self.ok("status", json!({}))["step"].as_u64().unwrap() + steps;
        self.ok("control", json!({ "step": steps }));
        while self.ok("status", json!({}))["step"] != end {}
    }
}

/// Runs `test` on a thread, while `frame` polls. The game is paused before it has played a step.
fn serving(mut frame: impl FnMut(&mut Inspector, bool), test: impl FnOnce(&Client) + Send) {
    let mut inspector = Inspector::on_port(0).unwrap();
    let client = Client::of(&inspector);
    thread::scope(|scope| {
        let pause = scope.spawn(|| client.ok("control", json!({ "paused": true })));
        while !pause.is_finished() {
            frame(&mut inspector, false);
        }
        let test = scope.spawn(|| test(&client));
        while !test.is_finished() {
            frame(&mut inspector, true);
            thread::sleep(std::time::Duration::from_micros(200));
        }
    });
}

fn on_world(game: &mut Game, test: impl FnOnce(&Client) + Send) {
    let frame = |inspector: &mut Inspector, plays| {
        (0..inspector.poll(game) * u32::from(plays)).for_each(|_| game.tick(1.0).unwrap());
    };
    serving(frame, test);
}

fn on_timeline(test: impl FnOnce(&Client) + Send) {
    let mut timeline = Timeline::new(game(), |game: &mut Game, (): &()| game.tick(1.0).unwrap());
    let frame = |inspector: &mut Inspector, plays| {
        (0..inspector.poll_timeline(&mut timeline) * u32::from(plays))
            .for_each(|_| timeline.step(()));
    };
    serving(frame, test);
}
