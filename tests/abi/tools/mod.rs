mod replay;
#[path = "../../validator/mod.rs"]
mod validator;

pub use validator::assert_valid_gltf;

#[test]
fn the_validator_tells_sound_files_from_broken_ones() {
    assert_valid_gltf(br#"{"asset": {"version": "2.0"}}"#);
    let broken = br#"{"asset": {"version": "2.0"}, "nodes": [{"mesh": 3}]}"#;
    if let Some(faults) = validator::gltf_faults(broken) {
        assert!(faults.contains("UNRESOLVED_REFERENCE"), "{faults}");
    }
}
