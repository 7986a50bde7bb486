//! The shortest way out for two cores that overlap, by expanding a polytope inside their difference.

use glam::DVec3;
use smallvec::SmallVec;

use super::gjk::TOLERANCE;
use super::simplex::{self, Simplex, Vertex};
use super::{Convex, Meeting};

const MAX_VERTICES: usize = 128;

#[derive(Clone, Copy)]
struct Face {
    corners: [u8; 3],
    normal: DVec3,
    distance: f64,
}

impl Face {
    fn new(vertices: &[Vertex], corners: [u8; 3]) -> Self {
        let [a, b, c] = corners.map(|at| vertices[usize::from(at)].difference);
        match (b - a).cross(c - a).try_normalize() {
            Some(normal) => Self { corners, normal, distance: normal.dot(a) },
            None => Self { corners, normal: DVec3::ZERO, distance: f64::MAX },
        }
    }
}

/// `start` holds zero. Whatever stops the search, the answer does part the two.
pub fn way_out(first: &Convex, second: &Convex, start: &Simplex) -> Meeting {
    let mut vertices = SmallVec::<[Vertex; 32]>::from_slice(&start.vertices[..start.length]);
    while vertices.len() < 4 {
        let edge = |to: usize| vertices[to].difference - vertices[0].difference;
        let normal = match vertices.len() {
            1 => DVec3::Y,
            2 => edge(1).any_orthogonal_vector().normalize_or(DVec3::Y),
            _ => edge(1).cross(edge(2)).normalize_or(DVec3::Y),
        };
        let vertex = Vertex::farthest(first, second, normal);
        if vertex.difference.dot(normal) <= 2.0 * TOLERANCE {
            return Meeting { distance: 0.0, point: start.on_second(), normal };
        }
        vertices.push(vertex);
    }
    let base = Face::new(&vertices, [0, 1, 2]);
    if base.normal.dot(vertices[3].difference) > base.distance {
        vertices.swap(0, 1);
    }
    let sides = [[0, 1, 2], [0, 3, 1], [1, 3, 2], [2, 3, 0]];
    let mut faces: SmallVec<[Face; 64]> =
        sides.iter().map(|&side| Face::new(&vertices, side)).collect();
    let (mut depth, mut normal) = (f64::MAX, DVec3::Y);
    while let Some(&face) = faces.iter().min_by(|a, b| a.distance.total_cmp(&b.distance)) {
        let direction = face.normal.normalize_or(DVec3::Y);
        let vertex = Vertex::farthest(first, second, direction);
        if vertex.difference.dot(direction) < depth {
            (depth, normal) = (vertex.difference.dot(direction), direction);
        }
        let tangled = faces.len() > 2 * MAX_VERTICES;
        if depth - face.distance <= 10.0 * TOLERANCE || vertices.len() == MAX_VERTICES || tangled {
            break;
        }
        vertices.push(vertex);
        expand(&mut faces, &vertices);
    }
    let points = faces.iter().map(|face| {
        let corners = face.corners.map(|at| vertices[usize::from(at)]);
        let (miss, weights) = simplex::triangle(corners.map(|at| at.difference - normal * depth));
        (miss.length_squared(), (0..3).map(|at| corners[at].on_second * weights[at]).sum())
    });
    let point = points.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(start.on_second(), |best| best.1);
    Meeting { distance: -depth, point, normal }
}

/// Replaces the faces that the last vertex can see with a cone from their rim.
fn expand(faces: &mut SmallVec<[Face; 64]>, vertices: &[Vertex]) {
    let tip = vertices.len() - 1;
    let mut rim = SmallVec::<[[u8; 2]; 32]>::new();
    faces.retain(|face| {
        let seen = face.normal.dot(vertices[tip].difference) - face.distance > TOLERANCE * 0.01;
        let [a, b, c] = face.corners;
        for [from, to] in [[a, b], [b, c], [c, a]].into_iter().filter(|_| seen) {
            match rim.iter().position(|&edge| edge == [to, from]) {
                Some(shared) => _ = rim.swap_remove(shared),
                None => rim.push([from, to]),
            }
        }
        !seen
    });
    faces.extend(rim.iter().map(|&[from, to]| Face::new(vertices, [from, to, tip as u8])));
}
