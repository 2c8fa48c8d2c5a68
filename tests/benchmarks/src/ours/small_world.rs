//! A frame of a rollback game that has many types and few entities: a tick, a snapshot and a checksum.

use std::hint::black_box;

use ecs_core::prelude::*;
use serde::Serialize;

use crate::harness::Case;
use crate::rows::{Row, Workload};
use crate::suite::Build;

const ENTITIES: usize = 500;

pub const FRAME: &str = "small world: tick, clone_from and the quickest checksum";

/// Declares a kind for each list, and in that an Attribute and a Behavior for each two names.
macro_rules! kinds {
    ($(($($attribute:ident $behavior:ident)*))*) => {
        $($(
            #[allow(non_snake_case, reason = "a macro cannot make up another name")]
            mod $attribute {
                use super::*;
                use self::$attribute as Own;

                #[attribute]
                #[derive(Clone, Serialize)]
                pub struct $attribute(pub [f32; 2]);

                #[behavior(writes = Own)]
                #[derive(Clone, Serialize)]
                pub struct $behavior(pub f32);

                impl Update for $behavior {
                    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
                        me.own.0[0] += self.0 * cx.dt();
                    }
                }
            }
        )*)*

        #[world(
            attributes = ($($($attribute::$attribute,)*)*),
            schedule = ($($($attribute::$behavior,)*)*),
        )]
        #[derive(Clone, Serialize)]
        struct Game;

        const KINDS: [fn(&mut Game, f32) -> Entity; 40] = [$(
            |game, number| {
                game.spawn(($(($attribute::$attribute([number; 2]), $attribute::$behavior(number)),)*))
            }
        ),*];
    };
}

kinds! {
    (A0 B0 A1 B1 A2 B2 A3 B3 A4 B4) (A5 B5 A6 B6 A7 B7 A8 B8 A9 B9)
    (A10 B10 A11 B11 A12 B12 A13 B13 A14 B14) (A15 B15 A16 B16 A17 B17 A18 B18 A19 B19)
    (A20 B20 A21 B21 A22 B22 A23 B23 A24 B24) (A25 B25 A26 B26 A27 B27 A28 B28 A29 B29)
    (A30 B30 A31 B31 A32 B32 A33 B33 A34 B34) (A35 B35 A36 B36 A37 B37 A38 B38 A39 B39)
    (A40 B40 A41 B41 A42 B42 A43 B43 A44 B44) (A45 B45 A46 B46 A47 B47 A48 B48 A49 B49)
    (A50 B50 A51 B51 A52 B52 A53 B53 A54 B54) (A55 B55 A56 B56 A57 B57 A58 B58 A59 B59)
    (A60 B60 A61 B61 A62 B62 A63 B63 A64 B64) (A65 B65 A66 B66 A67 B67 A68 B68 A69 B69)
    (A70 B70 A71 B71 A72 B72 A73 B73 A74 B74) (A75 B75 A76 B76 A77 B77 A78 B78 A79 B79)
    (A80 B80 A81 B81 A82 B82 A83 B83 A84 B84) (A85 B85 A86 B86 A87 B87 A88 B88 A89 B89)
    (A90 B90 A91 B91 A92 B92 A93 B93 A94 B94) (A95 B95 A96 B96 A97 B97 A98 B98 A99 B99)
    (A100 B100 A101 B101 A102 B102 A103 B103 A104 B104)
    (A105 B105 A106 B106 A107 B107 A108 B108 A109 B109)
    (A110 B110 A111 B111 A112 B112 A113 B113 A114 B114)
    (A115 B115 A116 B116 A117 B117 A118 B118 A119 B119)
    (A120 B120 A121 B121 A122 B122 A123 B123 A124 B124)
    (A125 B125 A126 B126 A127 B127 A128 B128 A129 B129)
    (A130 B130 A131 B131 A132 B132 A133 B133 A134 B134)
    (A135 B135 A136 B136 A137 B137 A138 B138 A139 B139)
    (A140 B140 A141 B141 A142 B142 A143 B143 A144 B144)
    (A145 B145 A146 B146 A147 B147 A148 B148 A149 B149)
    (A150 B150 A151 B151 A152 B152 A153 B153 A154 B154)
    (A155 B155 A156 B156 A157 B157 A158 B158 A159 B159)
    (A160 B160 A161 B161 A162 B162 A163 B163 A164 B164)
    (A165 B165 A166 B166 A167 B167 A168 B168 A169 B169)
    (A170 B170 A171 B171 A172 B172 A173 B173 A174 B174)
    (A175 B175 A176 B176 A177 B177 A178 B178 A179 B179)
    (A180 B180 A181 B181 A182 B182 A183 B183 A184 B184)
    (A185 B185 A186 B186 A187 B187 A188 B188 A189 B189)
    (A190 B190 A191 B191 A192 B192 A193 B193 A194 B194)
    (A195 B195 A196 B196 A197 B197 A198 B198 A199 B199)
}

fn quickest_checksum(game: &Game) -> u64 {
    #[cfg(feature = "unreleased")]
    return ecs_core::saves::QuickChecksum::quick_checksum(game);
    #[cfg(not(feature = "unreleased"))]
    game.checksum()
}

/// Times `work` on the game and an earlier copy of it.
fn case(work: fn(&mut Game, &mut Game)) -> Vec<Case> {
    let mut game = one_thread!(Game);
    for (id, spawn) in (0..ENTITIES).zip(KINDS.iter().cycle()) {
        spawn(&mut game, id as f32);
    }
    let both = (game.clone(), game);
    vec![Case::new(both, move |(copy, game)| work(game, copy), |(copy, _)| copy.checksum())]
}

pub fn rows() -> [Row; 5] {
    let rows: [(&str, Build); 5] = [
        ("small world: tick", |_| case(|game, _| tick!(game))),
        ("small world: clone_from", |_| case(|game, copy| copy.clone_from(game))),
        ("small world: checksum", |_| case(|game, _| _ = black_box(game.checksum()))),
        ("small world: the quickest checksum", |_| {
            case(|game, _| _ = black_box(quickest_checksum(game)))
        }),
        (FRAME, |_| {
            case(|game, copy| {
                tick!(game);
                copy.clone_from(game);
                black_box(quickest_checksum(game));
            })
        }),
    ];
    rows.map(|(name, build)| Row {
        name: name.into(),
        workload: Workload::Frame,
        target: None,
        ours: Some(build),
    })
}
