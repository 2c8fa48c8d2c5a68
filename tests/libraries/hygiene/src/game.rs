//! A game that uses every macro and key, to be set down in different places.

/// Defines the game with visibility `$vis`, and `play`, which returns [`OUTCOME`].
macro_rules! game {
    ($vis:vis, $(crate = $root:path)?) => {
        /// Plain.
        #[::ecs_core::attribute(sparse, name = "Place", $(crate = $root)?)]
        #[derive(Clone, Debug)]
        $vis struct Position(i32);

        /// With hooks.
        #[::ecs_core::attribute(guarded, watched, on = Hit, posts = Hit, $(crate = $root)?)]
        #[derive(Clone, Debug, PartialEq)]
        $vis struct Health(i32);

        impl ::ecs_core::Guard for Health {}

        impl ::ecs_core::On<Hit> for Health {
            fn on(&mut self, hit: &Hit, (): (), _: &mut ::ecs_core::Cx<'_, Self>) {
                self.0 -= hit.0;
            }
        }

        /// A resource.
        #[::ecs_core::resource($(crate = $root)?)]
        #[derive(Clone, Debug, Default)]
        $vis struct Score(i32, #[unchecked] ::std::sync::Arc<::std::sync::Mutex<()>>);

        /// Local.
        #[::ecs_core::event($(crate = $root)?)]
        #[derive(Clone, Debug)]
        $vis struct Hit(i32);

        /// Game-level.
        #[::ecs_core::event(game, $(crate = $root)?)]
        #[derive(Clone, Debug)]
        $vis enum Bell {
            /// The only one.
            Rung,
        }

        /// With every key.
        #[::ecs_core::behavior(
            reads = (Score, at: Option<Position>), writes = Health, peeks = Health,
            intercepts = Hit, posts = [Hit, Bell], spawns = Mark, inserts = Position,
            despawns, parents, $(crate = $root)?
        )]
        #[derive(Clone, Debug)]
        $vis struct Act;

        impl ::ecs_core::Update for Act {
            fn update(&mut self, me: ::ecs_core::Me<'_, Self>, cx: &mut ::ecs_core::Cx<'_, Self>) {
                cx.post(Hit(me.health.0 / 10));
                cx.post(Bell::Rung);
                let _ = cx.spawn(Mark { position: Position(me.score.0 + 7) });
            }
        }

        impl ::ecs_core::Intercept<Hit> for Act {
            fn intercept(
                &mut self,
                hit: &mut Hit,
                _: ::ecs_core::Me<'_, Self>,
                _: &mut ::ecs_core::Cx<'_, Self>,
            ) -> ::ecs_core::Verdict {
                hit.0 *= 2;
                ::ecs_core::Verdict::Pass
            }
        }

        /// A System.
        #[::ecs_core::system(reads = Position, writes = Score, $(crate = $root)?)]
        #[derive(Clone, Debug)]
        $vis struct Tally;

        impl ::ecs_core::Update for Tally {
            fn update(&mut self, me: ::ecs_core::Me<'_, Self>, _: &mut ::ecs_core::Cx<'_, Self>) {
                let _held = me.score.1.lock();
                for (_, position) in ::ecs_core::join(&me.position) {
                    me.score.0 += position.0;
                }
            }
        }

        /// A prefab.
        #[::ecs_core::prefab($(crate = $root)?)]
        #[derive(Debug)]
        $vis struct Mark {
            position: Position,
        }

        /// One that is not whole.
        #[::ecs_core::prefab(requires = Health, $(crate = $root)?)]
        #[derive(Debug)]
        $vis struct Actor(Act);

        /// A group.
        #[::ecs_core::group(
            attributes = Health, events = Hit, needs = Position, schedule = Act, $(crate = $root)?
        )]
        #[derive(Debug)]
        $vis struct Acting;

        /// A world.
        #[::ecs_core::world(
            attributes = Position, resources = Score, outputs = Bell,
            schedule = (..Acting, Tally), schedules = (Tally: Tally), $(crate = $root)?
        )]
        #[derive(Clone, Debug, Default)]
        $vis struct Game;

        /// Returns the health, the score and the number of bells.
        fn play() -> [i32; 3] {
            use ::core::iter::Iterator as _;
            use ::ecs_core::World as _;
            let mut game = Game::new();
            let entity = game.spawn((Health(100), Actor(Act)));
            game.tick(1.0).and(game.run::<Tally>(0.0)).expect("nothing loops");
            let bells = game.drain::<Bell>().map(|_| 1).sum();
            let health = game.get::<Health>(entity).map_or(0, |health| health.0);
            [health, game.resource::<Score>().0, bells]
        }
    };
}

/// What each `play` returns.
#[cfg(test)]
pub(crate) const OUTCOME: [i32; 3] = [80, 14, 1];
