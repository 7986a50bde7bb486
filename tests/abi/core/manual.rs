//! The manual says what the code does.

use std::path::Path;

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

#[test]
fn the_first_program_is_quoted_as_it_is() {
    assert!(read("docs/getting-started.md").contains(&read("examples/c/first.c")));
}
