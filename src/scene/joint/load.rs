//! The force and torque in a joint.
//!
//! Rapier keeps the last substep's impulses, along rows that it has made independent of each other.
//! To know what they add up to, the same rows are built again here.

use std::collections::BTreeMap;

use rapier3d::dynamics::{ImpulseJoint, RigidBody};
use rapier3d::utils::{AngularInertiaOps, RotationOps};
use smallvec::SmallVec;

use super::Scene;
use super::measure::Frames;
use crate::id::JointKey;
use crate::math::Vector;
use crate::types::{JOINT_AXIS_DISTANCE, JOINT_AXIS_RADIUS, JOINT_AXIS_SWING};

/// By solver island: the most substeps that any of its bodies adds.
pub(super) type ExtraSubsteps = BTreeMap<u32, usize>;

/// One constrained direction: linear, and angular about each body's centre of mass.
#[derive(Clone, Copy)]
struct Row {
    linear: Vector,
    angular: [Vector; 2],
    impulse: f32,
    is_lock: bool,
}

impl Scene {
    pub(super) fn extra_substeps(&self) -> ExtraSubsteps {
        let (world, mut extra) = (&self.solver.world, ExtraSubsteps::new());
        for handle in world.islands.active_bodies() {
            let added = world.bodies[handle].additional_solver_iterations();
            if added > 0
                && let Some(island) = world.islands.persistent_island_of(&world.bodies, handle)
            {
                extra.entry(island).and_modify(|most| *most = added.max(*most)).or_insert(added);
            }
        }
        extra
    }

    /// On the second end, with the torque about its frame's origin.
    pub(super) fn load_on(&self, key: JointKey, extra: &ExtraSubsteps) -> (Vector, Vector) {
        if self.joints[key].rows.is_empty() {
            return self.joints[key].parked_load;
        }
        let world = &self.solver.world;
        let (mut force, mut torque) = (Vector::ZERO, Vector::ZERO);
        for solved in
            self.joints[key].rows.iter().filter_map(|&(_, row)| world.impulse_joints.get(row))
        {
            let handles = [solved.body1(), solved.body2()];
            let added = handles.map(|handle| {
                let island = world.islands.persistent_island_of(&world.bodies, handle);
                let own = world.bodies[handle].additional_solver_iterations();
                island.and_then(|island| extra.get(&island).copied()).unwrap_or(own)
            });
            let settings = &world.integration_parameters;
            let rate =
                (settings.num_solver_iterations + added[0].max(added[1])) as f32 / settings.dt;
            let (linear, angular) = impulse_of(solved, handles.map(|handle| &world.bodies[handle]));
            force += linear * rate;
            torque += angular * rate;
        }
        (force, torque)
    }
}

fn impulse_of(solved: &ImpulseJoint, bodies: [&RigidBody; 2]) -> (Vector, Vector) {
    let data = &solved.data;
    let frames = Frames([
        bodies[0].position() * data.local_frame1,
        bodies[1].position() * data.local_frame2,
    ]);
    let [first, second] = frames.0;
    let arms = bodies.map(|body| second.translation - body.center_of_mass());
    let coupled = data.coupled_axes.bits();
    let row = |axis: usize, impulse: f32, is_lock: bool| {
        let measured = match coupled >> axis & 1 {
            0 => axis as u32,
            _ if axis >= 3 => JOINT_AXIS_SWING,
            _ if coupled & 1 == 1 => JOINT_AXIS_DISTANCE,
            _ => JOINT_AXIS_RADIUS,
        };
        let direction = frames.measure(measured).1;
        let (linear, angular) = match axis {
            ..3 => (direction, arms.map(|arm| arm.cross(direction))),
            _ if is_lock => {
                let sign = first.rotation.dot(second.rotation).signum();
                let basis = RotationOps::<f32>::diff_conj1_2_tr(&first.rotation, &second.rotation);
                (Vector::ZERO, [basis.col(axis - 3) * sign; 2])
            }
            _ => (Vector::ZERO, [direction; 2]),
        };
        Row { linear, angular, impulse, is_lock }
    };
    // Turns come before moves, and locks before the rest.
    let axes = |mask: u8| [3, 4, 5, 0, 1, 2].into_iter().filter(move |axis| mask >> axis & 1 == 1);
    let locked = data.locked_axes.bits();
    let mut rows: SmallVec<[Row; 6]> =
        axes(locked).map(|at| row(at, solved.impulses[at], true)).collect();
    rows.extend(
        axes(data.limit_axes.bits() & !locked).map(|at| row(at, data.limits[at].impulse, false)),
    );
    separate(&mut rows, bodies);
    rows.extend(
        axes(data.motor_axes.bits() & !locked).map(|at| row(at, data.motors[at].impulse, false)),
    );
    let linear: Vector = rows.iter().map(|row| row.linear * -row.impulse).sum();
    let angular: Vector = rows.iter().map(|row| row.angular[1] * -row.impulse).sum();
    (linear, angular - arms[1].cross(linear))
}

/// Gram-Schmidt, weighted by the bodies' inverse masses.
fn separate(rows: &mut [Row], bodies: [&RigidBody; 2]) {
    let product = |a: &Row, b: &Row| -> f32 {
        let part = |side: usize| {
            let mass = bodies[side].mass_properties();
            let turning = mass.effective_world_inv_inertia.transform_vector(a.angular[side]);
            (a.linear * mass.effective_inv_mass).dot(b.linear) + turning.dot(b.angular[side])
        };
        (0..2).filter(|&side| bodies[side].is_dynamic()).map(part).sum()
    };
    for at in 0..rows.len() {
        let (lock, weight) = (rows[at], product(&rows[at], &rows[at]));
        for later in rows[at + 1..].iter_mut().filter(|_| lock.is_lock && weight > 1e-20) {
            let share = product(later, &lock) / weight;
            later.linear -= lock.linear * share;
            later.angular = [0, 1].map(|side| later.angular[side] - lock.angular[side] * share);
        }
    }
}
