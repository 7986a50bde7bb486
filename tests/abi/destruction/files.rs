//! Destructible files, meshes cut by an artist, and destructibles in levels.

use std::path::PathBuf;
use std::ptr::null;

use serde_json::{Value, json};
use talus::ffi::files::levels::*;
use talus::files::gltf::{Builder, Primitive};
use talus::types::files::LevelDef;

use super::kit::*;

fn saved(asset: AssetId, def: &AssetFileDef) -> Vec<u8> {
    let mut length = 0;
    refused!(
        talus_asset_save_bytes(asset, def, std::ptr::null_mut(), 0, &mut length),
        STATUS_BUFFER_TOO_SMALL
    );
    let mut bytes = vec![0; length as usize];
    ok!(talus_asset_save_bytes(asset, def, bytes.as_mut_ptr(), length, &mut length));
    bytes
}

fn loaded(bytes: &[u8]) -> AssetId {
    get!(talus_asset_load_bytes(bytes.as_ptr(), bytes.len() as u64, null()))
}

fn folder(name: &str) -> PathBuf {
    let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("destructibles").join(name);
    _ = std::fs::remove_dir_all(&path);
    std::fs::create_dir_all(&path).unwrap();
    path
}

/// A prism over an outline in x and y that can be fanned from its first point, from z = 0 to 1.
fn prism(outline: &[[f32; 2]]) -> Primitive {
    let count = outline.len() as u32;
    let positions = [0.0, 1.0].iter().flat_map(|&z| outline.iter().map(move |&[x, y]| [x, y, z]));
    let caps = (2..count).flat_map(|at| [[0, at, at - 1], [count, count + at - 1, count + at]]);
    let sides = (0..count)
        .map(|a| (a, (a + 1) % count))
        .flat_map(|(a, b)| [[a, b, b + count], [a, b + count, a + count]]);
    Primitive {
        positions: positions.collect(),
        triangles: caps.chain(sides).collect(),
        ..Primitive::default()
    }
}

/// Mesh 0 is a cube from the origin up, and mesh 1 an L of three such cubes.
pub fn model(nodes: Value) -> Vec<u8> {
    let mut file = Builder::default();
    let square = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
    let bent = [[0.0, 0.0], [2.0, 0.0], [2.0, 1.0], [1.0, 1.0], [1.0, 2.0], [0.0, 2.0]];
    for outline in [&square[..], &bent] {
        let primitive = file.primitive(&prism(outline));
        file.push("meshes", json!({ "primitives": [primitive] }));
    }
    nodes.as_array().unwrap().iter().for_each(|node| _ = file.push("nodes", node.clone()));
    file.finish().unwrap()
}

fn cubes(count: usize) -> Vec<u8> {
    model((0..count).map(|at| json!({ "mesh": 0, "translation": [at, 0, 0] })).collect())
}

#[test]
fn an_asset_and_its_settings_survive_a_valid_file() {
    let sim = Sim::new();
    let filter = DebrisFilter {
        conditions: DEBRIS_SMALL,
        max_size: 0.3,
        lifetime_max: 2.0,
        ..Default::default()
    };
    let thing = Thing::new(&sim, anchored(shattered(vec3(1.0, 1.0, 0.3), 20, 3, 1), Vector::NEG_Y));
    thing
        .stress(7e5, |stress| stress.split_speed = 2.0)
        .substance(3, |s| s.health = 9.0)
        .filters(&[filter]);
    let asset: AssetId = get!(talus_asset_create_from_destructible(sim.id, thing.id));
    let bytes = saved(asset, &AssetFileDef::default());
    crate::tools::assert_valid_gltf(&bytes);
    let back = loaded(&bytes);
    assert_eq!((chunk_infos(back), bond_defs(back)), (chunk_infos(asset), bond_defs(asset)));
    assert_eq!(saved(back, &AssetFileDef::default()), bytes);
    let copy = Thing::new(&sim, back);
    let stress: StressSettings = get!(talus_destructible_get_stress_settings(sim.id, copy.id));
    let substance: Substance = get!(talus_destructible_get_substance(sim.id, copy.id, 3));
    assert_eq!((stress.enabled, stress.split_speed, substance.health), (1, 2.0, 9.0));
    assert_eq!(
        list!(talus_destructible_get_debris_filters(sim.id, copy.id) -> DebrisFilter),
        [filter]
    );
}

