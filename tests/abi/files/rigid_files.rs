//! Rigid files: what they give a body, and how a model's is found.

use std::ffi::CStr;
use std::ptr::null;

use super::helpers::*;

fn rigid(sim: &Sim, file: &Value) -> RigidId {
    rigid_from(sim, file.to_string().as_bytes(), RigidDef::default())
}

fn made_of(rigid: RigidId) -> BodyDef {
    BodyDef { rigid, ..BodyDef::default() }
}

fn simulating(rigid: RigidId) -> BodyDef {
    BodyDef { simulate: 1, ..made_of(rigid) }
}

/// A box of 1 m whose top is at a height.
fn box_up_to(top: f32, motion: Value) -> Value {
    scene(json!([node(
        json!({ "translation": [0, top - 0.5, 0] }),
        json!({ "motion": motion, "collider": solid(0) })
    )]))
}

#[test]
fn mass_is_the_override_else_the_files_else_one_kilogram() {
    let sim = Sim::new();
    let stated = rigid(&sim, &box_up_to(2.0, json!({ "mass": 40, "centerOfMass": [0.25, 0, 0] })));
    let state = |def| sim.state(sim.add(def, at(0.0, 0.0, 0.0)));
    assert_eq!(state(simulating(stated)).mass, 40.0);
    assert_near!(point(state(simulating(stated)).center_of_mass), vec3(0.25, 1.5, 0.0), 1e-6);
    assert_eq!(state(BodyDef { rigid: stated, ..weighing(5.0, ShapeId::default()) }).mass, 5.0);
    assert_eq!(state(simulating(rigid(&sim, &box_up_to(1.0, json!({}))))).mass, 1.0);
    ok!(talus_rigid_retain(stated));
    (0..2).for_each(|_| ok!(talus_rigid_release(stated)));
    refused!(talus_rigid_release(stated), STATUS_STALE_HANDLE);
}

#[test]
fn the_default_preset_and_notify_values_come_from_the_file() {
    let mut file = box_up_to(1.0, json!({}));
    let settings = json!({ "notify_hit": "yes", "notify_sleep": "yes" });
    file["nodes"][0]["extensions"]["TALUS_body"] =
        json!({ "version": 1, "preset": "Pawn", "settings": settings });
    let sim = Sim::new();
    sim.floor();
    sim.subscribe(&[EVENT_HIT, EVENT_SLEEP]);
    let def = simulating(rigid(&sim, &file));
    let by_default = sim.add(def, at(0.0, 0.5, 0.0));
    let preset = sim.preset("Destructible");
    let overridden = sim.add(
        BodyDef { notify_hit: NOTIFY_NO, notify_sleep: NOTIFY_NO, preset, ..def },
        at(5.0, 0.5, 0.0),
    );
    sim.run(2.0);
    let events = Vec::from_iter(sim.events().iter().map(|event| (event.kind, event.body)));
    assert_eq!(events, [(EVENT_HIT, by_default), (EVENT_SLEEP, by_default)]);
    assert_eq!(
        [by_default, overridden].map(|body| collision_of(&sim, body).channel),
        [CHANNEL_PAWN, CHANNEL_DESTRUCTIBLE]
    );
}

#[test]
fn a_material_is_the_colliders_else_the_bodys_else_the_files() {
    let part = |x: f32| {
        node(
            json!({ "translation": [x, 0, 0] }),
            json!({ "collider": { "geometry": { "shape": 0 }, "physicsMaterial": 0 } }),
        )
    };
    let mut file = scene(json!([part(0.0), part(2.0)]));
    let ours = json!({ "TALUS_material": { "version": 1, "settings": { "surface_type": 1 } } });
    file["extensions"][PHYSICS]["physicsMaterials"] = json!([{ "extensions": ours }]);
    let sim = Sim::new();
    let body = sim.add(made_of(rigid(&sim, &file)), at(0.0, 0.0, 0.0));
    let surfaces = || [0.0, 2.0].map(|x| from_above(&sim, x, 0.0, false).unwrap().surface_type);
    let numbered = |surface_type| material(MaterialDef { surface_type, ..MaterialDef::default() });
    assert_eq!(surfaces(), [1, 1]);
    sim.edit(body, |def| def.material = numbered(2));
    assert_eq!(surfaces(), [2, 2]);
    let second = list!(talus_body_get_colliders(sim.id, body) -> ColliderId)[1];
    ok!(talus_collider_set_material(sim.id, second, numbered(3)));
    assert_eq!(surfaces(), [2, 3]);
    ok!(talus_collider_set_material(sim.id, second, MaterialId::default()));
    assert_eq!(surfaces(), [2, 2]);
}

#[test]
fn a_colliders_new_material_takes_hold_under_a_sliding_box() {
    let sim = Sim::new();
    let ground = sim.floor();
    let floor = list!(talus_body_get_colliders(sim.id, ground) -> ColliderId)[0];
    let slider = sim.throw(dynamic(cuboid(0.5, 0.1, 0.5)), at(0.0, 0.1, 0.0), vec3(10.0, 0.0, 0.0));
    sim.run(1.0);
    let ice = material(MaterialDef {
        friction: 0.0,
        friction_combine: COMBINE_MIN,
        ..MaterialDef::default()
    });
    ok!(talus_collider_set_material(sim.id, floor, ice));
    sim.run(1.0);
    assert_near!(sim.velocity(slider).x, 10.0 - 0.5 * G, 0.1);
}

/// Two tetrahedra 5 m apart: a mesh with a gap that its hull fills.
fn model() -> Value {
    scene(
        json!([{ "mesh": 0, "translation": [-4, 0, 0] }, { "mesh": 0, "translation": [4, 0, 0] }]),
    )
}

