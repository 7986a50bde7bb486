//! Turns particles back into the poses of bones.

use wide::f32x4;

use super::lanes::{LANES, Vectors, all};
use super::layout::Layout;
use super::step::Targets;
use crate::math::{Rotation, Vector};
use crate::types::NO_INDEX;
use crate::types::bones::RigBonePose;

#[derive(Clone, Default)]
pub struct Results {
    pub points: Vec<Vectors>,
    /// By slot, after the anchors: the turn from its bone's animated direction to its own.
    swings: Vec<[f32x4; LANES]>,
    /// By bone: where it is, and its turn from the animation.
    moved: Vec<(Vector, Rotation)>,
}

impl Results {
    pub fn are_finite(&self) -> bool {
        let sum = self.points.iter().fold(f32x4::ZERO, |sum, &four| sum + four.dot(four));
        sum.simd_lt(all(1e30)).all()
    }

    #[inline(always)]
    pub fn find_swings(&mut self, layout: &Layout, targets: &Targets) {
        let ends = layout.packets.iter().zip(&self.points[layout.anchor_packets..]);
        self.swings.resize(layout.packets.len(), Default::default());
        for ((swing, &(_, animated)), (packet, &end)) in
            self.swings.iter_mut().zip(&targets.bones).zip(ends)
        {
            let bone = end - Vectors::gather(&self.points, &packet.parents);
            // Mirroring in the direction and then in the bisector is the shortest turn.
            let sum = bone.direction_or(|| animated) + animated;
            let is_reversed = sum.dot(sum).simd_lt(all(1e-8));
            let halfway =
                sum.map(|part| !is_reversed & part).direction_or(|| animated.perpendicular());
            let axis = animated.cross(halfway);
            *swing = f32x4::transpose([axis.x, axis.y, axis.z, animated.dot(halfway)]);
        }
    }

    #[inline(always)]
    pub fn read(
        &mut self,
        layout: &Layout,
        poses: &[RigBonePose],
        mut put: impl FnMut(usize, RigBonePose),
    ) {
        self.moved.resize(poses.len(), Default::default());
        let (swings, first) = (self.swings.as_flattened(), layout.anchor_packets * LANES);
        for (bone, (readout, pose)) in layout.readouts.iter().zip(poses).enumerate() {
            let carrier = readout.carrier as usize;
            let position = match (readout.slot, self.moved.get(carrier)) {
                (NO_INDEX, None) => pose.position.into(),
                (NO_INDEX, Some(&(origin, turn))) => {
                    let offset =
                        Vector::from(pose.position) - Vector::from(poses[carrier].position);
                    origin + turn * offset
                }
                (slot, _) => Vectors::at(&self.points, slot),
            };
            let turn = match readout.aim {
                NO_INDEX => self.moved.get(carrier).map_or(Rotation::IDENTITY, |it| it.1),
                aim => Rotation::from_array(swings[aim as usize - first].to_array()),
            };
            self.moved[bone] = (position, turn);
            let rotation = product(turn, pose.rotation.into()).into();
            put(bone, RigBonePose { position: position.into(), rotation });
        }
    }
}

/// The same as `first * second`, which the deterministic maths library does one number at a time.
#[inline(always)]
fn product(first: Rotation, second: Rotation) -> Rotation {
    let [x, y, z, w] = second.to_array();
    let term = |factor: f32, parts: [f32; 4], signs: [f32; 4]| {
        all(factor) * (f32x4::from(parts) ^ f32x4::from(signs))
    };
    let sum = (all(first.w) * f32x4::from([x, y, z, w])
        + term(first.x, [w, z, y, x], [0.0, -0.0, 0.0, -0.0]))
        + (term(first.y, [z, w, x, y], [0.0, 0.0, -0.0, -0.0])
            + term(first.z, [y, x, w, z], [-0.0, 0.0, 0.0, -0.0]));
    Rotation::from_array(sum.to_array())
}
