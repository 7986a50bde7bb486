//! Material files.

use super::helpers::*;

const RUBBER: &str = "# Rubber
friction = 1
restitution = 0.8   # a lively ball
Restitution-Combine = 'Maximum'
density = 1100
surface_type = 12
";

fn read(bytes: &[u8]) -> MaterialId {
    get!(talus_material_load_bytes(bytes.as_ptr(), bytes.len() as u64))
}

fn def_of(material: MaterialId) -> MaterialDef {
    get!(talus_material_get_def(material))
}

#[test]
fn a_material_file_reads_however_it_was_saved() {
    let expected = MaterialDef {
        friction: 1.0,
        restitution: 0.8,
        restitution_combine: COMBINE_MAX,
        density: 1100.0,
        surface_type: 12,
        ..MaterialDef::default()
    };
    for bytes in encodings(RUBBER) {
        assert_eq!(def_of(read(&bytes)), expected);
    }
}

#[test]
fn a_saved_material_loads_back() {
    let def = MaterialDef {
        friction: 0.3,
        static_friction: 1e-7,
        friction_combine: COMBINE_MULTIPLY,
        friction_priority: 2,
        density: 2e8,
        ..def_of(read(RUBBER.as_bytes()))
    };
    let folder = Folder::new();
    let path = folder.path("rubber.toml");
    ok!(talus_material_save(material(def), path.as_ptr()));
    assert_eq!(def_of(get!(talus_material_load(path.as_ptr()))), def);
    assert_eq!(
        def_of(read(&bytes_of!(talus_material_save_bytes(material(MaterialDef::default()))))),
        MaterialDef::default()
    );
}

#[test]
fn a_bad_line_of_a_material_is_reported_with_its_number() {
    let folder = Folder::new();
    let cases = [
        ("fricton = 1", "\"fricton\" is not one of"),
        ("restitution = 2", "restitution is 2.0"),
        ("friction = nan", "finite"),
        ("friction = 'high'", "friction"),
        ("friction = 0,5", ""),
        ("friction_combine = 'sum'", "must be one of"),
        ("surface_type = -1", "surface_type"),
    ];
    for (line, cause) in cases {
        let path = folder.write("bad.toml", format!("density = 5\n\n{line}\n"));
        refused!(
            talus_material_load(path.as_ptr(), &mut MaterialId::default()),
            STATUS_BAD_DATA,
            "bad.toml:3: ",
            cause
        );
    }
    let path = folder.write("new.toml", "version = 2\nsheen = 1");
    refused!(
        talus_material_load(path.as_ptr(), &mut MaterialId::default()),
        STATUS_VERSION,
        "version 2"
    );
}
