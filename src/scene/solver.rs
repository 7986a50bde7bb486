//! Rapier's world, and the translation of our records into its terms.

use std::collections::BTreeSet;
use std::sync::Arc;

use rapier3d::prelude::{
    ActiveCollisionTypes, ActiveEvents, CoefficientCombineRule, ColliderBuilder, ColliderHandle,
    Group, InteractionGroups, InteractionTestMode, LockedAxes, MassProperties, PhysicsPipeline,
    PhysicsWorld, RigidBody, RigidBodyBuilder, RigidBodyHandle, RigidBodyType,
};
use serde::{Deserialize, Serialize};

use super::dispatch::Dispatcher;
use super::hooks::{Hooks, Label, Surface};
use super::{Body, Collider, Velocity};
use crate::id::BodyKey;
use crate::material;
use crate::math::{Isometry, Vector};
use crate::types::*;

/// The user data of a twin, which no record stands for.
pub(super) const TWIN: u128 = u128::MAX;

/// Rapier's unit of length, in metres. All else that follows from it is put back, so this only
/// halves the margin of the broad phase, to 2 cm: a pair that is near but apart costs every step.
const LENGTH_UNIT: f32 = 0.5;

#[derive(Serialize, Deserialize)]
pub struct Solver {
    pub(super) world: PhysicsWorld,
    pub(super) hooks: Hooks,
    /// The fixed body that stands for the world and all static bodies in joints.
    pub(super) ground: Option<RigidBodyHandle>,
    /// Rapier takes in removals, and wakes what they held up, only during a step.
    pub(super) edited: bool,
    /// Whether all was so slow in the last step that nothing should need sweeping in the next.
    pub(super) is_slow: bool,
    /// How many colliders it has been given since its broad phase was made.
    admitted: usize,
    /// Whether the last call to `solve` stepped.
    #[serde(skip)]
    pub(super) stepped: bool,
}

impl Default for Solver {
    fn default() -> Self {
        let mut world = PhysicsWorld::new();
        let settings = &mut world.integration_parameters;
        settings.length_unit = LENGTH_UNIT;
        settings.normalized_allowed_linear_error /= LENGTH_UNIT;
        settings.normalized_max_corrective_velocity /= LENGTH_UNIT;
        settings.normalized_prediction_distance /= LENGTH_UNIT;
        settings.normalized_contact_recycle_distance /= LENGTH_UNIT;
        settings.normalized_max_linear_velocity = f32::MAX;
        settings.warmstart_joints = true;
        world.narrow_phase.set_query_dispatcher(Dispatcher);
        Self {
            world,
            hooks: Hooks::default(),
            ground: None,
            edited: false,
            is_slow: false,
            admitted: 0,
            stepped: false,
        }
    }
}

/// Leaves out rapier's scratch space, as a snapshot does. Only for the world's own threads.
impl Clone for Solver {
    fn clone(&self) -> Self {
        let (world, hooks) = (&self.world, &self.hooks);
        let all_but_contacts = || PhysicsWorld {
            gravity: world.gravity,
            integration_parameters: world.integration_parameters,
            islands: world.islands.clone(),
            broad_phase: world.broad_phase.clone(),
            bodies: world.bodies.clone(),
            colliders: world.colliders.clone(),
            impulse_joints: world.impulse_joints.clone(),
            multibody_joints: world.multibody_joints.clone(),
            soft_bodies: world.soft_bodies.clone(),
            ..PhysicsWorld::new()
        };
        let (narrow_phase, rest) = rayon::join(|| world.narrow_phase.clone(), all_but_contacts);
        let (surfaces, jointed) = (hooks.surfaces.clone(), hooks.jointed.clone());
        let hooks = Hooks { surfaces, jointed, floors: hooks.floors.clone(), ..Hooks::default() };
        Self { world: PhysicsWorld { narrow_phase, ..rest }, hooks, ..*self }
    }
}

impl Solver {
    /// Puts back what a snapshot leaves out.
    pub(super) fn revive(&mut self) {
        self.world.narrow_phase.set_query_dispatcher(Dispatcher);
    }

    /// Gives up rapier's scratch space, which is megabytes, for `next` to use. What it remembers
    /// of joints would be wrong there, so that is only if neither has any.
    pub(super) fn pass_scratch_to(&mut self, next: &Self) -> Option<PhysicsPipeline> {
        let has_joints = |solver: &Self| !solver.world.impulse_joints.is_empty();
        let is_clean = !(self.edited || has_joints(self) || has_joints(next));
        is_clean.then(|| std::mem::take(&mut self.world.physics_pipeline))
    }

    /// Drops it in two halves, for two threads.
    pub(super) fn discard(mut self) {
        let contacts = std::mem::take(&mut self.world.narrow_phase);
        rayon::join(|| drop(contacts), || drop(self));
    }

    pub(super) fn has_edits(&self) -> bool {
        self.edited
    }

