//! What an enemy knows and feels.

use crate::health::Damage;
use crate::motion::Position;
use crate::player::Player;
use crate::prelude::*;

/// What an enemy is about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Mood {
    /// It has not noticed a player.
    #[default]
    Calm,
    /// It is after the nearest player.
    Hunting,
    /// It is running away.
    Afraid,
}

/// What an enemy's Behaviors share.
#[attribute]
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Mind {
    /// What it is about.
    pub mood: Mood,
    /// The way from it to the nearest player.
    pub to_player: Vec2,
}

impl Mind {
    /// The way to the player, if it is hunting.
    pub fn prey(&self) -> Option<Vec2> {
        (self.mood == Mood::Hunting).then_some(self.to_player)
    }

    /// Starts the hunt, unless it is afraid.
    pub fn alert(&mut self) {
        if self.mood == Mood::Calm {
            self.mood = Mood::Hunting;
        }
    }
}

/// Tracks the nearest player, and hunts once one is near, or it is hurt or bored.
#[behavior(reads = Position, writes = Mind, peeks = (Position, Player), on = Damage)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Notice {
    range: f32,
    /// Seconds until it goes looking.
    patience: f32,
    #[serde(default)]
    waited: f32,
}

impl Update for Notice {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        let nearest = cx
            .others::<(&Position, With<Player>)>()
            .map(|(player, ())| player.0 - me.position.0)
            .min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        let Some(to_player) = nearest else {
            me.mind.mood = Mood::Calm;
            return;
        };
        me.mind.to_player = to_player;
        self.waited += cx.dt();
        if to_player.length() < self.range || self.waited > self.patience {
            me.mind.alert();
        }
    }
}

impl On<Damage> for Notice {
    fn on(&mut self, _: &Damage, me: Me<Self>, _: &mut Cx<Self>) {
        me.mind.alert();
    }
}
