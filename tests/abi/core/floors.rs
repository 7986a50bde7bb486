//! A module imports only from the floors below it.

use std::path::Path;

const FLOORS: [&[&str]; 7] = [
    &[
        "error", "id", "lanes", "lendable", "log", "math", "platform", "prefetch", "recycle",
        "threads",
    ],
    &["types"],
    &[
        "bones",
        "collision",
        "contact",
        "dynamics",
        "events",
        "fracture",
        "gravity",
        "material",
        "shape",
        "spatial",
        "stress",
        "water",
    ],
    &["scene"],
    &[
        "character",
        "debug",
        "destruction",
        "network",
        "overlap",
        "query",
        "ragdoll",
        "rigs",
        "stand_ins",
        "vehicle",
    ],
    &["files", "replay", "world"],
    &["ffi"],
];

fn floor(module: &str) -> usize {
    FLOORS.iter().position(|floor| floor.contains(&module)).unwrap_or_else(|| panic!("{module}"))
}

fn sources(path: &Path) -> Vec<(String, String)> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![(path.display().to_string(), std::fs::read_to_string(path).unwrap())],
    }
}

#[test]
fn no_module_reaches_up_and_only_the_broad_phase_names_rapier() {
    for entry in std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src")).unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap();
        for (file, text) in sources(&path).into_iter().filter(|_| module != "lib") {
            assert!(
                file.ends_with("broad_phase.rs") || !text.contains("rapier3d::"),
                "{file} names rapier"
            );
            for rest in text.split("crate::").skip(1) {
                let used = rest.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
                assert!(floor(used) <= floor(module), "{file} uses {used}");
            }
        }
    }
}