#[test]
fn a_left_handed_host_gets_the_mirror_image() {
    let (bytes, left) =
        (cubes(2), AssetFileDef { handedness: HANDEDNESS_LEFT, ..AssetFileDef::default() });
    let mirrored: AssetId = get!(talus_asset_load_bytes(bytes.as_ptr(), bytes.len() as u64, &left));
    assert_eq!(chunk_infos(mirrored)[1].centroid, v(-1.5, 0.5, 0.5));
    assert_eq!(chunk_infos(loaded(&saved(mirrored, &left)))[1].centroid, v(1.5, 0.5, 0.5));
}

#[test]
fn each_mesh_node_is_a_chunk_bonded_where_it_touches() {
    let asset = loaded(&model(json!([
        { "name": "corner", "children": [1, 2], "translation": [0, 5, 0] },
        { "mesh": 1 },
        { "mesh": 0, "translation": [2, 1, 0], "scale": [-1, 1, 1] },
        { "mesh": 0, "translation": [2.002, 5.5, 0] },
        { "mesh": 0, "translation": [9, 0, 0] },
    ])));
    let chunks = chunk_infos(asset);
    assert_eq!(
        chunks.iter().map(|chunk| chunk.parent).collect::<Vec<_>>(),
        [NO_INDEX, 0, 0, NO_INDEX, NO_INDEX]
    );
    chunks
        .iter()
        .zip([4.0, 3.0, 1.0, 1.0, 1.0])
        .for_each(|(chunk, volume)| assert_within(0.01, chunk.volume, volume));
    let bonds = bond_defs(asset);
    assert_eq!(
        bonds.iter().map(|bond| (bond.first, bond.second)).collect::<Vec<_>>(),
        [(1, 2), (1, 3), (2, 3)]
    );
    bonds.iter().zip([2.0, 0.5, 0.5]).for_each(|(bond, area)| assert_within(0.01, bond.area, area));
    crate::tools::assert_valid_gltf(&saved(asset, &AssetFileDef::default()));
}

#[test]
fn a_flat_mesh_and_a_corrupt_file_are_refused_with_their_cause() {
    let mut asset = AssetId::default();
    let mut load = |bytes: &[u8]| unsafe {
        talus_asset_load_bytes(bytes.as_ptr(), bytes.len() as u64, null(), &mut asset)
    };
    let flat = model(json!([{ "mesh": 0 }, { "name": "Rug", "mesh": 0, "scale": [1, 0, 1] }]));
    refused!(load(&flat), STATUS_BAD_DATA, "Rug", "no volume");
    refused!(load(&model(json!([{}]))), STATUS_BAD_DATA, "no mesh node");

    let (sim, mut random) = (Sim::new(), Random::new(1));
    let bytes =
        saved(anchored(shattered(Vector::ONE, 4, 2, 1), Vector::NEG_Y), &AssetFileDef::default());
    refused!(load(&bytes[..bytes.len() / 2]), STATUS_BAD_DATA);
    let mut refusals = 0;
    for _ in 0..400 {
        // The tables are at the end of the file.
        let mut spoiled = bytes.clone();
        spoiled[bytes.len() - 1 - random.below(7000) as usize] = random.bits() as u8;
        let (mut asset, mut id) = Default::default();
        match unsafe {
            talus_asset_load_bytes(spoiled.as_ptr(), spoiled.len() as u64, null(), &mut asset)
        } {
            STATUS_BAD_DATA => refusals += 1,
            status => assert_eq!(status, STATUS_OK, "{}", last_error()),
        }
        if unsafe { talus_destructible_create(sim.id, &def_of(asset), null(), &mut id) }
            == STATUS_OK
        {
            Thing { world: sim.id, id }
                .stress(1e4, |_| ())
                .damage(blast(place(0.0, 0.0, 0.0), 0.8));
            sim.steps(2);
            ok!(talus_destructible_destroy(sim.id, id));
        }
    }
    sim.steps(1);
    assert!(refusals > 100, "{refusals}");
}

