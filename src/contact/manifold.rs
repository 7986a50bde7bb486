//! Where two convex pieces touch, or will touch within the step.

use super::MARGIN;
use super::axis::{Axis, separate};
use super::clip::{Points, clip};
use super::flat_spot::flat_spot;
use super::piece::Piece;
use crate::math::Vector;

/// A sweep stops this many metres short, and has arrived within twice that.
const SHORT: f32 = 5e-4;
/// With less travel across the normal than this, in metres, the nearest features stay the same.
const SIDEWAYS: f32 = 0.005;
const MOST_ADVANCES: usize = 12;

/// How the second piece moves in this step, as the first sees it.
#[derive(Clone, Copy)]
pub struct Approach {
    pub travel: Vector,
    /// The most that turning moves any point, in metres.
    pub turning: f32,
    /// The least radius at which the first piece, if it is curved, gets a flat spot.
    pub planet_radius: f32,
}

pub struct Manifold {
    pub normal: Vector,
    /// As the step begins.
    pub points: Points,
    /// How far the second piece has come when they meet.
    pub advance: Vector,
    pub is_on_face: bool,
}

impl Approach {
    /// No point that is farther than this along a normal can come near in the step.
    #[inline]
    pub fn margin(&self, normal: Vector) -> f32 {
        MARGIN + self.turning + (-normal.dot(self.travel)).max(0.0)
    }
}

impl Manifold {
    /// From points that were found after the second piece had advanced.
    pub fn new(normal: Vector, mut points: Points, advance: Vector, is_on_face: bool) -> Self {
        for point in &mut points {
            point.arm -= advance;
            point.gap -= normal.dot(advance);
        }
        Self { normal, points, advance, is_on_face }
    }

    pub fn least_gap(&self) -> f32 {
        self.points
            .iter()
            .fold(f32::MAX, |least, point| if point.gap < least { point.gap } else { least })
    }

    /// Also gives the axis between the two as they stand now.
    ///
    /// A fast piece is swept to where it would land, and gets the contact that it would have there.
    /// The plane between the two as they stand now would also stop what is going to miss.
    pub fn between(a: &Piece, b: &Piece, approach: &Approach) -> (Option<Self>, Axis) {
        let travel = approach.travel;
        let mut axis = separate(a, b, approach);
        let (standing, mut time, mut moved) = (axis, 0.0, *b);
        for _ in 0..MOST_ADVANCES {
            let Axis { normal, gap, .. } = axis;
            let closing = -normal.dot(travel);
            let sideways = (travel + normal * closing).length_squared() > SIDEWAYS * SIDEWAYS;
            if gap < 2.0 * SHORT || gap > closing * (1.0 - time) || !sideways {
                break;
            }
            time += (gap - SHORT) / closing;
            moved = b.shifted(travel * time);
            axis = separate(a, &moved, approach);
        }
        let advance = travel * time;
        let margin = approach.margin(axis.normal) + axis.normal.dot(advance);
        let has_passed = time > 0.0 && axis.normal.dot(travel) > 0.0;
        if axis.gap > margin || has_passed {
            return (None, standing);
        }
        if let Some((normal, points)) = flat_spot(a, &moved, &axis, approach.planet_radius) {
            return (Some(Self::new(normal, points, advance, false)), standing);
        }
        let (points, is_on_face) = clip(a, &moved, &axis, margin);
        let found =
            (!points.is_empty()).then(|| Self::new(axis.normal, points, advance, is_on_face));
        (found, standing)
    }
}
