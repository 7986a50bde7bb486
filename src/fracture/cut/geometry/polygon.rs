//! From edges to loops, and from loops to triangles.

use manifold_rust::linalg::Vec2;
use manifold_rust::types::PolyVert;

use super::Point;

type Ring = smallvec::SmallVec<[u32; 16]>;

/// Twice the area inside closed edges, along its normal.
pub fn area_vector(points: &[Point], mut edges: impl Iterator<Item = [u32; 2]>) -> Point {
    let Some([apex, _]) = edges.next() else { return Point::ZERO };
    let arm = |end: u32| points[end as usize] - points[apex as usize];
    edges.map(|[from, to]| arm(from).cross(arm(to))).sum()
}

/// Chains closed edges into loops, none of which passes a point twice.
pub fn loops(mut edges: Vec<[u32; 2]>) -> Vec<Vec<u32>> {
    edges.sort_unstable();
    // Both are kept at a point's first edge: how many of its edges are used, and its place on the path.
    let mut used = vec![0; edges.len()];
    let mut places = vec![usize::MAX; edges.len()];
    let (mut found, mut path) = (Vec::new(), Vec::<usize>::new());
    for start in 0..edges.len() {
        let mut point = edges[start][0];
        loop {
            let first = edges.partition_point(|edge| edge[0] < point);
            if places.get(first).is_some_and(|&place| place != usize::MAX) {
                let ring = path.drain(places[first]..).map(|step| {
                    places[step] = usize::MAX;
                    edges[step][0]
                });
                found.push(ring.collect::<Vec<_>>());
            }
            let next = edges.get(first + used.get(first).unwrap_or(&0));
            let Some(&[_, to]) = next.filter(|edge| edge[0] == point) else { break };
            (used[first], places[first]) = (used[first] + 1, path.len());
            path.push(first);
            point = to;
        }
    }
    found.retain(|ring| ring.len() > 2);
    found
}

/// Fills closed edges that lie in one plane and are sorted. Every edge gets a triangle, however
/// degenerate the outline is.
pub fn triangulate(points: &[Point], edges: &[[u32; 2]], mut add: impl FnMut([u32; 3])) {
    let facing = area_vector(points, edges.iter().copied());
    if let Some(ring) = convex_ring(points, edges, facing) {
        return (2..ring.len()).for_each(|i| add([ring[0], ring[i - 1], ring[i]]));
    }
    let (u, v) = facing.normalize_or(Point::Z).any_orthonormal_pair();
    let origin = points[edges[0][0] as usize];
    let flat = |corner: u32| {
        let arm = points[corner as usize] - origin;
        PolyVert { pos: Vec2::new(arm.dot(u), arm.dot(v)), idx: corner as i32 }
    };
    let rings = loops(edges.to_vec()).into_iter();
    let rings = rings.map(|ring| ring.into_iter().map(flat).collect()).collect();
    for corners in manifold_rust::polygon::triangulate_idx(&rings, -1.0, false) {
        add([corners.x, corners.y, corners.z].map(|corner| corner as u32));
    }
}

/// The corners in order, if they make one loop that turns left at each.
fn convex_ring(points: &[Point], edges: &[[u32; 2]], facing: Point) -> Option<Ring> {
    let (mut ring, mut next) = (Ring::from_slice(&edges[0][..1]), edges[0][1]);
    while next != ring[0] && ring.len() <= edges.len() {
        ring.push(next);
        next = edges.get(edges.partition_point(|edge| edge[0] < next))?[1];
    }
    (ring.len() == edges.len()).then_some(())?;
    let at = |i: usize| points[ring[i] as usize];
    let (count, least) = (ring.len(), 1e-7 * facing.length_squared());
    let (mut before, mut corner) = (at(count.saturating_sub(2)), at(count - 1));
    for next in (0..count).map(at).filter(|_| count > 3) {
        ((corner - before).cross(next - corner).dot(facing) > least).then_some(())?;
        (before, corner) = (corner, next);
    }
    Some(ring)
}
