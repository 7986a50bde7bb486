//! Small hard hits. They spend their energy where they land, and so pit a wall and do not move it.

use std::f32::consts::{PI, TAU};

use crate::destruction::{Breaker, Destruction, Instance, PieceKey};
use crate::fracture::breakage::Breakage;
use crate::fracture::cut::Cut;
use crate::fracture::{Role, Target};
use crate::math::{Random, Vector};
use crate::scene::Scene;

/// A pockmark is a pyramid of so many sides, as deep as its radius r. Its volume is 1.2 r³.
const SIDES: usize = 5;
const CHIPS: usize = 3;
/// A smaller one, in metres, is a scratch.
const LEAST_RADIUS: f32 = 0.005;
/// How many times one part of an asset can be pitted. After that it is knocked out whole.
const GENERATIONS: usize = 6;
/// In m/s.
const CHIP_SPEED: f32 = 4.0;

/// In the asset's frame.
#[derive(Clone, Copy)]
pub struct Bullet {
    pub chunk: u32,
    pub point: Vector,
    pub direction: Vector,
    pub energy: f32,
}

impl Bullet {
    /// Whether a body's own pressure crushes what it hits, over no more than a pockmark.
    pub(super) fn is_small_and_hard(
        &self,
        target: Target,
        (mass, reach): (f32, f32),
        speed: f32,
    ) -> bool {
        let density = mass / (4.0 / 3.0 * PI * reach * reach * reach);
        density.is_finite()
            && density * speed * speed > self.strength(target)
            && self.crater(target).is_some_and(|(radius, _)| reach < radius)
    }

    fn strength(&self, target: Target) -> f32 {
        target.settings.substance(target.asset.chunk(self.chunk).substance).compressive_strength()
    }

    /// Its radius and the surface's outward normal, unless the chunk is too thin for it.
    fn crater(&self, target: Target) -> Option<(f32, Vector)> {
        let radius = libm::cbrtf(self.energy / (1.2 * self.strength(target)));
        let mut nearest = (f32::MIN, -self.direction);
        target.asset.solid_forms(self.chunk, |form| {
            for hull in form.hulls.iter().filter(|hull| hull.height(self.point) < radius) {
                for plane in hull.faces.iter().map(|face| face.plane) {
                    // At a seam the face that looks at the shooter wins.
                    let rank =
                        -plane.height(self.point).abs() - 0.01 * plane.normal.dot(self.direction);
                    if rank > nearest.0 && plane.normal.dot(self.direction) < 0.0 {
                        nearest = (rank, plane.normal);
                    }
                }
            }
        });
        (2.0 * radius < target.asset.thickness(self.chunk, nearest.1))
            .then_some((radius, nearest.1))
    }

    /// The chips' sites, and then those of the wedges that stay.
    fn sites(&self, radius: f32, normal: Vector, seed: u64) -> Vec<Vector> {
        let ((u, v), start) = (normal.any_orthonormal_pair(), Random::new(seed).between(0.0, TAU));
        let around = |count: usize| {
            (0..count).map(move |at| {
                let (sine, cosine) = libm::sincosf(start + TAU * at as f32 / count as f32);
                u * cosine + v * sine
            })
        };
        let chips = around(CHIPS).map(|out| out * 0.05);
        let wedges = around(SIDES).map(|out| out - normal);
        chips.chain(wedges).map(|offset| self.point + offset * radius).collect()
    }
}

impl Instance {
    fn can_pit(&self, chunk: u32) -> bool {
        self.asset.is_leaf(chunk)
            && self.asset.chunk(chunk).role == Role::Support
            && self.generation(chunk) < GENERATIONS
    }
}

/// Returns the work of any cut.
pub(in crate::destruction) fn take_bullet(
    destruction: &mut Destruction,
    scene: &mut Scene,
    key: PieceKey,
    bullet: Bullet,
) -> usize {
    let instance = &destruction.instances[key.instance];
    let (target, Bullet { chunk, point, direction, energy }) =
        (instance.target(key.number), bullet);
    if instance.structure.piece_of(chunk) != key.number {
        return 0;
    }
    let crater = bullet.crater(target);
    let mut budget = usize::MAX;
    match crater {
        Some((radius, _)) if radius < LEAST_RADIUS => return 0,
        Some((radius, normal)) if instance.can_pit(chunk) => {
            let sites = bullet.sites(radius, normal, instance.seed_for(chunk));
            if destruction.cut(scene, key.instance, chunk, Cut::Sites(sites), &mut budget) {
                throw_chips(&mut destruction.breaker(), key, bullet, radius, normal);
            }
        }
        None if instance.shatters_under(key.number, chunk, energy)
            && destruction.shatter_at(scene, key.instance, chunk, point, &mut budget) =>
        {
            let target = destruction.instances[key.instance].target(key.number);
            if let Some(chunk) = target.nearest_chunk(point, 1e18).filter(|&it| it != chunk) {
                punch(&mut destruction.breaker(), key, Bullet { chunk, direction, ..bullet }, 1.0);
            }
        }
        // Most of it goes into a crater that the chunk cannot show.
        Some(_) => punch(&mut destruction.breaker(), key, bullet, 0.25),
        None => punch(&mut destruction.breaker(), key, bullet, 1.0),
    }
    usize::MAX - budget
}

/// Knocks the chunk out or wears it, with a share of the bullet's energy.
fn punch(
    breaker: &mut Breaker,
    key: PieceKey,
    Bullet { chunk, direction, energy, .. }: Bullet,
    share: f32,
) {
    let (target, energy) = (breaker.instances[key.instance].target(key.number), energy * share);
    let Some(way) = target.cheapest_breakage(&[chunk], (direction, 0.0), f32::MAX) else {
        return;
    };
    if way.cost >= energy {
        breaker.wear(key, &way, energy);
        return;
    }
    let (spare, mass) =
        (energy - way.cost, target.asset.moments(chunk, target.settings).mass as f32);
    breaker.knock_out(
        key,
        &[chunk],
        &way,
        spare,
        direction * (spare / mass).sqrt().min(CHIP_SPEED),
    );
}

fn throw_chips(breaker: &mut Breaker, key: PieceKey, bullet: Bullet, radius: f32, normal: Vector) {
    let asset = breaker.instances[key.instance].asset.clone();
    let offset = |chunk: u32| (asset.chunk(chunk).bulk.centroid - bullet.point) / radius;
    let is_chip = |&chunk: &u32| {
        offset(chunk).length() < 1.0
            && asset.chunk(chunk).bulk.volume < 2.0 * radius * radius * radius
    };
    let chips: Vec<u32> = asset.children(bullet.chunk).iter().copied().filter(is_chip).collect();
    let bonds = chips.iter().flat_map(|&chip| asset.links(chip)).map(|link| link.bond).collect();
    breaker.inflict(key, &Breakage { bonds, ..Breakage::default() });
    let way = |chip: u32| (normal + offset(chip).reject_from_normalized(normal)).normalize();
    breaker.throw(key, chips.into_iter().map(|chip| (chip, way(chip) * CHIP_SPEED)));
}
