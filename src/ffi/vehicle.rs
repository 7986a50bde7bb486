//! Vehicles.

use super::args::{self, Nullable};
use super::guard::{call, query, read, write};
use crate::error::{Result, Status};
use crate::id::{BodyId, VehicleId, WorldId};
use crate::types::vehicle::*;

#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_vehicle_def_init(value: *mut VehicleDef, size: u32) -> Status {
    call(|| args::init(value, "value", size))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_wheel_def_init(value: *mut WheelDef, size: u32) -> Status {
    call(|| args::init(value, "value", size))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_vehicle_input_init(value: *mut VehicleInput, size: u32) -> Status {
    call(|| args::init(value, "value", size))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_vehicle_state_init(value: *mut VehicleState, size: u32) -> Status {
    call(|| args::init(value, "value", size))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_wheel_state_init(value: *mut WheelState, size: u32) -> Status {
    call(|| args::init(value, "value", size))
}

unsafe fn read_wheels(wheels: *const WheelDef, count: u32, stride: u32) -> Result<Vec<WheelDef>> {
    args::records(wheels, count, stride, "wheels")?.map_at_most(MAX_WHEELS, Ok)
}

/// Puts wheels under a body. With none, it gets four at its lower corners: the front pair steers, and
/// all drive. They meet what the body collides with. `def` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_vehicle_create(
    world: WorldId,
    chassis: BodyId,
    def: Nullable<VehicleDef>,
    wheels: *const WheelDef,
    count: u32,
    stride: u32,
    vehicle: *mut VehicleId,
) -> Status {
    write(world, |w| {
        let (vehicle, handedness) = (args::out(vehicle, "vehicle")?, w.def().handedness);
        let chassis = w.scene.bodies.own_body(chassis).map_err(|error| error.at("chassis"))?;
        let parts = (args::optional_record(def, "def")?, read_wheels(wheels, count, stride)?);
        let key = w.vehicles.create(&mut w.scene, chassis, parts, handedness)?;
        vehicle.put(w.vehicles.all.handle(key))
    })
}

/// Takes a vehicle's wheels away, and leaves its chassis. Destroying the chassis does this too.
#[unsafe(no_mangle)]
pub extern "C" fn talus_vehicle_destroy(world: WorldId, vehicle: VehicleId) -> Status {
    write(world, |w| {
        let key = w.vehicles.all.key(vehicle)?;
        w.vehicles.destroy(&mut w.scene, key);
        Ok(())
    })
}

/// Lists a world's vehicles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_world_get_vehicles(
    world: WorldId,
    vehicles: *mut VehicleId,
    capacity: u32,
    stride: u32,
    count: *mut u32,
) -> Status {
    read(world, |w| {
        args::array(vehicles, capacity, stride, "vehicles")?
            .fill(&w.vehicles.all.handles(), args::out(count, "count")?)
    })
}

/// Reads a vehicle's settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_vehicle_get_def(
    world: WorldId,
    vehicle: VehicleId,
    def: *mut VehicleDef,
) -> Status {
    read(world, |w| {
        args::record_out(def, "def")?.put(w.vehicles.all[w.vehicles.all.key(vehicle)?].def)
    })
}

/// Changes a vehicle's settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_vehicle_set_def(
    world: WorldId,
    vehicle: VehicleId,
    def: *const VehicleDef,
) -> Status {
    write(world, |w| {
        let key = w.vehicles.all.key(vehicle)?;
        let vehicle = &mut w.vehicles.all[key];
        vehicle.set(&mut w.scene, args::record(def, "def", vehicle.def)?, vehicle.wheels.clone())
    })
}

/// Lists the settings of a vehicle's wheels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_vehicle_get_wheels(
    world: WorldId,
    vehicle: VehicleId,
    wheels: *mut WheelDef,
    capacity: u32,
    stride: u32,
    count: *mut u32,
) -> Status {
    read(world, |w| {
        let vehicle = &w.vehicles.all[w.vehicles.all.key(vehicle)?];
        args::records(wheels, capacity, stride, "wheels")?
            .fill(&vehicle.wheels, args::out(count, "count")?)
    })
}

