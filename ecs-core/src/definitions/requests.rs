//! Spawning and applying definitions from logic. Each is staged as one ordinary request.
#![allow(missing_docs, reason = "most of this is hidden, for generated code")]

use super::api::Definitions;
use super::handle::{Definition, Named, identify};
use super::library::{LoadedLibrary, Plan};
use crate::base::entity::Entity;
use crate::base::facts::{Facts, Known, Sort};
use crate::base::tuples::for_tuples;
use crate::logic::cx::Cx;
use crate::logic::declared::{InsertedBy, SpawnedBy, Standalone};
use crate::logic::marked::{Marked, Plain};
use crate::logic::outbox::{Outlet, PrefabPort};
use crate::logic::roles::Attribute;
use crate::logic::staging::{Buildable, SpawnRequest, TypeList};
use crate::mail::queue::RequestQueue;
use crate::mail::request::{Origin, Parts};
use crate::mail::terms::Terms;
use crate::world::bundle::Spawnable;

impl Known for Definition {
    const FACTS: Facts = Facts { generic: false, ..Facts::foreign("Definition", Sort::Prefab) };
}

#[diagnostic::do_not_recommend]
impl Marked for Definition {
    type Kind = Plain;
    type Me<'a> = ();
    type Peeks<'a> = ();
}

#[diagnostic::do_not_recommend]
impl Buildable for Definition {
    const TYPES: TypeList = TypeList::All(&[]);

    fn request(self, _: &PrefabPort, request: SpawnRequest<'_>) -> Entity {
        request_definition(identify(&self), &[], &request).unwrap_or(Entity::DEAD)
    }
}

impl<W: Definitions> Spawnable<W> for Definition {}

#[diagnostic::do_not_recommend]
impl Standalone for Definition {}

/// What a Behavior or System `B` can put in place of a definition's own values: `()`, an Attribute
/// that it lists under `inserts`, or a tuple of these.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot override a part of a definition",
    label = "expected `()`, an Attribute or a tuple of Attributes",
    note = "list each overriding Attribute under `inserts` in the macro on `{B}`"
)]
pub trait Overrides<B: Marked> {
    #[doc(hidden)]
    fn list(outlet: Outlet<'_>, indices: &mut Parts);
    #[doc(hidden)]
    fn stage(self, outlet: Outlet<'_>);
}

impl<B: Marked, T: Attribute + InsertedBy<B>> Overrides<B> for T {
    #[inline(always)]
    fn list(outlet: Outlet<'_>, indices: &mut Parts) {
        indices.push(outlet.outbox.port(outlet.sender, T::PORT));
    }

    #[inline(always)]
    fn stage(self, outlet: Outlet<'_>) {
        outlet.outbox.push_value(outlet.sender, T::PORT, self);
    }
}

macro_rules! tuple_overrides {
    ($($ty:ident $name:ident $at:tt),*) => {
        #[allow(unused_variables)]
        impl<B: Marked, $($ty: Overrides<B>),*> Overrides<B> for ($($ty,)*) {
            #[inline(always)]
            fn list(outlet: Outlet<'_>, indices: &mut Parts) {
                $($ty::list(outlet, indices);)*
            }

            #[inline(always)]
            fn stage(self, outlet: Outlet<'_>) {
                $(self.$at.stage(outlet);)*
            }
        }
    };
}
tuple_overrides!();
for_tuples!(tuple_overrides);

/// Makes the request for the definition `which`, and returns its entity. The caller then pushes one
/// value of each type in `given`.
///
/// Refuses a definition that is not loaded, and a spawn that lacks what the definition requires.
fn request_definition(
    which: (u64, &str),
    given: &[u32],
    request: &SpawnRequest<'_>,
) -> Option<Entity> {
    let SpawnRequest { outlet: Outlet { entities, outbox, .. }, target, origin, terms } = *request;
    let loaded = LoadedLibrary::of(entities);
    let is_whole = |plan: &&Plan| plan.requires.iter().all(|index| given.contains(index));
    let Some(plan) = loaded.library().find(which).filter(|plan| target.is_some() || is_whole(plan))
    else {
        outbox.request_undefined(which.1, origin);
        return None;
    };
    let entity = request.entity(plan.kind);
    let build = Build { plan, target, entity, origin, parent: terms.parent };
    build.request(loaded, given, &mut outbox.queue.borrow_mut());
    Some(entity)
}

/// A spawn of a plan, or with a `target` an apply.
pub(crate) struct Build<'a> {
    pub(crate) plan: &'a Plan,
    pub(crate) target: Option<Entity>,
    /// The target, or the handle that was promised.
    pub(crate) entity: Entity,
    pub(crate) origin: Origin,
    pub(crate) parent: Option<Entity>,
}

impl Build<'_> {
    /// Makes the request, with the plan's values of all types that are not `given`.
    #[inline(always)]
    pub(crate) fn request(self, loaded: &LoadedLibrary, given: &[u32], queue: &mut RequestQueue) {
        let Self { plan, target, entity, origin, parent } = self;
        let start = queue.start_build(given);
        for part in &plan.parts {
            if given.iter().all(|&index| index != part.index) {
                part.stage(queue);
                queue.add_part(part.index);
            }
        }
        if let Some(lineage) = plan.lineage(target) {
            queue.new_values(loaded.lineage).push(lineage);
            queue.add_part(loaded.lineage);
        }
        match parent {
            None => queue.finish_build(start, target.is_some(), entity, origin, &plan.terms),
            Some(_) => queue.finish_build(
                start,
                false,
                entity,
                origin,
                &Terms { parent, ..plan.terms.clone() },
            ),
        }
    }
}

impl<B: Marked> Cx<'_, B> {
    /// Spawns a definition and its children, with `overrides` in place of its own values or added
    /// to them. Needs `spawns = Definition`, and each override's type under `inserts`.
    ///
    /// The handle counts as dead until the spawn is carried out, but later requests can aim at it.
    /// It is `None`, and the request is counted as dropped, if no such definition is loaded or
    /// `overrides` lack something that it `requires`.
    pub fn spawn_definition(
        &mut self,
        which: impl Named,
        overrides: impl Overrides<B>,
    ) -> Option<Entity>
    where
        Definition: SpawnedBy<B>,
    {
        self.order(which.identify(), None, overrides)
    }

    /// Puts the parts of a definition on `entity`, all or none, and gives it the definition's
    /// children. Needs what [`spawn_definition`](Self::spawn_definition) needs.
    ///
    /// If no such definition is loaded, the request is counted as dropped.
    pub fn apply_definition(
        &mut self,
        entity: Entity,
        which: impl Named,
        overrides: impl Overrides<B>,
    ) where
        Definition: SpawnedBy<B>,
    {
        self.order(which.identify(), Some(entity), overrides);
    }

    fn order<O: Overrides<B>>(
        &mut self,
        which: (u64, &str),
        target: Option<Entity>,
        overrides: O,
    ) -> Option<Entity>
    where
        Definition: SpawnedBy<B>,
    {
        let mut given = Parts::new();
        O::list(self.outlet, &mut given);
        let entity = request_definition(which, &given, &self.spawn_request(target))?;
        overrides.stage(self.outlet);
        Some(entity)
    }
}
