//! The iterator over output events.

use crate::Entity;

/// The output events that [`World::drain`](crate::World::drain) hands over, each with its target.
#[derive(Debug)]
pub struct Drain<'a, E>(pub(crate) std::vec::Drain<'a, (Option<Entity>, E)>);

impl<E> Iterator for Drain<'_, E> {
    type Item = (Option<Entity>, E);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.0.next()
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl<E> DoubleEndedIterator for Drain<'_, E> {
    #[inline]
    fn next_back(&mut self) -> Option<Self::Item> {
        self.0.next_back()
    }
}

impl<E> ExactSizeIterator for Drain<'_, E> {}

impl<E> std::iter::FusedIterator for Drain<'_, E> {}