/// Replaces all of a vehicle's wheels, as when one is shot off. With none, it gets the usual four.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_vehicle_set_wheels(
    world: WorldId,
    vehicle: VehicleId,
    wheels: *const WheelDef,
    count: u32,
    stride: u32,
) -> Status {
    write(world, |w| {
        let key = w.vehicles.all.key(vehicle)?;
        let vehicle = &mut w.vehicles.all[key];
        vehicle.set(&mut w.scene, vehicle.def, read_wheels(wheels, count, stride)?)
    })
}

/// Lists the ratios of a vehicle's forward gears. They start as 3.5, 2.1, 1.4, 1 and 0.8.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_vehicle_get_gears(
    world: WorldId,
    vehicle: VehicleId,
    ratios: *mut f32,
    capacity: u32,
    stride: u32,
    count: *mut u32,
) -> Status {
    read(world, |w| {
        let vehicle = &w.vehicles.all[w.vehicles.all.key(vehicle)?];
        args::array(ratios, capacity, stride, "ratios")?
            .fill(&vehicle.gears, args::out(count, "count")?)
    })
}

/// Replaces a vehicle's forward gears. Each ratio must be less than the one before it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_vehicle_set_gears(
    world: WorldId,
    vehicle: VehicleId,
    ratios: *const f32,
    count: u32,
    stride: u32,
) -> Status {
    write(world, |w| {
        let key = w.vehicles.all.key(vehicle)?;
        let ratios = args::array(ratios, count, stride, "ratios")?.map_at_most(MAX_GEARS, Ok)?;
        w.vehicles.all[key].set_gears(ratios)
    })
}

/// Sets what the drivers of some vehicles do, from the next step on. A change wakes a vehicle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_vehicle_set_inputs(
    world: WorldId,
    vehicles: *const VehicleId,
    count: u32,
    stride: u32,
    inputs: *const VehicleInput,
    input_stride: u32,
) -> Status {
    write(world, |w| {
        let keys =
            args::array(vehicles, count, stride, "vehicles")?.map(|it| w.vehicles.all.key(it))?;
        let inputs = args::records(inputs, count, input_stride, "inputs")?
            .map(|input| input.validate().map(|()| input))?;
        for (key, input) in keys.into_iter().zip(inputs) {
            w.vehicles.all[key].set_input(&mut w.scene, input);
        }
        Ok(())
    })
}

/// Reads what a vehicle's driver does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_vehicle_get_input(
    world: WorldId,
    vehicle: VehicleId,
    input: *mut VehicleInput,
) -> Status {
    read(world, |w| {
        args::record_out(input, "input")?.put(w.vehicles.all[w.vehicles.all.key(vehicle)?].input)
    })
}

/// Reads a vehicle's speed, gear and engine.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_vehicle_get_state(
    world: WorldId,
    vehicle: VehicleId,
    state: *mut VehicleState,
) -> Status {
    query(world, |w| {
        let vehicle = &w.vehicles.all[w.vehicles.all.key(vehicle)?];
        args::record_out(state, "state")?.put(vehicle.state(&w.scene))
    })
}

/// Lists the wheels of some vehicles: all of the first one's, and then the next one's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_vehicle_get_wheel_states(
    world: WorldId,
    vehicles: *const VehicleId,
    vehicle_count: u32,
    vehicle_stride: u32,
    states: *mut WheelState,
    capacity: u32,
    stride: u32,
    count: *mut u32,
) -> Status {
    query(world, |w| {
        let (all, count) = (&w.vehicles.all, args::out(count, "count")?);
        let keys = args::array(vehicles, vehicle_count, vehicle_stride, "vehicles")?
            .map(|it| all.key(it))?;
        let wheels = keys.iter().map(|&key| all[key].wheels.len()).sum::<usize>();
        let states = args::records(states, capacity, stride, "states")?;
        let each = keys
            .iter()
            .flat_map(|&key| all[key].wheel_states(&w.scene, all.handle(key), w.fraction()));
        states.fill_from(wheels, each, count)
    })
}
