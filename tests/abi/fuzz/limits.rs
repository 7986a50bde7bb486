//! Past each stated limit comes a refusal, before memory is taken for what was asked.

use talus::ffi::ragdoll::skeletons::talus_skeleton_create;
use talus::types::ragdoll::MAX_SKELETON_BONES;

use super::process::alone;
use crate::bones::kit::{MAX_RIG_BONES, talus_rig_create};
use crate::files::helpers::*;
use crate::fracture::kit::*;

const MIB: usize = 1 << 20;

#[test]
fn too_long_an_array_is_refused_before_it_is_copied() {
    alone(|| {
        // The system gives zeroed pages only when they are touched.
        let zeros = vec![0u8; MAX_FILE_BYTES as usize + 1];
        let sim = Sim::new();
        let thing = Thing::new(&sim, Plan::cubes([1, 1, 1]).build());
        let (world, solid, def) = (sim.id, Model::cube().solid(), fixed(cube()));
        Heap::allow(MIB);
        macro_rules! over {
            ($limit:expr, |$all:ident, $count:ident| $call:expr) => {{
                let ($all, $count) = (zeros.as_ptr().cast_mut(), $limit as u32 + 1);
                refused!($call, STATUS_LIMIT, &$limit.to_string());
            }};
        }
        macro_rules! out {
            () => {
                &mut Default::default()
            };
        }
        over!(MAX_OBJECTS, |all, count| {
            talus_body_create_batch(world, &def, 1, def.size, all.cast(), count, 40, all.cast(), 8)
        });
        over!(MAX_SHAPE_ELEMENTS, |all, count| talus_shape_create_hull(
            all.cast(),
            count,
            12,
            out!()
        ));
        over!(MAX_SHAPE_ELEMENTS, |all, count| {
            talus_shape_create_mesh(all.cast(), 3, 12, all.cast(), count, 12, out!())
        });
        over!(MAX_SHAPE_ELEMENTS, |all, count| {
            talus_shape_create_voxels(v(1.0, 1.0, 1.0), all.cast(), count, 12, out!())
        });
        over!(MAX_SHAPE_ELEMENTS, |all, count| {
            let spacing = v(1.0, 1.0, 1.0);
            talus_shape_create_height_field(
                3,
                count / 3,
                spacing,
                all.cast(),
                count,
                4,
                all,
                0,
                1,
                out!(),
            )
        });
        over!(MAX_CHUNKS, |all, count| {
            talus_asset_create(null(), all.cast(), count, 16, null(), 0, 0, null(), 0, 0, out!())
        });
        over!(MAX_OBJECTS, |all, count| {
            talus_asset_create(null(), null(), 0, 0, all.cast(), count, 48, null(), 0, 0, out!())
        });
        over!(MAX_BONDS, |all, count| {
            talus_asset_create(null(), null(), 0, 0, null(), 0, 0, all.cast(), count, 76, out!())
        });
        over!(MAX_SOLID_TRIANGLES, |all, count| {
            talus_solid_create(null(), all.cast(), 3, 56, all.cast(), count, 20, out!())
        });
        over!(MAX_FRACTURE_CELLS, |all, count| {
            talus_solid_fracture(solid, null(), all.cast(), count, 12, out!())
        });
        over!(MAX_DEBRIS_FILTERS, |all, count| {
            talus_destructible_set_debris_filters(world, thing.id, all.cast(), count, 56)
        });
        over!(MAX_RIG_BONES, |all, count| {
            talus_rig_create(null(), all.cast(), count, 112, null(), 0, 0, null(), 0, 0, out!())
        });
        over!(MAX_SKELETON_BONES, |all, count| {
            talus_skeleton_create(world, all.cast(), count, 56, all.cast(), 8, out!())
        });
        over!(MAX_FILE_BYTES, |all, count| {
            talus_level_load_bytes(world, all, count.into(), null(), out!())
        });

        let part = PartDef { shape: def.shape, cells: 1000, subcells: 1000, ..PartDef::default() };
        refused!(
            talus_asset_create_voronoi(&part, 1, part.size, 0, out!()),
            STATUS_LIMIT,
            "1000000"
        );
        let folder = Folder::new();
        let file = std::fs::File::create(folder.0.join("vast.glb")).unwrap();
        file.set_len(MAX_FILE_BYTES + 1).unwrap();
        let path = folder.path("vast.glb");
        refused!(talus_level_load(world, path.as_ptr(), null(), out!()), STATUS_LIMIT, "vast.glb");
    });
}

#[test]
fn the_table_of_shapes_or_materials_fills_up_and_empties_again() {
    alone(|| {
        let def = MaterialDef::default();
        let last = (1..MAX_OBJECTS).fold(material(def), |_, _| material(def));
        Heap::allow(MIB);
        refused!(talus_material_create(&def, &mut MaterialId::default()), STATUS_LIMIT, "4194304");
        ok!(talus_material_release(last));
        material(def);
    });
}

