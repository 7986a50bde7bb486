//! A body as its host sees it.

use super::Scene;
use crate::id::{BodyKey, Handle, Shared};
use crate::types::*;

pub fn body_def(scene: &Scene, key: BodyKey) -> BodyDef {
    fn handle<T, H: Handle + Default>(shared: &Option<Shared<T>>) -> H {
        shared.as_ref().map(Shared::handle).unwrap_or_default()
    }
    let spec = &scene.bodies[key].spec;
    BodyDef {
        shape: handle(&spec.shape),
        rigid: handle(&spec.rigid),
        material: handle(&spec.material),
        preset: scene.collision.presets.handle_or_null(spec.preset),
        gravity: scene.gravity.fields.handle_or_null(spec.gravity),
        parent: scene.bodies.handle_or_null(spec.parent),
        ..spec.plain_def()
    }
}

pub fn body_state(scene: &Scene, key: BodyKey) -> BodyState {
    let (body, root) = (&scene.bodies[key], &scene.bodies[scene.root(key)]);
    let (velocity, mass) = (root.velocity, scene.mass_of(scene.root(key)));
    BodyState {
        motion: body.motion,
        pose: scene.world_pose(body),
        linear_velocity: velocity.linear.into(),
        angular_velocity: velocity.angular.into(),
        center_of_mass: scene.world_point(root.pose * mass.center),
        mass: mass.mass,
        inertia: mass.inertia.into(),
        inertia_rotation: match &body.weld {
            Some(weld) => (weld.offset.rotation.inverse() * mass.axes).into(),
            None => mass.axes.into(),
        },
        stable_id: key.stable_id(),
        weld_root: scene.bodies.handle_or_null(body.weld.as_ref().map(|weld| weld.root)),
        destructible: body.piece_of,
        asleep: scene.bodies.is_asleep(key).into(),
        can_step_up: scene.bodies.can_step_up(key).into(),
        ..BodyState::default()
    }
}

/// An event about one body, where it is now.
pub fn event(scene: &Scene, kind: EventKind, key: BodyKey) -> Event {
    let (body, root) = (&scene.bodies[key], &scene.bodies[scene.root(key)]);
    Event {
        kind,
        body: scene.bodies.handle(key),
        user_data: body.user_data(),
        destructible: body.piece_of,
        point: scene.world_pose(body).position,
        velocity: root.velocity.linear.into(),
        mass: root.mass.mass,
        ..Event::default()
    }
}

pub fn target(scene: &Scene, key: BodyKey) -> Option<Pose> {
    Some(scene.bodies[key].target.as_ref()?.placement.in_world(scene.origin))
}
