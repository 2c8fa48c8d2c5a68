//! Loading the saves of earlier versions.

use crate::enemies::mind::Mood;
use crate::{Arena, bullets::Owner, fire::OnFire, health::Damage, motion::Heading, prelude::*};
use ecs_core::{Migrate, Migration};

impl Migrate for Arena {
    const VERSION: u32 = 1;

    fn migrate(save: &mut Migration<Self>) {
        #[derive(Deserialize)]
        struct Mind {
            mood: Mood,
        }

        #[derive(Deserialize)]
        struct Fire {
            burn: Damage,
            until: f64,
        }

        if save.version() < 1 {
            // What a state brings now comes back when that state is entered.
            ["Patrol", "Aflame", "Flare"].into_iter().for_each(|name| save.drop(name));
            save.take("Burning", |arena, body, Fire { burn, until }| {
                Ok(arena.insert(body, OnFire::new(burn, until))?)
            });
            save.take("Owner", |arena, shot, owner: Entity| {
                if arena.contains(owner) {
                    arena.link(shot, owner, Owner)?;
                }
                Ok(())
            });
            save.supply(|| Mood::Calm);
            save.take("Mind", |arena, enemy, Mind { mood }| {
                if arena.get::<Heading>(enemy).is_some() {
                    arena.apply_definition(enemy, &*format!("{mood:?}").to_lowercase(), ())?;
                }
                Ok(())
            });
        }
    }
}
