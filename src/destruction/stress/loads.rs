//! What presses on pieces: weights that rest on them, hits, joints, and the host's own loads.

use serde::{Deserialize, Serialize};

use super::ground::BEARING_GAP;
use super::sharing::{outer, unwedge};
use super::{Stress, first_piece, take_paired};
use crate::destruction::impacts::{
    IMPACT_DURATION, RESTING_SPEED, closing_speed, reduced_mass, struck_chunk,
};
use crate::destruction::{Instance, Instances, PieceKey};
use crate::error::{Error, Result};
use crate::fracture::Target;
use crate::fracture::statics::PointLoad;
use crate::id::{BodyKey, ColliderKey, DestructibleKey};
use crate::math::{BoundingVolume, Isometry, Matrix, Vector};
use crate::scene::{Contact, Rest, Scene, joint_load};
use crate::spatial::{Geometry, Solid};

/// The solver spreads a jolt over about this long, in seconds. Weight is what lasts longer.
const JOLT_DURATION: f64 = 1.0 / 30.0;
/// A body that closes faster than this, in m/s, is still falling, and has no weight yet.
const LANDING_SPEED: f32 = 1.0;
/// A body that has been off a piece for no longer than this, in seconds, still weighs on it.
const HOP_DURATION: f64 = 0.1;

/// A force on a piece, in the asset's frame.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Push {
    pub chunk: u32,
    pub point: Vector,
    pub force: Vector,
    pub torque: Vector,
    /// For a contact: its normal, and the piece's collider and the other.
    pub patch: Option<(Vector, [ColliderKey; 2])>,
}

/// What one body rests on one piece.
#[derive(Clone, Serialize, Deserialize)]
pub struct Weight {
    pub pushes: Vec<Push>,
    /// The least that it pressed with in the last span of `JOLT_DURATION`, and so far in this one.
    lows: [f32; 2],
    /// The time of the last step that had the contact.
    seen: f64,
}

impl Weight {
    pub fn steady(pushes: Vec<Push>, now: f64) -> Self {
        Self { lows: [total(&pushes); 2], pushes, seen: now }
    }
}

pub fn total(pushes: &[Push]) -> f32 {
    pushes.iter().map(|push| push.force.length()).sum()
}

/// The force on a piece from the weight of the upper body of a contact, which may be its own.
fn own_weight(scene: &Scene, contact: &Contact) -> Vector {
    let pressing = |body: BodyKey, toward: Vector| {
        let (root, gravity) =
            (&scene.bodies[scene.root(body)], scene.gravity_on(body, contact.point));
        let mass = if root.is_dynamic() { root.mass.mass } else { 0.0 };
        gravity.normalize_or_zero() * mass * gravity.dot(toward).max(0.0)
    };
    pressing(contact.bodies[1], -contact.normal) - pressing(contact.bodies[0], contact.normal)
}

impl Push {
    pub fn at(chunk: u32, point: Vector, force: Vector) -> Self {
        Self { chunk, point, force, torque: Vector::ZERO, patch: None }
    }

    /// The tolerance is a share of the force, and a distance in metres.
    pub fn is_like(&self, other: &Self, tolerance: f32) -> bool {
        self.chunk == other.chunk
            && self.point.distance(other.point) < tolerance
            && self.force.distance(other.force) <= tolerance * self.force.length()
            && self.torque.distance(other.torque)
                <= tolerance * (self.torque.length() + self.force.length())
    }

    pub fn of_contact(scene: &Scene, frame: &Isometry, contact: &Contact, force: Vector) -> Self {
        let turn = frame.rotation.inverse();
        Self {
            chunk: struck_chunk(scene, contact),
            point: frame.inverse_transform_point(contact.point),
            force: turn * force,
            torque: Vector::ZERO,
            patch: Some((turn * contact.normal, contact.colliders)),
        }
    }

