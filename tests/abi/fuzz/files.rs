//! Every reader of files is given spoilt ones, and whatever it accepts is put to use.

use talus::ffi::bones::file::*;
use talus::ffi::ragdoll::{ragdolls::*, skeletons::*};
use talus::files::Source;
use talus::types::ragdoll::*;

use super::calls::Session;
use super::samples::{self, Sample};
use super::values::Handles;
use super::{Choices, mutate, process};
use crate::bones::kit::Puppet;
use crate::files::helpers::*;
use crate::fracture::kit::*;

/// Whether a call succeeded. It may be refused, but may not fault.
#[track_caller]
fn works(status: Status) -> bool {
    assert!(status != STATUS_PANIC, "{}", last_error());
    status == STATUS_OK
}

/// Makes a call whose last parameter is a new handle, and keeps that.
macro_rules! made {
    ($handles:expr, $function:ident($($argument:expr),*)) => {{
        let mut handle = Default::default();
        works(unsafe { $function($($argument,)* &mut handle) }).then(|| $handles.keep(handle))
    }};
}

fn place_asset(sim: &Sim, asset: AssetId, handles: &mut Handles) -> Option<()> {
    works(unsafe { talus_asset_save_bytes(asset, null(), null_mut(), 0, &mut 0) });
    let id = made!(handles, talus_destructible_create(sim.id, &def_of(asset), null()))?;
    Thing { world: sim.id, id }.damage(blast(place(0.5, 0.5, 0.5), 0.6));
    Some(())
}

/// Loads a file and adds it to the world. Gives `None` only if the world must be unchanged.
fn load(
    sim: &Sim,
    sample: &Sample,
    file: &[u8],
    other: &[u8],
    handles: &mut Handles,
) -> Option<()> {
    let (world, bytes, length) = (sim.id, file.as_ptr(), file.len() as u64);
    let add = |def: BodyDef, handles: &mut Handles| {
        made!(handles, talus_body_create(world, &def, at(0.0, 1.0, 0.0))).map(drop)
    };
    match (sample.noun.as_str(), sample.name.as_str()) {
        ("level", _) => {
            made!(handles, talus_level_load_bytes(world, bytes, length, null())).map(drop)
        }
        ("rigid", _) => {
            let def = RigidDef { complex_from_mesh: length as u32 / 4 % 2, ..RigidDef::default() };
            let rigid = made!(handles, talus_rigid_load_bytes(world, bytes, length, &def))?;
            add(BodyDef { rigid, simulate: 1, ..BodyDef::default() }, handles).or(Some(()))
        }
        ("material", _) => {
            let material = made!(handles, talus_material_load_bytes(bytes, length))?;
            add(BodyDef { material, ..dynamic(handles.keep(cube())) }, handles)
        }
        ("asset", _) => place_asset(
            sim,
            made!(handles, talus_asset_load_bytes(bytes, length, null()))?,
            handles,
        ),
        ("solid", _) => {
            let solid = made!(handles, talus_solid_load_bytes(bytes, length, null()))?;
            let asset = made!(handles, talus_solid_fracture(solid, &cells(3), null(), 0, 0))?;
            place_asset(sim, asset, handles)
        }
        ("skeleton", name) => {
            let generated =
                (name == "skin").then(|| talus::files::ragdoll::generate(Source::Bytes(file)));
            let generated = generated.transpose().ok()?;
            let file = generated.as_deref().unwrap_or(file);
            let (bytes, length) = (file.as_ptr(), file.len() as u64);
            let skeleton = made!(handles, talus_skeleton_load_bytes(world, bytes, length))?;
            let def = RagdollDef { skeleton, mode: RAGDOLL_SIMULATED, ..RagdollDef::default() };
            made!(handles, talus_ragdoll_create(world, &def));
            Some(())
        }
        ("rig", _) => {
            let rig = made!(handles, talus_rig_load_bytes(bytes, length, HANDEDNESS_LEFT))?;
            works(unsafe { talus_rig_save_bytes(rig, HANDEDNESS_RIGHT, null_mut(), 0, &mut 0) });
            let mut puppet = Puppet::of(rig);
            for _ in 0..3 {
                works(puppet.try_update(DT));
                assert!(puppet.results.iter().all(|it| Vector::from(it.position).is_finite()));
            }
            None
        }
        (_, name) if name.contains("Manager") => {
            let [matrix, tags] =
                if name.starts_with("Tag") { [other, file] } else { [file, other] };
            let [(a, a_length), (b, b_length)] =
                [matrix, tags].map(|it| (it.as_ptr(), it.len() as u64));
            works(unsafe { talus_collision_load_unity_bytes(world, a, a_length, b, b_length) })
                .then_some(())
        }
        _ => works(unsafe { talus_collision_load_bytes(world, bytes, length) }).then_some(()),
    }
}

#[test]
fn no_spoilt_file_causes_a_fault_or_half_a_load() {
    process::fuzz(500, || {
        let (written, real) = (samples::written(), samples::real());
        move |random: &mut Random| {
            let (own, theirs) = (random.among(&written).unwrap(), random.among(&real));
            let sample = theirs.filter(|_| random.one_in(5)).unwrap_or(own);
            println!("{} {:?}", sample.noun, sample.name);
            let mut file = sample.bytes.clone();
            mutate::file(random, &mut file);
            let wanted = if sample.name.starts_with("Tag") { "Dynamics" } else { "Tag" };
            let other = written.iter().find(|it| it.name.starts_with(wanted)).unwrap();

            let sim = Sim::with(WorldDef { handedness: random.below(2), ..WorldDef::default() });
            let mut handles = Handles::default();
            sim.add(fixed(handles.keep(cuboid(50.0, 0.5, 50.0))), at(0.0, -0.5, 0.0));
            let before = sim.snapshot();
            if load(&sim, sample, &file, &other.bytes, &mut handles).is_none() {
                return assert!(sim.snapshot() == before, "a refusal changed the world");
            }
            (0..3).for_each(|_| sim.step());
            works(unsafe { talus_level_save_bytes(sim.id, null_mut(), 0, &mut 0) });
            works(unsafe { talus_collision_save_bytes(sim.id, null_mut(), 0, &mut 0) });
            Session::new(sim, handles, random, &[]).run(2, u32::MAX);
        }
    });
}
