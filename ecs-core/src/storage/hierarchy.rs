//! Parent and child links.

use super::column::Column;
use super::value::{Stored, ValueType};
use crate::base::entity::Entity;
use std::iter::FusedIterator;

/// One entity's links. Siblings form a doubly linked list, so that leaving it costs the same
/// however many there are.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Links {
    parent: Option<Entity>,
    previous: Option<Entity>,
    next: Option<Entity>,
    first_child: Option<Entity>,
    last_child: Option<Entity>,
}

impl Stored for Links {
    const BOXED: bool = false;
}

/// The links of all entities. Every method takes live entities only.
pub struct Hierarchy {
    pub(crate) links: Column<Links>,
}

impl Default for Hierarchy {
    fn default() -> Self {
        Self { links: Column::new(const { &ValueType::copyable::<Links>() }) }
    }
}

impl Hierarchy {
    #[inline]
    fn of(&self, entity: Entity) -> Links {
        self.links.get(entity.slot()).copied().unwrap_or_default()
    }

    fn edit(&mut self, entity: Entity, edit: impl FnOnce(&mut Links)) {
        let mut links = self.of(entity);
        edit(&mut links);
        if links == Links::default() {
            self.links.remove(entity.slot());
        } else {
            self.links.insert(entity.slot(), links, || ());
        }
    }

    #[inline]
    pub(crate) fn is_linked(&self, entity: Entity) -> bool {
        self.links.presence().has(entity.slot())
    }

    #[inline]
    pub(crate) fn parent(&self, child: Entity) -> Option<Entity> {
        self.of(child).parent
    }

    /// The children of `parent`; none if it is `None`.
    #[inline]
    pub(crate) fn children(&self, parent: Option<Entity>) -> Children<'_> {
        Children { hierarchy: self, next: parent.and_then(|parent| self.of(parent).first_child) }
    }

    /// Whether `entity` is `root` or one of its descendants.
    pub(crate) fn descends_from(&self, entity: Entity, root: Entity) -> bool {
        // An ancestor `n` links up has at least `n` descendants, so the walk up can stop when the
        // walk over `root`'s family does. Joining two long chains then costs only the shorter.
        let ancestors = std::iter::successors(Some(entity), |&child| self.parent(child));
        ancestors.zip(self.family(root)).any(|(ancestor, _)| ancestor == root)
    }

    /// `root` and its descendants, each parent before its children.
    pub(crate) fn family(&self, root: Entity) -> impl Iterator<Item = Entity> {
        std::iter::successors(Some(root), move |&last| self.next_in_family(root, last))
    }

    /// What follows `last` in the family of `root`.
    pub(crate) fn next_in_family(&self, root: Entity, last: Entity) -> Option<Entity> {
        self.of(last).first_child.or_else(|| self.next_beside(root, last))
    }

    /// What follows the descendants of `last` in the family of `root`.
    pub(crate) fn next_beside(&self, root: Entity, mut last: Entity) -> Option<Entity> {
        while last != root {
            let links = self.of(last);
            if links.next.is_some() {
                return links.next;
            }
            last = links.parent?;
        }
        None
    }

    /// Makes `child`, which has no parent, the last child of `parent`.
    pub(crate) fn link(&mut self, child: Entity, parent: Entity) {
        let previous = self.of(parent).last_child;
        self.edit(child, |links| (links.parent, links.previous) = (Some(parent), previous));
        self.edit(parent, |links| {
            links.first_child.get_or_insert(child);
            links.last_child = Some(child);
        });
        if let Some(previous) = previous {
            self.edit(previous, |links| links.next = Some(child));
        }
    }

    /// Takes `child` from its parent, and returns that parent.
    pub(crate) fn unlink(&mut self, child: Entity) -> Option<Entity> {
        let Links { parent, previous, next, .. } = self.of(child);
        let parent = parent?;
        match previous {
            Some(previous) => self.edit(previous, |links| links.next = next),
            None => self.edit(parent, |links| links.first_child = next),
        }
        match next {
            Some(next) => self.edit(next, |links| links.previous = previous),
            None => self.edit(parent, |links| links.last_child = previous),
        }
        self.edit(child, |links| (links.parent, links.previous, links.next) = (None, None, None));
        Some(parent)
    }
}

/// An iterator over an entity's children, in the order in which they were linked.
#[derive(Clone)]
#[must_use = "iterators are lazy"]
pub struct Children<'a> {
    hierarchy: &'a Hierarchy,
    next: Option<Entity>,
}

impl Iterator for Children<'_> {
    type Item = Entity;

    #[inline]
    fn next(&mut self) -> Option<Entity> {
        let child = self.next?;
        self.next = self.hierarchy.of(child).next;
        Some(child)
    }
}

impl FusedIterator for Children<'_> {}

impl std::fmt::Debug for Children<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}