    /// Adds it to a piece's loads, and returns how many chunks were tested for that.
    ///
    /// The solver gives a contact as one force. A slab that lies flat is not balanced on that
    /// point, so the force is shared among the chunks that touch, with the same line of action.
    pub fn add_to(
        &self,
        scene: &Scene,
        target: Target,
        frame: &Isometry,
        loads: &mut Vec<PointLoad>,
    ) -> usize {
        let Target { asset, structure, piece, .. } = target;
        if structure.piece_of(self.chunk) != piece {
            return 0;
        }
        let mut add = |chunk: u32, point: Vector, share: f32| {
            let (force, torque) = (self.force * share, self.torque * share);
            loads.push(PointLoad { node: structure.place(chunk), point, force, torque });
        };
        let (chunks, tested) = self.bearing_chunks(scene, target, frame);
        let Some((normal, _)) = self.patch.filter(|_| chunks.len() > 1) else {
            add(self.chunk, self.point, 1.0);
            return tested;
        };
        // Pressure varies linearly over the patch, as under a rigid footing.
        let mut feet: Vec<(Vector, f32)> = (chunks.iter().map(|&chunk| &asset.chunk(chunk).bulk))
            .map(|bulk| {
                let side = libm::cbrtf(bulk.volume);
                ((bulk.centroid - self.point).reject_from_normalized(normal), side * side)
            })
            .collect();
        let mean = |feet: &[(Vector, f32)]| {
            let sum: f32 = feet.iter().map(|&(_, share)| share).sum();
            (feet.iter().map(|&(arm, share)| arm * share).sum::<Vector>() / sum, sum)
        };
        let (middle, area) = mean(&feet);
        let spread = feet.iter().fold(Matrix::ZERO, |sum, &(arm, own)| {
            sum + (outer(arm - middle) + Matrix::IDENTITY * (own / 12.0)) * (own / area)
        });
        let slope = spread.inverse() * -middle;
        feet.iter_mut()
            .for_each(|(arm, share)| *share *= (1.0 + slope.dot(*arm - middle)).max(0.0));
        let (miss, sum) = mean(&feet);
        for (&chunk, &(arm, share)) in chunks.iter().zip(&feet) {
            add(chunk, self.point + arm - miss, share / sum);
        }
        tested
    }

    fn bearing_chunks(&self, scene: &Scene, target: Target, frame: &Isometry) -> (Vec<u32>, usize) {
        let colliders =
            self.patch.map(|(normal, keys)| (normal, keys.map(|key| scene.colliders.get(key))));
        let Some((normal, [Some(own), Some(other)])) = colliders else { return (Vec::new(), 0) };
        let (pose, mut tested) = (frame.inv_mul(&other.pose), 0);
        let near = other.shape.bounds().transform_by(&pose).loosened(BEARING_GAP);
        let is_endless = matches!(other.shape.geometry, Geometry::Plane(_));
        let other = Solid::new(&other.shape.geometry, &pose);
        let mut touches = |(pose, shape): &(Isometry, Geometry)| {
            let chunk = Solid::new(shape, pose);
            let Solid::Convex(convex) = chunk else { return false };
            let reach = convex.support(normal.as_dvec3()).as_vec3();
            (reach - self.point).dot(normal).abs() < BEARING_GAP && {
                tested += 1;
                chunk.is_within(BEARING_GAP, &other)
            }
        };
        let mut chunks = own.shape.items.clone();
        chunks.dedup();
        chunks.retain(|&chunk| {
            let mut bears = chunk == self.chunk;
            if !(bears || is_endless || target.asset.chunk(chunk).bounds.intersects(&near)) {
                return false;
            }
            target.asset.solid_forms(chunk, |form| {
                bears = bears || form.collision_shapes().iter().any(&mut touches)
            });
            bears && target.structure.piece_of(chunk) == target.piece
        });
        (chunks, tested)
    }
}

impl Instance {
    /// What its joints exert on a piece.
    pub(super) fn joint_pulls(&self, scene: &Scene, number: u32) -> impl Iterator<Item = Push> {
        let piece = self.piece(number);
        let back = scene.bodies[piece.body].pose.rotation.inverse();
        scene.bodies[piece.body].joints.iter().filter_map(move |&joint| {
            let (hold, force, torque) = joint_load(scene, joint, piece.body)?;
            let chunk = self.structure.listed(
                &self.asset,
                Some(hold.chunk).filter(|&it| (it as usize) < self.asset.chunks.len())?,
            )?;
            Some(Push {
                chunk,
                point: hold.frame.translation,
                force: back * force,
                torque: back * torque,
                patch: None,
            })
        })
    }
}

