//! The contents of a file, belonging to no world.

use super::schema::Rest;
use crate::math::{Isometry, Rotation, Vector, WorldVector};
use crate::scene::{Rigid, Velocity};
use crate::types::*;

/// Bodies name each other by node, and fields by their place in `fields`.
#[derive(Default)]
pub struct Plan {
    /// In the order of their nodes.
    pub bodies: Vec<BodyPlan>,
    pub fields: Vec<FieldPlan>,
    pub gravity: Option<Vector>,
}

#[derive(Default)]
pub struct BodyPlan {
    pub node: usize,
    pub name: String,
    pub has_motion: bool,
    pub position: WorldVector,
    pub rotation: Rotation,
    /// Without its handles.
    pub def: BodyDef,
    /// Its colliders name their presets in `collision`, never by key.
    pub rigid: Rigid,
    pub velocity: Velocity,
    /// `None` leaves it to `start_awake`.
    pub rest: Option<Rest>,
    pub parent: Option<usize>,
    pub field: Option<usize>,
    pub ignores: Vec<usize>,
}

pub struct FieldPlan {
    pub def: GravityDef,
    pub source: Option<usize>,
}

const MIRROR: Vector = Vector::new(-1.0, 1.0, 1.0);

fn mirrored(rotation: Rotation) -> Rotation {
    Rotation::from_xyzw(rotation.x, -rotation.y, -rotation.z, rotation.w)
}

impl Plan {
    /// The place in `bodies` of a node's body.
    pub fn find(&self, node: usize) -> Option<usize> {
        self.bodies.binary_search_by_key(&node, |body| body.node).ok()
    }

    /// Between the file's hand and a world's, in either direction.
    pub fn for_hand(mut self, handedness: Handedness) -> Self {
        if handedness == HANDEDNESS_LEFT {
            self.gravity = self.gravity.map(|gravity| gravity * MIRROR);
            self.bodies.iter_mut().for_each(BodyPlan::mirror);
            self.fields.iter_mut().for_each(FieldPlan::mirror);
        }
        self
    }

    /// Moves everything as one. The world's own gravity does not turn.
    pub fn place(&mut self, position: WorldVector, rotation: Rotation) {
        let moved = |point: WorldVector| position + rotation.as_dquat() * point;
        for body in &mut self.bodies {
            (body.position, body.rotation) = (moved(body.position), rotation * body.rotation);
            let Velocity { linear, angular } = body.velocity;
            body.velocity = Velocity { linear: rotation * linear, angular: rotation * angular };
        }
        for field in self.fields.iter_mut().filter(|field| field.source.is_none()) {
            let pose = &mut field.def.pose;
            pose.position = moved(pose.position.into()).into();
            pose.rotation = (rotation * Rotation::from(pose.rotation)).into();
        }
    }
}

impl BodyPlan {
    pub fn pose(&self) -> Pose {
        Pose { position: self.position.into(), rotation: self.rotation.into() }
    }

    /// As messages name it.
    pub fn describe(&self) -> String {
        crate::files::gltf::describe_node(self.node, &self.name)
    }

    fn mirror(&mut self) {
        self.position.x = -self.position.x;
        self.rotation = mirrored(self.rotation);
        self.velocity.linear *= MIRROR;
        self.velocity.angular *= -MIRROR;
        self.def.center_of_mass_offset.x = -self.def.center_of_mass_offset.x;
        let Rigid { colliders, simulating_colliders, mass, .. } = &mut self.rigid;
        mass.center = mass.center.map(|center| center * MIRROR);
        mass.inertia = mass.inertia.map(|(moments, axes)| (moments, mirrored(axes)));
        for collider in colliders.iter_mut().chain(simulating_colliders.iter_mut().flatten()) {
            let Isometry { translation, rotation, .. } = collider.offset;
            collider.offset = Isometry::from_parts(translation * MIRROR, mirrored(rotation));
            if collider.shape.kind() > SHAPE_CYLINDER {
                collider.scale *= MIRROR;
            }
        }
    }
}

impl FieldPlan {
    fn mirror(&mut self) {
        let GravityDef { pose, axis, .. } = &mut self.def;
        pose.position.x = -pose.position.x;
        pose.rotation = mirrored(pose.rotation.into()).into();
        *axis = match *axis {
            AXIS_POSITIVE_X => AXIS_NEGATIVE_X,
            AXIS_NEGATIVE_X => AXIS_POSITIVE_X,
            other => other,
        };
    }
}

/// Collision settings that all of a body's colliders share become the body's own.
pub fn hoist_collision(rigid: &mut Rigid) {
    let mut each = rigid
        .colliders
        .iter()
        .map(|collider| collider.collision.as_deref().map(|own| (&own.preset, own.otherwise)));
    let first = each.next().flatten();
    if first.is_some() && each.all(|other| other == first) {
        for collider in &mut rigid.colliders {
            rigid.collision = collider.collision.take().map(|own| *own);
        }
    }
}