    pub(super) fn set_step(
        &mut self,
        dt: f32,
        gravity: Vector,
        ignored: Arc<BTreeSet<(u32, u32)>>,
    ) {
        self.world.integration_parameters.dt = dt;
        self.world.gravity = gravity;
        self.hooks.ignored = (!ignored.is_empty()).then_some(ignored);
    }

    /// Must run on one of the world's own threads, or rapier would start rayon's global pool.
    pub fn solve(&mut self) {
        self.stepped = self.edited || self.world.islands.num_active_bodies() > 0;
        if self.stepped {
            // Finding which bodies are fast costs rapier a twentieth of a step. One that becomes fast
            // unforeseen still stops at walls, by our own check.
            self.world.integration_parameters.max_ccd_substeps =
                usize::from(self.edited || !self.is_slow);
            self.world.step_with_events(&self.hooks, &self.hooks);
            if self.admitted > 4096 + 4 * self.world.colliders.len() {
                self.renew_broad_phase();
            }
        }
        self.edited = false;
        self.hooks.ignored = None;
    }

    /// Rapier never forgets the pairs of a collider whose slot is filled again before the next
    /// step. A new broad phase finds the true ones again, and the contacts are kept.
    fn renew_broad_phase(&mut self) {
        let PhysicsWorld { broad_phase, colliders, bodies, integration_parameters, .. } =
            &mut self.world;
        (*broad_phase, self.admitted) = Default::default();
        for (handle, collider) in colliders.iter_enabled() {
            let bounds = collider.compute_broad_phase_aabb(integration_parameters, bodies);
            if bounds.mins.is_finite() && bounds.maxs.is_finite() {
                broad_phase.set_aabb(integration_parameters, handle, bounds);
            }
        }
    }

    fn edit(&mut self, handle: Option<RigidBodyHandle>) -> Option<&mut RigidBody> {
        let body = self.world.bodies.get_mut(handle?)?;
        self.edited = true;
        Some(body)
    }

    pub(super) fn insert_body(&mut self, key: BodyKey, body: &mut Body) {
        let builder = |kind: RigidBodyType| {
            RigidBodyBuilder::new(kind)
                .pose(body.pose)
                .linvel(body.velocity.linear)
                .angvel(body.velocity.angular)
                .allow_fast_rotation(true)
        };
        let own = builder(body_type(body)).user_data(key.stable_id().into());
        let twin = builder(RigidBodyType::KinematicVelocityBased).user_data(TWIN);
        body.solver = Some(self.world.bodies.insert(own));
        if body.is_dynamic() && body.spec.def.dominance > 1 {
            body.twin = Some(self.world.bodies.insert(twin));
        }
        self.configure(body);
        self.set_mass(body);
    }

    /// Removes its colliders too, and wakes what they touched.
    pub(super) fn remove_body(&mut self, body: &mut Body) {
        for handle in [body.solver.take(), body.twin.take()].into_iter().flatten() {
            self.world.remove_body(handle);
            self.edited = true;
        }
    }

    pub(super) fn configure(&mut self, body: &Body) {
        let (def, Some(solved)) = (&body.spec.def, self.edit(body.solver)) else { return };
        if !body.is_dynamic() {
            return;
        }
        solved.set_linear_damping(def.linear_damping);
        solved.set_angular_damping(def.angular_damping);
        solved.set_gravity_scale(gravity_scale(def), false);
        solved.set_additional_solver_iterations(def.position_iterations as usize - 4);
        solved.set_additional_pgs_iterations(def.velocity_iterations as usize - 1);
        solved.set_locked_axes(LockedAxes::from_bits_truncate(def.locked_axes as u8), false);
        solved.enable_ccd(def.ccd == 1);
        // Rapier compares half the speed of the fastest point with its threshold.
        let speed = (2.0 * def.sleep_threshold).sqrt();
        let activation = solved.activation_mut();
        activation.normalized_linear_threshold =
            if speed > 0.0 { speed / 2.0 / LENGTH_UNIT } else { -1.0 };
        activation.angular_threshold = if speed > 0.0 { speed * 5.0 } else { -1.0 };
        activation.time_until_sleep = def.wake_counter.max(f32::MIN_POSITIVE);
    }

    pub(super) fn set_mass(&mut self, body: &Body) {
        let mass = MassProperties {
            local_com: body.mass.center,
            inv_mass: body.mass.mass.recip(),
            inv_principal_inertia: body.mass.inertia.recip(),
            principal_inertia_local_frame: body.mass.axes,
        };
        // With equal moments there is no gyroscopic torque to work out.
        let inertia = body.mass.inertia;
        let wobbles =
            inertia.is_finite() && inertia.max_element() > inertia.min_element() * 1.000_001;
        for handle in [body.solver, body.twin] {
            if let Some(solved) = self.edit(handle) {
                solved.set_additional_mass_properties(mass, false);
                solved.set_linvel(body.velocity.linear, false);
                solved.enable_gyroscopic_forces(wobbles);
            }
        }
    }

