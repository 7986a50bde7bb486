//! Where two convex pieces touch, or will touch within the step.

use super::MARGIN;
use super::axis::{Axis, separate, separate_any};
use super::clip::{Points, clip};
use super::flat_spot::flat_spot;
use super::guess::{Guess, guess};
use super::patch::Point;
use super::piece::Piece;
use super::sat::SHALLOW;
use crate::math::Vector;

/// A sweep stops this many metres short, and has arrived within twice that.
const SHORT: f32 = 5e-4;
/// With less travel across the normal than this, in metres, the nearest features stay the same.
const SIDEWAYS: f32 = 0.005;
const MOST_ADVANCES: usize = 12;
/// A guessed face stands if no other axis could show this many metres more room.
const NEARLY_BEST: f32 = 0.002;

/// How the second piece moves in this step, as the first sees it.
#[derive(Clone, Copy)]
pub struct Approach {
    pub travel: Vector,
    /// The most that turning moves any point, in metres.
    pub turning: f32,
    /// The least radius at which the first piece, if it is curved, gets a flat spot.
    pub planet_radius: f32,
    /// The centre of the second's body, under which that spot is best put.
    pub center: Vector,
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

    /// How far round a shape to search. That is more than is needed, so that the next few steps can
    /// skip the pair.
    #[inline]
    pub fn reach(&self) -> f32 {
        1.5 * MARGIN + self.turning
    }

    /// Whether other features may be the nearest by the time that a gap has closed. `time` is the
    /// share of the travel that has been made.
    #[inline]
    fn needs_sweep(&self, &Axis { normal, gap, .. }: &Axis, time: f32) -> bool {
        let closing = -normal.dot(self.travel);
        gap >= 2.0 * SHORT
            && gap <= closing * (1.0 - time)
            && (self.travel + normal * closing).length_squared() > SIDEWAYS * SIDEWAYS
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

    /// Unless it has that point already.
    #[inline]
    pub fn add(&mut self, point: Point) {
        if self.points.iter().all(|known| known.arm.distance_squared(point.arm) > 1e-8) {
            self.points.push(point);
        }
    }

    pub fn least_gap(&self) -> f32 {
        self.points
            .iter()
            .fold(f32::MAX, |least, point| if point.gap < least { point.gap } else { least })
    }

    /// Also gives the axis between the two as they stand now. `last` is the one before, or zero.
    ///
    /// A fast piece is swept to where it would land, and gets the contact that it would have there.
    /// The plane between the two as they stand now would also stop what is going to miss.
    #[inline]
    pub fn between(
        a: &Piece,
        b: &Piece,
        last: Vector,
        approach: &Approach,
    ) -> (Option<Self>, Axis) {
        let guess = guess(a, b, last, approach);
        match guess {
            Guess::Exact(axis) if axis.is_clear(approach) => (None, axis),
            Guess::Face(axis) if axis.gap > -SHALLOW && !approach.needs_sweep(&axis, 0.0) => {
                let (points, is_on_face) = clip(a, b, &axis, approach.margin(axis.normal));
                let found = Self { normal: axis.normal, points, advance: Vector::ZERO, is_on_face };
                match found.least_gap() <= axis.gap + NEARLY_BEST {
                    true => (Some(found), axis),
                    false => Self::swept(a, b, &guess, approach),
                }
            }
            _ => Self::swept(a, b, &guess, approach),
        }
    }

    fn swept(a: &Piece, b: &Piece, first: &Guess, approach: &Approach) -> (Option<Self>, Axis) {
        let travel = approach.travel;
        let mut axis = separate(a, b, first, approach);
        let (standing, mut time, mut moved) = (axis, 0.0, *b);
        for _ in 0..MOST_ADVANCES {
            if !approach.needs_sweep(&axis, time) {
                break;
            }
            time += (axis.gap - SHORT) / -axis.normal.dot(travel);
            moved = b.shifted(travel * time);
            axis = separate(a, &moved, &guess(a, &moved, axis.normal, approach), approach);
        }
        let advance = travel * time;
        let margin = approach.margin(axis.normal) + axis.normal.dot(advance);
        let has_passed = time > 0.0 && axis.normal.dot(travel) > 0.0;
        if axis.gap > margin || has_passed {
            return (None, standing);
        }
        if let Some((normal, points)) =
            flat_spot(a, &moved, &axis, approach.planet_radius, approach.center + advance)
        {
            return (Some(Self::new(normal, points, advance, false)), standing);
        }
        let (mut points, mut is_on_face) = clip(a, &moved, &axis, margin);
        // They overlap beside the two faces that were clipped.
        if points.is_empty() && axis.gap < 0.0 {
            axis = separate_any(a, &moved);
            (points, is_on_face) = clip(a, &moved, &axis, margin);
        }
        let found =
            (!points.is_empty()).then(|| Self::new(axis.normal, points, advance, is_on_face));
        (found, standing)
    }
}
