//! `talus collision`, run as a user would.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::{Value, json};

const INI: &str = r#"[/Script/Engine.CollisionProfile]
+DefaultChannelResponses=(Channel=ECC_GameTraceChannel2,DefaultResponse=ECR_Ignore,bTraceType=True,Name="Aim")
+Profiles=(Name="Target",CollisionEnabled=QueryOnly,ObjectTypeName="Pawn",CustomResponses=((Channel="Aim",Response=ECR_Overlap),(Channel="Gone")))
"#;

fn project(name: &str, ini: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::create_dir_all(folder.join("Config")).unwrap();
    std::fs::write(folder.join("Config/DefaultEngine.ini"), ini).unwrap();
    folder
}

fn collision(folder: &Path, arguments: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_talus"));
    command.current_dir(folder).arg("collision").args(arguments).output().unwrap()
}

fn printed(output: Output) -> Value {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn json_has_every_channel_in_every_preset_and_survives_toml() {
    let folder = project("collision-json", INI);
    let first = printed(collision(&folder, &[".", "--json", "--out", "saved.toml"]));
    assert_eq!(first["channels"][9], json!({ "name": "Aim", "index": 15, "trace": true }));
    let target = &first["presets"]["Target"];
    assert_eq!([&target["enabled"], &target["channel"]], ["query_only", "Pawn"]);
    assert_eq!([&target["responses"]["Aim"], &target["responses"]["Pawn"]], ["overlap", "block"]);
    for preset in first["presets"].as_object().unwrap().values() {
        assert_eq!(preset["responses"].as_object().unwrap().len(), 10);
    }
    assert!(first["warnings"][0].as_str().unwrap().contains("DefaultEngine.ini:3: "));
    let second = printed(collision(&folder, &["saved.toml", "--json"]));
    assert_eq!((&second["channels"], &second["presets"]), (&first["channels"], &first["presets"]));
}

#[test]
fn the_table_has_a_row_for_each_preset() {
    let output = collision(&project("collision-table", INI), &["Config/DefaultEngine.ini"]);
    let table = String::from_utf8(output.stdout).unwrap();
    let row = table.lines().find(|line| line.starts_with("Target")).unwrap();
    assert_eq!(String::from_iter(row.split_whitespace()), "Targetquery_only2BBBBBBBBBo");
    assert!(String::from_utf8(output.stderr).unwrap().contains("\"Gone\""));
}

#[test]
fn a_bad_line_fails_and_the_projects_file_cannot_be_the_output() {
    let folder = project("collision-bad", &INI.replace("ECR_Ignore", "ECR_Maybe"));
    let output = collision(&folder, &[".", "--out", "never.toml"]);
    assert!(!output.status.success() && !folder.join("never.toml").exists());
    assert!(String::from_utf8(output.stderr).unwrap().contains("DefaultEngine.ini:2: "));
    let folder = project("collision-out", INI);
    assert!(!collision(&folder, &[".", "--out", "Config/DefaultEngine.ini"]).status.success());
    assert_eq!(std::fs::read_to_string(folder.join("Config/DefaultEngine.ini")).unwrap(), INI);
}
