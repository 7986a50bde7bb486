//! Pushing particles out of shapes, without changing the length of their bones.

use wide::f32x4;

use super::lanes::{LANES, TINY, Vectors, all, mask, root};
use super::layout::Packet;
use super::obstacle::{Form, Obstacle, Placed};
use crate::math::Vector;
use crate::types::bones::HullPlane;

/// In metres. Anything shallower is rounding.
pub const SLOP: f32 = 2e-5;
/// Rounds of pushing, for a particle that one shape pushes into another.
const ROUNDS: usize = 3;

/// Given a ball's start, end and radius, says where it ends instead and what way the surface faces.
pub type Sweep<'a> = &'a dyn Fn(Vector, Vector, f32) -> Option<(Vector, Vector)>;

/// The shapes at one moment, the rig's own first.
#[derive(Clone, Default)]
pub struct Shapes {
    pub placed: Vec<Placed>,
    /// The lowest and highest corners of their boxes, in fours.
    bounds: Vec<[Vectors; 2]>,
}

impl Shapes {
    #[inline(always)]
    pub fn place(&mut self, shapes: impl Iterator<Item = Placed>) {
        self.placed.clear();
        shapes.for_each(
            #[inline(always)]
            |shape| self.placed.push(shape),
        );
        self.bounds.clear();
        let nowhere = [Vectors::splat(Vector::MAX), Vectors::splat(Vector::MIN)];
        self.bounds.resize(self.placed.len().div_ceil(LANES), nowhere);
        for (at, shape) in self.placed.iter().enumerate() {
            let ([low, high], [mins, maxs]) = (&mut self.bounds[at / LANES], shape.corners());
            low.set_lane(at % LANES, mins);
            high.set_lane(at % LANES, maxs);
        }
    }

    /// Visits the shapes whose boxes touch the box around four boxes.
    #[inline(always)]
    pub fn each_near(&self, low: Vectors, high: Vectors, mut visit: impl FnMut(usize, &Placed)) {
        // After a transpose, one operation finds the least of x, y and z at once.
        let spread = |corner: Vectors, pick: fn(f32x4, f32x4) -> f32x4| {
            let [a, b, c, d] = f32x4::transpose([corner.x, corner.y, corner.z, corner.z]);
            let [x, y, z, _] = pick(pick(a, b), pick(c, d)).to_array();
            Vectors::splat(Vector::new(x, y, z))
        };
        let (low, high) = (spread(low, f32x4::fast_min), spread(high, f32x4::fast_max));
        for (four, [mins, maxs]) in self.bounds.iter().enumerate() {
            let touch = mins.zip(high, |a, b| a.simd_le(b));
            let touch = touch.zip(low.zip(*maxs, |a, b| a.simd_le(b)), |a, b| a & b);
            let mut lanes = (touch.x & touch.y & touch.z).to_bitmask();
            while lanes != 0 {
                let at = four * LANES + lanes.trailing_zeros() as usize;
                if let Some(shape) = self.placed.get(at) {
                    visit(at, shape);
                }
                lanes &= lanes - 1;
            }
        }
    }
}

/// All that particles meet at one moment.
pub struct Surroundings<'a> {
    pub shapes: &'a Shapes,
    /// The rig's own shapes at the last substep.
    pub earlier: &'a [Placed],
    pub planes: &'a [HullPlane],
    /// Its start is where the particle was at the last substep, in that substep's frame.
    pub sweep: Option<Sweep<'a>>,
}

/// Four bones, whose ends are being moved.
pub struct Bones {
    pub parent: Vectors,
    pub end: Vectors,
    pub length: f32x4,
    /// Where the ends were at the last substep.
    pub earlier: Vectors,
    /// Of the last surface touched, or zero.
    pub normal: Vectors,
}