    pub(super) fn set_pose(&mut self, body: &Body) {
        if let Some(solved) = self.edit(body.solver) {
            solved.set_position(body.pose, false);
        }
    }

    pub(super) fn set_velocity(&mut self, body: &Body) {
        if let Some(solved) = self.edit(body.solver) {
            solved.set_body_type(body_type(body), true);
            solved.set_linvel(body.velocity.linear, false);
            solved.set_angvel(body.velocity.angular, false);
        }
    }

    pub(super) fn drive(&mut self, body: &Body, next: Isometry) {
        if let Some(solved) = self.edit(body.solver) {
            solved.set_body_type(RigidBodyType::KinematicPositionBased, true);
            solved.set_next_kinematic_position(next);
        }
    }

    /// With `gravity`, that takes the place of the world's.
    pub(super) fn set_forces(&mut self, body: &Body, gravity: Option<Vector>) {
        let Some(solved) = self.edit(body.solver) else { return };
        let scale = gravity_scale(&body.spec.def);
        let weight = gravity.filter(|_| body.mass.mass.is_finite()).map(|g| g * body.mass.mass);
        solved.set_gravity_scale(if gravity.is_some() { 0.0 } else { scale }, false);
        solved.reset_forces(false);
        solved.reset_torques(false);
        solved.add_force(body.force + weight.unwrap_or_default() * scale, false);
        solved.add_torque(body.torque, false);
    }

    pub(super) fn wake(&mut self, body: &Body) {
        if let Some(solved) = self.edit(body.solver) {
            solved.wake_up(true);
        }
    }

    pub(super) fn twin_lags(&self, body: &Body) -> bool {
        body.twin.and_then(|twin| self.world.bodies.get(twin)).is_some_and(|twin| {
            let velocity = Velocity { linear: twin.linvel(), angular: twin.angvel() };
            *twin.position() != body.pose || velocity != body.velocity
        })
    }

    /// Puts a twin where its body is, moving as that does.
    pub(super) fn sync_twin(&mut self, body: &Body) {
        if let Some(twin) = self.edit(body.twin) {
            twin.set_position(body.pose, true);
            twin.set_linvel(body.velocity.linear, true);
            twin.set_angvel(body.velocity.angular, true);
        }
    }

    /// `pose` is in the root's frame, or in the scene's if the root is static.
    pub(super) fn insert_collider(
        &mut self,
        collider: &Collider,
        root: &Body,
        pose: Isometry,
        label: Label,
        ignores_some: bool,
    ) -> ColliderHandle {
        let material = material::properties(collider.material.as_ref());
        let filter = &collider.filter;
        let groups = InteractionGroups::new(
            Group::from_bits_retain(1 << filter.channel),
            Group::from_bits_retain(filter.blocks),
            InteractionTestMode::And,
        );
        let hooks = self.hooks.register(label, Surface::of(collider), ignores_some);
        let shape = &collider.shape;
        let geometry = if root.is_dynamic() { shape.dynamic_geometry() } else { &shape.geometry };
        let mut builder = ColliderBuilder::new(geometry.clone())
            .position(pose)
            .mass_properties(MassProperties::default())
            .friction(material.friction)
            .restitution(material.restitution)
            .friction_combine_rule(combine_rule(material.friction_combine))
            .restitution_combine_rule(combine_rule(material.restitution_combine))
            .collision_groups(groups)
            .active_hooks(hooks)
            .user_data(label.into());
        if let Some(twin) = root.twin {
            let copy = builder.clone().user_data(Label { is_twin: true, ..label }.into());
            self.world.insert_collider(copy, Some(twin));
        }
        if root.listens() {
            builder = builder.active_events(ActiveEvents::CONTACT_FORCE_EVENTS);
        }
        if root.is_static() && root.watched {
            let kinds = ActiveCollisionTypes::default() | ActiveCollisionTypes::KINEMATIC_FIXED;
            builder = builder.active_collision_types(kinds);
        }
        (self.edited, self.admitted) = (true, self.admitted + 1);
        self.world.insert_collider(builder, root.solver)
    }

    pub(super) fn remove_collider(&mut self, handle: ColliderHandle) {
        self.world.remove_collider(handle);
        self.edited = true;
    }
}

pub(super) fn gravity_scale(def: &BodyDef) -> f32 {
    if def.enable_gravity == 1 { def.gravity_scale } else { 0.0 }
}

fn body_type(body: &Body) -> RigidBodyType {
    match body {
        Body { motion: MOTION_DYNAMIC, .. } => RigidBodyType::Dynamic,
        Body { coasts: true, .. } => RigidBodyType::KinematicVelocityBased,
        _ => RigidBodyType::KinematicPositionBased,
    }
}

fn combine_rule(combine: Combine) -> CoefficientCombineRule {
    match combine {
        COMBINE_MIN => CoefficientCombineRule::Min,
        COMBINE_MULTIPLY => CoefficientCombineRule::Multiply,
        COMBINE_MAX => CoefficientCombineRule::Max,
        _ => CoefficientCombineRule::Average,
    }
}