impl Stress {
    /// Turns the step's contacts into weights and hits.
    pub(in crate::destruction) fn gather_loads(
        &mut self,
        instances: &mut Instances,
        scene: &Scene,
        moving: &[PieceKey],
        dt: f32,
        now: f64,
    ) {
        self.last_step = dt;
        if self.pieces == 0 {
            return;
        }
        let mut pressed = Vec::new();
        let mut with_wheels = Vec::from_iter(scene.wheel_loads());
        if !with_wheels.is_empty() {
            with_wheels.extend(&scene.contacts);
            with_wheels.sort_by_key(|contact| contact.bodies);
        }
        let contacts = if with_wheels.is_empty() { &scene.contacts } else { &with_wheels };
        instances.each_touch(contacts, |instances, key, contacts| {
            if instances.piece(key).loading.is_some() && pressed.last() != Some(&key) {
                pressed.push(key);
            }
            self.take_load(instances, scene, key, contacts, false, now);
        });
        if !scene.awake().is_empty() {
            let moves = |body: BodyKey| {
                let root = scene.bodies.contains(body).then(|| &scene.bodies[scene.root(body)]);
                root.is_none_or(|root| root.is_dynamic() && root.rest == Rest::Awake)
            };
            self.lift_weights(instances, |weight, bodies| {
                now - weight.seen > HOP_DURATION && bodies.into_iter().any(moves)
            });
        }
        moving.iter().for_each(|&key| self.review(instances, key));
        for &body in scene.awake().iter().take_while(|_| !scene.chunk_joints.is_empty()) {
            let ends = scene.joints_of(body).flat_map(|joint| scene.joints[joint].spec.ends);
            for key in ends.filter_map(|end| instances.piece_of(end.body?)).collect::<Vec<_>>() {
                self.review(instances, key);
                pressed.extend(instances.piece(key).loading.is_some().then_some(key));
            }
        }
        // A load that has come to rest may stay for good, so it gets an exact solve.
        pressed.sort_unstable();
        let before = std::mem::replace(&mut self.pressed, pressed);
        for key in before
            .into_iter()
            .filter(|key| self.pressed.binary_search(key).is_err())
            .collect::<Vec<_>>()
        {
            self.sharpen(instances, key);
        }
    }

    /// Finds the weights that had come to rest before stress was turned on.
    pub(in crate::destruction) fn weigh_sleepers(
        &mut self,
        instances: &mut Instances,
        scene: &Scene,
        key: PieceKey,
        now: f64,
    ) {
        if instances.piece(key).loading.is_none() {
            return;
        }
        self.unweighed.push(instances.piece(key).body);
        if self.last_step > 0.0 {
            let contacts = scene.contacts_of(instances.piece(key).body);
            instances.each_touch(&contacts, |instances, key, contacts| {
                self.take_load(instances, scene, key, contacts, true, now)
            });
        }
    }

