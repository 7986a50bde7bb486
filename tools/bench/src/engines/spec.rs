//! A scene in the structs of `peers/peer.h`. They point into the scene that they were made from.

use talus::math::{Isometry, Rotation, Vector};

use crate::scenes::{Body, Joint, Limits, Motion, Shape};

#[repr(u32)]
enum Kind {
    Box,
    Sphere,
    Capsule,
    Hull,
    Mesh,
}

#[repr(C)]
#[derive(Default)]
pub struct Pose {
    position: Vector,
    rotation: [f32; 4],
}

#[repr(C)]
struct ShapeSpec {
    kind: Kind,
    size: Vector,
    point_count: u32,
    triangle_count: u32,
    points: *const Vector,
    triangles: *const [u32; 3],
}

#[repr(C)]
pub struct BodySpec {
    shape: ShapeSpec,
    pose: Pose,
    restitution: f32,
    motion: Motion,
}

#[repr(C)]
pub struct JointSpec {
    bodies: [u32; 2],
    frame: Pose,
    cone: f32,
    twist: f32,
}

#[repr(C)]
pub struct SceneSpec {
    pub bodies: *const BodySpec,
    pub joints: *const JointSpec,
    pub count: u32,
    pub joint_count: u32,
    pub threads: u32,
    pub may_sleep: u32,
}

impl From<Isometry> for Pose {
    fn from(pose: Isometry) -> Self {
        Self { position: pose.translation, rotation: pose.rotation.to_array() }
    }
}

impl From<Pose> for Isometry {
    fn from(pose: Pose) -> Self {
        Self::from_parts(pose.position, Rotation::from_array(pose.rotation))
    }
}

impl From<&Shape> for ShapeSpec {
    fn from(shape: &Shape) -> Self {
        let spec = |kind, size, points: &[Vector], triangles: &[[u32; 3]]| Self {
            kind,
            size,
            point_count: points.len() as u32,
            triangle_count: triangles.len() as u32,
            points: points.as_ptr(),
            triangles: triangles.as_ptr(),
        };
        match shape {
            Shape::Box(half) => spec(Kind::Box, *half, &[], &[]),
            Shape::Sphere(radius) => spec(Kind::Sphere, Vector::X * radius, &[], &[]),
            Shape::Capsule { radius, half_height } => {
                spec(Kind::Capsule, Vector::new(*radius, *half_height, 0.0), &[], &[])
            }
            Shape::Hull(points) => spec(Kind::Hull, Vector::ZERO, points, &[]),
            Shape::Mesh { vertices, triangles } => {
                spec(Kind::Mesh, Vector::ZERO, vertices, triangles)
            }
        }
    }
}

impl From<&Body> for BodySpec {
    fn from(&Body { ref shape, pose, restitution, motion }: &Body) -> Self {
        Self { shape: shape.into(), pose: pose.into(), restitution, motion }
    }
}

impl From<&Joint> for JointSpec {
    fn from(joint: &Joint) -> Self {
        let Limits { cone, twist } = joint.limits.unwrap_or_default();
        Self {
            bodies: joint.bodies.map(|body| body as u32),
            frame: joint.frame.into(),
            cone,
            twist,
        }
    }
}
