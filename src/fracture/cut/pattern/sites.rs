//! Voronoi patterns: where their sites go, and the cells that those make.

use std::f64::consts::TAU;

use super::{Cell, Cuts, Scatter};
use crate::fracture::cut::geometry::{Bounds, Point};
use crate::fracture::{Convex, voronoi::diagram};
use crate::math::Random;

/// Distances along `squash` count for less, by its squared length, so cells grow long that way.
pub fn voronoi(bounds: &Bounds, sites: &[Point], squash: Point, cuts: &mut Cuts) -> Vec<Cell> {
    let flatten = |vector: Point| vector - squash * squash.dot(vector);
    let restore =
        |vector: Point| vector + squash * squash.dot(vector) / (1.0 - squash.length_squared());
    let centre = bounds.centre();
    let sites: Vec<Point> = sites.iter().map(|&site| flatten(site - centre)).collect();
    let room =
        Bounds::of(bounds.grown(0.01 * bounds.size()).corners().map(|at| flatten(at - centre)));
    let rounded: Vec<_> = sites.iter().map(|site| site.as_vec3()).collect();
    let mut diagram = diagram(&Convex::cuboid(&room.aabb(), 0), &rounded, 0);

    let outline =
        |cell: &Convex| Bounds::of(cell.vertices.iter().map(|v| restore(v.as_dvec3()) + centre));
    let mut cells: Vec<_> = diagram
        .cells
        .iter()
        .map(|cell| Cell { blades: Vec::with_capacity(16), bounds: outline(cell) })
        .collect();
    // The largest faces cut away the most, and leave the least to do.
    diagram.bonds.sort_by(|a, b| b.section.area.total_cmp(&a.section.area));
    for bond in diagram.bonds {
        let [a, b] = bond.chunks.map(|site| site as usize);
        let middle = restore(sites[a].midpoint(sites[b])) + centre;
        let blade = cuts.add(middle, flatten(sites[b] - sites[a]).normalize());
        cells[a].blades.push(blade);
        cells[b].blades.push(blade.opposite());
    }
    // A cell with no neighbour is everything, or else it is too small to have a face.
    let has_faces = cells.iter().any(|cell| !cell.blades.is_empty());
    cells.retain(
        |cell| if has_faces { !cell.blades.is_empty() } else { cell.bounds.contains(centre) },
    );
    cells.truncate(if has_faces { usize::MAX } else { 1 });
    cells
}

/// Sites that crowd within about `radius` of the foci, with a fifth spread evenly.
pub fn near(
    scatter: &Scatter,
    foci: &[Point],
    radius: f64,
    count: usize,
    random: &mut Random,
) -> Vec<Point> {
    let pool: Vec<Point> = (0..12 * count).map(|_| scatter.point(random)).collect();
    let (even, pool) = pool.split_at(count / 5);
    // Drawing by weight without replacement: the least of exponential numbers over the weights.
    let draw = |(point, place): (&Point, usize)| {
        let distances = foci.iter().map(|focus| focus.distance_squared(*point));
        let rarity = 1.0 + distances.fold(f64::MAX, f64::min) / (radius * radius);
        ((libm::log(1.0 - f64::from(random.unit())).abs() * rarity * rarity).to_bits(), place)
    };
    let mut drawn: Vec<_> = pool.iter().zip(0..).map(draw).collect();
    let (least, ..) = drawn.select_nth_unstable(count - even.len());
    least.sort_unstable();
    even.iter().copied().chain(least.iter().map(|&(_, place)| pool[place])).collect()
}

/// Sites on spokes, in rings that widen outward as the cracks of glass do.
pub fn radial(
    bounds: &Bounds,
    hub: Point,
    normal: Point,
    count: usize,
    jitter: f64,
    random: &mut Random,
) -> Vec<Point> {
    let (u, v) = normal.any_orthonormal_pair();
    let flat = |point: Point| Point::new(point.dot(u), point.dot(v), 0.0);
    let pane = Bounds::of(bounds.corners().map(flat));
    let hub = flat(hub).clamp(pane.low, pane.high);
    let reach = pane.corners().map(|corner| corner.distance(hub)).into_iter().fold(0.0, f64::max);
    let mut wobble = || f64::from(random.between(-0.5, 0.5)) * jitter;

    // Whole rings do not fit in the pane, so they are drawn closer until enough sites do.
    let mut planned = count;
    loop {
        let spokes = (2 * planned).isqrt().max(3);
        let rings = planned.div_ceil(spokes);
        let angles: Vec<f64> =
            (0..spokes).map(|i| (i as f64 + 0.4 + wobble()) * TAU / spokes as f64).collect();
        let mut sites = Vec::new();
        for (ring, angle) in (0..rings).flat_map(|ring| angles.iter().map(move |&a| (ring, a))) {
            let share = (ring as f64 + 1.0 + 0.5 * wobble()) / (rings as f64 + 0.5);
            let (sine, cosine) = libm::sincos(angle);
            sites.push(hub + Point::new(cosine, sine, 0.0) * reach * share * share * 0.8);
        }
        sites.retain(|&site| pane.contains(site));
        if sites.len() >= count || planned > 16 * count {
            let depth = normal * normal.dot(bounds.centre());
            return sites
                .into_iter()
                .take(count)
                .map(|site| u * site.x + v * site.y + depth)
                .collect();
        }
        planned += planned / 8 + 1;
    }
}
