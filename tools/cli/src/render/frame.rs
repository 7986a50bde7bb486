//! Draws one moment: sun, sky light, shadows and outlines, at up to four samples a pixel.

use std::sync::LazyLock;

use glam::{Vec2, Vec3, Vec4};

use super::bitmap::{Bitmap, Rgb};
use super::raster::{NOTHING, Raster};
use super::scene::{Map, Scene};
use super::shadow::Shadows;
use super::view::{Camera, FOCAL, Triangle, View};

const SAMPLES: usize = 2;

// Linear light.
const SKY_TOP: Vec3 = Vec3::new(0.10, 0.22, 0.50);
const SKY_BOTTOM: Vec3 = Vec3::new(0.62, 0.72, 0.84);
const SUNLIGHT: Vec3 = Vec3::new(1.0, 0.92, 0.78);
const LIGHT_FROM_ABOVE: Vec3 = Vec3::new(0.30, 0.35, 0.46);
const LIGHT_FROM_BELOW: Vec3 = Vec3::new(0.15, 0.14, 0.13);
const UNPAINTED: Vec4 = Vec4::new(0.6, 0.6, 0.6, 1.0);

static LINEAR: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|level| (level as f32 / 255.0).powf(2.2)));

pub fn encode(colour: Vec3) -> Rgb {
    const LEVELS: usize = 4096;
    static TABLE: LazyLock<[u8; LEVELS]> = LazyLock::new(|| {
        let curve = |level| (level as f32 / (LEVELS - 1) as f32).powf(1.0 / 2.2);
        std::array::from_fn(|level| (curve(level) * 255.0).round() as u8)
    });
    colour.to_array().map(|part| TABLE[((part * LEVELS as f32) as usize).min(LEVELS - 1)])
}

pub fn draw(scene: &Scene, camera: &Camera, time: f32, [width, height]: [u32; 2]) -> Bitmap {
    let view = View::new(scene, &scene.at(time), camera);
    let size = [width, height].map(|pixels| pixels as usize * SAMPLES);
    let up = (camera.axes.transpose() * camera.up).as_vec3();
    // High over the viewer's left shoulder, so that shadows fall where they can be seen.
    let sun = (up * 1.1 + Vec3::new(-0.9, 0.0, 0.55)).normalize();
    let radius = (camera.radius / camera.distance) as f32;
    let has_clear = view.triangles.iter().any(|triangle| triangle.is_clear);
    let frame = Frame {
        scene,
        solid: view.raster(size, false),
        clear: has_clear.then(|| view.raster(size, true)),
        shadows: Shadows::new(&view, sun, radius * 1.5, (size[1] * 2).min(4096)),
        view,
        sun,
        up,
    };
    Bitmap::from_fn(width, height, |x, y| encode(frame.pixel(x as usize, y as usize)))
}

/// Directions are in the camera's frame.
struct Frame<'a> {
    scene: &'a Scene,
    view: View<'a>,
    solid: Raster,
    clear: Option<Raster>,
    shadows: Shadows,
    sun: Vec3,
    up: Vec3,
}