impl Surroundings<'_> {
    #[inline(always)]
    pub fn resolve(&self, packet: &Packet, bones: &mut Bones) {
        let mut free = packet.swings & bones.length.simd_gt(all(TINY));
        for round in 0..ROUNDS {
            let mut touched = self.push(packet, bones, free, round == 0);
            if let Some(sweep) = self.sweep {
                touched |= bones.sweep(sweep, packet.radius, free);
            }
            if !touched.any() || round + 1 == ROUNDS {
                return;
            }
            bones.slide(touched);
            free = touched;
        }
    }

    #[inline(always)]
    fn push(&self, packet: &Packet, bones: &mut Bones, free: f32x4, is_first: bool) -> f32x4 {
        let (radius, mut touched) = (packet.radius, f32x4::ZERO);
        // The box is only around those that can move.
        let reach = free.select(radius, all(-1e20));
        let (low, high) = (bones.end.map(|it| it - reach), bones.end.map(|it| it + reach));
        self.shapes.each_near(
            low,
            high,
            #[inline(always)]
            |at, shape| {
                // A shape that is fading in gives its share once.
                if shape.weight < 1.0 && !is_first {
                    return;
                }
                let Some(mut way) = shape.depth(bones.end, radius, self.planes, SLOP) else {
                    return;
                };
                let mut hit = free & way.0.simd_gt(all(SLOP));
                if let Some(groups) = shape.groups {
                    hit &= mask(|lane| packet.groups[lane] & groups != 0);
                }
                if let Some(earlier) = self.earlier.get(at)
                    && (hit & way.0.simd_gt(radius)).any()
                {
                    way = keep_side(shape, earlier, bones, radius, way);
                }
                bones.end += way.1 * (hit & (way.0 * all(shape.weight)));
                bones.normal = way.1.or(bones.normal, hit);
                touched |= hit;
            },
        );
        touched
    }
}

/// A particle that the middle of a limb has overtaken goes back to the side that it was on.
fn keep_side(
    shape: &Placed,
    earlier: &Placed,
    bones: &Bones,
    radius: f32x4,
    (depth, normal): (f32x4, Vectors),
) -> (f32x4, Vectors) {
    if !matches!(shape.form, Form::Round { inside: false, .. }) {
        return (depth, normal);
    }
    let (side, _) = earlier.away_from_core(bones.earlier - Vectors::splat(earlier.centre));
    let side = side.direction_or(|| normal);
    let (away, girth) = shape.away_from_core(bones.end - Vectors::splat(shape.centre));
    let has_crossed = side.dot(normal).simd_lt(all(0.5));
    (has_crossed.select(girth + radius - away.dot(side), depth), side.or(normal, has_crossed))
}

impl Bones {
    /// Restores the length within the plane that touches the shape, which keeps the end outside.
    #[inline(always)]
    fn slide(&mut self, touched: f32x4) {
        let bone = self.end - self.parent;
        let height = bone.dot(self.normal);
        let along = (bone - self.normal * height).direction_or(|| self.normal.perpendicular());
        let room = root(self.length * self.length - height * height);
        self.end = (self.parent + self.normal * height + along * room).or(self.end, touched);
    }

    fn sweep(&mut self, sweep: Sweep, radius: f32x4, free: f32x4) -> f32x4 {
        let mut touched = [false; LANES];
        for lane in (0..LANES).filter(|lane| free.to_bitmask() >> lane & 1 == 1) {
            let (from, to) = (self.earlier.lane(lane), self.end.lane(lane));
            if let Some((end, normal)) = sweep(from, to, radius.as_array()[lane]) {
                self.end.set_lane(lane, end);
                self.normal.set_lane(lane, normal);
                touched[lane] = true;
            }
        }
        mask(|lane| touched[lane])
    }
}

/// Moves balls out of the obstacles, where those end the frame.
pub fn push_out(
    obstacles: impl Iterator<Item = Obstacle> + Clone,
    planes: &[HullPlane],
    centres: &mut [Vector; LANES],
    radii: [f32; LANES],
) {
    let mut balls = Vectors::each(|lane| centres[lane]);
    for round in 0..ROUNDS {
        let mut has_moved = false;
        for obstacle in obstacles.clone().filter(|it| round == 0 || it.weight == 1.0) {
            let shape = Placed::new(obstacle.form, &obstacle.to, obstacle.weight, None);
            if let Some((depth, way)) = shape.depth(balls, radii.into(), planes, SLOP) {
                balls += way * (depth.simd_gt(all(SLOP)) & (depth * all(shape.weight)));
                has_moved = true;
            }
        }
        if !has_moved {
            break;
        }
    }
    *centres = std::array::from_fn(|lane| balls.lane(lane));
}