    fn take_load(
        &mut self,
        instances: &mut Instances,
        scene: &Scene,
        key: PieceKey,
        contacts: &[Contact],
        is_steady: bool,
        now: f64,
    ) {
        let instance = &instances[key.instance];
        let (piece, settings) = (instance.piece(key.number), instance.settings.stress);
        if piece.loading.is_none() {
            return;
        }
        let (frame, other) = (piece.frame(scene), contacts[0].bodies[1]);
        let impulse: f32 = contacts.iter().map(|contact| contact.impulse).sum();
        let (mut pushes, mut hits, mut steady) = (Vec::new(), Vec::new(), 0.0);
        for contact in contacts.iter().filter(|contact| contact.impulse > 0.0) {
            // What stopped the motion is a hit, and the rest may be weight.
            let speed = Some(closing_speed(contact)).filter(|&speed| speed > RESTING_SPEED);
            let stopping =
                speed.map_or(0.0, |speed| reduced_mass(scene, contact) * speed / impulse);
            let hit = if contact.is_new && speed.is_some() { 1.0 } else { stopping.min(1.0) };
            let given = -(contact.normal * contact.impulse + contact.friction);
            let push = Push::of_contact(scene, &frame, contact, given / self.last_step);
            // A patch's twist is arbitrary, and matters only to balance the pair's other patches.
            let couple = if contacts.len() > 1 { -contact.couple } else { Vector::ZERO };
            let push = Push { torque: frame.rotation.inverse() * couple / self.last_step, ..push };
            steady += push.force.length() * (1.0 - hit);
            pushes.push(push);
            if hit > 0.0 && settings.impact_impulses != 0 {
                let scale = hit * settings.impact_impulse_factor * self.last_step / IMPACT_DURATION;
                hits.push(Push { force: push.force * scale, torque: push.torque * scale, ..push });
            }
        }
        let wedged = total(&pushes).max(f32::MIN_POSITIVE);
        let sibling = instances.piece_of(other).filter(|other| other.instance == key.instance);
        match sibling
            .and_then(|it| instance.share_over_crack(scene, [key.number, it.number], &pushes))
        {
            Some(shared) => pushes = shared,
            None => unwedge(&mut pushes),
        }
        steady *= total(&pushes) / wedged;
        let span = |time: f64| (time / JOLT_DURATION + 1e-3) as u64;
        let lows = match self.weights.get(&(key, other)) {
            _ if is_steady => [steady; 2],
            Some(&Weight { lows, seen, .. }) if span(seen) == span(now) => {
                [lows[0], lows[1].min(steady)]
            }
            Some(before) => [before.lows[1], steady],
            None => [0.0, steady],
        };
        // A body's own weight counts at once, so that one which bounces along still has some. It
        // acts plumb, whichever way the jolt does.
        let total = total(&pushes).max(f32::MIN_POSITIVE);
        let lasting = lows[0].min(lows[1]).min(total);
        let is_landing = contacts.iter().any(|contact| closing_speed(contact) > LANDING_SPEED);
        let weight = if is_landing { Vector::ZERO } else { own_weight(scene, &contacts[0]) };
        let weight = frame.rotation.inverse() * weight;
        let shortfall = weight.clamp_length_max((weight.length().min(total) - lasting).max(0.0));
        for Push { force, torque, .. } in &mut pushes {
            *torque *= lasting / total;
            *force = *force * (lasting / total) + shortfall * (force.length() / total);
        }
        self.set_weight(key, other, Weight { pushes, lows, seen: now });
        self.add_passing_loads(instances, key, hits);
    }

    pub(super) fn lift_weights_of(&mut self, instances: &mut Instances, body: BodyKey) {
        let beneath = take_paired(&mut self.stacked, body, BodyKey::from_stable_id(0));
        self.unweighed.extend(beneath);
        for key in take_paired(&mut self.bearers, body, first_piece()) {
            self.weights.remove(&(key, body));
            self.review(instances, key);
        }
    }

    fn lift_weights(
        &mut self,
        instances: &mut Instances,
        is_lifted: impl Fn(&Weight, [BodyKey; 2]) -> bool,
    ) {
        let mut relieved = Vec::new();
        self.weights.retain(|&(key, other), weight| {
            let lifts = is_lifted(weight, [instances[key.instance].piece(key.number).body, other]);
            if lifts {
                relieved.push(key);
                self.bearers.remove(&(other, key));
            }
            !lifts
        });
        relieved.into_iter().for_each(|key| self.review(instances, key));
    }

    /// A force that stress feels in the next step. It moves nothing.
    pub fn add_load(
        &mut self,
        instances: &mut Instances,
        scene: &Scene,
        instance: DestructibleKey,
        chunk: u32,
        point: Vector,
        force: Vector,
    ) -> Result {
        let Instance { asset, structure, .. } = &instances[instance];
        if chunk as usize >= asset.chunks.len() {
            return Err(Error::invalid(format!(
                "chunk is {chunk}, but there are {}",
                asset.chunks.len()
            )));
        }
        let Some(listed) = structure.listed(asset, chunk) else { return Ok(()) };
        let key = PieceKey { instance, number: structure.piece_of(listed) };
        let frame = instances.piece(key).frame(scene);
        let (point, force) =
            (frame.inverse_transform_point(point), frame.rotation.inverse() * force);
        let is_cluster = asset.ancestors(listed).any(|above| above == chunk);
        let target = instances[instance].target(key.number);
        let chunk =
            is_cluster.then(|| target.nearest_chunk(point, 1e18)).flatten().unwrap_or(listed);
        self.add_passing_loads(instances, key, vec![Push::at(chunk, point, force)]);
        Ok(())
    }
}
