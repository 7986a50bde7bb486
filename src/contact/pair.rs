//! Two colliders that are near each other, and when their patches must be made again.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use wide::f32x4;

use super::{Encounter, MARGIN, Patch};
use crate::math::{Rotation, Vector, WorldVector};
use crate::prefetch::prefetch;

/// A patch keeps its arms, fixed in the world, until either body has turned this many radians.
/// Arms that follow every step would topple a tall stack.
const MOST_TURN: f32 = 0.0175;
/// It is kept until the two have drifted by this share of the smaller one's radius, or by the margin.
const MOST_DRIFT: f32 = 0.25;

/// Where a body is as a step begins, and how it would move if nothing were in its way.
#[derive(Clone, Copy)]
pub struct Motion {
    pub center: WorldVector,
    pub rotation: Rotation,
    pub travel: Vector,
    pub turn: Vector,
    /// The length of `turn`.
    pub angle: f32,
    /// How far its colliders reach from its centre, where that is known.
    pub reach: f32,
}

impl Motion {
    pub const STATIC: Self = Self::at_rest(WorldVector::ZERO, Rotation::IDENTITY);

    pub const fn at_rest(center: WorldVector, rotation: Rotation) -> Self {
        Self {
            center,
            rotation,
            travel: Vector::ZERO,
            turn: Vector::ZERO,
            angle: 0.0,
            reach: f32::MAX,
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Pair {
    /// Slots. Only the first may be one that the other cannot move.
    pub colliders: [u32; 2],
    pub roots: [u32; 2],
    pub is_static: bool,
    /// Whether the second cannot move the first.
    pub is_one_way: bool,
    /// Whether the solver had its patches when it was last awake. Linked bodies wake together.
    pub is_linked: bool,
    /// Whether its patches were made in this step.
    pub is_fresh: bool,
    /// Whether the two move quickly against each other.
    pub is_lively: bool,
    /// Whether other colliders may lie flush with the first.
    pub has_siblings: bool,
    pub patches: Box<[Patch]>,

    // How the bodies stood when the patches were made.
    apart: WorldVector,
    rotations: [Rotation; 2],
    levers: [f32; 2],
    /// How far they may drift and then travel before anything new can touch.
    leeway: f32,
    most_drift: f32,
    /// If it is not zero, only motion against this direction uses up the leeway.
    parting: Vector,
}

impl Pair {
    pub fn new(colliders: [u32; 2], roots: [u32; 2], is_static: bool, is_one_way: bool) -> Self {
        Self { colliders, roots, is_static, is_one_way, ..Self::default() }
    }

    pub(super) fn without_patches(&self) -> Self {
        Self { patches: Box::default(), ..*self }
    }

    /// Becomes another pair, with these patches.
    pub(super) fn assign(&mut self, other: &Self, patches: &[Patch]) {
        *self = Self { patches: std::mem::take(&mut self.patches), ..*other };
        self.set_patches(patches);
    }

    fn set_patches(&mut self, patches: &[Patch]) {
        match self.patches.len() == patches.len() {
            true => self.patches.copy_from_slice(patches),
            false => self.patches = patches.into(),
        }
    }

    /// Has the next step make the patches again.
    pub fn expire(&mut self) {
        self.leeway = f32::MIN;
    }

    /// A static body's centre counts as the origin.
    pub(super) fn shift(&mut self, shift: WorldVector) {
        if self.is_static {
            self.apart += shift;
            self.patches.iter_mut().for_each(|patch| patch.offset += shift.as_vec3());
        }
    }

    /// Brings the gaps up to date, or returns false if the patches must be made again.
    #[inline(always)]
    pub fn reuse(&mut self, a: &Motion, b: &Motion) -> bool {
        self.is_fresh = false;
        let (shift, travel) = ((b.center - a.center - self.apart).as_vec3(), b.travel - a.travel);
        // Twice the chord between two quaternions is the angle between them, if that is small.
        let chord = |now: Rotation, then: Rotation| {
            (f32x4::from(now.to_array()) - f32x4::from(then.to_array())) * 2.0
        };
        let [shift_lanes, travel_lanes] =
            [shift, travel].map(|it| it.extend(0.0).to_array().into());
        let [x, y, z, w] = f32x4::transpose([
            chord(a.rotation, self.rotations[0]),
            chord(b.rotation, self.rotations[1]),
            shift_lanes,
            travel_lanes,
        ]);
        let [angle_a, angle_b, distance, length] =
            ((x * x + y * y) + (z * z + w * w)).sqrt().to_array();
        let [lever_a, lever_b] = self.levers;
        let (nearer, closing) = match self.patches.is_empty() && self.parting != Vector::ZERO {
            true => (-self.parting.dot(shift), -self.parting.dot(travel)),
            false => (distance, length),
        };
        let drift = nearer + angle_a * lever_a + angle_b * lever_b;
        let closing = if closing > 0.0 { closing } else { 0.0 };
        let ahead = closing + a.angle * lever_a + b.angle * lever_b;
        let is_clear = drift + ahead < self.leeway;
        self.is_lively = ahead > MARGIN / 3.0;
        if !is_clear || self.patches.is_empty() {
            return is_clear;
        }
        if (drift > self.most_drift) | (angle_a > MOST_TURN) | (angle_b > MOST_TURN) {
            return false;
        }
        let turned = |now: Rotation, then: Rotation| (now * then.conjugate()).xyz() * 2.0;
        let turn_b = turned(b.rotation, self.rotations[1]);
        let turn_a =
            if self.is_static { Vector::ZERO } else { turned(a.rotation, self.rotations[0]) };
        for patch in &mut self.patches {
            patch.cap = f32::MAX;
            patch.tilt = patch.normal.cross(turn_b - turn_a);
            patch.lift = patch.normal.dot(shift - turn_a.cross(patch.offset));
        }
        true
    }

    /// Spares a pair that does not touch its `collide`, if the balls around its bodies stay apart.
    #[inline]
    pub fn passes_by(&mut self, a: &Motion, b: &Motion) -> bool {
        if self.is_static || !self.patches.is_empty() {
            return false;
        }
        let apart = b.center - a.center;
        let (parting, distance) = apart.as_vec3().normalize_and_length();
        let (gap, closing) = (distance - a.reach - b.reach, parting.dot(a.travel - b.travel));
        if gap <= MARGIN + 2.0 * closing.max(0.0) {
            return false;
        }
        (self.apart, self.parting, self.levers) = (apart, parting, [0.0; 2]);
        (self.leeway, self.is_fresh) = (gap - MARGIN / 4.0, true);
        true
    }

    #[inline(always)]
    pub fn prefetch_patches(&self) {
        prefetch(self.patches.as_ptr().cast(), 1);
    }

    /// Makes the patches again. They start with the forces of the old ones.
    pub fn collide(&mut self, encounter: &Encounter) {
        let mut patches = SmallVec::new();
        let outcome = encounter.collide(&self.patches, self.parting, &mut patches);
        for old in &self.patches {
            let likeness = |new: &Patch| new.normal.dot(old.normal);
            let heirs = patches.iter_mut().filter(|new| likeness(new) > 0.9);
            if let Some(heir) = heirs.max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
                heir.inherit(old);
            }
        }
        self.set_patches(&patches);
        let [a, b] = [&encounter.sides[0].motion, &encounter.sides[1].motion];
        (self.apart, self.rotations) = (b.center - a.center, [a.rotation, b.rotation]);
        (self.levers, self.parting) = (outcome.levers, outcome.parting);
        self.most_drift = (MOST_DRIFT * outcome.size).min(MARGIN);
        self.leeway = match patches.is_empty() {
            true => outcome.clearance - MARGIN / 4.0,
            false if outcome.is_swept => 0.0,
            false => MARGIN,
        };
        self.is_fresh = true;
    }

    /// The least gap at any point, now or at the end of the step.
    pub fn least_gap(&self, a: &Motion, b: &Motion) -> f32 {
        let points =
            self.patches.iter().flat_map(|patch| patch.points().iter().map(move |at| (patch, at)));
        points.fold(f32::MAX, |least, (patch, point)| {
            least.min(patch.gap(point)).min(patch.gap_after(point, a, b))
        })
    }
}
