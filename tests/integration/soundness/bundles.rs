//! Bundles whose parts are not what they showed, or that leave a Behavior without its Attributes.

use super::{Number, Text, refusal, text};
use crate::support::Path;
use ecs_core::__private::{Bundle, Fits, Inspect, Purpose, Set, Sink};
use ecs_core::prelude::*;

#[event]
struct Poke;

#[behavior(writes = Text, reads = Number, on = Poke)]
struct Scribe;

impl Update for Scribe {
    fn update(&mut self, me: Me<Self>, _: &mut Cx<Self>) {
        me.text.0 += &me.number.0.to_string();
    }
}

impl On<Poke> for Scribe {
    fn on(&mut self, _: &Poke, me: Me<Self>, cx: &mut Cx<Self>) {
        self.update(me, cx);
    }
}

#[resource]
struct Title(String);

#[world(attributes = (Text, Number), resources = Title, events = Poke, schedule = Scribe)]
struct Game;

#[derive(Clone, Copy)]
enum Piece {
    /// Empty, so that one which is overwritten leaks nothing.
    Text,
    Number,
    Scribe,
    Title,
}

#[derive(Clone, Copy)]
struct Forged {
    shows: &'static [Piece],
    gives: &'static [Piece],
}

impl Bundle<Game> for Forged {
    type Added<S: Set> = S;
    const KIND: u64 = 7;
    const PLAIN: bool = true;

    fn unpack(self, sink: &mut impl Sink<Game>) {
        for piece in self.gives {
            match piece {
                Piece::Text => sink.part(text("")),
                Piece::Number => sink.part(Number(1)),
                Piece::Scribe => sink.part(Scribe),
                Piece::Title => sink.part(Title("forged".into())),
            }
        }
    }

    fn inspect(&mut self, inspect: &mut impl Inspect<Game>) {
        for piece in self.shows {
            match piece {
                Piece::Text => inspect.part(&mut text("")),
                Piece::Number => inspect.part(&mut Number(1)),
                Piece::Scribe => inspect.part(&mut Scribe),
                Piece::Title => inspect.part(&mut Title(String::new())),
            }
        }
    }
}

impl<S: Set, P: Purpose> Fits<Game, S, P> for Forged {}

fn honest(pieces: &'static [Piece]) -> Forged {
    Forged { shows: pieces, gives: pieces }
}

fn game() -> Game {
    Game::with(Title("title".into()))
}

/// Reads and writes every value that the world believes it has.
fn exercise(game: &mut Game) {
    game.tick(1.0).unwrap();
    assert!(game.query::<&Number>().all(|number| number.0 == 1));
    game.query_mut::<&mut Text>().for_each(|text| text.0.push('1'));
    assert!(game.query::<&Text>().all(|text| text.0.bytes().all(|byte| byte == b'1')));
}

#[test]
fn a_behavior_without_its_attributes_is_never_called() {
    for path in Path::ALL {
        let mut game = path.force(game());
        let mut all = game.spawn_batch([honest(&[Piece::Scribe]); 300]);
        all.push(game.spawn(honest(&[Piece::Scribe, Piece::Text, Piece::Number])));
        all.push(game.spawn(honest(&[Piece::Scribe, Piece::Text])));
        all.push(game.spawn(honest(&[Piece::Scribe, Piece::Number])));
        all.iter().for_each(|&entity| game.send(entity, Poke));
        game.tick(1.0).unwrap();
        assert_eq!(game.query::<&Text>().collect::<Vec<_>>(), [&text("11"), &text("")]);
    }
}

#[test]
fn a_batch_whose_parts_differ_from_those_shown_is_refused() {
    use Piece::{Number as N, Text as T};
    for (shows, gives) in [
        (&[T][..], &[N][..]),
        (&[N], &[T]),
        (&[T, N], &[N, T]),
        (&[N, T], &[N]),
        (&[T], &[]),
        (&[N], &[N, T]),
        (&[], &[T]),
    ] {
        let (shows, gives): (&'static _, &'static _) = (shows, gives);
        let mut game = game();
        let batch = [honest(shows); 5].into_iter().chain([Forged { shows, gives }]);
        assert!(refusal(|| game.spawn_batch(batch)).contains("assertion"));
        assert_eq!(game.len(), 5);
        exercise(&mut game);
    }
}

#[test]
fn a_batch_that_grows_past_what_its_first_bundle_had_is_refused() {
    let mut game = game();
    let batch = [honest(&[Piece::Number]), honest(&[Piece::Text; 100])];
    assert!(refusal(|| game.spawn_batch(batch)).contains("assertion"));
    exercise(&mut game);
}

#[test]
fn a_type_that_stands_twice_is_stored_once() {
    let mut game = game();
    game.spawn_batch([honest(&[Piece::Text, Piece::Number, Piece::Text]); 600]);
    exercise(&mut game);
    assert_eq!(game.query::<&Text>().count(), 600);
}

#[test]
fn a_resource_on_an_entity_can_at_worst_be_lost() {
    let mut game = game();
    let all = [(); 3].map(|()| game.spawn(honest(&[Piece::Title])));
    assert_eq!(game.resource::<Title>().0, "forged");
    assert!(all.into_iter().all(|entity| game.despawn(entity)));
    let outcome = std::panic::AssertUnwindSafe(|| game.resource::<Title>().0.clone());
    assert!(std::panic::catch_unwind(outcome).ok().is_none_or(|title| title == "forged"));
}
