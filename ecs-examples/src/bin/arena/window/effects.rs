//! Sparks, rings and shakes. They live outside the world, so they cannot change a game.

use super::letters::write;
use super::pen::{self, ALARM, AMBER, EMBER, Light, SKY, mix};
use arena::Arena;
use arena::cues::Cue;
use arena::fire::Aflame;
use arena::look::{Look, Shape};
use arena::motion::{Position, Radius, Velocity};
use arena::prelude::{Entity, World};
use arena::waves::OMEN_SECONDS;
use macroquad::prelude::*;
use macroquad::rand::gen_range;
use std::f32::consts::TAU;

enum Kind {
    Spark,
    Glow,
    Ring,
    Omen,
    Scorch,
    Words(String),
    /// Turns an entity white.
    Flash(Entity),
}

struct Effect {
    kind: Kind,
    at: Vec2,
    velocity: Vec2,
    size: f32,
    color: Color,
    seconds: f32,
    /// Falls from 1 to 0.
    left: f32,
}

#[derive(Default)]
pub struct Effects {
    all: Vec<Effect>,
    tremor: f32,
}

fn any_direction() -> Vec2 {
    Vec2::from_angle(gen_range(0.0, TAU))
}

impl Effects {
    fn add(&mut self, kind: Kind, at: Vec2, size: f32, color: Color, seconds: f32) -> &mut Effect {
        self.all.push_mut(Effect {
            kind,
            at,
            velocity: Vec2::ZERO,
            size,
            color,
            seconds,
            left: 1.0,
        })
    }

    fn burst(&mut self, at: Vec2, count: u32, speed: f32, color: Color) {
        for _ in 0..count {
            let spark = self.add(Kind::Spark, at, 2.5, color, gen_range(0.25, 0.7));
            spark.velocity = any_direction() * speed * gen_range(0.25, 1.0);
        }
    }

    fn say(&mut self, words: &str, at: Vec2, size: f32, color: Color) {
        self.add(Kind::Words(words.to_owned()), at, size, color, 1.6).velocity = Vec2::Y * -160.0;
    }

    pub fn show(&mut self, cue: Cue) {
        match cue {
            Cue::Fired(it) => _ = self.add(Kind::Glow, it.at, 45.0, AMBER.with_alpha(0.3), 0.08),
            Cue::Impact(it) => self.burst(it.at, 3, 320.0, pen::rgb(it.look.color)),
            Cue::Hurt(it) if it.look.shape == Shape::Pillar => {}
            Cue::Hurt(it) => {
                self.add(Kind::Flash(it.entity), it.at, 0.0, WHITE, 0.15);
                if it.look.shape == Shape::Ship {
                    self.tremor += 7.0;
                    self.add(Kind::Glow, it.at, 260.0, ALARM.with_alpha(0.7), 0.35);
                }
            }
            Cue::Deflected(it) => _ = self.add(Kind::Ring, it.at, it.radius + 28.0, SKY, 0.25),
            Cue::Killed(it) => {
                let color = pen::rgb(it.look.color);
                self.tremor += it.radius * 0.12;
                self.burst(
                    it.at,
                    (it.radius * 1.5).min(100.0) as u32,
                    380.0 + it.radius * 9.0,
                    color,
                );
                self.add(Kind::Glow, it.at, it.radius * 6.0, color, 0.3);
                self.add(Kind::Ring, it.at, it.radius * 3.2, color, 0.35);
                self.add(Kind::Scorch, it.at, it.radius * 1.5, color.with_alpha(0.07), 14.0);
            }
            Cue::Collected(it) => {
                let color = pen::rgb(it.look.color);
                self.add(Kind::Ring, it.at, it.radius * 3.0, color, 0.25);
                self.say(&it.look.label, it.at, 15.0, color);
            }
            Cue::LevelUp(it) => {
                self.add(Kind::Ring, it.at, 170.0, AMBER, 0.6);
                self.burst(it.at, 30, 700.0, AMBER);
                self.say("faster fire", it.at - Vec2::Y * 25.0, 17.0, AMBER);
            }
            Cue::Blast(at, radius) => {
                self.tremor += radius * 0.06;
                self.burst(at, 40, radius * 8.0, AMBER);
                self.add(Kind::Glow, at, radius * 2.0, EMBER, 0.55);
                self.add(Kind::Glow, at, radius * 1.2, WHITE, 0.2);
                self.add(Kind::Ring, at, radius, AMBER, 0.4);
                self.add(Kind::Scorch, at, radius * 0.55, BLACK.with_alpha(0.35), 20.0);
            }
            Cue::Cry(at) => _ = self.add(Kind::Ring, at, 130.0, ALARM.with_alpha(0.3), 0.6),
            Cue::Omen(at) => _ = self.add(Kind::Omen, at, 22.0, ALARM, OMEN_SECONDS),
            Cue::Wave(wave) => self.say(&format!("wave {wave}"), Vec2::Y * -85.0, 56.0, WHITE),
        }
    }

