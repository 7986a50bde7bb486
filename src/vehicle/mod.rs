//! Vehicles. Before each step, one finds the ground under its wheels and turns its driver's input into
//! forces. The solver does the rest.

mod drivetrain;
mod ground;
mod layout;
mod readout;
mod steering;

use std::collections::BTreeMap;

use bytemuck::{bytes_of, cast_slice};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use self::layout::Layout;
use crate::error::{Error, Result};
use crate::id::{Arena, BodyKey, Key, VehicleId};
use crate::scene::{RunningGear, Scene};
use crate::types::Handedness;
use crate::types::vehicle::*;

pub type VehicleKey = Key<VehicleId>;

const DEFAULT_GEARS: [f32; 5] = [3.5, 2.1, 1.4, 1.0, 0.8];

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Vehicles {
    pub all: Arena<VehicleId, Vehicle>,
    by_chassis: BTreeMap<BodyKey, VehicleKey>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Vehicle {
    pub chassis: BodyKey,
    pub def: VehicleDef,
    pub wheels: Vec<WheelDef>,
    pub gears: Vec<f32>,
    pub input: VehicleInput,
    pub controls: Controls,
    handedness: Handedness,
    layout: Layout,
    /// Of each wheel, in radians to the right.
    steer_angles: Vec<f32>,
}

/// Where the driver's input has brought the controls so far.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Controls {
    pub gear: i32,
    /// Seconds until the gear is engaged.
    pub shifting: f32,
    pub steer: f32,
}

fn check_wheels(def: &VehicleDef, wheels: &[WheelDef]) -> Result {
    crate::types::check::range("the number of wheels", wheels.len() as u32, 1, MAX_WHEELS)?;
    for (at, wheel) in wheels.iter().enumerate() {
        wheel.validate().map_err(|error| error.at(format_args!("wheels[{at}]")))?;
    }
    if def.tracks == 1 && !layout::has_two_sides(def, wheels) {
        return Err(Error::invalid("tracks need wheels on both sides, but these are in one line"));
    }
    Ok(())
}

impl Vehicle {
    /// With no wheels it gets four that fit its chassis.
    pub fn set(&mut self, scene: &mut Scene, def: VehicleDef, wheels: Vec<WheelDef>) -> Result {
        def.validate().map_err(|error| error.at("def"))?;
        let wheels =
            if wheels.is_empty() { layout::four_wheels(scene, self.chassis, &def) } else { wheels };
        check_wheels(&def, &wheels)?;
        if (&def, &wheels) != (&self.def, &self.wheels) {
            self.steer_angles.resize(wheels.len(), 0.0);
            (self.def, self.wheels) = (def, wheels);
            scene.settle();
            edit_wheels(scene, self.chassis, |scene, gear| self.tune(scene, gear));
            self.stand(scene);
            scene.disturb(self.chassis);
        }
        Ok(())
    }

    pub fn set_gears(&mut self, ratios: Vec<f32>) -> Result {
        check_gears(&ratios)?;
        self.controls.gear = self.controls.gear.min(ratios.len() as i32);
        self.gears = ratios;
        Ok(())
    }

    /// The input must be valid.
    pub fn set_input(&mut self, scene: &mut Scene, input: VehicleInput) {
        if std::mem::replace(&mut self.input, input) != input
            && scene.bodies[self.chassis].is_dynamic()
        {
            scene.wake(self.chassis);
        }
    }

    /// Goes on from where a saved one was. `speeds` are those of its hubs.
    pub fn resume(&mut self, scene: &mut Scene, controls: Controls, speeds: &[f32]) -> Result {
        use crate::types::{MAX_SPEED, check};
        check::between("gear", controls.gear as f32, -1.0, self.gears.len() as f32)?;
        check::between("shifting", controls.shifting, 0.0, 60.0)?;
        check::between("steer", controls.steer, -1.0, 1.0)?;
        speeds.iter().try_for_each(|&it| check::between("a speed", it, -MAX_SPEED, MAX_SPEED))?;
        self.controls = controls;
        edit_wheels(scene, self.chassis, |_, gear| {
            gear.rows.hubs.iter_mut().zip(speeds).for_each(|(hub, &speed)| hub.speed = speed);
        });
        Ok(())
    }

    pub fn running_gear<'a>(&self, scene: &'a Scene) -> &'a RunningGear {
        scene.wheels.of(self.chassis).expect("a vehicle has its wheels")
    }

    /// Finds the ground where it is now, with its wheels rolling along it.
    fn stand(&mut self, scene: &mut Scene) {
        edit_wheels(scene, self.chassis, |scene, gear| self.get_ready(scene, gear, 0.0));
    }

    fn get_ready(&mut self, scene: &Scene, gear: &mut RunningGear, dt: f32) {
        if !self.layout.fits(&scene.bodies[self.chassis]) {
            self.tune(scene, gear);
        }
        self.steer(scene, gear, dt);
        self.find_ground(scene, gear, dt);
        self.drive(gear, dt);
        // The solver does not turn the wheels of a chassis that the host moves.
        if !scene.bodies[self.chassis].is_dynamic() {
            for wheel in gear.rows.wheels.iter_mut().filter(|wheel| wheel.touches()) {
                gear.rows.hubs[wheel.hub as usize].speed = wheel.ground_speed[0];
                wheel.roll(wheel.ground_speed[0] * dt);
            }
        }
    }

    fn prepare(&mut self, scene: &mut Scene, dt: f32) {
        edit_wheels(scene, self.chassis, |scene, gear| self.get_ready(scene, gear, dt));
        let body = &scene.bodies[self.chassis];
        if body.is_dynamic() && body.mass.mass.is_finite() {
            let velocity = body.velocity.linear;
            let rate = (self.def.drag * velocity.length()).min(1.0 / dt);
            let (force, centre) = (velocity * (-rate * body.mass.mass), body.center_of_mass());
            scene.apply_weight(self.chassis, force, centre);
        }
    }
}

