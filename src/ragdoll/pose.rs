//! Poses in from the animation, and out from the bodies.

use super::Ragdoll;
use crate::error::{Error, Result};
use crate::math::{Isometry, WorldVector};
use crate::scene::{Body, Scene};
use crate::types::ragdoll::*;
use crate::types::{JointDrive, MOTION_KINEMATIC, MOTOR_MODE_ACCELERATION, Pose};

impl Ragdoll {
    /// `root` is the model's space in the scene.
    pub fn animate(&mut self, scene: &mut Scene, root: &Isometry, poses: Vec<Isometry>) -> Result {
        self.check_count(poses.len())?;
        self.animation = poses;
        for (at, bone) in self.skeleton.bones.iter().enumerate() {
            let follows = |body: &Body| body.motion == MOTION_KINEMATIC && body.weld.is_none();
            let body = self.body(scene, at).filter(|&key| follows(&scene.bodies[key]));
            if let Some((key, part)) = body.zip(bone.part.as_ref()) {
                scene.set_target(key, (root * self.animation[at] * part.offset).into());
            }
        }
        self.power(scene)
    }

    pub fn check_count(&self, count: usize) -> Result {
        match self.defs.len() {
            bones if bones == count => Ok(()),
            bones => Err(Error::invalid(format!("count is {count}, but there are {bones} bones"))),
        }
    }

    /// Aims each powered bone's joint at the animation, and gives the others the file's drive.
    pub(super) fn power(&self, scene: &mut Scene) -> Result {
        for (link, &joint) in self.skeleton.links.iter().zip(&self.joints) {
            let RagdollBoneDef { mode, stiffness, damping, max_torque, .. } = self.defs[link.child];
            let [first, second] = [0, 1].map(|end| {
                let part = self.skeleton.bones[link.bones[end]].part.as_ref();
                let offset = part.map_or(Isometry::IDENTITY, |part| part.offset);
                (self.animation[link.bones[end]] * offset * link.spec.ends[end].frame.pose).rotation
            });
            let powered = JointDrive {
                motor_mode: MOTOR_MODE_ACCELERATION,
                target: (first.inverse() * second).normalize().into(),
                stiffness,
                damping,
                max_torque,
                ..JointDrive::default()
            };
            if scene.joints.contains(joint) {
                scene.set_joint_drive(
                    joint,
                    if mode == RAGDOLL_POWERED { powered } else { link.spec.drive },
                )?;
            }
        }
        Ok(())
    }

    /// Each bone in the model's space. Bones blend relative to their parents, to keep their lengths.
    pub fn poses(&self, scene: &Scene, root: &Isometry, fraction: f32) -> Vec<Isometry> {
        let (mut physical, mut blended) = (self.animation.clone(), self.animation.clone());
        for &at in &self.skeleton.order {
            let (bone, def) = (&self.skeleton.bones[at], &self.defs[at]);
            let above = |poses: &[Isometry]| bone.parent.map_or(Isometry::IDENTITY, |up| poses[up]);
            let animated = above(&self.animation).inv_mul(&self.animation[at]);
            physical[at] = match self.body(scene, at).zip(bone.part.as_ref()) {
                None => above(&physical) * animated,
                // Its body only gets there in the next step.
                Some(_) if def.mode == RAGDOLL_ANIMATED => self.animation[at],
                Some((key, part)) => {
                    let Pose { position, rotation } =
                        scene.interpolated_pose(&scene.bodies[key], fraction);
                    let position = (WorldVector::from(position) - scene.origin).as_vec3();
                    root.inv_mul(&Isometry::from_parts(position, rotation.into()))
                        * part.offset.inverse()
                }
            };
            let moved = above(&physical).inv_mul(&physical[at]);
            let position = animated.translation.lerp(moved.translation, def.blend);
            let rotation = animated.rotation.lerp(moved.rotation, def.blend);
            blended[at] = above(&blended) * Isometry::from_parts(position, rotation);
        }
        blended
    }
}