    pub fn advance(&mut self, arena: &Arena, dt: f32) {
        self.tremor = self.tremor.min(16.0) * (-9.0 * dt).exp();
        self.all.retain_mut(|effect| {
            effect.at += effect.velocity * dt;
            effect.velocity *= (-4.5 * dt).exp();
            effect.left -= dt / effect.seconds;
            effect.left > 0.0
        });
        let things =
            arena.query::<(&Position, &Radius, &Look, Option<&Velocity>, Option<&Aflame>)>();
        for (&Position(at), &Radius(radius), look, velocity, aflame) in things {
            let per_second = |rate: f32| 0..(rate * dt + gen_range(0.0, 1.0)) as u32;
            if aflame.is_some() || look.shape == Shape::Vent {
                for _ in per_second(40.0) {
                    let at = at + any_direction() * gen_range(0.0, radius);
                    let color = mix(EMBER, AMBER, gen_range(0.0, 0.5));
                    self.add(Kind::Glow, at, gen_range(10.0, 24.0), color, 0.5).velocity.y = -150.0;
                }
            }
            if let (Shape::Ship, Some(&Velocity(velocity))) = (look.shape, velocity) {
                for _ in per_second(velocity.length_squared() / 1500.0) {
                    let color = pen::rgb(look.color).with_alpha(0.6);
                    self.add(Kind::Glow, at + any_direction() * 4.0, 14.0, color, 0.4);
                }
            }
        }
    }

    /// How far the camera is thrown in this frame.
    pub fn shake(&self) -> Vec2 {
        any_direction() * self.tremor
    }

    /// How white `entity` is, from 0 to 1.
    pub fn flash(&self, entity: Entity) -> f32 {
        let is_on_it = |effect: &&Effect| matches!(effect.kind, Kind::Flash(on) if on == entity);
        self.all.iter().rfind(is_on_it).map_or(0.0, |effect| effect.left)
    }

    /// Each effect, with its colour as far as it has faded.
    fn faded(&self) -> impl Iterator<Item = (&Effect, Color)> {
        self.all.iter().map(|it| (it, it.color.with_alpha(it.color.a * it.left)))
    }

    pub fn draw_below(&self) {
        for (&Effect { ref kind, at, size, color, left, .. }, faded) in self.faded() {
            match kind {
                Kind::Scorch => pen::disc(at, size, faded),
                Kind::Omen => {
                    pen::disc(at, size * (1.0 - left), color.with_alpha(0.2));
                    pen::arc(at, size, 1.0 - left, 2.0, color);
                }
                _ => {}
            }
        }
    }

    pub fn draw_above(&self, light: &Light) {
        light.shine(|| {
            for (glow, faded) in self.faded().filter(|(it, _)| matches!(it.kind, Kind::Glow)) {
                light.glow(glow.at, glow.size, faded);
            }
            for (&Effect { ref kind, at, velocity, size, left, .. }, faded) in self.faded() {
                match kind {
                    Kind::Spark => pen::line(at, at - velocity * 0.04, size, faded),
                    Kind::Ring => {
                        pen::arc(at, size * (1.0 - left * left), 1.0, 1.0 + 4.0 * left, faded)
                    }
                    _ => {}
                }
            }
        });
    }

    pub fn draw_words(&self) {
        for Effect { kind, at, size, color, left, .. } in &self.all {
            if let Kind::Words(words) = kind {
                write(words, *at, *size, 0.5, color.with_alpha((left * 3.0).min(1.0)));
            }
        }
    }
}