impl Vehicles {
    pub fn create(
        &mut self,
        scene: &mut Scene,
        chassis: BodyKey,
        (def, wheels): (VehicleDef, Vec<WheelDef>),
        handedness: Handedness,
    ) -> Result<VehicleKey> {
        let body = &scene.bodies[chassis];
        let fault = match () {
            _ if self.by_chassis.contains_key(&chassis) => Some("is already a vehicle's"),
            _ if body.is_character => Some("is a character's"),
            _ if body.weld.is_some() => Some("is welded into another body"),
            _ if body.is_static() => Some("is static"),
            _ => scene.colliders_of(chassis).next().is_none().then_some("has no colliders"),
        };
        if let Some(fault) = fault {
            return Err(Error::invalid(format!("chassis: the body {fault}")));
        }
        self.all.check_room(1)?;
        let mut vehicle = Vehicle {
            chassis,
            def,
            wheels: Vec::new(),
            gears: DEFAULT_GEARS.to_vec(),
            input: VehicleInput::default(),
            controls: Controls::default(),
            handedness,
            layout: Layout::default(),
            steer_angles: Vec::new(),
        };
        vehicle.set(scene, def, wheels)?;
        let key = self.all.insert(vehicle);
        self.by_chassis.insert(chassis, key);
        Ok(key)
    }

    /// Leaves its chassis.
    pub fn destroy(&mut self, scene: &mut Scene, key: VehicleKey) {
        let Some(Vehicle { chassis, .. }) = self.all.remove(key) else { return };
        self.by_chassis.remove(&chassis);
        scene.wheels.remove(chassis);
        if scene.bodies.contains(chassis) {
            scene.disturb(chassis);
        }
    }

    /// Runs before the solver of every step, once kinematic bodies have their velocities.
    pub fn prepare(&mut self, scene: &mut Scene, dt: f32) {
        let awake: Vec<VehicleKey> = match self.all.len() <= scene.awake().len() {
            true => {
                self.by_chassis.iter().filter(|it| scene.is_awake(*it.0)).map(|it| *it.1).collect()
            }
            false => {
                scene.awake().iter().filter_map(|it| self.by_chassis.get(it)).copied().collect()
            }
        };
        awake.into_iter().for_each(|key| self.all[key].prepare(scene, dt));
    }

    /// Runs at the end of every call that writes, before `scene.changes` is cleared.
    pub fn notice(&mut self, scene: &mut Scene) {
        if self.all.is_empty() || scene.changes.is_empty() {
            return;
        }
        scene.settle();
        let mut changed = Vec::from_iter(scene.changes.iter().map(|change| change.0));
        changed.extend(
            changed
                .clone()
                .into_iter()
                .filter(|&it| scene.bodies.contains(it))
                .map(|it| scene.root(it)),
        );
        changed.sort_unstable();
        changed.dedup();
        for body in &changed {
            match self.by_chassis.get(body) {
                Some(&key) if !scene.bodies.contains(*body) => self.destroy(scene, key),
                Some(&key) => self.all[key].stand(scene),
                None => {}
            }
        }
        for body in changed {
            for chassis in Vec::from_iter(scene.wheels.standing_on(body)) {
                scene.disturb(chassis);
            }
        }
    }

    /// Takes the place of `replaced` after a restore.
    pub fn take_over_handles(&mut self, replaced: &Self, same_world: bool) {
        self.all.take_over_handles(&replaced.all, same_world);
    }

    pub fn hash_into(&self, scene: &Scene, hasher: &mut Xxh3) {
        for (_, vehicle @ Vehicle { def, wheels, gears, input, controls, .. }) in self.all.iter() {
            for part in [bytes_of(def), cast_slice(wheels), cast_slice(gears), bytes_of(input)] {
                hasher.update(part);
            }
            hasher.update(bytes_of(&[controls.gear as f32, controls.shifting, controls.steer]));
            let hubs = &vehicle.running_gear(scene).rows.hubs;
            hubs.iter().for_each(|hub| hasher.update(bytes_of(&hub.speed)));
        }
    }
}

fn edit_wheels(scene: &mut Scene, chassis: BodyKey, edit: impl FnOnce(&Scene, &mut RunningGear)) {
    let mut gear = scene.wheels.take(chassis);
    edit(scene, &mut gear);
    scene.wheels.put(chassis, gear);
}
