//! Spawning and applying definitions from logic. Each is staged as one ordinary request.
#![allow(missing_docs, reason = "most of this is hidden, for generated code")]

use super::handle::identify;
use super::library::Plan;
use super::{Definition, Definitions, Named};
use crate::logic::declared::{InsertedBy, SpawnedBy, Standalone};
use crate::marked::{Facts, Known, Marked, Plain, Sort};
use crate::run::cascade::Parts;
use crate::run::mail::{Desk, Mail};
use crate::run::ports::Errand;
use crate::tuples::for_tuples;
use crate::world::schema::Schema;
use crate::world::wiring::Spawnable;
use crate::{Attribute, Cx, Entity};

impl Known for Definition {
    const FACTS: Facts = Facts { generic: false, ..Facts::foreign("Definition", Sort::Prefab) };
}

#[diagnostic::do_not_recommend]
impl Marked for Definition {
    type Kind = Plain;
    type Me<'a> = ();
    type Ports<'a> = ();
    type Peeks<'a> = ();

    fn shorten<'a: 'b, 'b>((): ()) {}
}

impl<W: Definitions> Spawnable<W> for Definition {
    fn stage(self, mail: &Mail<W>, errand: Errand<'_>) -> Entity {
        mail.stage_definition(identify(&self), &[], errand).unwrap_or(Entity::DEAD)
    }
}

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
    fn list(ports: &B::Ports<'_>, indices: &mut Parts);
    #[doc(hidden)]
    fn stage(self, ports: &B::Ports<'_>, desk: &Desk);
}

impl<B: Marked, T: Attribute + InsertedBy<B>> Overrides<B> for T {
    #[inline(always)]
    fn list(ports: &B::Ports<'_>, indices: &mut Parts) {
        indices.push(T::port(ports).index);
    }

    #[inline(always)]
    fn stage(self, ports: &B::Ports<'_>, desk: &Desk) {
        T::port(ports).push(desk, self);
    }
}

macro_rules! tuple_overrides {
    ($($ty:ident $name:ident $at:tt),*) => {
        #[allow(unused_variables)]
        impl<B: Marked, $($ty: Overrides<B>),*> Overrides<B> for ($($ty,)*) {
            #[inline(always)]
            fn list(ports: &B::Ports<'_>, indices: &mut Parts) {
                $($ty::list(ports, indices);)*
            }

            #[inline(always)]
            fn stage(self, ports: &B::Ports<'_>, desk: &Desk) {
                $(self.$at.stage(ports, desk);)*
            }
        }
    };
}
tuple_overrides!();
for_tuples!(tuple_overrides);

impl<W: Schema> Mail<W> {
    /// Makes the request for the definition `which`, and returns its entity. The caller then puts
    /// one value of each type in `given` in its lane.
    ///
    /// Refuses a definition that is not loaded, and a spawn that lacks what the definition requires.
    pub(crate) fn stage_definition(
        &self,
        which: (u64, &str),
        given: &[u32],
        errand: Errand<'_>,
    ) -> Option<Entity> {
        let plan = self.shelf.library().and_then(|library| library.find(which));
        let plan = plan.filter(|plan| {
            errand.target.is_some() || plan.requires.iter().all(|it| given.contains(it))
        });
        let Some(plan) = plan else {
            // The request is counted when its turn comes, by this shape.
            Errand { target: Some(Entity::DEAD), ..errand }.submit(&self.desk, 0, 0);
            return None;
        };
        Some(errand.submit(&self.desk, plan.kind, self.stage_plan(plan, given, errand.target)))
    }

    /// Puts the parts of `plan` in the mail, but for the values of those `given`, and counts them.
    #[inline]
    pub(crate) fn stage_plan(&self, plan: &Plan<W>, given: &[u32], target: Option<Entity>) -> u32 {
        let mut count = 0;
        let mut note = |index: u32| {
            self.desk.push_words([index.into()]);
            count += 1;
        };
        given.iter().copied().for_each(&mut note);
        for filled in plan.parts.iter().filter(|filled| !given.contains(&filled.index)) {
            filled.part.stage(self);
            note(filled.index);
        }
        if let Some(lineage) = plan.lineage(target) {
            let lineages = W::__registry().definitions.lineages();
            (lineages.stage)(self, lineage);
            note(lineages.index);
        }
        count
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
        let (outlet, mut given) = (&self.outlet, Parts::new());
        O::list(&outlet.ports, &mut given);
        let entity = <Definition as SpawnedBy<B>>::port(&outlet.ports).mail.order(
            which,
            &given,
            self.errand(target),
        )?;
        overrides.stage(&outlet.ports, outlet.desk);
        Some(entity)
    }
}
