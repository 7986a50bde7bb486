//! What a blast does to a body as a whole.

use std::f32::consts::PI;

use super::wave::Wave;
use crate::destruction::bodies::set_velocity;
use crate::id::{BodyKey, ColliderKey};
use crate::math::Vector;
use crate::scene::{Collider, Scene};
use crate::spatial::{Geometry, Solid};

/// Nothing outruns the gases that push it. In m/s.
pub const FASTEST_THROW: f32 = 200.0;
/// A sleeper that would be given less speed than this, in m/s, sleeps on.
const WAKING_SPEED: f32 = 0.2;

/// How a blast fell on one body.
#[derive(Clone, Copy)]
pub struct Reached {
    pub body: BodyKey,
    pub impulse: Vector,
    /// Of the impulse, about the body's centre of mass.
    moment: Vector,
    /// Where it was hardest, and how hard that was in Pa·s.
    pub collider: ColliderKey,
    pub point: Vector,
    pub intensity: f32,
}

/// The area of a collider's shadow along a unit direction.
fn shadow(collider: &Collider, direction: Vector) -> f32 {
    let way = (collider.pose.rotation.inverse() * direction).abs();
    let across = (1.0 - way.y * way.y).max(0.0).sqrt();
    let size = collider.shape.bounds().extents();
    let of_bounds = way.dot(Vector::new(size.y * size.z, size.z * size.x, size.x * size.y));
    match collider.shape.geometry {
        Geometry::Box(_) | Geometry::Mesh(_) | Geometry::HeightField(_) => of_bounds,
        Geometry::Sphere(radius) => PI * radius * radius,
        Geometry::Capsule { half_height, radius } => {
            radius * (PI * radius + 4.0 * half_height * across)
        }
        Geometry::Cylinder { half_height, radius } => {
            radius * (PI * radius * way.y + 4.0 * half_height * across)
        }
        _ => {
            let fill =
                libm::cbrtf((collider.shape.unit_mass().mass / size.element_product()).min(1.0));
            of_bounds * fill * fill
        }
    }
}

/// Whether a blast could wake a body if nothing sheltered it. This spares most rubble its rays.
pub fn could_move(scene: &Scene, wave: &Wave, root: BodyKey) -> bool {
    let body = &scene.bodies[root];
    let mass = scene.mass_of(root);
    let distance = (body.pose * mass.center).distance(wave.centre) - mass.reach;
    let area =
        |(_, collider): (_, &Collider)| collider.shape.bounds().extents().length_squared() * 0.58;
    let most = wave.intensity(distance) * scene.colliders_of(root).map(area).sum::<f32>();
    most > WAKING_SPEED * mass.mass || (body.is_dynamic() && !scene.bodies.is_asleep(root))
}

/// `colliders` are all of one body.
pub fn reach(scene: &Scene, wave: &Wave, colliders: &[ColliderKey]) -> Option<Reached> {
    let body = scene.colliders[colliders[0]].body;
    let centre = scene.bodies[scene.root(body)].center_of_mass();
    let (impulse, moment, point) = Default::default();
    let mut reached =
        Reached { body, impulse, moment, collider: colliders[0], point, intensity: 0.0 };
    for &key in colliders {
        let (collider, solid) = (&scene.colliders[key], scene.index.solid(key.slot));
        let (middle, size) =
            (collider.pose * collider.shape.bounds().center(), collider.shape.bounds().extents());
        let third =
            collider.pose.rotation * Vector::AXES[size.max_position()] * size.max_element() / 3.0;
        let is_far = size.max_element() < 0.1 * middle.distance(wave.centre);
        let offsets: &[f32] = if is_far { &[0.0] } else { &[-1.0, 0.0, 1.0] };
        for sample in offsets.iter().map(|&offset| middle + third * offset) {
            let (direction, length) = (sample - wave.centre).normalize_and_length();
            let entry = Solid::point(wave.centre).cast(direction, length, &solid);
            let distance = entry.map_or(length, |entry| entry.distance);
            let point = wave.centre + direction * distance;
            let intensity =
                wave.intensity(distance) * wave.share_at(scene, point, |part| part.0 == key);
            let area = wave.felt_area(shadow(collider, direction) / offsets.len() as f32, distance);
            let push =
                if collider.is_solid() { direction * intensity * area } else { Vector::ZERO };
            reached.impulse += push;
            reached.moment += (point - centre).cross(push);
            if intensity > reached.intensity {
                (reached.collider, reached.point, reached.intensity) = (key, point, intensity);
            }
        }
    }
    (reached.intensity > 0.0 && reached.impulse.is_finite()).then_some(reached)
}

impl Reached {
    pub(super) fn push(&self, scene: &mut Scene) {
        let root = scene.root(self.body);
        let speed = self.impulse.length() / scene.bodies[root].mass.mass;
        let is_still = scene.bodies.is_asleep(root) || scene.bodies[root].is_frozen;
        if speed <= if is_still { WAKING_SPEED } else { 0.0 } {
            return;
        }
        scene.thaw(root);
        scene.refresh_masses();
        let body = &scene.bodies[root];
        if body.is_dynamic() {
            let (mut velocity, share) = (body.velocity, (FASTEST_THROW / speed).min(1.0));
            velocity.linear += self.impulse * share / body.mass.mass;
            velocity.angular += body.spin_from(self.moment * share);
            set_velocity(scene, root, velocity);
        }
    }
}
