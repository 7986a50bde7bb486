//! What a file may reach, and what a failed save leaves. Buffers are in `bad_files`.

use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};

use super::helpers::*;
use crate::fracture::kit::*;

/// Names for `folder/outside/NAME` in a file of `folder/level`.
fn ways_out(folder: &Folder, name: &str) -> Vec<String> {
    let absolute = folder.0.join("outside").join(name).to_str().unwrap().replace('\\', "/");
    let ways = [
        "../outside/",
        "%2e%2E/outside%2f",
        "..%5Coutside\\",
        "a/../../outside/",
        "file:../outside/",
    ];
    let mut ways = ways.map(|way| format!("{way}{name}")).to_vec();
    fs::create_dir_all(folder.0.join("level/a")).unwrap();
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../outside", folder.0.join("level/door")).unwrap();
        std::os::unix::fs::symlink(&absolute, folder.0.join("level/link")).unwrap();
        ways.extend([format!("door/{name}"), "link".into(), absolute.replace('/', "%2F")]);
    }
    [ways, vec![format!("file://{absolute}"), absolute]].concat()
}

#[test]
fn a_level_places_a_destructible_from_outside_its_folder_only_when_allowed() {
    let (folder, sim, level) = (Folder::new(), Sim::new(), &mut LevelId::default());
    folder.write("outside/wall.glb", saved(Plan::cubes([1, 1, 1]).build()));
    for uri in ways_out(&folder, "wall.glb") {
        let wall = json!({ "extensions": { "TALUS_destructible": { "version": 1, "uri": uri } } });
        let path = folder.write("level/scene.gltf", scene(json!([wall])).to_string());
        let load = |allow_outside_folder, level: &mut LevelId| unsafe {
            let def = LevelDef { allow_outside_folder, ..LevelDef::default() };
            talus_level_load(sim.id, path.as_ptr(), &def, level)
        };
        refused!(load(0, level), STATUS_BAD_DATA, "outside the file's folder");
        ok!(load(1, level));
    }
}

#[test]
fn an_image_from_outside_the_folder_gets_into_an_asset_only_when_allowed() {
    let (folder, image) = (Folder::new(), b"\x89PNG of a private matter");
    folder.write("outside/image.png", image);
    for uri in ways_out(&folder, "image.png") {
        let mut file = scene(json!([{ "mesh": 0 }]));
        file["materials"] = json!([{ "emissiveTexture": { "index": 0 } }]);
        (file["textures"], file["images"]) = (json!([{ "source": 0 }]), json!([{ "uri": uri }]));
        let path = folder.write("level/model.gltf", file.to_string());
        let holds_it = [0, 1].map(|allow_outside_folder| {
            let def = AssetFileDef { allow_outside_folder, ..AssetFileDef::default() };
            let copy = saved(get!(talus_asset_load(path.as_ptr(), &def)));
            copy.windows(image.len()).any(|part| part == image)
        });
        assert_eq!(holds_it, [false, true], "{uri}");
    }
}

#[test]
fn a_refusal_does_not_tell_whether_a_file_outside_the_folder_exists() {
    let (folder, sim, level) = (Folder::new(), Sim::new(), &mut LevelId::default());
    folder.write("outside/other.bin", "");
    for uri in ways_out(&folder, "missing.bin").into_iter().filter(|uri| uri != "link") {
        let mut file = scene(json!([]));
        file["buffers"][0]["uri"] = uri.into();
        let path = folder.write("level/scene.gltf", file.to_string());
        refused!(
            talus_level_load(sim.id, path.as_ptr(), null(), level),
            STATUS_BAD_DATA,
            "outside the"
        );
    }
}

#[test]
fn a_reader_never_sees_half_of_a_save() {
    let (folder, worlds) =
        (Folder::new(), [Sim::new(), super::saving::everything(HANDEDNESS_RIGHT)]);
    let wholes = worlds.each_ref().map(super::saving::saved);
    let (path, is_done) = (folder.write("level.glb", &wholes[0]), AtomicBool::new(false));
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while !is_done.load(Ordering::Relaxed) {
                assert!(wholes.contains(&fs::read(folder.0.join("level.glb")).unwrap()));
            }
        });
        let save = |turn: usize| unsafe { talus_level_save(worlds[turn % 2].id, path.as_ptr()) };
        let statuses = Vec::from_iter((0..10).map(save));
        is_done.store(true, Ordering::Relaxed);
        assert_eq!(statuses, [STATUS_OK; 10]);
    });
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 1);
}

#[test]
#[cfg(target_os = "linux")]
fn a_save_that_runs_out_of_room_leaves_the_old_file_and_no_other() {
    unsafe extern "C" {
        fn setrlimit(resource: i32, limits: &[u64; 2]) -> i32;
        fn signal(number: i32, handler: usize) -> usize;
    }
    const RLIMIT_FSIZE: i32 = 1;
    const SIGXFSZ: i32 = 25;
    const SIG_IGN: usize = 1;
    crate::fuzz::alone(|| {
        let (folder, sim) = (Folder::new(), Sim::new());
        let (body, asset) =
            (sim.add(dynamic(cube()), Pose::default()), Plan::cubes([1, 1, 1]).build());
        let (rig, steel) =
            (crate::bones::kit::Parts::hair().build(), material(MaterialDef::default()));
        let path = folder.write("old.glb", "old");
        unsafe { signal(SIGXFSZ, SIG_IGN) };
        assert_eq!(unsafe { setrlimit(RLIMIT_FSIZE, &[10, 10]) }, 0);
        let (path, save_rig) = (path.as_ptr(), crate::bones::kit::talus_rig_save);
        refused!(talus_level_save(sim.id, path), STATUS_SYSTEM, "old.glb");
        refused!(talus_body_save(sim.id, body, path), STATUS_SYSTEM, "old.glb");
        refused!(talus_collision_save(sim.id, path), STATUS_SYSTEM, "old.glb");
        refused!(talus_material_save(steel, path), STATUS_SYSTEM, "old.glb");
        refused!(talus_asset_save(asset, null(), path), STATUS_SYSTEM, "old.glb");
        refused!(save_rig(rig.frame.rig, HANDEDNESS_RIGHT, path), STATUS_SYSTEM, "old.glb");
        assert_eq!(fs::read(folder.0.join("old.glb")).unwrap(), b"old");
        assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 1);
    });
}
