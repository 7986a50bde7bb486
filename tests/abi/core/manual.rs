//! The manual says what the code does.

use std::path::{Path, PathBuf};

fn read(path: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

#[test]
fn the_table_of_properties_has_every_field_of_a_body_a_material_and_collision() {
    let api: serde_json::Value = serde_json::from_str(&read("bindings/api.json")).unwrap();
    let page = read("docs/bodies.md");
    let names: Vec<&str> = page.lines().filter_map(|row| row.split('|').nth(1)).collect();
    let wanted = ["TalusBodyDef", "TalusMaterialDef", "TalusCollision"];
    let structs = api["structs"].as_array().unwrap().iter();
    let structs: Vec<_> =
        structs.filter(|s| wanted.iter().any(|name| s["name"] == *name)).collect();
    assert_eq!(structs.len(), 3);
    for field in structs.iter().flat_map(|found| &found["fields"].as_array().unwrap()[1..]) {
        let name = format!("`{}`", field["name"].as_str().unwrap());
        assert!(name == "`reserved`" || names.iter().any(|cell| cell.contains(&name)), "{name}");
    }
}

fn files_under(folder: &Path, endings: &[&str]) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let inside = |path: PathBuf| match path.is_dir() {
        true => files_under(&path, endings),
        false if endings.iter().any(|end| path.extension() == Some(end.as_ref())) => vec![path],
        false => Vec::new(),
    };
    paths.flat_map(inside).collect()
}

/// The suites compile every file in these folders.
#[test]
fn every_sample_of_code_is_quoted_from_a_file_that_is_compiled() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let packed = |text: &str| text.split_whitespace().collect::<String>();
    let sources: Vec<String> = (["examples", "tests", "unity", "unreal"].iter())
        .flat_map(|folder| files_under(&root.join(folder), &["c", "cpp", "h", "cs"]))
        .map(|path| packed(&std::fs::read_to_string(path).unwrap()))
        .collect();
    let mut samples = 0;
    for page in files_under(&root.join("docs"), &["md"]) {
        for block in std::fs::read_to_string(&page).unwrap().split("```").skip(1).step_by(2) {
            let (language, code) = block.split_once('\n').unwrap();
            if ["c", "cpp", "csharp", "cs"].contains(&language.trim()) {
                let is_quoted = sources.iter().any(|source| source.contains(&packed(code)));
                assert!(
                    is_quoted,
                    "{} has a sample that nothing compiles:\n{code}",
                    page.display()
                );
                samples += 1;
            }
        }
    }
    assert!(samples >= 10);
}
