//! A body's mass, centre and inertia.

use std::ops::Add;

use serde::{Deserialize, Serialize};

use super::{Bodies, Body, Collider, Colliders};
use crate::id::BodyKey;
use crate::material;
use crate::math::{Isometry, Matrix, Rotation, Vector};
use crate::shape::{Mass, principal_axes};
use crate::types::*;

/// Bodies with no volume turn like a solid ball of this radius, in metres.
const POINT_RADIUS: f32 = 0.5;
/// Stands in for infinity where masses must be added or scaled, in units of the finite ones.
const NEARLY_INFINITE: f32 = 1e6;

/// What a file or a feature says of a body's mass. The rest is computed from its colliders.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct MassSpec {
    /// May be infinite.
    pub mass: Option<f32>,
    /// With no `mass`: weigh the colliders, rather than take 1 kg.
    pub by_density: bool,
    pub center: Option<Vector>,
    /// Principal moments, each of which may be infinite, and their axes.
    pub inertia: Option<(Vector, Rotation)>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[repr(C)]
pub struct BodyMass {
    pub center: Vector,
    /// How far its colliders reach from the centre.
    pub reach: f32,
    /// A ball that lies about inside its thickest collider.
    pub(super) core_radius: f32,
    pub(super) core: Vector,
    pub mass: f32,
    /// The principal moments, and their axes in the body's frame.
    pub inertia: Vector,
    pub axes: Rotation,
}

impl Default for BodyMass {
    fn default() -> Self {
        Self {
            center: Vector::ZERO,
            reach: 0.0,
            core_radius: f32::INFINITY,
            core: Vector::ZERO,
            mass: 1.0,
            inertia: Vector::ONE,
            axes: Rotation::IDENTITY,
        }
    }
}

impl From<Mass> for MassSpec {
    fn from(Mass { mass, center, inertia }: Mass) -> Self {
        let inertia = Some(principal_axes(&inertia));
        Self { mass: Some(mass), by_density: false, center: Some(center), inertia }
    }
}

impl BodyMass {
    fn new(mass: f32, center: Vector, (inertia, axes): (Vector, Rotation)) -> Self {
        Self { mass, center, inertia, axes, ..Self::default() }
    }

    fn tensor(&self) -> Mass {
        let finite = |value: f32| if value.is_finite() { value } else { 0.0 };
        let scale = self.inertia.map(finite).max_element().max(finite(self.mass)).max(MIN_MASS);
        let bounded = |value: f32| value.min(scale * NEARLY_INFINITE);
        let turn = Matrix::from_quat(self.axes);
        let inertia = turn * Matrix::from_diagonal(self.inertia.map(bounded)) * turn.transpose();
        Mass { mass: bounded(self.mass), center: self.center, inertia }
    }
}

/// Of a root and all that is welded into it.
pub(super) fn weigh(bodies: &Bodies, colliders: &Colliders, root: BodyKey) -> BodyMass {
    let body = &bodies[root];
    let mut whole = weigh_alone(body, colliders);
    if !body.welded.is_empty() {
        let members = body.welded.iter().filter(|&&member| bodies.is_enabled(member));
        let parts = members
            .map(|&key| weigh_alone(&bodies[key], colliders).tensor().moved(&bodies.offset(key)));
        let sum = parts.fold(whole.tensor(), Mass::add);
        whole = BodyMass::new(sum.mass, sum.center, principal_axes(&sum.inertia));
    }
    let scale = Vector::from(body.spec.def.inertia_scale);
    if scale != Vector::ONE {
        let stretch = Matrix::from_diagonal(scale.map(f32::sqrt));
        (whole.inertia, whole.axes) = principal_axes(&(stretch * whole.tensor().inertia * stretch));
    }
    whole.center += Vector::from(body.spec.def.center_of_mass_offset);
    // A flat or thin body must still resist a turn about every axis.
    let finite = whole.inertia.map(|moment| if moment.is_finite() { moment } else { 0.0 });
    whole.inertia = whole.inertia.max(Vector::splat((finite.max_element() * 1e-6).max(1e-18)));
    if !body.is_static() {
        measure(bodies, colliders, root, &mut whole);
    }
    whole
}

fn weigh_alone(body: &Body, colliders: &Colliders) -> BodyMass {
    let unstated = MassSpec::default();
    let (def, spec) = (&body.spec.def, body.mass_spec().unwrap_or(&unstated));
    let stated = spec.mass.is_some() && spec.center.is_some() && spec.inertia.is_some();
    let solid = match stated && def.mass_mode != MASS_MODE_DENSITY {
        true => Mass::ZERO,
        false => weigh_colliders(body, colliders),
    };
    let weighed = if solid.mass > 0.0 { solid.mass } else { 1.0 };
    let natural = spec.mass.unwrap_or(if spec.by_density { weighed } else { 1.0 });
    let bounded = |mass: f32| if mass.is_finite() { mass.clamp(MIN_MASS, MAX_MASS) } else { mass };
    let mass = bounded(match def.mass_mode {
        MASS_MODE_OVERRIDE => def.mass,
        MASS_MODE_DENSITY => weighed,
        _ => natural,
    });
    let inertia = match spec.inertia {
        Some((moments, axes)) if mass.is_finite() && natural.is_finite() => {
            (moments * (mass / bounded(natural)), axes)
        }
        Some(stated) => stated,
        None if solid.mass > 0.0 => {
            let (moments, axes) = principal_axes(&solid.inertia);
            (moments * (mass / solid.mass), axes)
        }
        None => (Vector::splat(0.4 * mass * POINT_RADIUS * POINT_RADIUS), Rotation::IDENTITY),
    };
    let center = spec.center.map_or(solid.center, |center| center * Vector::from(def.scale));
    BodyMass::new(mass, center, inertia)
}

/// Complex collision and a body's own triggers weigh nothing.
fn weigh_colliders(body: &Body, colliders: &Colliders) -> Mass {
    let has_weight = |collider: &&Collider| {
        let is_trigger = collider.spec.has_own_collision() && !collider.filter.in_physics();
        collider.spec.role != COLLIDER_ROLE_COMPLEX && !is_trigger
    };
    (body.colliders.iter().map(|&key| &colliders[key]).filter(has_weight))
        .map(|collider| {
            let density = material::properties(collider.material.as_ref()).density;
            let own = collider.shape.unit_mass().times(density);
            if collider.local == Isometry::IDENTITY { own } else { own.moved(&collider.local) }
        })
        .fold(Mass::ZERO, Mass::add)
}

fn measure(bodies: &Bodies, colliders: &Colliders, root: BodyKey, mass: &mut BodyMass) {
    let mut thickest = 0.0;
    for (_, collider) in
        bodies.colliders_of(root, colliders).filter(|(_, collider)| collider.is_solid())
    {
        let local = bodies.offset(collider.body) * collider.local;
        let geometry = &collider.shape.geometry;
        let (middle, radius) = geometry.ball();
        mass.reach = mass.reach.max((local * middle).distance(mass.center) + radius);
        let bounds = collider.shape.bounds();
        let thickness = bounds.half_extents().min_element().max(1e-3);
        if thickness > thickest {
            thickest = thickness;
            // The bounds of a hull or mesh are much thicker than it may be.
            let exact = collider.shape.kind() <= SHAPE_CYLINDER;
            mass.core_radius = if exact { thickness } else { thickness / 2.0 };
            let convex = geometry.is_convex() && !exact;
            mass.core = local * if convex { middle } else { bounds.center() };
        }
    }
}