impl Frame<'_> {
    fn pixel(&self, x: usize, y: usize) -> Vec3 {
        let (x, y) = (x * SAMPLES, y * SAMPLES);
        if [Some(&self.solid), self.clear.as_ref()]
            .iter()
            .flatten()
            .all(|it| self.is_plain(it, x, y))
        {
            return self.sample(x, y);
        }
        let sample = |index| self.sample(x + index % SAMPLES, y + index / SAMPLES);
        (0..SAMPLES * SAMPLES).map(sample).sum::<Vec3>() / (SAMPLES * SAMPLES) as f32
    }

    /// Whether the pixel that starts at a sample has no edge, outline or texture in it.
    fn is_plain(&self, raster: &Raster, x: usize, y: usize) -> bool {
        let first = raster.triangle[y * raster.width + x];
        let is_even = |row: &[u32]| row[x..].iter().take(SAMPLES + 1).all(|&it| it == first);
        let triangle = self.view.triangles.get(first as usize);
        let material = triangle.and_then(|it| self.scene.materials.get(it.primitive.material?));
        material.is_none_or(|it| it.texture.is_none() && it.normal_map.is_none())
            && raster.triangle[y * raster.width..]
                .chunks(raster.width)
                .take(SAMPLES + 1)
                .all(is_even)
    }

    fn sample(&self, x: usize, y: usize) -> Vec3 {
        let (width, height) = (self.solid.width as f32, self.solid.height as f32);
        let across = Vec2::new(x as f32 + 0.5 - width / 2.0, height / 2.0 - y as f32 - 0.5);
        let ray = (across / (FOCAL as f32 * height)).extend(-1.0);
        let at = y * self.solid.width + x;
        let mut colour = SKY_TOP.lerp(SKY_BOTTOM, y as f32 / height);
        for raster in [Some(&self.solid), self.clear.as_ref()].into_iter().flatten() {
            let nearness = raster.nearness[at];
            if raster.triangle[at] == NOTHING || nearness < self.solid.nearness[at] {
                continue;
            }
            let triangle = &self.view.triangles[raster.triangle[at] as usize];
            let surface = self.shade(triangle, ray / nearness);
            // A far floor fades into the sky.
            let haze = (nearness * 2.0).min(1.0);
            let edge = if self.is_on_outline(raster, x, y) { 0.45 } else { 1.0 };
            colour = colour.lerp(surface.truncate() * edge, surface.w * haze);
        }
        colour
    }

    /// Outlines tell apart things of one colour that touch.
    fn is_on_outline(&self, raster: &Raster, x: usize, y: usize) -> bool {
        let part = |x: usize, y: usize| {
            let at = y.min(raster.height - 1) * raster.width + x.min(raster.width - 1);
            self.view.triangles.get(raster.triangle[at] as usize).map(|triangle| triangle.part)
        };
        part(x, y) != part(x + 1, y) || part(x, y) != part(x, y + 1)
    }

    fn shade(&self, triangle: &Triangle, point: Vec3) -> Vec4 {
        let [a, b, c] = triangle.corners;
        let area = (b - a).cross(c - a);
        let flat = area.normalize_or_zero() * -area.dot(point).signum();
        let weight = |from: Vec3, to: Vec3| (from - point).cross(to - point).dot(area);
        let weights = Vec3::new(weight(b, c), weight(c, a), weight(a, b)).max(Vec3::ZERO);
        let weights = weights / weights.element_sum().max(f32::MIN_POSITIVE);
        let normal = blend(&triangle.primitive.normals, triangle, weights).map_or(flat, |normal| {
            let turn = self.view.parts[triangle.part as usize].normals;
            let (smooth, bent) = (Vec3::from(normal), self.bent(normal.into(), triangle, weights));
            (turn * bent.unwrap_or(smooth)).normalize_or(flat) * (turn * smooth).dot(flat).signum()
        });
        let facing = normal.dot(self.sun);
        let sun = if facing > 0.0 { facing * self.shadows.sunlight(point, flat) } else { 0.0 };
        let sky = LIGHT_FROM_BELOW.lerp(LIGHT_FROM_ABOVE, 0.5 + 0.5 * normal.dot(self.up));
        // A little light from the camera keeps the faces in shadow distinct.
        let light = SUNLIGHT * sun + sky + Vec3::splat(0.12 * normal.z.abs());
        self.paint(triangle, weights) * light.extend(1.0)
    }

    /// A normal under its material's normal map.
    fn bent(&self, normal: Vec3, triangle: &Triangle, weights: Vec3) -> Option<Vec3> {
        let map = self.scene.materials.get(triangle.primitive.material?)?.normal_map?;
        let tangent = Vec4::from(blend(&triangle.primitive.tangents, triangle, weights)?);
        let local = Vec3::from(self.texel(&map, triangle, weights)?.map(f32::from)) / 127.5 - 1.0;
        let up = normal.cross(tangent.truncate()) * tangent.w;
        Some((tangent.truncate() * local.x + up * local.y) * map.strength + normal * local.z)
    }

    fn texel(&self, map: &Map, triangle: &Triangle, weights: Vec3) -> Option<[u8; 3]> {
        let (image, primitive) = (&self.scene.textures[map.texture], triangle.primitive);
        let uvs = if map.is_on_second_uvs { &primitive.second_uvs } else { &primitive.uvs };
        let uv = map.transform.transform_point2(blend(uvs, triangle, weights)?.into());
        let at = (uv - uv.floor()) * Vec2::new(image.width as f32, image.height as f32);
        image.get(at.x as u32, at.y as u32)
    }

    fn paint(&self, triangle: &Triangle, weights: Vec3) -> Vec4 {
        let primitive = triangle.primitive;
        let tint = blend(&primitive.colours, triangle, weights).map(|c| Vec4::from(c).with_w(1.0));
        let Some(material) = primitive.material.and_then(|at| self.scene.materials.get(at)) else {
            return tint.unwrap_or(UNPAINTED);
        };
        let texel = material.texture.and_then(|map| self.texel(&map, triangle, weights));
        let texel = texel.map(|it| Vec3::from(it.map(|level| LINEAR[level as usize])).extend(1.0));
        material.colour * tint.unwrap_or(Vec4::ONE) * texel.unwrap_or(Vec4::ONE)
    }
}

/// A vertex attribute at a point of the triangle, if the mesh has it.
fn blend<const N: usize>(
    values: &[[f32; N]],
    triangle: &Triangle,
    weights: Vec3,
) -> Option<[f32; N]> {
    let [a, b, c] = triangle.vertices.map(|vertex| values.get(vertex as usize));
    let (a, b, c) = (a?, b?, c?);
    Some(std::array::from_fn(|part| weights.dot(Vec3::new(a[part], b[part], c[part]))))
}