/// The height of the model's collision at its origin, on a static body.
fn found_height(model: &CStr, overriding: Option<&CStr>) -> Option<f32> {
    let (sim, overriding) = (Sim::new(), overriding.map_or(null(), CStr::as_ptr));
    sim.add(
        made_of(get!(talus_rigid_load_for_model(sim.id, model.as_ptr(), overriding, null()))),
        at(0.0, 0.0, 0.0),
    );
    height(&sim, 0.0, 0.1).map(f32::round)
}

#[test]
fn a_model_takes_the_override_else_its_namesake_else_its_own_physics() {
    let folder = Folder::new();
    let file = |name, top| folder.write(name, box_up_to(top, json!({})).to_string());
    let (model, other) = (file("crate.v2.gltf", 1.0), file("other.gltf", 3.0));
    assert_eq!(found_height(&model, None), Some(1.0));
    file("crate.v2.rigid.gltf", 2.0);
    assert_eq!(found_height(&model, None), Some(2.0));
    assert_eq!(found_height(&folder.path("crate.v2.fbx"), None), Some(2.0));
    assert_eq!(found_height(&model, Some(&other)), Some(3.0));
}

#[test]
fn a_missing_empty_or_broken_file_gives_default_collision_and_a_warning() {
    let folder = Folder::new();
    let gate = folder.write("gate.gltf", model().to_string());
    assert_eq!(found_height(&gate, None), None);
    assert!(logged("gate.gltf: it gets default collision: there is no"));
    folder.write("gate.rigid.gltf", box_up_to(2.0, json!({})).to_string());
    let overrides = [
        (c(""), "the override names no file"),
        (folder.path("lost.glb"), "lost.glb"),
        (folder.write("blank.glb", ""), "blank.glb: the file is empty"),
        (folder.write("bare.gltf", model().to_string()), "bare.gltf: it has no colliders"),
        (folder.write("torn.glb", "glTF"), "torn.glb: the GLB is truncated"),
    ];
    for (overriding, warning) in overrides {
        assert_eq!(found_height(&gate, Some(&overriding)), None);
        assert!(logged(warning), "{warning}");
    }
    let (sim, nothing) = (Sim::new(), folder.path("none.glb"));
    refused!(
        talus_rigid_load_for_model(
            sim.id,
            nothing.as_ptr(),
            null(),
            null(),
            &mut RigidId::default()
        ),
        STATUS_NOT_FOUND,
        "none.rigid.glb",
        "none.glb"
    );
}

#[test]
fn default_collision_is_a_mesh_until_the_body_simulates() {
    let (folder, sim) = (Folder::new(), left_handed());
    let (gate, def) = (
        folder.write("gate.gltf", model().to_string()),
        RigidDef { complex_from_mesh: 1, ..RigidDef::default() },
    );
    let body = sim.add(
        made_of(get!(talus_rigid_load_for_model(sim.id, gate.as_ptr(), null(), &def))),
        at(0.0, 0.0, 0.0),
    );
    assert_near!(height(&sim, -4.75, 0.25).unwrap(), 1.0, 1e-4);
    assert_eq!(height(&sim, 0.0, 0.25), None);
    sim.edit(body, |def| def.simulate = 1);
    assert_near!(height(&sim, 0.0, 0.25).unwrap(), 1.5, 1e-4);
    assert!(
        from_above(&sim, 0.0, 0.25, true).is_none()
            && from_above(&sim, -4.75, 0.25, true).is_some()
    );
    assert_eq!(sim.state(body).mass, 1.0);
}

#[test]
fn a_flat_mesh_from_the_host_gets_a_thin_hull() {
    let sheet = mesh(&[v(-1.0, 0.0, -1.0), v(0.0, 0.0, 1.0), v(1.0, 0.0, -1.0)], &[[0, 1, 2]]);
    let sim = Sim::new();
    sim.floor();
    let body =
        sim.add(simulating(get!(talus_rigid_create_default(sheet, null()))), at(0.0, 0.5, 0.0));
    sim.run(2.0);
    assert_near!(sim.position(body).y, 0.005, 0.005);
    refused!(
        talus_rigid_create_default(cube(), null(), &mut RigidId::default()),
        STATUS_INVALID_ARGUMENT,
        "triangle mesh"
    );
}

#[test]
fn simple_collision_makes_contacts_and_complex_answers_traces() {
    let file =
        scene(json!([node(json!({ "mesh": 0 }), json!({ "collider": solid(0) }))])).to_string();
    for (complex_from_mesh, traced) in [(0, 0.5), (1, 1.3)] {
        let sim = Sim::new();
        sim.add(
            made_of(rigid_from(
                &sim,
                file.as_bytes(),
                RigidDef { complex_from_mesh, ..RigidDef::default() },
            )),
            at(0.0, 0.0, 0.0),
        );
        assert_near!(from_above(&sim, 0.3, 0.25, true).unwrap().point.y, traced, 1e-4);
        assert_near!(height(&sim, 0.3, 0.25).unwrap(), 0.5, 1e-4);
        let ball = sim.add(dynamic(sphere(0.1)), at(0.3, 2.0, 0.25));
        sim.run(1.5);
        assert_near!(sim.position(ball).y, 0.6, 0.01);
    }
}

#[test]
fn a_level_is_not_a_rigid_file() {
    let body = node(json!({}), json!({ "motion": {}, "collider": solid(0) }));
    let (sim, file) = (Sim::new(), scene(json!([body, body])).to_string());
    refused!(
        talus_rigid_load_bytes(
            sim.id,
            file.as_ptr(),
            file.len() as u64,
            null(),
            &mut RigidId::default()
        ),
        STATUS_BAD_DATA,
        "2 motions",
        "as a level"
    );
}
