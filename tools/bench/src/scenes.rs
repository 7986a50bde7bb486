//! The input that every engine is given. The `repr(C)` types mirror `peers/peer.h`.

use talus::math::Random;

pub const STEP: f32 = 1.0 / 60.0;
pub const FRICTION: f32 = 0.5;
pub const DENSITY: f32 = 1000.0;

pub const PILE_SIDE: u32 = 20;
pub const BLOCKS: u32 = 100;
const BLOCK: f32 = 6.0;

#[repr(u32)]
#[derive(Clone, Copy, PartialEq)]
pub enum Motion {
    Static,
    Awake,
    Asleep,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Body {
    pub position: [f32; 3],
    pub half_extents: [f32; 3],
    /// A sphere if this is not zero.
    pub radius: f32,
    pub restitution: f32,
    pub motion: Motion,
}

pub struct Scene {
    pub bodies: Vec<Body>,
    pub may_sleep: bool,
    pub threads: u32,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Ray {
    pub origin: [f32; 3],
    pub direction: [f32; 3],
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Hit {
    /// Negative for a miss.
    pub distance: f32,
    pub normal: [f32; 3],
}

/// Nearest-hit casts of one length: rays if the radius is zero, else spheres.
pub struct Casts {
    pub rays: Vec<Ray>,
    pub length: f32,
    pub radius: f32,
}

fn cuboid(position: [f32; 3], half_extents: [f32; 3], motion: Motion) -> Body {
    Body { position, half_extents, radius: 0.0, restitution: 0.0, motion }
}

pub fn ground(half_width: f32) -> Body {
    cuboid([0.0, -1.0, 0.0], [half_width, 1.0, half_width], Motion::Static)
}

/// Ten square layers of unit boxes, with every other layer moved by `shift` in x and z.
pub fn pile(side: u32, shift: f32, threads: u32) -> Scene {
    let mut random = Random::new(1);
    let mut bodies = vec![ground(100.0)];
    for layer in 0..10 {
        for place in 0..side * side {
            let mut across = |index: u32| {
                (index as f32 - (side - 1) as f32 / 2.0) * 1.15
                    + (layer % 2) as f32 * shift
                    + random.between(-0.05, 0.05)
            };
            let position = [across(place % side), 0.6 + 1.2 * layer as f32, across(place / side)];
            bodies.push(cuboid(position, [0.5; 3], Motion::Awake));
        }
    }
    Scene { bodies, may_sleep: false, threads }
}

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
        let half = [random.between(1.0, 2.0), random.between(1.0, 10.0), random.between(1.0, 2.0)];
        bodies.push(cuboid([x, half[1], z], half, Motion::Static));
        if (column + row) % 2 == 0 {
            bodies.push(cuboid([x + BLOCK / 2.0, 0.5, z], [0.5; 3], Motion::Asleep));
        }
        if column % 10 == 5 && row % 5 == 2 {
            let position = [x + BLOCK / 2.0, random.between(8.0, 16.0), z + BLOCK / 2.0];
            let bounds = cuboid(position, [0.5; 3], Motion::Awake);
            bodies.push(Body { radius: 0.5, restitution: BOUNCE, ..bounds });
        }
    }
    Scene { bodies, may_sleep: true, threads: 1 }
}

/// 50 m in random directions, from points in the city's streets that are clear of everything.
pub fn street_casts(blocks: u32, count: u32, radius: f32) -> Casts {
    let block = |index: u32| block(index, blocks);
    let mut random = Random::new(3);
    let mut ray = |_| {
        let x = block(random.below(blocks)) + BLOCK / 2.0;
        let origin = [x, random.between(1.6, 6.0), random.between(block(0), block(blocks - 1))];
        Ray { origin, direction: random.direction().to_array() }
    };
    Casts { rays: (0..count).map(&mut ray).collect(), length: 50.0, radius }
}
