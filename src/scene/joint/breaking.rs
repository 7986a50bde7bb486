//! Breaks the joints that a step has overloaded.

use super::Scene;
use crate::id::{BodyKey, JointKey};
use crate::math::Vector;

#[derive(Clone, Copy)]
pub struct JointBreak {
    pub joint: JointKey,
    pub point: Vector,
    pub force: f32,
    pub torque: f32,
}

impl Scene {
    /// Runs while the records still hold the velocities from before the solve.
    pub(in crate::scene) fn find_breaks(&mut self, dt: f32) {
        self.joint_breaks.clear();
        if self.tended_joints.is_empty() {
            return;
        }
        let extra = self.extra_substeps();
        for &joint in self.tended_joints.as_slice() {
            let spec = &self.joints[joint].spec;
            let limits = [spec.def.break_force, spec.def.break_torque];
            if limits == [0.0; 2] {
                continue;
            }
            let point = self.end_pose(&spec.ends[1]).translation;
            let movers = spec.ends.iter().filter_map(|end| self.mover(end));
            let loads = movers.filter_map(|root| self.load_by_balance(root, point, dt));
            let [force, torque] =
                loads.chain([self.load_on(joint, &extra)]).fold([0f32; 2], |most, load| {
                    [most[0].max(load.0.length()), most[1].max(load.1.length())]
                });
            if [force, torque]
                .into_iter()
                .zip(limits)
                .any(|(load, limit)| limit > 0.0 && load > limit)
            {
                self.joint_breaks.push(JointBreak { joint, point, force, torque });
            }
        }
        self.joint_breaks.sort_by_key(|broken| broken.joint);
    }

    pub(in crate::scene) fn break_joints(&mut self) {
        for at in 0..self.joint_breaks.len() {
            self.set_broken(self.joint_breaks[at].joint, true);
        }
    }

    /// A jerk is over before the last substep, which is all that the solver reports. But on a body
    /// with one joint, whatever changed its momentum and was not gravity, a push or a contact was
    /// that joint. Returns the mean force, and the mean torque about `point`.
    fn load_by_balance(&self, root: BodyKey, point: Vector, dt: f32) -> Option<(Vector, Vector)> {
        let body = &self.bodies[root];
        let (def, mass) = (&body.spec.def, &body.mass);
        let is_plain = def.locked_axes == 0 && mass.mass.is_finite() && mass.inertia.is_finite();
        if !body.is_dynamic() || !is_plain || self.bound_joints(root).count() != 1 {
            return None;
        }
        let solved = self.solver.world.bodies.get(body.solver?)?;
        let momentum = |rotation, spin: Vector| {
            let axes: crate::math::Rotation = rotation * mass.axes;
            axes * (axes.inverse() * spin * mass.inertia)
        };
        let weight = self.solver.world.gravity * solved.gravity_scale() * mass.mass;
        let speed = solved.linvel() * (1.0 + def.linear_damping * dt);
        let spin = solved.angvel() * (1.0 + def.angular_damping * dt);
        let mut linear =
            (speed - body.velocity.linear) * mass.mass - (weight + solved.user_force()) * dt;
        let mut angular = momentum(*solved.rotation(), spin)
            - momentum(body.pose.rotation, body.velocity.angular)
            - solved.user_torque() * dt;
        for contact in self.contacts_of(root) {
            let contact =
                if self.root(contact.bodies[1]) == root { contact } else { contact.flipped() };
            let impulse = contact.normal * contact.impulse + contact.friction;
            linear -= impulse;
            angular -= (contact.point - body.center_of_mass()).cross(impulse);
        }
        // The arm turns through the step, so its middle is the one to take.
        let end_arm =
            solved.position() * body.pose.inverse_transform_point(point) - solved.center_of_mass();
        let arm = end_arm.midpoint(point - body.center_of_mass());
        Some((linear / dt, (angular - arm.cross(linear)) / dt))
    }
}
