//! Where a joint stands on each of its axes.

use wide::f32x4;

use crate::lanes::{Lanes, Rotations, Vectors, atan2};
use crate::math::{Rotation, Vector};
use crate::types::*;

/// The second frame of a joint, in the first.
#[derive(Clone, Copy)]
pub struct Stance<F> {
    pub offset: Vectors<F>,
    pub turn: Rotations<F>,
}

/// An axis's value, for one joint.
pub fn measure(offset: Vector, turn: Rotation, axis: JointAxis) -> f32 {
    let stance = Stance { offset: Vectors::splat(offset), turn: Rotations::from_fn(|_| turn) };
    let value: f32x4 = stance.measure(axis).0;
    value.as_array()[0]
}

#[inline(always)]
pub fn length_and_direction<F: Lanes>(vector: Vectors<F>) -> (F, Vectors<F>) {
    let length = vector.length();
    let direction = vector * (F::splat(1.0) / length);
    (length, Vectors::select(length.above(F::splat(1e-12)), direction, Vectors::splat(Vector::Y)))
}

impl<F: Lanes> Stance<F> {
    /// An axis's value, and the direction in the first frame along or about which it grows.
    #[inline(always)]
    pub fn measure(&self, axis: JointAxis) -> (F, Vectors<F>) {
        let (zero, two, mut offset) = (F::zero(), F::splat(2.0), self.offset);
        match axis {
            JOINT_AXIS_SWING => {
                let tip = self.turn.axes().0[0];
                let (sine, about) =
                    length_and_direction(Vectors { x: zero, y: tip.z.negated(), z: tip.y });
                (atan2(sine, tip.x), about)
            }
            JOINT_AXIS_ANGLE => {
                let turn = self.turn.shortest();
                let (sine, about) = length_and_direction(turn.part);
                (two * atan2(sine, turn.w), about)
            }
            JOINT_AXIS_DISTANCE => length_and_direction(offset),
            JOINT_AXIS_RADIUS => length_and_direction(Vectors { x: zero, ..offset }),
            JOINT_AXIS_TURN_X.. => {
                let Rotations { part, w } = self.turn.shortest();
                let unit = Vectors::splat(Vector::AXES[(axis - JOINT_AXIS_TURN_X) as usize]);
                // For a twist this lies midway between the two X axes, so that it holds in a wide cone.
                let own = part.dot(unit);
                let scale = F::splat(1.0) / (w * w + own * own).max(F::splat(1e-2));
                (two * atan2(own, w), (unit * (w * w) + part.cross(unit) * w + part * own) * scale)
            }
            _ => (*offset.part(axis as usize), Vectors::splat(Vector::AXES[axis as usize])),
        }
    }
}