#[test]
fn a_small_file_cannot_unpack_to_gigabytes() {
    // With no view, an accessor costs the file nothing.
    let mut colours = scene(json!(vec![json!({ "mesh": 0 }); 200]));
    let zeros = json!({ "componentType": 5126, "count": 4_000_000, "type": "VEC4" });
    colours["accessors"].as_array_mut().unwrap().push(zeros);
    colours["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"] = 2.into();

    let mut textures = scene(json!([{ "mesh": 0 }]));
    let using = |index| json!({ "emissiveTexture": { "index": index } });
    textures["materials"] = (0..4000).map(using).collect();
    textures["textures"] = json!(vec![json!({ "source": 0 }); 4000]);
    textures["images"] = json!([{ "bufferView": 1 }]);
    let image = json!({ "buffer": 0, "byteOffset": 96, "byteLength": MIB });
    textures["bufferViews"].as_array_mut().unwrap().push(image);
    textures["buffers"] = json!([{ "byteLength": 96 + MIB }]);
    let binary = [mesh_buffer(), b"\x89PNG".repeat(MIB / 4)].concat();
    let textures = talus::files::gltf::container::join(textures.to_string().as_bytes(), &binary);

    alone(|| {
        Heap::allow(400 * MIB);
        let (file, cause) = (colours.to_string(), "unpacks to more than");
        let (bytes, length, solid) = (file.as_ptr(), file.len() as u64, &mut SolidId::default());
        refused!(talus_solid_load_bytes(bytes, length, null(), solid), STATUS_LIMIT, cause);
        let file = textures.unwrap();
        let (bytes, length, asset) = (file.as_ptr(), file.len() as u64, &mut AssetId::default());
        refused!(talus_asset_load_bytes(bytes, length, null(), asset), STATUS_LIMIT, cause);
    });
}

#[test]
fn a_level_cannot_place_more_chunks_than_a_world_holds() {
    alone(|| {
        let (folder, sim) = (Folder::new(), Sim::new());
        let path = folder.path("wall.glb");
        ok!(talus_asset_save(Plan::cubes([10, 10, 5]).build(), null(), path.as_ptr()));
        let wall =
            json!({ "extensions": { "TALUS_destructible": { "version": 1, "uri": "wall.glb" } } });
        let nodes = vec![wall; MAX_OBJECTS as usize / 500 + 1];
        let path = folder.write("level.gltf", scene(nodes.into()).to_string());
        Heap::allow(64 * MIB);
        let level = &mut LevelId::default();
        refused!(
            talus_level_load(sim.id, path.as_ptr(), null(), level),
            STATUS_LIMIT,
            "4194304 chunks"
        );
    });
}

#[test]
fn hierarchies_may_be_as_deep_as_stated_and_no_deeper() {
    let sim = Sim::new();
    let child = |parent| BodyDef { parent, ..BodyDef::default() };
    let mut chain = vec![sim.add(BodyDef::default(), Pose::default())];
    (0..MAX_BODY_DEPTH as usize)
        .for_each(|at| chain.push(sim.add(child(chain[at]), Pose::default())));
    let (deeper, body) = (child(*chain.last().unwrap()), &mut BodyId::default());
    refused!(
        talus_body_create(sim.id, &deeper, Pose::default(), body),
        STATUS_LIMIT,
        "parent",
        "1024"
    );
    let above = sim.add(BodyDef::default(), Pose::default());
    refused!(talus_body_set_def(sim.id, chain[0], &child(above)), STATUS_LIMIT, "parent", "1024");
    ok!(talus_body_set_def(sim.id, chain[1], &child(above)));
    load_bytes(&Sim::new(), &bytes_of!(talus_level_save_bytes(sim.id)), LevelDef::default());

    let mut plan = Plan::cubes([1, 1, 1]);
    (0..MAX_CHUNK_DEPTH).for_each(|chunk| _ = plan.cluster([chunk], false));
    Thing::new(&sim, plan.build()).damage(blast(place(0.5, 0.5, 0.5), 2.0));
    sim.steps(2);
    plan.cluster([MAX_CHUNK_DEPTH], false);
    refused!(plan.try_build(&mut AssetId::default()), STATUS_LIMIT, "255");
}

#[test]
fn coordinates_may_be_as_large_as_stated_and_no_larger() {
    let (sim, def, body) = (Sim::new(), dynamic(cube()), &mut BodyId::default());
    let far = |x| Pose { position: Position::new(x, 0.0, 0.0), ..Pose::default() };
    sim.add(def, far(MAX_DISTANCE_FROM_ORIGIN));
    let beyond = far(MAX_DISTANCE_FROM_ORIGIN + 1.0);
    refused!(talus_body_create(sim.id, &def, beyond, body), STATUS_LIMIT, "1e9");

    let sim = Sim::new();
    ok!(talus_world_recenter(sim.id, far(MAX_COORDINATE).position));
    let falling = sim.add(def, far(MAX_COORDINATE));
    let beyond = far(MAX_COORDINATE + 1.0);
    refused!(talus_body_create(sim.id, &def, beyond, body), STATUS_INVALID_ARGUMENT, "position");
    sim.run(1.0);
    assert_near!(sim.velocity(falling).y, -G, 0.01);
}
