//! The contacts of a step, in our terms.

use rapier3d::geometry::{ColliderHandle, ContactManifold, ContactPair, NEW_CONTACT_BIT};

use super::hooks::Label;
use super::{Scene, Velocity};
use crate::id::{BodyKey, ColliderKey};
use crate::math::Vector;
use crate::types::MOTION_KINEMATIC;

/// A pair that lets go for no more than this many steps is still in the same contact.
const GRACE_STEPS: u32 = 2;
/// A kinematic body this near to a static one, in metres, touches it.
const TOUCH: f32 = 0.005;

/// One patch of contact between two colliders. The first is of the body with the lower key.
#[derive(Clone, Copy, Debug)]
pub struct Contact {
    pub bodies: [BodyKey; 2],
    pub colliders: [ColliderKey; 2],
    /// The middle of the load, in each collider's own frame. `Shape::part_at` finds the part.
    pub local_points: [Vector; 2],
    pub point: Vector,
    /// From the first toward the second.
    pub normal: Vector,
    /// Along the normal. Zero between a kinematic and a static body.
    pub impulse: f32,
    /// The friction impulse on the second.
    pub friction: Vector,
    /// The second's velocity less the first's, at the point, before the solve.
    pub relative_velocity: Vector,
    /// Of each side's root, before the solve.
    pub velocities: [Velocity; 2],
    /// Whether this is the first step in which the two bodies press on each other.
    pub is_new: bool,
}

impl Scene {
    pub(super) fn gather_contacts(&mut self) {
        let mut contacts = std::mem::take(&mut self.contacts);
        contacts.clear();
        let narrow_phase = &self.solver.world.narrow_phase;
        for [a, b] in self.solver.hooks.pressed.lock().drain(..) {
            if let Some(pair) = narrow_phase.contact_pair(a, b) {
                self.read_pair(pair, &mut contacts);
            }
        }
        // No force acts between a kinematic and a static body, so rapier reports none.
        for &root in self.kinematics.as_slice() {
            if self.bodies[root].velocity != Velocity::default() {
                (self.pairs_of(root).filter(|pair| !self.has_dynamic_side(pair)))
                    .for_each(|pair| self.read_pair(pair, &mut contacts));
            }
        }
        // The sort is stable, and the patches of one pair arrive together and in order.
        contacts.sort_by_key(|contact| (contact.bodies, contact.colliders));
        for group in contacts.chunk_by_mut(|a, b| a.bodies == b.bodies) {
            let is_new = self.note_touch(group[0].bodies);
            group.iter_mut().for_each(|contact| contact.is_new = is_new);
        }
        self.contacts = contacts;
    }

    /// All that presses on a body now. A sleeper's contacts keep the impulses of its last step.
    pub fn contacts_of(&self, root: BodyKey) -> Vec<Contact> {
        let mut contacts = Vec::new();
        self.pairs_of(root).for_each(|pair| self.read_pair(pair, &mut contacts));
        contacts.sort_by_key(|contact| (contact.bodies, contact.colliders));
        contacts
    }

    pub(super) fn is_touching(&self, root: BodyKey) -> bool {
        self.pairs_of(root).any(|pair| pair.total_impulse_magnitude() > 0.0)
    }

    fn pairs_of(&self, root: BodyKey) -> impl Iterator<Item = &ContactPair> {
        (self.colliders_of(root).filter_map(|(_, collider)| collider.solver))
            .flat_map(|handle| self.solver.world.narrow_phase.contact_pairs_with(handle))
    }

    pub(super) fn collider_of(&self, handle: ColliderHandle) -> Option<ColliderKey> {
        let label = Label::from(self.solver.world.colliders.get(handle)?.user_data);
        Some(self.colliders.at(label.collider)?.0)
    }

    fn has_dynamic_side(&self, pair: &ContactPair) -> bool {
        ([pair.collider1, pair.collider2].into_iter().filter_map(|side| self.collider_of(side)))
            .any(|key| self.bodies[self.colliders[key].body].is_dynamic())
    }

