//! What a blast does to one chunk.

use smallvec::SmallVec;

use super::bodies::FASTEST_THROW;
use super::wave::{Part, Wave};
use crate::fracture::breakage::{Breakage, LEAST_WEAR};
use crate::fracture::{Convex, Face, Target};
use crate::math::{Isometry, Vector};
use crate::scene::Scene;

/// A charge crushes what is within ∛(this × kg / compressive strength) metres.
const CRUSHING: f32 = 1e6;
/// The share of its bonds' cost that a chunk must pay. Its neighbours, which move too, pay the rest.
const BOND_SHARE: f32 = 0.5;

pub enum Effect {
    /// With the velocity of any children that it lets go of, in the asset's frame.
    Crushed(Vector),
    /// With its own.
    Freed(Breakage, Vector),
    /// With the energy that it took, as a hit would count it.
    Worn(Breakage, f32),
}

/// The impulse on one face, if nothing sheltered it.
struct Push {
    size: f32,
    direction: Vector,
    middle: Vector,
    /// Whether its hull is the whole of its chunk.
    is_whole: bool,
}

/// One chunk before a blast.
pub struct Exposure<'a> {
    pub target: Target<'a>,
    pub part: Part,
    /// The blast's centre, in the asset's frame.
    pub centre: Vector,
}

impl Exposure<'_> {
    pub fn distance(&self) -> f32 {
        self.target.asset.chunk(self.part.1).bulk.centroid.distance(self.centre)
    }

    fn is_within_crushing(&self, wave: &Wave) -> bool {
        let (Target { asset, settings, .. }, distance) = (self.target, self.distance());
        let strength =
            settings.substance(asset.chunk(self.part.1).substance).compressive_strength();
        (distance * distance * distance * strength < CRUSHING * wave.charge
            || wave.is_cased_in(self.part))
            && asset.is_crushable(self.part.1)
    }

    /// A quick bound, as if nothing sheltered it.
    #[inline]
    pub fn may_suffer(&self, wave: &Wave) -> bool {
        let (target, chunk) = (self.target, self.target.asset.chunk(self.part.1));
        let (size, nearest) =
            (chunk.bounds.extents(), self.centre.clamp(chunk.bounds.mins, chunk.bounds.maxs));
        let area = Vector::new(size.y * size.z, size.z * size.x, size.x * size.y).length();
        let impulse = wave.intensity(nearest.distance(self.centre)) * area;
        let mass = chunk.bulk.volume * target.settings.substance(chunk.substance).density;
        let (most, mut cost) = (impulse * impulse / (2.0 * mass) / (BOND_SHARE * LEAST_WEAR), 0.0);
        let is_weak = target.asset.links(self.part.1).iter().all(|link| {
            cost += target.opening_cost(link.bond);
            cost < most
        });
        let piece = target.structure.piece(target.piece);
        let is_pushed = || {
            let push: f32 = self.pushes(wave).iter().map(|push| push.size).sum();
            push * push / (2.0 * mass) >= BOND_SHARE * LEAST_WEAR * cost
        };
        (is_weak && (piece.chunks.len() > 1 || piece.is_anchored()) && is_pushed())
            || self.is_within_crushing(wave)
    }

    fn pushes(&self, wave: &Wave) -> SmallVec<[Push; 16]> {
        let mut pushes = SmallVec::new();
        self.target.asset.solid_forms(self.part.1, |form| {
            for hull in &form.hulls {
                for face in hull.faces.iter().filter(|face| face.plane.height(self.centre) > 0.0) {
                    let (area, middle) = measure(hull, face);
                    let distance = middle.distance(self.centre);
                    let size = wave.intensity(distance) * wave.felt_area(area, distance);
                    let (direction, is_whole) = (-face.plane.normal, form.hulls.len() == 1);
                    pushes.push(Push { size, direction, middle, is_whole });
                }
            }
        });
        pushes
    }

    /// The impulse on its faces, if the blast gets to any and that could come to `least`.
    fn impulse(&self, scene: &Scene, wave: &Wave, frame: &Isometry, least: f32) -> Option<Vector> {
        let mut pushes = self.pushes(wave);
        // Once the largest are sheltered, the rest need no rays.
        pushes.sort_by(|a, b| b.size.total_cmp(&a.size));
        let mut left: f32 = pushes.iter().map(|push| push.size).sum();
        let (mut impulse, mut is_reached) = (Vector::ZERO, wave.is_cased_in(self.part));
        for Push { size, direction, middle, is_whole } in pushes {
            if impulse.length() + left.max(0.0) < least {
                return None;
            }
            // A chunk's own other hulls cover the faces between them.
            let share = wave.share_at(scene, frame * middle, |part| part == self.part && is_whole);
            impulse += direction * (size * share);
            (left, is_reached) = (left - size, is_reached || share > 0.0);
        }
        is_reached.then_some(impulse)
    }

    pub fn effect(&self, scene: &Scene, wave: &Wave, frame: &Isometry) -> Option<Effect> {
        let (target, chunk) = (self.target, self.part.1);
        let mass = target.asset.mass(chunk, target.settings);
        if self.is_within_crushing(wave) {
            let impulse = self.impulse(scene, wave, frame, 0.0)?;
            return Some(Effect::Crushed((impulse / mass).clamp_length_max(FASTEST_THROW)));
        }
        let piece = target.structure.piece(target.piece);
        if piece.chunks.len() == 1 && !piece.is_anchored() {
            return None;
        }
        let links = target.asset.links(chunk).iter().map(|link| link.bond);
        let bonds = links.filter(|&bond| target.structure.holds(bond));
        let cost = BOND_SHARE * bonds.clone().map(|bond| target.opening_cost(bond)).sum::<f32>();
        let impulse = self.impulse(scene, wave, frame, (2.0 * mass * LEAST_WEAR * cost).sqrt())?;
        let energy = impulse.length_squared() / (2.0 * mass);
        let breakage = Breakage { cost, bonds: bonds.collect(), crushed: Vec::new() };
        if energy <= cost {
            return (energy > 0.0).then_some(Effect::Worn(breakage, energy));
        }
        let speed = (2.0 * (energy - cost) / mass).sqrt().min(FASTEST_THROW);
        Some(Effect::Freed(breakage, impulse.normalize_or_zero() * speed))
    }
}

/// A face's area and centroid.
fn measure(hull: &Convex, face: &Face) -> (f32, Vector) {
    let origin = hull.polygon(face).next().unwrap_or_default();
    let (mut area, mut moment) = (0.0, Vector::ZERO);
    for [a, b, c] in hull.face_triangles(face) {
        let part = (b - a).cross(c - a).length() / 2.0;
        (area, moment) = (area + part, moment + (b - a + c - a) * (part / 3.0));
    }
    (area, origin + moment / area.max(f32::MIN_POSITIVE))
}
