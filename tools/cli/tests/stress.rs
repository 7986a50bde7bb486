//! `talus stress`, run as a user would.

use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::{Value, json};
use talus::files::gltf::{Builder, Primitive};
use talus::files::{Source, destructible};
use talus::fracture::Anchor;
use talus::math::Vector;

/// Mesh nodes that are cubes of 1 m, with their lowest corners at these places.
fn cubes(name: &str, corners: impl Iterator<Item = [u32; 3]>) -> PathBuf {
    let mut file = Builder::default();
    let quads =
        [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let cube = file.primitive(&Primitive {
        positions: (0..8).map(|bits| [0, 1, 2].map(|axis| (bits >> axis & 1) as f32)).collect(),
        triangles: quads.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect(),
        ..Primitive::default()
    });
    file.push("meshes", json!({ "primitives": [cube] }));
    corners.for_each(|corner| _ = file.push("nodes", json!({ "mesh": 0, "translation": corner })));
    let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::write(&path, file.finish().unwrap()).unwrap();
    path
}

fn stress(file: &PathBuf, arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_talus"))
        .arg("stress")
        .arg(file)
        .args(arguments)
        .output()
        .unwrap()
}

#[track_caller]
fn assert_figures(found: &Value, expected: &[f64]) {
    let found: Vec<f64> = found
        .as_array()
        .map_or(vec![found], |list| list.iter().collect())
        .iter()
        .filter_map(|v| v.as_f64())
        .collect();
    let scale = expected.iter().fold(0.0, |most: f64, value| most.max(value.abs()));
    let is_near = found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-3 * scale);
    assert!(is_near && found.len() == expected.len(), "{found:?} is not {expected:?}");
}

#[test]
fn a_cantilever_gives_the_figures_of_statics_from_either_kind_of_file() {
    let precut = cubes("cantilever.glb", (0..20).map(|x| [x + 3, 5, 0]));
    let (asset, own) =
        (destructible::load(Source::path(&precut)).unwrap(), precut.with_extension("own.glb"));
    std::fs::write(&own, destructible::save(&asset, &asset.settings).unwrap()).unwrap();
    for file in [precut, own] {
        let output = stress(&file, &["--anchor", "min-x", "--density", "1000", "--json"]);
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(report.as_object().unwrap().len(), 8);
        assert_eq!(
            [&report["converged"], &report["chunks"], &report["bonds"]],
            [&json!(true), &json!(20), &json!(20)]
        );
        assert_figures(&report["mass"], &[20_000.0]);
        assert_figures(&report["anchor_force"], &[0.0, 196_000.0, 0.0]);
        assert_figures(&report["anchor_moment"], &[0.0, 0.0, 1_960_000.0]);
        assert_figures(&report["max_tension"], &[6.0 * 1_960_000.0]);
        assert_figures(&report["max_compression"], &[6.0 * 1_960_000.0]);
    }
}

#[test]
fn it_draws_a_heat_map_and_warns_of_chunks_that_nothing_holds() {
    let file =
        cubes("gallows.glb", (0..6).map(|y| [0, y, 0]).chain([[1, 5, 0], [2, 5, 0], [5, 5, 0]]));
    let picture = file.with_extension("png");
    let output = stress(&file, &["--picture", picture.to_str().unwrap(), "--size", "160x120"]);
    assert!(String::from_utf8_lossy(&output.stderr).contains("1 chunks"), "{output:?}");
    assert!(String::from_utf8_lossy(&output.stdout).contains("9 chunks, 8 bonds"));
    assert!(std::fs::read(picture).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn bad_input_is_named() {
    let failure = |file: &PathBuf, arguments: &[&str]| {
        let output = stress(file, arguments);
        (output.status.code(), String::from_utf8_lossy(&output.stderr).into_owned())
    };
    let (code, message) = failure(&"nowhere.glb".into(), &[]);
    assert!(code == Some(1) && message.contains("nowhere.glb"), "{message}");
    let (code, message) = failure(&cubes("one.glb", [[0; 3]].into_iter()), &["--anchor", "left"]);
    assert!(code == Some(2) && message.contains("min-x"), "{message}");
}

#[test]
fn talus_run_lets_an_overloaded_destructible_break() {
    let precut = cubes("overloaded.glb", (0..20).map(|x| [x, 0, 0]));
    let asset = destructible::load(Source::path(&precut)).unwrap();
    let anchors = asset.anchor_bonds(Anchor::Side { direction: Vector::NEG_X, depth: 0.0 });
    let (mut asset, scene) =
        (asset.with_bonds(anchors).unwrap(), precut.with_extension("scene.glb"));
    asset.settings.stress.enabled = 1;
    std::fs::write(&scene, destructible::save(&asset, &asset.settings).unwrap()).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_talus"));
    let output =
        command.arg("run").arg(scene).args(["--seconds", "0.5", "--json"]).output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(report["events"]["break"], 1, "{report}");
}
