//! Drawing the entities. This reads Attributes only, so no Behavior's removal can break it.

use super::effects::Effects;
use super::letters::write;
use super::pen::{self, ALARM, AMBER, EMBER, Light, MINT, NIGHT, SKY, corners, figure, mix};
use arena::Arena;
use arena::defence::Shield;
use arena::enemies::charge::Warning;
use arena::enemies::mind::Mood;
use arena::health::Health;
use arena::lifetime::Lifetime;
use arena::look::{Look, Shape};
use arena::motion::{FIELD, Facing, Position, Radius, Velocity};
use arena::prelude::{Entity, World};
use macroquad::prelude::*;

struct Body<'a> {
    entity: Entity,
    look: &'a Look,
    at: Vec2,
    radius: f32,
    facing: Vec2,
    velocity: Vec2,
    color: Color,
    /// The seconds until it expires.
    life: f32,
}

/// Draws every entity where it will be in `lag` seconds, so that motion is smooth at any frame rate.
pub fn draw(arena: &Arena, effects: &Effects, light: &Light, lag: f32) {
    let time = arena.time() as f32;
    let partner = arena.player(1);
    let mut bodies = Vec::new();
    for (entity, position, radius, look) in arena.query::<(Entity, &Position, &Radius, &Look)>() {
        let velocity = arena.get::<Velocity>(entity).or_else(|| arena.get(arena.parent(entity)?));
        let velocity = velocity.map_or(Vec2::ZERO, |velocity| velocity.0);
        let color = if partner == Some(entity) { MINT } else { pen::rgb(look.color) };
        bodies.push(Body {
            entity,
            look,
            at: position.0 + velocity * lag,
            radius: radius.0,
            facing: arena.get::<Facing>(entity).map_or(Vec2::X, |facing| facing.0),
            velocity,
            color: mix(color, WHITE, effects.flash(entity)),
            life: arena.get::<Lifetime>(entity).map_or(f32::MAX, |lifetime| lifetime.0),
        });
    }
    // Pickups blink before they go.
    let blink = |body: &Body| body.life < 2.5 && body.life % 0.25 < 0.08;
    bodies.retain(|body| !(matches!(body.look.shape, Shape::Gem | Shape::Crate) && blink(body)));
    // A shot that has left the field would cross the gauges.
    bodies.retain(|body| body.at.abs().cmple(FIELD).all());
    bodies.sort_by_key(|body| body.look.shape);

    light.shine(|| bodies.iter().for_each(|body| body.halo(light)));
    bodies.iter().for_each(|body| body.outline(time));
    bodies.iter().for_each(|body| body.status(arena));
}

