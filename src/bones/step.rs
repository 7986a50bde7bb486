//! One substep of the particles, from the roots to the tips.

use wide::f32x4;

use super::collide::{Bones, Surroundings};
use super::lanes::{Vectors, all, root};
use super::layout::{Layout, Packet};
use super::swing::Swings;
use crate::math::{Matrix, Vector};
use crate::prefetch::prefetch_all;

/// What is added to the cosine of a widened cone in each second, until it is back to its limit.
const CONE_RECOVERY: f32 = 2.0;
const LINK_ROUNDS: usize = 2;

/// The animated pose at one moment, by packet.
#[derive(Clone, Default)]
pub struct Targets {
    pub points: Vec<Vectors>,
    /// The length and direction of each particle's bone.
    pub bones: Vec<(f32x4, Vectors)>,
}

impl Targets {
    #[inline(always)]
    pub fn blend(&mut self, layout: &Layout, from: &[Vectors], to: &[Vectors], share: f32) {
        let rest = all(1.0 - share);
        self.points.clear();
        self.points.extend(from.iter().zip(to).map(|(&from, &to)| to + (from - to) * rest));
        self.bones.resize(layout.packets.len(), Default::default());
        let ends = layout.packets.iter().zip(&self.points[layout.anchor_packets..]);
        for (bone, (packet, &end)) in self.bones.iter_mut().zip(ends) {
            let offset = end - Vectors::gather(&self.points, &packet.parents);
            *bone = offset.length_and_direction(|| Vectors::splat(Vector::Y));
        }
    }
}

/// What acts during one substep. Each is a distance: a velocity times the substep, or an
/// acceleration times its square.
pub struct Forces {
    /// How a point that is still in the world moves in the character's space: this times the point,
    pub drift_turn: Matrix,
    /// and this.
    pub drift: Vector,
    pub gravity: Vector,
    /// Takes a bone's own acceleration from the world's axes.
    pub from_world: Matrix,
    pub wind: Vector,
    pub gusts: [f32; 2],
    pub seconds: f32,
    /// Whether the particles start out moving with the character.
    pub is_first: bool,
}

#[derive(Clone, Copy, Default)]
struct Momentum {
    /// In one substep, against the share of the world that it feels.
    velocity: Vectors,
    drift: Vectors,
    /// Of the angle from its animated direction. Collisions may hold it past its cone.
    cosine: f32x4,
}

#[derive(Clone, Default)]
pub struct Particles {
    pub points: Vec<Vectors>,
    /// At the substep before.
    earlier: Vec<Vectors>,
    momenta: Vec<Momentum>,
    /// Empty unless some bone follows its parent.
    swings: Vec<Swings>,
}

impl Particles {
    pub fn reset(&mut self, targets: &Targets) {
        self.points.clone_from(&targets.points);
        self.momenta.clear();
        self.swings.clear();
        let still = Momentum { cosine: f32x4::ONE, ..Momentum::default() };
        self.momenta.resize(targets.bones.len(), still);
    }

    pub fn prefetch(&self) {
        prefetch_all(&self.points);
        prefetch_all(&self.earlier);
        prefetch_all(&self.momenta);
    }

    /// Frees the particles from whatever they are in, and gives them no speed for it.
    pub fn settle(&mut self, layout: &Layout, targets: &Targets, around: &Surroundings) {
        self.earlier.clone_from(&self.points);
        constrain(layout, targets, around, &mut self.points, &self.earlier, |_, _| ());
    }

