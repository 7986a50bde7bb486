//! Up to four points of the difference of two shapes, and their nearest point to another.

use glam::DVec3;

use super::Convex;

/// A point of the second core less a point of the first.
#[derive(Clone, Copy, Default)]
pub struct Vertex {
    pub difference: DVec3,
    pub on_second: DVec3,
}

impl Vertex {
    #[inline]
    pub fn farthest(first: &Convex, second: &Convex, direction: DVec3) -> Self {
        let on_second = second.support(direction);
        Self { difference: on_second - first.support(-direction), on_second }
    }
}

#[derive(Default)]
pub struct Simplex {
    pub vertices: [Vertex; 4],
    weights: [f64; 4],
    pub length: usize,
}

impl Simplex {
    /// False if the point is there already.
    pub fn add(&mut self, vertex: Vertex) -> bool {
        let new =
            self.vertices[..self.length].iter().all(|held| held.difference != vertex.difference);
        if new {
            self.vertices[self.length] = vertex;
            self.length += 1;
        }
        new
    }

    /// Drops the vertices that the nearest point to `target` does not need, and returns the way
    /// from that point to `target`. Four remain only if it is inside.
    pub fn reduce(&mut self, target: DVec3) -> DVec3 {
        let corner = |at: usize| self.vertices[at].difference - target;
        let (a, b, c, d) = (corner(0), corner(1), corner(2), corner(3));
        let (nearest, weights) = match self.length {
            1 => (a, [1.0, 0.0, 0.0, 0.0]),
            2 => {
                let (nearest, along) = segment(a, b);
                (nearest, [1.0 - along, along, 0.0, 0.0])
            }
            3 => {
                let (nearest, [u, v, w]) = triangle([a, b, c]);
                (nearest, [u, v, w, 0.0])
            }
            _ => tetrahedron([a, b, c, d]),
        };
        self.length = 0;
        for (at, weight) in weights.into_iter().enumerate().filter(|(_, weight)| *weight > 0.0) {
            (self.vertices[self.length], self.weights[self.length]) = (self.vertices[at], weight);
            self.length += 1;
        }
        -nearest
    }

    /// The nearest point on the second core, as of the last `reduce`.
    pub fn on_second(&self) -> DVec3 {
        (0..self.length).map(|at| self.vertices[at].on_second * self.weights[at]).sum()
    }
}

// Each nearest point comes from cross products, not from the weights, so that its direction stays
// true when it is tiny beside the shape.

fn segment(a: DVec3, b: DVec3) -> (DVec3, f64) {
    let edge = b - a;
    let (along, length) = (-a.dot(edge), edge.length_squared());
    if along <= 0.0 {
        (a, 0.0)
    } else if along >= length {
        (b, 1.0)
    } else {
        (edge.cross(a.cross(edge)) / length, along / length)
    }
}

pub fn triangle(corners: [DVec3; 3]) -> (DVec3, [f64; 3]) {
    let [a, b, c] = corners;
    let normal = (b - a).cross(c - a);
    let size = normal.length_squared();
    let flat = size <= 1e-24 * (b - a).length_squared() * (c - a).length_squared();
    let area = |from: DVec3, to: DVec3| from.cross(to - from).dot(normal);
    let areas = [area(b, c), area(c, a), area(a, b)];
    if !flat && areas.iter().all(|&area| area > 0.0) {
        let total: f64 = areas.iter().sum();
        return (normal * (normal.dot(a) / size), areas.map(|area| area / total));
    }
    let mut best = (DVec3::INFINITY, [1.0, 0.0, 0.0]);
    for opposite in (0..3).filter(|&opposite| flat || areas[opposite] <= 0.0) {
        let (from, to) = ((opposite + 1) % 3, (opposite + 2) % 3);
        let (nearest, along) = segment(corners[from], corners[to]);
        if nearest.length_squared() < best.0.length_squared() {
            best = (nearest, [0.0; 3]);
            (best.1[from], best.1[to]) = (1.0 - along, along);
        }
    }
    best
}

fn tetrahedron(corners: [DVec3; 4]) -> (DVec3, [f64; 4]) {
    const FACES: [[usize; 3]; 4] = [[1, 2, 3], [0, 3, 2], [0, 1, 3], [0, 2, 1]];
    let volumes = FACES.map(|face| {
        let [a, b, c] = face.map(|at| corners[at]);
        (b - a).cross(c - a).dot(a)
    });
    let total: f64 = volumes.iter().sum();
    let size: f64 = (1..4).map(|at| corners[at].distance_squared(corners[0])).product();
    let flat = total * total <= 1e-26 * size;
    if !flat && volumes.iter().all(|volume| volume * total > 0.0) {
        return (DVec3::ZERO, volumes.map(|volume| volume / total));
    }
    let mut best = (DVec3::INFINITY, [1.0, 0.0, 0.0, 0.0]);
    for (face, _) in FACES.iter().zip(volumes).filter(|(_, volume)| flat || volume * total <= 0.0) {
        let (nearest, weights) = triangle(face.map(|at| corners[at]));
        if nearest.length_squared() < best.0.length_squared() {
            best = (nearest, [0.0; 4]);
            face.iter().zip(weights).for_each(|(&at, weight)| best.1[at] = weight);
        }
    }
    best
}
