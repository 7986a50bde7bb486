//! Boxes that rest on each other.

use talus::math::{Random, Vector};

use super::{Body, Motion, Scene, Shape, ground, lattice};

pub const PILE_SIDE: u32 = 20;
const LAYERS: u32 = 10;

/// Columns of boxes 2% off a unit cube, since a solver may skip a cube's gyroscopic term.
pub fn pile(side: u32) -> Scene {
    layers(side, Vector::new(0.51, 0.5, 0.49), 0.0)
}

/// Unit cubes that each rest on four others.
pub fn rubble(side: u32) -> Scene {
    layers(side, Vector::splat(0.5), 0.3)
}

/// Every other layer is moved by `shift` in x and z.
fn layers(side: u32, half: Vector, shift: f32) -> Scene {
    let mut random = Random::new(1);
    let mut bodies = vec![ground(100.0)];
    for index in 0..LAYERS * side * side {
        let place = lattice(index, side);
        let mut across = |at: f32| at * 1.15 + place.y % 2.0 * shift + random.between(-0.05, 0.05);
        let position = Vector::new(across(place.x), 0.6 + 1.2 * place.y, across(place.z));
        bodies.push(Body::new(Shape::Box(half), position, Motion::Awake));
    }
    Scene::new(bodies)
}

/// Pyramids of unit cubes that touch, each one cube thick and 60 rows high.
pub fn pyramids(count: u32) -> Scene {
    const ROWS: u32 = 60;
    let mut bodies = vec![ground(100.0)];
    for z in (0..count).map(|pyramid| 3.0 * pyramid as f32) {
        for row in 0..ROWS {
            for column in 0..ROWS - row {
                let x = column as f32 - (ROWS - row - 1) as f32 / 2.0;
                let position = Vector::new(x, row as f32 + 0.5, z);
                bodies.push(Body::new(Shape::Box(Vector::splat(0.5)), position, Motion::Awake));
            }
        }
    }
    Scene::new(bodies)
}
