//! The methods that this topic adds to worlds and to `cx`.

use super::pairs::{self, Pairs};
use super::{FoundEntities, Indexed, Nearest, Scope, Spatial, Within};
use crate::engine::schema::{Listed, Schema};
use crate::logic::cx::Cx;
use crate::logic::marked::Marked;
use crate::logic::roles::{Attribute, System};
use crate::logic::searchable::{Hashable, Keeps, Points, SeenBy};
use crate::storage::column::tracking::Searched;
use crate::topics::Extended;
use std::hash::Hash;

/// The methods of [`search`](super) on every world. They see every write.
pub trait WorldSearch: Schema {
    /// The entities whose `T` is equal to `value`, in slot order.
    #[inline]
    fn find<T: Indexed + Clone + Eq + Hash + Listed<Self>>(&self, value: &T) -> FoundEntities<'_> {
        FoundEntities::of(of_host::<Self, T>(self), value)
    }

    /// The entities whose `T` is at `radius` from `point` or nearer, in slot order.
    #[inline]
    fn within<T: Spatial + Listed<Self>>(&self, point: [f32; 3], radius: f32) -> Within<'_, T> {
        Within::new(of_host::<Self, T>(self), point, radius)
    }

    /// The same by distance, and then by slot. They are found as they are asked for, so the first few
    /// are cheap whatever the radius.
    #[inline]
    fn nearest<T: Spatial + Listed<Self>>(&self, point: [f32; 3], radius: f32) -> Nearest<'_, T> {
        Nearest::new(of_host::<Self, T>(self), point, radius)
    }
}

impl<W: Schema> WorldSearch for W {}

#[inline(always)]
fn of_host<W: Schema, T: Listed<W>>(world: &W) -> Scope<'_> {
    let values = Searched::unwritten(world.__state().column::<T>().untyped());
    Scope { values, entities: &world.__state().state.entities, own: None }
}

/// The methods of [`search`](super) on the `cx` of `B`. A Behavior needs `peeks = T`, and a System `T`
/// under `reads` or `writes`. `How` is inferred from that.
///
/// They see the values from before the turn of `B` in this step or event, and skip its own entity.
pub trait CxSearch<'a, B: Marked, How>: Extended {
    /// The entities whose `T` is equal to `value`, in slot order.
    fn find<T: Indexed + Hashable + SeenBy<B, How>>(&self, value: &T) -> FoundEntities<'a>;

    /// The entities whose `T` is at `radius` from `point` or nearer, in slot order.
    fn within<T: Spatial + SeenBy<B, How>>(&self, point: [f32; 3], radius: f32) -> Within<'a, T>
    where
        How: Keeps<T, B>;

    /// The same by distance, and then by slot. They are found as they are asked for, so the first few
    /// are cheap whatever the radius.
    fn nearest<T: Spatial + SeenBy<B, How>>(&self, point: [f32; 3], radius: f32) -> Nearest<'a, T>
    where
        How: Keeps<T, B>;
}

#[inline(always)]
fn of_logic<'a, B: Marked, T: SeenBy<B, How>, How>(cx: &Cx<'a, B>) -> Scope<'a> {
    Scope { values: T::searched(cx), entities: cx.outlet.entities, own: cx.own() }
}

impl<'a, B: Marked, How> CxSearch<'a, B, How> for Cx<'a, B> {
    #[inline]
    fn find<T: Indexed + Hashable + SeenBy<B, How>>(&self, value: &T) -> FoundEntities<'a> {
        FoundEntities::of(of_logic::<B, T, How>(self), value)
    }

    #[inline]
    fn within<T: Spatial + SeenBy<B, How>>(&self, point: [f32; 3], radius: f32) -> Within<'a, T> {
        Within::new(of_logic::<B, T, How>(self), point, radius)
    }

    #[inline]
    fn nearest<T: Spatial + SeenBy<B, How>>(&self, point: [f32; 3], radius: f32) -> Nearest<'a, T> {
        Nearest::new(of_logic::<B, T, How>(self), point, radius)
    }
}

/// A further method on the `cx` of a System.
pub trait CxPairs<'a, B: Marked, How>: Extended {
    /// Each two entities whose `T` are at `distance` from each other or nearer, once, with the lower
    /// slot first. They come in slot order.
    fn pairs<T: Spatial + SeenBy<B, How>>(&self, distance: f32) -> Pairs<'a>
    where
        B: System,
        How: Keeps<T, B>;
}

impl<'a, B: Marked, How> CxPairs<'a, B, How> for Cx<'a, B> {
    #[inline]
    fn pairs<T: Spatial + SeenBy<B, How>>(&self, distance: f32) -> Pairs<'a> {
        let scope = of_logic::<B, T, How>(self);
        pairs::find(scope, self.outlet.outbox, Points::of::<T>(), None, distance)
    }
}

/// A further method on the `cx` of a System, which has all three types under `reads` or `writes`.
pub trait CxPairsBetween<'a, S: Marked, HowT, HowA, HowB>: Extended {
    /// Each entity with the Attribute `A`, paired with each other one with `B` whose `T` is at `distance`
    /// from its own or nearer. They come in slot order of the first, and then of the second.
    fn pairs_between<T, A, B>(&self, distance: f32) -> Pairs<'a>
    where
        S: System,
        T: Spatial + SeenBy<S, HowT>,
        A: Attribute + SeenBy<S, HowA>,
        B: Attribute + SeenBy<S, HowB>,
        HowT: Keeps<T, S>;
}

impl<'a, S: Marked, HowT, HowA, HowB> CxPairsBetween<'a, S, HowT, HowA, HowB> for Cx<'a, S> {
    #[inline]
    fn pairs_between<T, A, B>(&self, distance: f32) -> Pairs<'a>
    where
        T: Spatial + SeenBy<S, HowT>,
        A: SeenBy<S, HowA>,
        B: SeenBy<S, HowB>,
    {
        let (scope, sides) = (of_logic::<S, T, HowT>(self), [A::holders(self), B::holders(self)]);
        pairs::find(scope, self.outlet.outbox, Points::of::<T>(), Some(sides), distance)
    }
}
