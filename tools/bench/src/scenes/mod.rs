//! The input that every engine is given. The `repr(C)` types mirror `peers/peer.h`.

pub mod cells;
pub mod city;
pub mod hills;
pub mod jointed;
pub mod stacks;

use std::f32::consts::TAU;

use talus::math::{Isometry, Random, Rotation, Vector};

pub const STEP: f32 = 1.0 / 60.0;
pub const FRICTION: f32 = 0.5;
pub const DENSITY: f32 = 1000.0;

#[repr(u32)]
#[derive(Clone, Copy, PartialEq)]
pub enum Motion {
    Static,
    Awake,
    Asleep,
}

pub enum Shape {
    /// By its half extents.
    Box(Vector),
    Sphere(f32),
    /// Along Y. The half height reaches the centre of a cap.
    Capsule {
        radius: f32,
        half_height: f32,
    },
    Hull(Vec<Vector>),
    Mesh {
        vertices: Vec<Vector>,
        triangles: Vec<[u32; 3]>,
    },
}

pub struct Body {
    pub shape: Shape,
    pub pose: Isometry,
    pub restitution: f32,
    pub motion: Motion,
}

impl Body {
    pub fn new(shape: Shape, position: Vector, motion: Motion) -> Self {
        Self { shape, pose: Isometry::from_translation(position), restitution: 0.0, motion }
    }

    pub fn turned(mut self, rotation: Rotation) -> Self {
        self.pose.rotation = rotation;
        self
    }
}

/// A ball joint, whose two bodies do not collide.
pub struct Joint {
    pub bodies: [usize; 2],
    /// In the world, as the scene starts.
    pub frame: Isometry,
    pub limits: Option<Limits>,
}

/// Radians to either side, from and about the frame's X.
#[derive(Clone, Copy, Default)]
pub struct Limits {
    pub cone: f32,
    pub twist: f32,
}

pub struct Scene {
    pub bodies: Vec<Body>,
    pub joints: Vec<Joint>,
    pub may_sleep: bool,
    pub threads: u32,
}

impl Scene {
    /// On one thread, with no sleep.
    pub fn new(bodies: Vec<Body>) -> Self {
        Self { bodies, joints: Vec::new(), may_sleep: false, threads: 1 }
    }

    /// A joint's frame in each of its bodies.
    pub fn local_frames(&self, joint: &Joint) -> [Isometry; 2] {
        joint.bodies.map(|body| self.bodies[body].pose.inv_mul(&joint.frame))
    }
}

/// An upright capsule that walks.
#[repr(C)]
pub struct Character {
    pub feet: Vector,
    pub radius: f32,
    pub height: f32,
    pub max_slope: f32,
    pub step_height: f32,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Ray {
    pub origin: Vector,
    pub direction: Vector,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Hit {
    /// Negative for a miss.
    pub distance: f32,
    pub normal: Vector,
}

/// Nearest-hit casts of one length: rays if the radius is zero, else spheres.
pub struct Casts {
    pub rays: Vec<Ray>,
    pub length: f32,
    pub radius: f32,
}

pub fn ground(half_width: f32) -> Body {
    Body::new(Shape::Box(Vector::new(half_width, 1.0, half_width)), Vector::NEG_Y, Motion::Static)
}

/// The ground, and four walls around a square of it.
fn bin(width: f32, height: f32) -> Vec<Body> {
    let reach = width / 2.0 + 0.5;
    let wall = |out: Vector| {
        let half =
            if out.x == 0.0 { [reach, height / 2.0, 0.5] } else { [0.5, height / 2.0, reach] };
        Body::new(Shape::Box(half.into()), out * reach + Vector::Y * height / 2.0, Motion::Static)
    };
    let walls = [Vector::X, Vector::NEG_X, Vector::Z, Vector::NEG_Z].map(wall);
    [ground(100.0)].into_iter().chain(walls).collect()
}

/// A place in a lattice around the Y axis, which is filled a square layer at a time from the ground.
fn lattice(index: u32, side: u32) -> Vector {
    let across = |place: u32| (place % side) as f32 - (side - 1) as f32 / 2.0;
    Vector::new(across(index), (index / (side * side)) as f32, across(index / side))
}

fn any_rotation(random: &mut Random) -> Rotation {
    Rotation::from_axis_angle(random.direction(), random.between(0.0, TAU)).normalize()
}
