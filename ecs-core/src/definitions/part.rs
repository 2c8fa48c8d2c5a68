//! One typed value of a definition, and how a world finds out which types can be one.
#![allow(missing_docs, reason = "this is hidden, for generated code")]

use super::image::{image, merge, same};
use super::input::{Input, Mode, Reading};
use crate::marked::constrain;
use crate::run::mail::Mail;
use crate::run::ports::Port;
use crate::world::bundle::Sink;
use crate::world::schema::{Listed, Schema, column};
use crate::world::state::State;
use crate::{Component, Entity};
use ecs_format::node::Node;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::any::Any;
use std::marker::PhantomData;

/// A value of one listed type, ready to be copied onto entities.
pub(crate) trait Part<W: Schema>: Any + Send + Sync {
    /// Puts a copy on the live `entity`.
    fn put(&self, state: &mut State<W>, entity: Entity);
    /// As `put`, for a live entity that lacks the type.
    fn put_new(&self, state: &mut State<W>, entity: Entity) {
        self.put(state, entity);
    }
    /// Puts a copy in its type's lane.
    fn stage(&self, mail: &Mail<W>);
    /// Whether the part that it replaces has the same value.
    fn same(&self, old: &dyn Part<W>) -> bool;
    /// Brings the live `entity`, which has this type, from the value of `old` to this one.
    fn retune(&self, old: &dyn Part<W>, state: &mut State<W>, entity: Entity) -> Tuned;
}

/// What an edit did to one entity. The greatest of its parts' results counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Tuned {
    Untouched,
    Updated,
    Refused,
}

/// A part, and the index of its type.
pub(crate) struct Filled<W: Schema> {
    pub(crate) index: u32,
    pub(crate) part: Box<dyn Part<W>>,
}

struct Typed<T> {
    value: T,
    /// The value as an entity starts with it: after its guard.
    image: Node,
}

impl<T: 'static> Typed<T> {
    fn of<W: Schema>(part: &dyn Part<W>) -> &Self {
        (part as &dyn Any).downcast_ref().expect("parts with one index have one type")
    }
}

impl<W: Schema, T: Listed<W> + Clone + Serialize + DeserializeOwned> Part<W> for Typed<T> {
    fn put(&self, state: &mut State<W>, entity: Entity) {
        state.put(entity, self.value.clone());
    }

    fn put_new(&self, state: &mut State<W>, entity: Entity) {
        let mut value = self.value.clone();
        constrain(&mut value);
        state.new_parts(entity).part(value);
    }

    fn stage(&self, mail: &Mail<W>) {
        Port::of(mail).push(&mail.desk, self.value.clone());
    }

    fn same(&self, old: &dyn Part<W>) -> bool {
        same(&self.image, &Self::of(old).image)
    }

    fn retune(&self, old: &dyn Part<W>, state: &mut State<W>, entity: Entity) -> Tuned {
        let live = column::<W, T>(&state.columns).get(entity.slot());
        let Some(Ok(mut live)) = live.map(image) else { return Tuned::Refused };
        if !merge(&Self::of(old).image, &self.image, &mut live) {
            return Tuned::Untouched;
        }
        let Some(value) = Reading::new(Mode::Trusted).input(&[&live]).read::<T>() else {
            return Tuned::Refused;
        };
        state.write(entity, |current: &mut T| *current = value);
        Tuned::Updated
    }
}

type Read<W> = fn(Input<'_>) -> Option<Box<dyn Part<W>>>;

/// Reads one type from files.
pub struct Reader<W: Schema>(pub(crate) Read<W>);

fn read<W: Schema, T>(input: Input<'_>) -> Option<Box<dyn Part<W>>>
where
    T: Listed<W> + Clone + Serialize + DeserializeOwned,
{
    let value: T = input.clone().read()?;
    let mut constrained = value.clone();
    constrain(&mut constrained);
    let image = image(&constrained).map_err(|fault| {
        input.complain_at(input.place(), format!("the value cannot be serialized: {fault}"));
    });
    Some(Box::new(Typed { value, image: image.ok()? }))
}

/// A probe for what files need of `T`. See `check::probe`.
pub struct Ask<W, T>(PhantomData<(W, T)>);

pub trait Unreadable<W: Schema> {
    const READER: Option<Reader<W>> = None;
    const SHAPE: super::embedded::Shape = super::embedded::Shape::UNKNOWN;
}

impl<W: Schema, T> Unreadable<W> for Ask<W, T> {}

impl<W: Schema, T: Component + Listed<W> + Clone + Serialize + DeserializeOwned> Ask<W, T> {
    pub const READER: Option<Reader<W>> = Some(Reader(read::<W, T>));
}

impl<W, T: super::embedded::Described> Ask<W, T> {
    pub const SHAPE: super::embedded::Shape = T::SHAPE;
}
