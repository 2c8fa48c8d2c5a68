//! Starting, pausing and ending a game.

use crate::input::Inputs;
use crate::motion::Position;
use crate::player::Player;
use crate::prelude::*;
use crate::waves::WaveStarted;

/// How the game stands.
#[resource]
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Phase {
    /// A player is alive.
    #[default]
    Playing,
    /// Time stands still.
    Paused,
    /// Every player is dead. The enemies carry on.
    Over,
}

/// How many players take part.
#[resource]
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Players(pub u8);

/// Everything starts again.
#[event(game)]
#[derive(Clone, Serialize, Deserialize)]
pub struct NewGame;

/// Pauses, resumes and restarts when any player asks. It runs while the game is paused, too.
#[system(reads = Inputs, writes = Phase, posts = NewGame)]
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Menu {
    pause_held: bool,
    restart_held: bool,
}

impl Update for Menu {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        let pause = me.inputs.0.iter().any(|input| input.pause);
        let restart = me.inputs.0.iter().any(|input| input.restart);
        if restart && !self.restart_held {
            cx.post(NewGame);
        } else if pause && !self.pause_held {
            *me.phase = match *me.phase {
                Phase::Playing => Phase::Paused,
                Phase::Paused => Phase::Playing,
                Phase::Over => Phase::Over,
            };
        }
        *self = Self { pause_held: pause, restart_held: restart };
    }
}

/// Sets the field up, brings a fallen partner back for each wave, and calls the end.
#[system(
    reads = (Position, Player, Players),
    writes = Phase,
    on = (NewGame, WaveStarted),
    spawns = Definition,
    inserts = (Player, Position),
    despawns,
)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Referee;

impl Referee {
    fn seat(seat: u8, cx: &mut Cx<Self>) {
        let at = vec2(f32::from(seat) * 60.0, 0.0);
        cx.spawn_definition("player", (Player { seat }, Position(at)));
    }
}

impl On<NewGame> for Referee {
    fn on(&mut self, _: &NewGame, me: Me<Self>, cx: &mut Cx<Self>) {
        for (entity, _) in join(&me.position) {
            if cx.parent(entity).is_none() {
                cx.despawn(entity);
            }
        }
        cx.spawn_definition("level", ());
        (0..me.players.0).for_each(|seat| Self::seat(seat, cx));
        *me.phase = Phase::Playing;
    }
}

impl On<WaveStarted> for Referee {
    fn on(&mut self, _: &WaveStarted, me: Me<Self>, cx: &mut Cx<Self>) {
        for seat in 0..me.players.0 {
            if join(&me.player).all(|(_, player)| player.seat != seat) {
                Self::seat(seat, cx);
            }
        }
    }
}

impl Update for Referee {
    fn update(&mut self, me: Me<Self>, _: &mut Cx<Self>) {
        if me.player.is_empty() {
            *me.phase = Phase::Over;
        }
    }
}
