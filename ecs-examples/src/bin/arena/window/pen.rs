//! Ways of drawing that macroquad lacks.

use macroquad::miniquad::{BlendFactor, BlendState, BlendValue, Equation};
use macroquad::prelude::*;
use std::f32::consts::TAU;

pub const NIGHT: Color = Color::new(0.027, 0.033, 0.063, 1.0);
pub const SKY: Color = Color::new(0.35, 0.85, 1.0, 1.0);
pub const MINT: Color = Color::new(0.4, 1.0, 0.65, 1.0);
pub const AMBER: Color = Color::new(1.0, 0.8, 0.3, 1.0);
pub const EMBER: Color = Color::new(1.0, 0.45, 0.12, 1.0);
pub const ALARM: Color = Color::new(1.0, 0.25, 0.35, 1.0);
pub const SLATE: Color = Color::new(0.55, 0.62, 0.78, 1.0);

pub fn rgb([red, green, blue]: [u8; 3]) -> Color {
    Color::from_rgba(red, green, blue, 255)
}

pub fn mix(from: Color, to: Color, share: f32) -> Color {
    Color::from_vec(from.to_vec().lerp(to.to_vec(), share))
}

/// A line with square ends, so that lines meet without a notch.
pub fn line(from: Vec2, to: Vec2, width: f32, color: Color) {
    let cap = (to - from).try_normalize().unwrap_or(Vec2::X) * width * 0.4;
    let (from, to) = (from - cap, to + cap);
    draw_line(from.x, from.y, to.x, to.y, width, color);
}

/// The first `share` of a circle, clockwise from the top.
pub fn arc(at: Vec2, radius: f32, share: f32, width: f32, color: Color) {
    let pieces = ((12.0 + radius * 0.6).min(64.0) * share).ceil() as u32;
    let point = |i| at + Vec2::from_angle(TAU * (share * i as f32 / pieces as f32 - 0.25)) * radius;
    for (from, to) in (0..pieces).map(|i| (point(i), point(i + 1))) {
        draw_line(from.x, from.y, to.x, to.y, width, color);
    }
}

pub fn disc(at: Vec2, radius: f32, color: Color) {
    draw_poly(at.x, at.y, (12.0 + radius * 0.6).min(64.0) as u8, radius, 0.0, color);
}

/// A closed outline with a dark filling. `axis` turns and scales the points.
pub fn figure(at: Vec2, axis: Vec2, points: &[Vec2], color: Color) {
    let corner = |i: usize| at + axis.rotate(points[i % points.len()]);
    let edges = (0..points.len()).map(|i| (corner(i), corner(i + 1)));
    edges.clone().for_each(|(a, b)| draw_triangle(at, a, b, mix(NIGHT, color, 0.25)));
    edges.for_each(|(a, b)| line(a, b, 2.6, color));
}

/// `count` corners around the origin. Every other one is drawn in to `dent`.
pub fn corners(count: u8, dent: f32) -> Vec<Vec2> {
    let corner = |i| Vec2::from_angle(TAU * f32::from(i) / f32::from(count));
    (0..count).map(|i| corner(i) * if i % 2 == 1 { dent } else { 1.0 }).collect()
}

/// Draws by adding light to what is there.
pub struct Light {
    material: Material,
    spot: Texture2D,
}

impl Light {
    pub fn new() -> Result<Self, macroquad::Error> {
        let vertex = "#version 100
            attribute vec3 position; attribute vec2 texcoord; attribute vec4 color0;
            uniform mat4 Model; uniform mat4 Projection;
            varying mediump vec2 place; varying mediump vec4 tint;
            void main() {
                place = texcoord;
                tint = color0 / 255.0;
                gl_Position = Projection * Model * vec4(position, 1.0);
            }";
        let fragment = "#version 100
            uniform sampler2D Texture;
            varying mediump vec2 place; varying mediump vec4 tint;
            void main() { gl_FragColor = tint * texture2D(Texture, place); }";
        let source = BlendFactor::Value(BlendValue::SourceAlpha);
        let color_blend = Some(BlendState::new(Equation::Add, source, BlendFactor::One));
        let pipeline_params = PipelineParams { color_blend, ..PipelineParams::default() };
        let params = MaterialParams { pipeline_params, ..MaterialParams::default() };

        let pixels = (0..64 * 64).flat_map(|i| {
            let distance =
                vec2((i % 64) as f32, (i / 64) as f32).distance(Vec2::splat(31.5)) / 32.0;
            [255, 255, 255, (255.0 * (1.0 - distance).max(0.0).powi(2)) as u8]
        });
        Ok(Self {
            material: load_material(ShaderSource::Glsl { vertex, fragment }, params)?,
            spot: Texture2D::from_rgba8(64, 64, &pixels.collect::<Vec<_>>()),
        })
    }

    /// Everything that `draw` draws is light.
    pub fn shine(&self, draw: impl FnOnce()) {
        gl_use_material(&self.material);
        draw();
        gl_use_default_material();
    }

    /// A soft spot.
    pub fn glow(&self, at: Vec2, radius: f32, color: Color) {
        let dest_size = Some(Vec2::splat(2.0 * radius));
        let params = DrawTextureParams { dest_size, ..DrawTextureParams::default() };
        draw_texture_ex(&self.spot, at.x - radius, at.y - radius, color, params);
    }
}
