//! The rules of relations.

use super::*;

impl Naive {
    /// The other ends and the values of the links of which `entity` is the source, or else the target.
    pub fn related(&self, rel: Rel, entity: Entity, is_source: bool) -> Vec<(Entity, u64)> {
        let is_symmetric = matches!(rel, Rel::Pair | Rel::Wed | Rel::Web);
        let other = |&(_, source, target, value): &(Rel, Entity, Entity, u64)| match () {
            _ if source == entity && (is_source || is_symmetric) => Some((target, value)),
            _ if target == entity && (!is_source || is_symmetric) => Some((source, value)),
            _ => None,
        };
        self.links.iter().filter(|link| link.0 == rel).filter_map(other).collect()
    }

    pub(super) fn find(&self, rel: Rel, a: Entity, b: Entity) -> Option<usize> {
        let is_symmetric = matches!(rel, Rel::Pair | Rel::Wed | Rel::Web);
        let joins = |ends| ends == (a, b) || is_symmetric && ends == (b, a);
        self.links.iter().position(|link| link.0 == rel && joins((link.1, link.2)))
    }

    pub(super) fn tell_ends(
        &mut self,
        what: &str,
        (rel, source, target): (Rel, Entity, Entity),
        ends: &[Entity],
    ) {
        let what = format!("{what} {:?}", (rel, source, target));
        let living: Vec<_> =
            ends.iter().copied().filter(|it| self.things.contains_key(it)).collect();
        for at in 0..living.len().max(1) {
            if let (Rel::One | Rel::Pair | Rel::Sole | Rel::In, Some(&end)) = (rel, living.get(at))
            {
                self.call(Who::Agent, end, &what);
            }
            if at == 0 && matches!(rel, Rel::Pair | Rel::Needs) {
                self.log.push(line(Who::Watcher, &what, living.first().copied()));
            }
        }
    }

    pub(super) fn cut(&mut self, rel: Rel, a: Entity, b: Entity) -> Option<(Rel, Entity, Entity)> {
        let (rel, source, target, _) = self.links.remove(self.find(rel, a, b)?);
        Some((rel, source, target))
    }

    pub(super) fn tell_cut(&mut self, link: (Rel, Entity, Entity), reason: &str) {
        self.tell_ends(&format!("Unlinked {reason}"), link, &[link.1, link.2]);
    }

    pub(super) fn link(&mut self, rel: Rel, source: Entity, target: Entity, value: u64) -> Done {
        if matches!(rel, Rel::In | Rel::Needs) || !self.things.contains_key(&target) {
            self.can_hold(target)?;
        }
        let first = |entity, is_source| self.related(rel, entity, is_source).first().map(|it| it.0);
        let (old, rival) = (first(source, true), first(target, false));
        let mut above = std::iter::successors(Some(target), |&it| first(it, true));
        if source == target {
            return Err("SameEnds");
        } else if let Some(at) = self.find(rel, source, target) {
            self.links[at].3 = value;
            return Ok(());
        } else if rel == Rel::Sole && rival.is_some() || rel == Rel::Wed && old.or(rival).is_some()
        {
            return Err("Taken");
        } else if rel == Rel::In && above.any(|it| it == source) {
            return Err("Cycle");
        }
        let replaced = match rel {
            Rel::Many | Rel::Web | Rel::Needs => [None, None],
            Rel::Pair => [old.map(|it| (source, it)), rival.map(|it| (target, it))],
            _ => [old.map(|it| (source, it)), None],
        };
        let cut: Vec<_> =
            replaced.into_iter().flatten().filter_map(|(a, b)| self.cut(rel, a, b)).collect();
        self.links.push((rel, source, target, value));
        cut.into_iter().for_each(|link| self.tell_cut(link, "Replaced"));
        self.tell_ends("Linked", (rel, source, target), &[source, target]);
        Ok(())
    }
}
