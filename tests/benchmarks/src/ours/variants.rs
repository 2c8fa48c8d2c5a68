//! One world for the rows on the four, in each setting where its speed must hold.

/// Checksums the four in any world that has them.
macro_rules! checksum_four {
    ($game:expr) => {
        $crate::data::total($game.query::<(&Position, &Velocity, &Rotation, &Transform)>().map(
            |(p, v, r, t)| {
                $crate::data::digest(&[&p.0.to_array(), &v.0.to_array(), &r.0.to_array(), &t.0])
            },
        ))
    };
}
pub(super) use checksum_four;

/// Declares `Game` over the `Vec3` and the `motion` types in scope, and any further Attributes.
macro_rules! contestant {
    ($($further:ident)*) => {
        use ecs_core::prelude::*;

        use crate::data::{self, absorb, digest, total};
        use crate::harness::Case;
        use crate::rows::Workload;
        use crate::store::{self, Store};

        #[world(
            attributes = (Position, Velocity, Rotation, Transform, Acceleration, Turn, Stamina, Age $(, $further)*),
            schedule = (Gravity, Accelerate, Drag, Movement, Bounce, Spin, Regenerate, GrowOld),
        )]
        #[derive(Clone)]
        pub struct Game;

        pub fn build(workload: Workload) -> Vec<Case> {
            vec![match workload {
                Workload::Pipeline(count) => pipeline(count),
                Workload::Snapshot(count) => {
                    let game = Game::batch(count);
                    Case::fresh(move || game.clone(), Game::checksum)
                }
                Workload::Restore(count) => {
                    let game = Game::batch(count);
                    Case::new(Game::empty(), move |copy| copy.clone_from(&game), Game::checksum)
                }
                _ => return store::build::<Game>(workload),
            }]
        }

        pub fn four(id: usize) -> (Position, Velocity, Rotation, Transform) {
            (
                Position(Vec3::from_array(data::position(id))),
                Velocity(Vec3::from_array(data::velocity(id))),
                Rotation(Vec3::from_array(data::ROTATION)),
                Transform(data::TRANSFORM),
            )
        }

        impl Store for Game {
            type Handle = Entity;

            fn empty() -> Self {
                one_thread!(Game)
            }

            fn batch(count: usize) -> Self {
                let mut game = Self::empty();
                let _ = game.spawn_batch((0..count).map(|id| (four(id), Movement)));
                game
            }

            #[inline]
            fn add(&mut self, id: usize) -> Entity {
                self.spawn((four(id), Movement))
            }

            #[inline]
            fn delete(&mut self, entity: Entity) {
                self.despawn(entity);
            }

            fn advance(&mut self) {
                tick!(self);
            }

            fn gather(&mut self, entities: &[Entity]) -> u32 {
                let found = entities.iter().filter_map(|&entity| self.get::<Position>(entity));
                found.map(|position| position.0.to_array()).fold(0, absorb)
            }

            fn checksum(&mut self) -> u64 {
                checksum_four!(self)
            }
        }

        fn pipeline(count: usize) -> Case {
            let mut game = Game::empty();
            let _ = game.spawn_batch((0..count).map(|id| {
                let (position, velocity, rotation, _) = four(id);
                let acceleration = Acceleration(Vec3::from_array(data::ACCELERATION));
                let (turn, stamina) = (Turn(Vec3::from_array(data::TURN)), Stamina(position.0.y));
                (
                    (position, velocity, rotation, acceleration, turn, stamina, Age(0.0)),
                    (Gravity, Accelerate, Drag, Movement, Bounce, Spin, Regenerate, GrowOld),
                )
            }));
            Case::new(game, Game::advance, |game| {
                let all = game.query::<(&Position, &Velocity, &Rotation, &Stamina, &Age)>();
                total(all.map(|(p, v, r, s, a)| {
                    digest(&[&p.0.to_array(), &v.0.to_array(), &r.0.to_array(), &[s.0, a.0]])
                }))
            })
        }
    };
}

pub mod plain {
    use crate::ours::motion::*;
    use crate::vec3::Vec3;

    contestant!();
}

pub mod other_crate {
    use ecs_benchmark_behaviors::Vec3;
    use ecs_benchmark_behaviors::motion::*;

    contestant!();
}

#[path = "."]
pub mod with_glam {
    #[allow(clippy::duplicate_mod, reason = "the same source, over another `Vec3`")]
    mod motion;

    use glam::Vec3;
    use motion::*;

    contestant!();
}

/// With 200 more Attributes, which make 50 kinds of entity.
pub mod wide {
    use crate::ours::motion::*;
    use crate::vec3::Vec3;

    /// The bytes of Attributes in an entity of any kind.
    pub const PAYLOAD: usize = 2 * size_of::<Vec3>() + 4 * size_of::<T0>();

    macro_rules! kinds {
        ($(($($name:ident)*))*) => {
            $($(
                #[attribute]
                #[derive(Clone)]
                #[allow(dead_code, reason = "stored and never read")]
                pub struct $name([f32; 4]);
            )*)*

            contestant!($($($name)*)*);

            /// For each kind, spawns a moving entity with four Attributes that no other kind has.
            pub const KINDS: [fn(&mut Game, usize) -> Entity; 50] = [$(
                |game, id| {
                    let (position, velocity, ..) = four(id);
                    game.spawn((position, velocity, Movement $(, $name([1.0; 4]))*))
                }
            ),*];
        };
    }

    kinds! {
        (T0 T1 T2 T3) (T4 T5 T6 T7) (T8 T9 T10 T11) (T12 T13 T14 T15)
        (T16 T17 T18 T19) (T20 T21 T22 T23) (T24 T25 T26 T27) (T28 T29 T30 T31)
        (T32 T33 T34 T35) (T36 T37 T38 T39) (T40 T41 T42 T43) (T44 T45 T46 T47)
        (T48 T49 T50 T51) (T52 T53 T54 T55) (T56 T57 T58 T59) (T60 T61 T62 T63)
        (T64 T65 T66 T67) (T68 T69 T70 T71) (T72 T73 T74 T75) (T76 T77 T78 T79)
        (T80 T81 T82 T83) (T84 T85 T86 T87) (T88 T89 T90 T91) (T92 T93 T94 T95)
        (T96 T97 T98 T99) (T100 T101 T102 T103) (T104 T105 T106 T107) (T108 T109 T110 T111)
        (T112 T113 T114 T115) (T116 T117 T118 T119) (T120 T121 T122 T123) (T124 T125 T126 T127)
        (T128 T129 T130 T131) (T132 T133 T134 T135) (T136 T137 T138 T139) (T140 T141 T142 T143)
        (T144 T145 T146 T147) (T148 T149 T150 T151) (T152 T153 T154 T155) (T156 T157 T158 T159)
        (T160 T161 T162 T163) (T164 T165 T166 T167) (T168 T169 T170 T171) (T172 T173 T174 T175)
        (T176 T177 T178 T179) (T180 T181 T182 T183) (T184 T185 T186 T187) (T188 T189 T190 T191)
        (T192 T193 T194 T195) (T196 T197 T198 T199)
    }
}
