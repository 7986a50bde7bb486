//! A node's motion and our own settings, as a body.

use super::super::plan::BodyPlan;
use super::super::schema::{BodyRecord, MotionRecord};
use super::Purpose;
use super::frame::Frame;
use crate::error::{Error, Result};
use crate::files::fields;
use crate::math::{Rotation, Vector};
use crate::scene::{MassSpec, Velocity};
use crate::types::*;

/// Returns the body, with no colliders yet, and the frame in which it holds them.
pub fn body(
    world: &Frame,
    motion: Option<&MotionRecord>,
    ours: Option<&BodyRecord>,
    purpose: Purpose,
) -> Result<(BodyPlan, Frame)> {
    let velocity = motion.map_or(Ok(Velocity::default()), |motion| velocity(motion, world))?;
    let mut def = base_def(motion);
    let mut inner = Frame { stretch: world.stretch, vanished: world.vanished, ..Frame::IDENTITY };
    match ours {
        Some(ours) => def = fields::overlay(def, &ours.settings)?,
        None => leave_undisturbed(&mut def, velocity),
    }
    // Our own bodies get their scale back as a setting. Everything else has it in its shapes.
    if let Some(scale) = world.scale().filter(|_| ours.is_some() && purpose != Purpose::Rigid) {
        def.scale = scale.into();
        inner.stretch = Frame::IDENTITY.stretch;
    }
    def.enabled &= u32::from(!world.vanished);
    def.validate()?;
    let mut body = BodyPlan {
        has_motion: motion.is_some(),
        position: world.position,
        rotation: world.turn(),
        def,
        velocity,
        ..BodyPlan::default()
    };
    if let Some(motion) = motion.or(ours.and_then(|ours| ours.motion.as_ref())) {
        let by_density = purpose != Purpose::Rigid || ours.is_some();
        body.rigid.mass = MassSpec { by_density, ..mass(motion, &inner)? };
    }
    Ok((body, inner))
}

/// What glTF itself says of a body's settings.
pub fn base_def(motion: Option<&MotionRecord>) -> BodyDef {
    let Some(motion) = motion else { return BodyDef::default() };
    BodyDef {
        mobility: MOBILITY_MOVABLE,
        simulate: (motion.is_kinematic != Some(true)).into(),
        gravity_scale: motion.gravity_factor.unwrap_or(1.0),
        ..BodyDef::default()
    }
}

/// glTF knows no damping, top spin or sleep, so none may stop a motion that it describes.
fn leave_undisturbed(def: &mut BodyDef, velocity: Velocity) {
    if velocity.angular != Vector::ZERO {
        def.angular_damping = 0.0;
    }
    def.max_angular_speed = def.max_angular_speed.max(2.0 * velocity.angular.length());
    if def.gravity_scale != 0.0 || velocity != Velocity::default() {
        def.sleep_threshold *= (def.gravity_scale * def.gravity_scale).min(1.0);
    }
}

fn velocity(motion: &MotionRecord, world: &Frame) -> Result<Velocity> {
    let signs = world.signs().as_vec3();
    let turned = |name: &str, given: Option<[f32; 3]>, signs: Vector| {
        let given = given.map_or(Vector::ZERO, Vector::from);
        check::between(&format!("the length of {name}"), given.length(), 0.0, MAX_SPEED * 0.999)?;
        Ok::<_, Error>(world.turn() * (given * signs))
    };
    Ok(Velocity {
        linear: turned("linearVelocity", motion.linear_velocity, signs)?,
        angular: turned("angularVelocity", motion.angular_velocity, axial(signs))?,
    })
}

/// What mirroring does to an axis of rotation.
fn axial(signs: Vector) -> Vector {
    signs * signs.element_product()
}

fn mass(motion: &MotionRecord, frame: &Frame) -> Result<MassSpec> {
    let or_infinite = |value: f32| if value == 0.0 { f32::INFINITY } else { value };
    motion.mass.map_or(Ok(()), |mass| check::between("mass", mass, 0.0, MAX_MASS))?;
    let center = (motion.center_of_mass)
        .map(|center| (frame.stretch * Vector::from(center).as_dvec3()).as_vec3());
    center.map_or(Ok(()), |center| check::each("centerOfMass", center.into(), check::offset))?;
    let inertia = motion.inertia_diagonal.map(Vector::from).map(|moments| {
        check::each("inertiaDiagonal", moments.into(), check::not_negative)?;
        let axes = motion.inertia_orientation.map_or(Rotation::IDENTITY, Rotation::from_array);
        let axes = Quat::from(axes).checked("inertiaOrientation")?;
        let turned = axes.xyz() * axial(frame.signs().as_vec3());
        Ok::<_, Error>((moments.map(or_infinite), Rotation::from_vec4(turned.extend(axes.w))))
    });
    let (mass, inertia) = (motion.mass.map(or_infinite), inertia.transpose()?);
    Ok(MassSpec { mass, center, inertia, by_density: false })
}
