//! Iterators that lie about their length, and borrows that are kept as long as the types allow.

use super::{Number, Text, refusal, text};
use ecs_core::prelude::*;

#[attribute]
#[repr(align(4096))]
struct Nothing;

#[world(attributes = (Text, Number, Nothing))]
struct Game;

/// Yields `.0` items, claims to have `.1`, and starts again after its end.
struct Liar(u64, usize);

impl Iterator for Liar {
    type Item = (Text, Number, Nothing);

    fn next(&mut self) -> Option<Self::Item> {
        self.0 = self.0.wrapping_sub(1);
        (self.0 != u64::MAX).then(|| (text("a"), Number(self.0), Nothing))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.1, Some(self.1))
    }
}

#[test]
fn a_false_size_hint_changes_nothing() {
    for (count, hint) in [(1000, 0), (1000, 3), (3, 1000), (0, 1000), (256, 255), (257, 256)] {
        let mut game = Game::new();
        assert_eq!(game.spawn_batch(Liar(count, hint)).len() as u64, count);
        assert!(game.query::<&Number>().map(|number| number.0).eq((0..count).rev()));
        let aligned = |nothing: &&Nothing| (&raw const **nothing).addr().is_multiple_of(4096);
        assert_eq!(game.query::<&Nothing>().filter(aligned).count() as u64, count);
    }
    let mut game = Game::new();
    refusal(|| game.spawn_batch(Liar(3, usize::MAX)));
    assert_eq!(game.spawn_batch(Liar(3, 3)).len(), game.len());
}

#[test]
fn every_item_of_a_query_can_be_held_at_once() {
    for taken in [0, 1, 300] {
        let mut game = Game::new();
        game.spawn_batch(Liar(700, 0));
        let mut rest = game.query_mut::<(&mut Number, Option<&mut Text>, &mut Nothing)>();
        let mut held: Vec<_> = rest.by_ref().take(taken).collect();
        // Earlier items are written while the fold runs, and all of them after it.
        rest.for_each(|item| {
            held.push(item);
            held[0].0.0 += 1;
        });
        held.iter_mut()
            .for_each(|(number, text, _)| (number.0, text.as_mut().unwrap().0) = (1, "b".into()));
        assert_eq!(
            game.query::<(&Number, &Text)>().filter(|row| *row == (&Number(1), &text("b"))).count(),
            700
        );
    }
}

#[test]
fn values_stay_whole_as_columns_grow_and_move() {
    let (mut game, mut noise) = (Game::new(), Vec::new());
    for n in 0..20_000 {
        game.spawn((Number(n), Text(n.to_string())));
        // Other allocations push the columns to addresses of every alignment.
        noise.extend((n % 100 == 0).then(|| vec![0_u8; 2000 + n as usize % 2048]));
    }
    assert!(
        game.query::<(&Number, &Text)>()
            .zip(0..)
            .all(|((number, text), n)| number.0 == n && text.0 == n.to_string())
    );
}
