//! The convex hull of the points that matter most.

use crate::fracture::cut::geometry::{Blade, Bounds, Face, Point, facing, sides};

/// Points are rounded to this many steps across. Products of three then fit in a double, so which
/// side of a triangle a point lies on is known exactly.
const STEPS: f64 = 65_536.0;

pub struct Hull {
    sides: Vec<Side>,
    /// What the sides' whole-number coordinates are measured from, and in.
    origin: Point,
    step: f64,
}

#[derive(Clone, Copy)]
struct Side {
    corners: [u32; 3],
    /// Twice its area, along its normal.
    facing: Point,
    offset: f64,
    inverse_length: f64,
}

impl Side {
    fn new(points: &[Point], corners @ [a, b, c]: [u32; 3]) -> Self {
        let facing = facing([points[a as usize], points[b as usize], points[c as usize]]);
        Self {
            corners,
            facing,
            offset: facing.dot(points[a as usize]),
            inverse_length: facing.length_recip(),
        }
    }

    #[inline]
    fn height(&self, point: Point) -> f64 {
        (self.facing.dot(point) - self.offset) * self.inverse_length
    }
}

impl Hull {
    /// Adds the farthest point again and again, until `most` are in or none is over `tolerance`
    /// away. So it lies within the true hull. Flat points give no sides.
    pub fn new(points: &[Point], most: usize, tolerance: f64) -> Self {
        let bounds = Bounds::of(points.iter().copied());
        let (origin, step) = (bounds.low, bounds.size() / STEPS);
        let round = |&point: &Point| ((point - origin) * step.recip() + 0.5).as_ivec3().as_dvec3();
        let points: Vec<Point> = points.iter().map(round).collect();
        Self { sides: wrap(&points, most, (tolerance / step).max(2.0)), origin, step }
    }

    pub fn volume(&self) -> f64 {
        self.sides.iter().map(|side| side.offset).sum::<f64>() / 6.0
            * self.step
            * self.step
            * self.step
    }

    /// Places among the points that were given.
    pub fn corners(&self) -> Vec<u32> {
        let mut corners: Vec<u32> = self.sides.iter().flat_map(|side| side.corners).collect();
        corners.sort_unstable();
        corners.dedup();
        corners
    }

    /// The planes of its sides, the largest first.
    pub fn blades(&self) -> Vec<Blade> {
        let mut sides = self.sides.clone();
        sides.sort_by(|a, b| a.inverse_length.total_cmp(&b.inverse_length));
        let blade = |side: Side| {
            let normal = side.facing * side.inverse_length;
            let offset = side.offset * side.inverse_length * self.step + normal.dot(self.origin);
            Blade { normal, offset, face: Face::scrap(0) }
        };
        sides.into_iter().map(blade).collect()
    }
}

fn wrap(points: &[Point], most: usize, tolerance: f64) -> Vec<Side> {
    let Some([a, b, c, d]) = simplex(points) else { return Vec::new() };
    let mut hull = Vec::with_capacity(2 * most);
    hull.extend(
        [[a, c, b], [a, b, d], [b, c, d], [c, a, d]].map(|corners| Side::new(points, corners)),
    );
    // Each point that is still outside, with a side that it is above and how far.
    let assign = |point: u32, sides: &[Side]| {
        let mut best = (point, [0; 3], f64::MIN);
        for side in sides {
            let height = side.height(points[point as usize]);
            if height > best.2 {
                best = (point, side.corners, height);
            }
        }
        best
    };
    let mut outside: Vec<_> = (0..points.len() as u32).map(|point| assign(point, &hull)).collect();
    let (mut horizon, mut buried) = (Vec::<[u32; 2]>::new(), Vec::new());
    for _ in 4..most {
        outside.retain(|entry| entry.2 > tolerance);
        let Some(&(apex, ..)) = outside.iter().max_by(|a, b| a.2.total_cmp(&b.2)) else { break };
        buried.clear();
        hull.retain(|side| {
            let is_seen = side.height(points[apex as usize]) > 0.0;
            if is_seen {
                buried.push(side.corners);
            }
            !is_seen
        });
        for [from, to] in buried.iter().copied().flat_map(sides) {
            match horizon.iter().position(|&edge| edge == [to, from]) {
                Some(twin) => _ = horizon.swap_remove(twin),
                None => horizon.push([from, to]),
            }
        }
        let first = hull.len();
        hull.extend(horizon.drain(..).map(|[from, to]| Side::new(points, [from, to, apex])));
        for entry in outside.iter_mut().filter(|entry| buried.contains(&entry.1)) {
            *entry = assign(entry.0, &hull[first..]);
        }
    }
    hull
}

/// Four points far apart, with the last above the first three.
fn simplex(points: &[Point]) -> Option<[u32; 4]> {
    fn farthest(points: &[Point], distance: impl Fn(Point) -> f64) -> (u32, Point) {
        let further =
            |best: (f64, u32), next: (f64, u32)| if next.0 > best.0 { next } else { best };
        let (_, index) =
            points.iter().map(|&point| distance(point)).zip(0..).fold((-1.0, 0), further);
        (index, points[index as usize])
    }
    let first = *points.first()?;
    let (a, from) = farthest(points, |point| point.distance_squared(first));
    let (b, to) = farthest(points, |point| point.distance_squared(from));
    let (c, third) = farthest(points, |point| facing([from, to, point]).length_squared());
    let normal = facing([from, to, third]);
    let (d, top) = farthest(points, |point| normal.dot(point - from).abs());
    let height = normal.dot(top - from);
    (height != 0.0).then_some(if height > 0.0 { [a, b, c, d] } else { [a, c, b, d] })
}
