//! A large level in which little moves.

use talus::math::{Random, Vector};

use super::{Body, Casts, Motion, Ray, Scene, Shape, ground};

pub const BLOCKS: u32 = 100;
const BLOCK: f32 = 6.0;

/// The middle of a block. Streets lie half a block further on.
fn block(index: u32, blocks: u32) -> f32 {
    (index as f32 - blocks as f32 / 2.0) * BLOCK
}

/// A square of buildings, half as many crates asleep between them, and spheres bouncing at crossings.
pub fn city(blocks: u32) -> Scene {
    // Engines combine restitutions in different ways, so the ground has the spheres' own.
    const BOUNCE: f32 = 0.9;
    let mut random = Random::new(2);
    let mut bodies = vec![Body { restitution: BOUNCE, ..ground(4.0 * blocks as f32) }];
    for place in 0..blocks * blocks {
        let (column, row) = (place % blocks, place / blocks);
        let (x, z) = (block(column, blocks), block(row, blocks));
        let half = Vector::from([2.0, 10.0, 2.0].map(|most| random.between(1.0, most)));
        bodies.push(Body::new(Shape::Box(half), Vector::new(x, half.y, z), Motion::Static));
        if (column + row) % 2 == 0 {
            let position = Vector::new(x + BLOCK / 2.0, 0.5, z);
            bodies.push(Body::new(Shape::Box(Vector::splat(0.5)), position, Motion::Asleep));
        }
        if column % 10 == 5 && row % 5 == 2 {
            let position = Vector::new(x + BLOCK / 2.0, random.between(8.0, 16.0), z + BLOCK / 2.0);
            let sphere = Body::new(Shape::Sphere(0.5), position, Motion::Awake);
            bodies.push(Body { restitution: BOUNCE, ..sphere });
        }
    }
    Scene { may_sleep: true, ..Scene::new(bodies) }
}

/// 50 m in random directions, from points in the city's streets that are clear of everything.
pub fn street_casts(blocks: u32, count: u32, radius: f32) -> Casts {
    let block = |index: u32| block(index, blocks);
    let mut random = Random::new(3);
    let ray = |_| {
        let x = block(random.below(blocks)) + BLOCK / 2.0;
        let origin = [x, random.between(1.6, 6.0), random.between(block(0), block(blocks - 1))];
        Ray { origin: origin.into(), direction: random.direction() }
    };
    Casts { rays: (0..count).map(ray).collect(), length: 50.0, radius }
}