    fn read_pair(&self, pair: &ContactPair, contacts: &mut Vec<Contact>) {
        let (Some(first), Some(second)) =
            (self.collider_of(pair.collider1), self.collider_of(pair.collider2))
        else {
            return;
        };
        let colliders = [first, second];
        let bodies = colliders.map(|key| self.colliders[key].body);
        let roots = bodies.map(|key| &self.bodies[self.root(key)]);
        let is_solved = roots.iter().any(|root| root.is_dynamic());
        for manifold in pair.solver_manifolds() {
            let Some((local_points, impulse, friction)) = patch(manifold, is_solved) else {
                continue;
            };
            let point = (self.colliders[first].pose * local_points[0])
                .midpoint(self.colliders[second].pose * local_points[1]);
            let contact = Contact {
                bodies,
                colliders,
                local_points,
                point,
                normal: manifold.data.normal,
                impulse,
                friction,
                relative_velocity: roots[1].velocity_at(point) - roots[0].velocity_at(point),
                velocities: roots.map(|root| root.velocity),
                is_new: false,
            };
            contacts.push(if bodies[0] < bodies[1] { contact } else { contact.flipped() });
        }
    }

    /// Returns whether the contact is new. Age counts only steps awake, so sleep does not end one.
    fn note_touch(&mut self, pair: [BodyKey; 2]) -> bool {
        let roots = pair.map(|key| self.root(key));
        let rank = |key: &BodyKey| self.bodies[*key].motion;
        let keeper = if rank(&roots[0]) >= rank(&roots[1]) { roots[0] } else { roots[1] };
        debug_assert!(rank(&keeper) >= MOTION_KINEMATIC);
        let body = &mut self.bodies[keeper];
        let age = body.age;
        let mut is_new = true;
        body.touches.retain(|&(known, then)| {
            let recent = age.wrapping_sub(then) <= GRACE_STEPS + 1;
            is_new &= !(recent && known == pair);
            recent && known != pair
        });
        body.touches.push((pair, age));
        is_new
    }
}

impl Contact {
    /// The same contact, seen from the other side.
    pub fn flipped(mut self) -> Self {
        self.bodies.reverse();
        self.colliders.reverse();
        self.local_points.reverse();
        self.velocities.reverse();
        (self.normal, self.friction) = (-self.normal, -self.friction);
        Self { relative_velocity: -self.relative_velocity, ..self }
    }
}

/// The middle of a manifold's load in each collider's frame, its impulse, and its friction.
fn patch(manifold: &ContactManifold, is_solved: bool) -> Option<([Vector; 2], f32, Vector)> {
    let (mut points, mut total, mut friction) = ([Vector::ZERO; 2], 0.0, Vector::ZERO);
    for solved in &manifold.data.solver_contacts {
        let point = manifold.points.get((solved.contact_id[0] & !NEW_CONTACT_BIT) as usize)?;
        let weight = if is_solved { point.data.impulse } else { f32::from(point.dist <= TOUCH) };
        points[0] += point.local_p1 * weight;
        points[1] += point.local_p2 * weight;
        total += weight;
        // Each point holds a copy of the whole manifold's friction.
        friction = -point.data.warmstart_tangent_world;
    }
    if total <= 0.0 {
        return None;
    }
    // Only the last substep's friction is kept in world axes, so it is scaled as the pressure is.
    let last: f32 = manifold.points.iter().map(|point| point.data.warmstart_impulse).sum();
    let friction = if is_solved && last > 0.0 { friction * (total / last) } else { Vector::ZERO };
    let poses = [manifold.subshape_pos1(), manifold.subshape_pos2()];
    let points = [0, 1].map(|side| {
        let point = points[side] / total;
        poses[side].map_or(point, |pose| pose * point)
    });
    Some((points, if is_solved { total } else { 0.0 }, friction))
}