impl Body<'_> {
    fn halo(&self, light: &Light) {
        let (radius, alpha) = match self.look.shape {
            Shape::Pillar | Shape::Turret => return,
            Shape::Pool => (self.radius * 1.9, 0.3),
            Shape::Ship => (150.0, 0.25),
            Shape::Flame => {
                (self.radius * (4.4 - 6.0 * self.life.min(0.45)), self.life.min(0.3) * 3.0)
            }
            _ => (self.radius * 2.2 + 18.0, 0.5),
        };
        light.glow(self.at, radius, self.color.with_alpha(alpha));
    }

    fn outline(&self, time: f32) {
        let Self { at, radius, color, .. } = *self;
        let axis = self.facing * radius;
        let spin = |rate: f32| Vec2::from_angle(time * rate + at.x * 0.01) * radius;
        let points =
            |points: &[[f32; 2]]| points.iter().copied().map(Vec2::from).collect::<Vec<_>>();
        let core = || pen::disc(at, radius * 0.25, mix(color, WHITE, 0.5));
        match self.look.shape {
            Shape::Pool => {
                pen::disc(at, radius, mix(NIGHT, color, 0.3));
                pen::arc(at, radius, 1.0, 2.0, color.with_alpha(0.7));
                for ripple in [0.0, 0.33, 0.67].map(|phase| (time * 0.2 + phase).fract()) {
                    pen::arc(at, radius * ripple, 1.0, 2.0, color.with_alpha(0.5 * (1.0 - ripple)));
                }
            }
            Shape::Vent => {
                pen::disc(at, radius, mix(NIGHT, color, 0.35 + 0.08 * (time * 5.0).sin()));
                pen::arc(at, radius, 1.0, 2.5, color);
                for across in [-0.55_f32, 0.0, 0.55] {
                    let half = vec2((0.55 - across * across).sqrt(), 0.0) * radius;
                    let middle = at + vec2(0.0, across * radius);
                    pen::line(middle - half, middle + half, 5.0, mix(color, AMBER, 0.5));
                }
            }
            Shape::Gem => figure(at, Vec2::Y * radius, &corners(4, 0.65), color),
            Shape::Crate => {
                let pulse = (time * 1.2).fract();
                pen::arc(at, radius * (1.1 + pulse), 1.0, 2.0, color.with_alpha(1.0 - pulse));
                figure(at, Vec2::ONE * radius * 0.8, &corners(4, 1.0), color);
                let initial: String = self.look.label.chars().take(1).collect();
                write(&initial, at, radius * 0.85, 0.5, WHITE);
            }
            Shape::Pillar => {
                pen::disc(at + vec2(5.0, 8.0), radius * 1.05, BLACK.with_alpha(0.4));
                figure(at, axis * 1.04, &corners(8, 1.0), color);
                figure(at, axis * 0.62, &corners(8, 1.0), mix(NIGHT, color, 0.6));
            }
            Shape::Barrel => {
                figure(at, axis, &corners(16, 1.0), color);
                write("!", at, radius, 0.5, AMBER);
            }
            Shape::Triangle => figure(at, axis * 1.3, &corners(3, 1.0), color),
            Shape::Diamond => {
                figure(at, axis * 1.35, &corners(4, 0.7), color);
                core();
            }
            Shape::Pentagon => {
                figure(at, axis * 1.15, &corners(5, 1.0), color);
                core();
            }
            Shape::Hexagon => {
                figure(at, spin(0.5) * 1.1, &corners(6, 1.0), color);
                figure(at, spin(-0.9) * 0.6, &corners(6, 1.0), color);
            }
            Shape::Star => {
                figure(at, spin(4.0) * 1.35, &corners(12, 0.55), color);
                core();
            }
            Shape::Arrow => {
                let arrow =
                    [[1.5, 0.0], [-0.3, 1.1], [-1.1, 1.1], [-0.4, 0.0], [-1.1, -1.1], [-0.3, -1.1]];
                figure(at, axis, &points(&arrow), color);
            }
            Shape::Hull => {
                for side in [-0.75, 0.75] {
                    let track = points(&[[1.0, 0.2], [-1.0, 0.2], [-1.0, -0.2], [1.0, -0.2]]);
                    figure(at + axis.perp() * side, axis, &track, mix(NIGHT, color, 0.7));
                }
                let hull = [
                    [0.95, 0.3],
                    [0.65, 0.6],
                    [-0.85, 0.6],
                    [-0.85, -0.6],
                    [0.65, -0.6],
                    [0.95, -0.3],
                ];
                figure(at, axis, &points(&hull), color);
            }
            Shape::Turret => {
                let gun = points(&[[1.3, 0.2], [-1.3, 0.2], [-1.3, -0.2], [1.3, -0.2]]);
                figure(at + axis * 1.5, axis, &gun, color);
                figure(at, axis, &corners(6, 1.0), color);
                core();
            }
            Shape::Ship => {
                let ship = points(&[[1.6, 0.0], [-1.0, 1.05], [-0.5, 0.0], [-1.0, -1.05]]);
                figure(at, axis, &ship, mix(color, WHITE, 0.35));
                core();
            }
            Shape::Bolt => {
                let tail = self.velocity.normalize_or_zero() * radius;
                pen::line(at, at - tail * 7.0, radius, color.with_alpha(0.4));
                pen::line(at, at - tail * 3.0, radius, mix(color, WHITE, 0.6));
            }
            Shape::Orb => {
                pen::disc(at, radius, color);
                pen::disc(at, radius * 0.6, WHITE);
            }
            Shape::Flame => {
                let heat = self.life.min(0.4) / 0.4;
                pen::disc(at, radius * 0.5 * heat, mix(EMBER, AMBER, heat).with_alpha(0.8));
            }
        }
    }

    fn status(&self, arena: &Arena) {
        let Self { entity, at, radius, .. } = *self;
        if let Some(shield) = arena.get::<Shield>(entity).filter(|shield| shield.lost < shield.max)
        {
            let charge = 1.0 - shield.lost as f32 / shield.max as f32;
            pen::disc(at, radius + 11.0, SKY.with_alpha(0.1 * charge));
            pen::arc(at, radius + 11.0, charge, 2.0, SKY.with_alpha(0.8));
        }
        if let Some(health) = arena.get::<Health>(entity).filter(|health| health.lost > 0) {
            let (start, width) = (at + vec2(-radius, radius + 14.0), Vec2::X * 2.0 * radius);
            pen::line(start, start + width, 3.5, BLACK.with_alpha(0.6));
            let color = if health.is_critical() { ALARM } else { self.color };
            pen::line(start, start + width * health.fraction(), 3.5, color);
        }
        if arena.get(entity) == Some(&Mood::Afraid) {
            write("!", at - Vec2::Y * (radius + 18.0), 16.0, 0.5, AMBER);
        }
        if let Some(Warning(line)) = arena.get(entity) {
            pen::line(
                at + *line * radius * 2.5,
                at + *line * 400.0,
                radius * 1.6,
                self.color.with_alpha(0.14),
            );
        }
    }
}
