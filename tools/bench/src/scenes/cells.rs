//! Voronoi cells, the shapes that broken things are made of.

use talus::math::{Aabb, Random, Rotation, Vector};

use super::{Body, Motion, Scene, Shape, any_rotation, bin, ground, lattice};

/// Metres between sites, on average.
const SIZE: f32 = 0.6;
/// How far a site strays from its lattice along each axis, as a share of the spacing.
const JITTER: f32 = 0.3;

/// Keeps the points whose height along `normal` is at most `limit`.
struct HalfSpace {
    normal: Vector,
    limit: f32,
}

impl HalfSpace {
    fn clip(&self, polygon: &[Vector]) -> Vec<Vector> {
        let mut kept = Vec::new();
        for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let [start, end] = [from, to].map(|point| point.dot(self.normal) - self.limit);
            kept.extend((start <= 0.0).then_some(from));
            kept.extend(
                ((start <= 0.0) != (end <= 0.0)).then(|| from.lerp(to, start / (start - end))),
            );
        }
        kept
    }

    /// A square of its boundary, wider than any cell.
    fn square(&self) -> Vec<Vector> {
        let (u, v) = self.normal.any_orthonormal_pair();
        [u, v, -u, -v].map(|out| self.normal * self.limit + out * 4.0 * SIZE).to_vec()
    }
}

/// The corners of what all the half spaces keep.
fn corners(sides: &[HalfSpace]) -> Vec<Vector> {
    let mut corners: Vec<Vector> = Vec::new();
    for (index, side) in sides.iter().enumerate() {
        let others = sides[..index].iter().chain(&sides[index + 1..]);
        for corner in others.fold(side.square(), |face, other| other.clip(&face)) {
            if corners.iter().all(|known| known.distance(corner) > 1e-4) {
                corners.push(corner);
            }
        }
    }
    corners
}

struct Cell {
    middle: Vector,
    /// From the middle.
    corners: Vec<Vector>,
}

/// Cells that fill a square block standing on the origin.
fn block(side: u32, layers: u32, random: &mut Random) -> Vec<Cell> {
    let site = |index: u32| {
        let jitter = Vector::from([(); 3].map(|()| random.between(-JITTER, JITTER)));
        (lattice(index, side) + Vector::Y * 0.5 + jitter) * SIZE
    };
    let sites: Vec<Vector> = (0..side * side * layers).map(site).collect();
    let half = Vector::new(side as f32, layers as f32, side as f32) * SIZE / 2.0;
    let cell = |&site: &Vector| {
        let wall = |normal: Vector| HalfSpace {
            normal,
            limit: normal.abs().dot(half) - normal.dot(site - Vector::Y * half.y),
        };
        let bisector =
            |offset: Vector| HalfSpace { normal: offset.normalize(), limit: offset.length() / 2.0 };
        let is_near = |offset: &Vector| *offset != Vector::ZERO && offset.length() < 2.8 * SIZE;
        let walls = Vector::AXES.into_iter().flat_map(|axis| [axis, -axis]).map(wall);
        let near = sites.iter().map(|other| *other - site).filter(is_near);
        let sides: Vec<_> = walls.chain(near.map(bisector)).collect();
        let corners = corners(&sides);
        let middle = Aabb::from_points(corners.iter().copied()).center();
        let corners = corners.iter().map(|corner| *corner - middle).collect();
        Cell { middle: site + middle, corners }
    };
    sites.iter().map(cell).collect()
}

/// Ten layers of `side` squared cells, turned at random and spread out over a bin of `side` metres.
pub fn heap(side: u32) -> Scene {
    const PITCH: f32 = 1.25;
    let mut random = Random::new(7);
    let mut bodies = bin(side as f32, 24.0);
    let columns = (side as f32 / PITCH) as u32;
    for (cell, index) in block(side, 10, &mut random).into_iter().zip(0..) {
        let position = lattice(index, columns) * PITCH + Vector::Y;
        // Some turns of a long cell would reach into its neighbours.
        let fits = |turn: &Rotation| {
            cell.corners.iter().all(|corner| (*turn * *corner).abs().max_element() < PITCH / 2.0)
        };
        let turn = (0..100).map(|_| any_rotation(&mut random)).find(fits).unwrap_or_default();
        bodies.push(Body::new(Shape::Hull(cell.corners), position, Motion::Awake).turned(turn));
    }
    Scene::new(bodies)
}

/// 28 layers of cells with no gaps, leaning 20°, with the lowest edge half a metre off the ground.
pub fn tower(side: u32) -> Scene {
    let angle = 20f32.to_radians();
    let lean = Rotation::from_rotation_z(angle);
    let lift = Vector::Y * (0.5 + angle.sin() * side as f32 * SIZE / 2.0);
    let mut bodies = vec![ground(100.0)];
    for cell in block(side, 28, &mut Random::new(8)) {
        let position = lean * cell.middle + lift;
        bodies.push(Body::new(Shape::Hull(cell.corners), position, Motion::Awake).turned(lean));
    }
    Scene::new(bodies)
}
