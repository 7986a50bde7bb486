//! The bodies that take part in a step, side by side in memory.

use super::buoyancy;
use crate::contact::Motion;
use crate::dynamics::{FieldPull, GROUND, Mover};
use crate::id::BodyKey;
use crate::math::{Vector, WorldVector};
use crate::scene::origin::RANGE;
use crate::scene::{Body, Scene};
use crate::types::Event;

/// How many bodies ahead the cache is asked for.
const LOOK_AHEAD: usize = 6;

#[derive(Clone, Copy)]
pub struct Entry {
    pub key: BodyKey,
    pub listens: bool,
    pub is_dynamic: bool,
    /// Its centre of mass, in its own frame.
    pub center: Vector,
    /// About half as thick as it is.
    pub core_radius: f32,
}

/// Each list is by *place*. The first place is the ground's.
#[derive(Default)]
pub struct Awake {
    pub entries: Vec<Entry>,
    pub movers: Vec<Mover>,
    pub motions: Vec<Motion>,
    /// From here on they were asleep as the step began.
    pub first_woken: usize,
    pub splashes: Vec<Event>,
    /// By body slot.
    places: Vec<u32>,
    dt: f32,
}

impl Awake {
    pub fn begin(&mut self, scene: &Scene, dt: f32) {
        let roots = scene.awake();
        self.dt = dt;
        self.places.resize(scene.bodies.slots() as usize, GROUND);
        self.entries.reserve(roots.len() + 1);
        self.movers.reserve(roots.len() + 1);
        self.motions.reserve(roots.len() + 1);
        self.entries.push(Entry {
            key: roots[0],
            listens: false,
            is_dynamic: false,
            center: Vector::ZERO,
            core_radius: 0.0,
        });
        self.movers.push(Mover::ground());
        self.motions.push(Motion::STATIC);
        for (at, &key) in roots.iter().enumerate() {
            if let Some(&later) = roots.get(at + LOOK_AHEAD) {
                scene.bodies.prefetch(later, Body::HOT);
            }
            self.add(scene, key, &scene.bodies[key]);
        }
        self.first_woken = self.movers.len();
    }

    pub fn clear(&mut self) {
        self.entries.drain(..).for_each(|entry| self.places[entry.key.slot as usize] = GROUND);
        self.movers.clear();
        self.motions.clear();
    }

    /// `GROUND` if the body takes no part.
    #[inline]
    pub fn place(&self, root: u32) -> u32 {
        self.places[root as usize]
    }

    #[inline]
    pub fn motion(&self, scene: &Scene, root: u32) -> Motion {
        match self.place(root) {
            GROUND => {
                let (_, body) = scene.bodies.at(root).expect("a pair goes with its body");
                Motion::at_rest(body.exact_center(), body.pose.rotation)
            }
            place => self.motions[place as usize],
        }
    }

    /// Brings in a dynamic body that was asleep.
    #[inline]
    pub fn wake(&mut self, scene: &Scene, root: u32) {
        if self.place(root) == GROUND
            && let Some((key, body)) = scene.bodies.at(root).filter(|(_, body)| body.is_dynamic())
        {
            self.add(scene, key, body);
        }
    }

    #[inline]
    fn add(&mut self, scene: &Scene, key: BodyKey, body: &Body) {
        let Body { mass, velocity, tuning, .. } = body;
        // Unlike `push`, this can build it in place.
        self.movers.extend(std::iter::once_with(|| Mover {
            rotation: body.pose.rotation,
            velocity: velocity.linear,
            spin: velocity.angular,
            moved: Vector::ZERO,
            is_dynamic: body.is_dynamic(),
            falls_asleep: false,
            mass: mass.mass,
            inertia: mass.inertia,
            axes: mass.axes,
            reach: mass.reach,
            gravity: scene.gravity.default * tuning.gravity_scale,
            field: None,
            force: body.force,
            torque: body.torque,
            tuning: *tuning,
            memory: body.memory,
            is_pressed: false,
            is_buoyed: false,
        }));
        let place = self.movers.len() - 1;
        let mover = &mut self.movers[place];
        let center: WorldVector = body.exact_center();
        if mover.is_dynamic && scene.has_special_gravity() {
            let from = center.as_vec3();
            mover.gravity = scene.gravity_on(key, from);
            mover.field = scene.varying_field(key, from).map(|field| FieldPull { field, from });
        }
        let added_before = std::mem::take(&mut mover.memory.added_mass);
        if mover.is_dynamic && !scene.waters.all.is_empty() {
            self.splashes.extend(buoyancy::float(scene, key, mover, added_before, self.dt));
        }
        // Four substeps go five eighths as far as the speed at the end would take it.
        let travel = (mover.velocity + mover.acceleration() * (0.625 * self.dt)) * self.dt;
        let travel = travel.max(Vector::splat(-RANGE)).min(Vector::splat(RANGE));
        let turn = mover.spin * self.dt;
        let angle = turn.length_squared().sqrt();
        self.places[key.slot as usize] = place as u32;
        self.motions.push(Motion {
            center,
            rotation: mover.rotation,
            travel,
            turn,
            angle,
            reach: mass.reach,
        });
        self.entries.push(Entry {
            key,
            listens: body.listens,
            is_dynamic: mover.is_dynamic,
            center: mass.center,
            core_radius: mass.core_radius,
        });
    }
}