#[test]
fn a_models_file_is_the_override_or_the_one_beside_it_or_else_its_own_meshes() {
    let folder = folder("look-up");
    let path = |name: &str| c(folder.join(name).to_str().unwrap());
    let chunks = |overriding: Option<&str>| {
        let overriding = overriding.map(path);
        let overriding = overriding.as_ref().map_or(null(), |path| path.as_ptr());
        asset_info(get!(talus_asset_load_for_model(path("arch.glb").as_ptr(), overriding, null())))
            .chunks
    };
    std::fs::write(folder.join("arch.glb"), cubes(2)).unwrap();
    assert_eq!(chunks(None), 2);
    assert!(logged("arch.destructible.glb"));
    ok!(talus_asset_save(loaded(&cubes(3)), null(), path("arch.destructible.glb").as_ptr()));
    ok!(talus_asset_save(loaded(&cubes(4)), null(), path("other.glb").as_ptr()));
    assert_eq!([chunks(None), chunks(Some("other.glb")), chunks(Some("gone.glb"))], [3, 4, 2]);
    assert!(logged("gone.glb"));
    std::fs::write(folder.join("arch.destructible.glb"), "").unwrap();
    assert_eq!(chunks(None), 2);
}

#[test]
fn a_level_places_destructibles_and_takes_them_away() {
    let folder = folder("level");
    std::fs::write(folder.join("beam.glb"), saved(loaded(&cubes(10)), &AssetFileDef::default()))
        .unwrap();
    let level = |settings: Value| {
        let beam =
            json!({ "version": 1, "uri": "beam.glb", "anchors": ["min-x"], "settings": settings });
        let nodes = json!([
            { "name": "beam", "translation": [0, 0, 4], "scale": [1, 0.5, 1], "extensions": { "TALUS_destructible": beam } },
            { "name": "post", "children": [2], "mesh": 0, "translation": [3, 0, 0],
              "extensions": { "TALUS_destructible": { "version": 1, "anchors": ["min-y"] } } },
            { "mesh": 0, "translation": [0, 1, 0] },
        ]);
        std::fs::write(folder.join("level.glb"), model(nodes)).unwrap();
        c(folder.join("level.glb").to_str().unwrap())
    };
    for (handedness, sign) in [(HANDEDNESS_RIGHT, 1.0), (HANDEDNESS_LEFT, -1.0)] {
        let sim = Sim::with(WorldDef { handedness, ..WorldDef::default() });
        let def = LevelDef { pose: at(0.0, 7.0, 0.0), ..LevelDef::default() };
        let misspelt = level(json!({ "stress": { "enable": true } }));
        refused!(
            talus_level_load(sim.id, misspelt.as_ptr(), &def, &mut LevelId::default()),
            STATUS_BAD_DATA,
            "beam",
            "enable"
        );
        let id: LevelId = get!(talus_level_load(
            sim.id,
            level(json!({ "stress": { "enabled": true } })).as_ptr(),
            &def
        ));
        let [beam, post] = ["beam", "post"].map(|name| Thing {
            world: sim.id,
            id: get!(talus_level_find_destructible(sim.id, id, c(name).as_ptr())),
        });
        assert_eq!(
            list!(talus_level_get_destructibles(sim.id, id) -> DestructibleId),
            [beam.id, post.id]
        );
        assert_near!(
            point(sim.state(beam.body_of(0)).center_of_mass),
            vec3(5.0 * sign, 7.25, 4.5),
            1e-4
        );
        assert_near!(
            point(sim.state(post.body_of(0)).center_of_mass),
            vec3(3.5 * sign, 8.0, 0.5),
            1e-4
        );
        sim.run(0.2);
        assert_eq!([beam, post].map(|thing| thing.pieces()[0].anchored), [0, 1]);
        ok!(talus_level_unload(sim.id, id));
        assert_eq!(sim.stats().bodies, 0);
    }
    let sim = Sim::new();
    let _: LevelId = get!(talus_level_load(
        sim.id,
        c(folder.join("beam.glb").to_str().unwrap()).as_ptr(),
        null()
    ));
    assert_eq!(chunk_changes(&sim).len(), 10);
}
