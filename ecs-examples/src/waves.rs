//! Sending in enemies, more with each wave.

use crate::health::Health;
use crate::motion::{FIELD, Position, scatter};
use crate::player::Player;
use crate::prelude::*;
use crate::score::Bounty;

/// The number of the wave in progress. The first is 1.
#[resource]
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Wave(pub u32);

/// A wave has begun.
#[event(game)]
#[derive(Clone, Serialize, Deserialize)]
pub struct WaveStarted(pub u32);

/// Something will arrive here in [`OMEN_SECONDS`].
#[event(game)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Omen(pub Vec2);

/// How much warning the players get.
pub const OMEN_SECONDS: f32 = 1.0;

/// An omen comes true. It is a local event, so it is dropped if the level has gone meanwhile.
#[event]
#[derive(Clone, Serialize, Deserialize)]
pub struct Arrive(Definition, Vec2);

/// A pack that waves can bring.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Pack {
    of: Definition,
    count: u8,
    /// The first wave that has it. That wave is sure to.
    from: u32,
    /// If given, it comes on every such wave from then on, instead of by chance.
    #[serde(default)]
    every: Option<u32>,
}

/// Runs the waves of a level.
#[behavior(
    writes = Wave,
    peeks = (Position, Player, Health, Bounty),
    on = (Attached, Arrive),
    posts = (WaveStarted, Omen, Arrive),
    spawns = Definition,
    inserts = Position,
)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Waves {
    roster: Vec<Pack>,
    /// The packs of this wave that have yet to come, last first.
    #[serde(default)]
    waiting: Vec<Pack>,
    #[serde(default)]
    next_at: f64,
}

impl On<Attached> for Waves {
    fn on(&mut self, _: &Attached, me: Me<Self>, _: &mut Cx<Self>) {
        me.wave.0 = 0;
    }
}

impl Update for Waves {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        if cx.time() < self.next_at || cx.others::<&Player>().next().is_none() {
            return;
        }
        if let Some(pack) = self.waiting.pop() {
            Self::summon(pack, cx);
            let pause = 1.1 + 3.0 / f64::from(me.wave.0 + 1);
            self.next_at = cx.time() + pause;
        } else if cx.others::<(&Bounty, &Health)>().count() <= me.wave.0 as usize {
            me.wave.0 += 1;
            self.plan(me.wave.0, cx);
            self.next_at = cx.time() + 1.2;
            cx.post(WaveStarted(me.wave.0));
        }
    }
}

impl On<Arrive> for Waves {
    fn on(&mut self, &Arrive(what, at): &Arrive, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.spawn_definition(what, Position(at));
    }
}

impl Waves {
    fn plan(&mut self, wave: u32, cx: &mut Cx<Self>) {
        let known = || self.roster.iter().copied().filter(|pack| pack.from <= wave);
        let common: Vec<_> = known().filter(|pack| pack.every.is_none()).collect();
        let due = |pack: &Pack| (wave - pack.from).is_multiple_of(pack.every.unwrap_or(0));
        self.waiting = (0..2 + wave).filter_map(|_| cx.rng().pick(&common).copied()).collect();
        self.waiting.extend(known().filter(due));
        // Later waves are denser as well as longer.
        for pack in &mut self.waiting {
            pack.count = (u32::from(pack.count) * (5 + wave) / 5).min(40) as u8;
        }
    }

    fn summon(pack: Pack, cx: &mut Cx<Self>) {
        let mut centre = Vec2::ZERO;
        for _ in 0..12 {
            centre = scatter(cx.rng(), FIELD - 70.0);
            let mut players = cx.others::<(&Position, With<Player>)>();
            if players.all(|(player, ())| player.0.distance(centre) > 420.0) {
                break;
            }
        }
        for _ in 0..pack.count {
            let at = centre + scatter(cx.rng(), Vec2::splat(55.0));
            cx.post(Omen(at));
            cx.post_after(OMEN_SECONDS, Arrive(pack.of, at));
        }
    }
}
