//! Refuses a mesh that passes through itself so often that its exact union would take minutes.

use parry3d::partitioning::{Bvh, BvhBuildStrategy};

use super::describe;
use super::soup::{Soup, Tile};
use crate::error::{Error, Result};
use crate::fracture::cut::geometry::{Bounds, Point, Sets, facing};

/// Game meshes have up to three for each triangle, and those with spoilt indices over twenty.
const CROSSINGS_A_TRIANGLE: usize = 8;
const SPARE_CROSSINGS: usize = 1000;

/// Separate shells may cross at will, as the bars of a lattice do.
pub fn check(soup: &Soup, tiles: &[Tile]) -> Result {
    let mut joined = Sets::new(soup.points.len());
    for [a, b, c] in tiles.iter().chain(&soup.tiles).map(|tile| tile.corners) {
        joined.join(a, b);
        joined.join(a, c);
    }
    soup.lifted.iter().for_each(|&[point, source]| _ = joined.join(point, source));
    let shells: Vec<u32> = tiles.iter().map(|tile| joined.root(tile.corners[0])).collect();
    let triangles: Vec<[Point; 3]> = tiles.iter().map(|tile| soup.triangle(tile)).collect();
    let bounds: Vec<_> = triangles.iter().map(|&points| Bounds::of(points).aabb()).collect();
    let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &bounds);
    let (most, mut crossings) = (SPARE_CROSSINGS + CROSSINGS_A_TRIANGLE * tiles.len(), 0);
    for (at, own) in triangles.iter().enumerate() {
        let near = tree.intersect_aabb(&bounds[at]).map(|other| other as usize);
        let later = near.filter(|&other| other > at && shells[other] == shells[at]);
        let others = later.map(|other| &triangles[other]);
        crossings += others.filter(|other| pierces(own, other) || pierces(other, own)).count();
        if crossings > most {
            return Err(Error::limit(format!(
                "the mesh is a tangle: its shells pass through themselves over {most} times, as near {}",
                describe(own[0])
            )));
        }
    }
    Ok(())
}

/// Whether a side of one triangle passes through the inside of another.
fn pierces(own: &[Point; 3], other: &[Point; 3]) -> bool {
    let normal = facing(*other);
    let height =
        |point: Point| if other.contains(&point) { 0.0 } else { normal.dot(point - other[0]) };
    (0..3).map(|side| (own[side], own[(side + 1) % 3])).any(|(from, to)| {
        let turn =
            |side: usize| (other[side] - from).cross(other[(side + 1) % 3] - from).dot(to - from);
        height(from) * height(to) < 0.0 && turn(0) * turn(1) > 0.0 && turn(0) * turn(2) > 0.0
    })
}