    #[inline(always)]
    pub fn step(
        &mut self,
        layout: &Layout,
        targets: &Targets,
        around: &Surroundings,
        forces: &Forces,
    ) {
        let first = layout.anchor_packets;
        self.earlier.clone_from(&self.points);
        self.points[..first].copy_from_slice(&targets.points[..first]);
        self.swings
            .resize(usize::from(layout.has_followers) * self.points.len(), Swings::default());
        for (at, (packet, momentum)) in layout.packets.iter().zip(&mut self.momenta).enumerate() {
            let parent = Vectors::gather(&self.points, &packet.parents);
            let (length, animated) = targets.bones[at];
            let led = parent - Vectors::gather(&self.earlier, &packet.parents);
            let free = momentum.advance(packet, self.earlier[first + at], led, forces) - parent;
            let above = layout.has_followers.then(|| Swings::gather(&self.swings, &packet.parents));
            let carried = above.map_or(animated, |above| above.turn(animated));
            let rest = carried.or(animated, packet.follows);
            let pulled = free + (rest * length - free) * packet.stiffness;
            let mut direction = pulled.direction_or(|| animated);
            if packet.has_cone {
                // Snapping back to the cone could carry a bone through what is holding it out.
                let widened = momentum.cosine + all(CONE_RECOVERY * forces.seconds);
                direction = within_cone(direction, animated, packet.cone_cosine.fast_min(widened));
            }
            let end = parent + direction * length;
            self.points[first + at] = if layout.links.is_empty() {
                let (earlier, normal) = (self.earlier[first + at], Vectors::default());
                let mut bones = Bones { parent, end, length, earlier, normal };
                around.resolve(packet, &mut bones);
                momentum.finish(packet, &bones, animated);
                bones.end
            } else {
                end
            };
            if let Some(above) = above {
                let reached = (self.points[first + at] - parent).direction_or(|| carried);
                self.swings[first + at] = above.then(carried, reached);
            }
        }
        if !layout.links.is_empty() {
            for _ in 0..LINK_ROUNDS {
                layout
                    .links
                    .iter()
                    .for_each(|it| it.keep_distance(&mut self.points, &targets.points));
            }
            constrain(layout, targets, around, &mut self.points, &self.earlier, |at, bones| {
                self.momenta[at].finish(&layout.packets[at], bones, targets.bones[at].1);
            });
        }
    }
}

impl Momentum {
    /// Where the particles would go if nothing held them. Their parents have moved by `led`.
    #[inline(always)]
    fn advance(
        &mut self,
        packet: &Packet,
        point: Vectors,
        led: Vectors,
        forces: &Forces,
    ) -> Vectors {
        let felt = packet.felt_motion;
        let ripple = self.velocity + self.drift - led;
        self.drift = (point.turned(&forces.drift_turn) + Vectors::splat(forces.drift)) * felt;
        if forces.is_first {
            self.velocity = Vectors::default() - self.drift;
        }
        let velocity = self.velocity + self.velocity.turned(&forces.drift_turn) * felt;
        let gust = packet.gusts[0] * all(forces.gusts[0]) + packet.gusts[1] * all(forces.gusts[1]);
        point + self.drift + velocity * packet.kept - ripple * packet.ripple_damping
            + Vectors::splat(forces.gravity) * packet.gravity_scale
            + packet.acceleration.turned(&forces.from_world)
            + Vectors::splat(forces.wind) * (packet.drag * (f32x4::ONE + gust))
    }

    /// A push moves a particle but does not throw it, which is what keeps contacts quiet.
    #[inline(always)]
    fn finish(&mut self, packet: &Packet, bones: &Bones, animated: Vectors) {
        let moved = bones.end - bones.earlier;
        let thrown = moved.dot(bones.normal).fast_max(f32x4::ZERO);
        self.velocity = moved - bones.normal * thrown - self.drift;
        if packet.has_cone {
            self.cosine = (bones.end - bones.parent).direction_or(|| animated).dot(animated);
        }
    }
}

#[inline(always)]
fn within_cone(direction: Vectors, axis: Vectors, cosine: f32x4) -> Vectors {
    let along = direction.dot(axis);
    let is_outside = along.simd_lt(cosine);
    if !is_outside.any() {
        return direction;
    }
    let across = (direction - axis * along).direction_or(|| axis.perpendicular());
    (axis * cosine + across * root(f32x4::ONE - cosine * cosine)).or(direction, is_outside)
}

/// Gives each bone its length and frees it from the shapes, which have the last word.
#[inline(always)]
pub fn constrain(
    layout: &Layout,
    targets: &Targets,
    around: &Surroundings,
    points: &mut [Vectors],
    earlier: &[Vectors],
    mut finish: impl FnMut(usize, &Bones),
) {
    let first = layout.anchor_packets;
    layout.links.iter().for_each(|links| links.collide(points, earlier, around));
    for (at, (packet, &(length, animated))) in layout.packets.iter().zip(&targets.bones).enumerate()
    {
        let parent = Vectors::gather(points, &packet.parents);
        let direction = (points[first + at] - parent).direction_or(|| animated);
        let end = parent + direction.or(animated, packet.swings) * length;
        let (earlier, normal) = (earlier[first + at], Vectors::default());
        let mut bones = Bones { parent, end, length, earlier, normal };
        around.resolve(packet, &mut bones);
        points[first + at] = bones.end;
        finish(at, &bones);
    }
}
