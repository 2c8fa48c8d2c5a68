//! The order of a despawn.

use super::*;

impl Naive {
    pub(super) fn ties(&self, entity: Entity) -> Vec<Entity> {
        let owned =
            [Rel::In, Rel::Needs].into_iter().flat_map(|rel| self.related(rel, entity, false));
        self.things[&entity].children.iter().copied().chain(owned.map(|it| it.0)).collect()
    }

    pub(super) fn doom(&mut self, entity: Entity, members: &mut Vec<Entity>) {
        if std::mem::replace(&mut self.thing(entity).is_dying, true) {
            return;
        }
        members.push(entity);
        let earlier = std::mem::take(&mut self.waiting);
        self.announce(entity, "Despawning");
        self.flush();
        self.waiting = earlier;
        for tied in self.ties(entity) {
            if self.ties(entity).contains(&tied) {
                self.doom(tied, members);
            }
        }
    }

    pub(super) fn despawn(&mut self, entity: Entity) {
        let (mut members, mut cut, mut orphans) = (Vec::new(), Vec::new(), BTreeSet::new());
        self.doom(entity, &mut members);
        for &member in &members {
            let parts: Vec<_> = self.thing(member).parts.keys().copied().collect();
            parts.iter().for_each(|&who| self.call(who, member, "Despawned"));
            parts.iter().for_each(|&who| self.removing(member, who));
        }
        for &member in &members {
            for (rel, is_source) in Rel::ALL.into_iter().flat_map(|rel| [(rel, true), (rel, false)])
            {
                for (other, _) in self.related(rel, member, is_source) {
                    let (a, b) = if is_source { (member, other) } else { (other, member) };
                    cut.extend(self.cut(rel, a, b));
                }
            }
            for child in self.thing(member).children.clone() {
                self.hang(child, None);
                orphans.insert(child);
            }
            self.hang(member, None);
        }
        for member in members {
            self.things.remove(&member);
            self.resume_timers(member);
            orphans.remove(&member);
        }
        cut.into_iter().for_each(|link| self.tell_cut(link, "Despawned"));
        orphans.into_iter().for_each(|orphan| self.tell_switched(orphan));
    }
}
