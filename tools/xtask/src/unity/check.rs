//! What Unity asks of a package's `.meta` files, GUIDs and manifests.

use std::collections::BTreeMap;
use std::fs::read_to_string;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::{entries, meta};

const TEST_FRAMEWORK: [&str; 2] = ["UnityEngine.TestRunner", "UnityEditor.TestRunner"];

/// One assembly definition.
pub struct Definition {
    pub name: String,
    /// In the package.
    pub folder: String,
    pub references: Vec<String>,
    pub is_for_editor: bool,
    pub allows_unsafe: bool,
}

pub fn package(root: &Path) -> Result<()> {
    let (paths, mut faults) = (entries(root)?, Vec::new());
    metas(root, &paths, &mut faults)?;
    manifest(root, &paths, &mut faults)?;
    assemblies(&definitions(root)?, &paths, &mut faults);
    ensure!(faults.is_empty(), "in {}:\n  {}", root.display(), faults.join("\n  "));
    Ok(())
}

pub fn definitions(root: &Path) -> Result<Vec<Definition>> {
    let read = |path: &String| {
        let json = json(&root.join(path))?;
        let words =
            |key: &str| json[key].as_array().into_iter().flatten().filter_map(Value::as_str);
        Ok(Definition {
            name: json["name"].as_str().with_context(|| format!("{path} has no name"))?.into(),
            folder: path.rsplit_once('/').map_or("", |(folder, _)| folder).into(),
            references: words("references").map(Into::into).collect(),
            is_for_editor: words("includePlatforms").eq(["Editor"]),
            allows_unsafe: json["allowUnsafeCode"] == true,
        })
    };
    entries(root)?.iter().filter(|path| path.ends_with(".asmdef")).map(read).collect()
}

fn json(path: &Path) -> Result<Value> {
    let parse = || anyhow::Ok(serde_json::from_str(&read_to_string(path)?)?);
    parse().with_context(|| format!("cannot read {}", path.display()))
}

fn metas(root: &Path, paths: &[String], faults: &mut Vec<String>) -> Result<()> {
    let mut owners = BTreeMap::new();
    for path in paths {
        if meta::is_needed(path) && !paths.contains(&format!("{path}.meta")) {
            faults.push(format!("{path} has no .meta: `cargo xtask lint --fix unity` writes one"));
        }
        let Some(asset) = path.strip_suffix(".meta") else { continue };
        if !meta::is_needed(asset) || !paths.iter().any(|path| path == asset) {
            faults.push(format!("{path} belongs to nothing that Unity imports"));
        }
        let text = read_to_string(root.join(path))?;
        let guid = text.lines().find_map(|line| line.strip_prefix("guid: ")).unwrap_or("");
        if guid.len() != 32 || !guid.bytes().all(|b| matches!(b, b'0'..=b'9' | b'a'..=b'f')) {
            faults.push(format!("{path} has no GUID of 32 hexadecimal digits"));
        } else if let Some(first) = owners.insert(guid.to_owned(), path) {
            faults.push(format!("{path} has the same GUID as {first}"));
        }
        let is_native = [".so", ".dll", ".dylib", ".a"].iter().any(|end| asset.ends_with(end));
        if is_native != text.contains("PluginImporter:")
            || root.join(asset).is_dir() != text.contains("folderAsset: yes")
        {
            faults.push(format!("{path} is for another kind of asset"));
        }
    }
    Ok(())
}

fn manifest(root: &Path, paths: &[String], faults: &mut Vec<String>) -> Result<()> {
    let json = json(&root.join("package.json"))?;
    for key in ["name", "displayName", "description", "unity"] {
        if json[key].as_str().is_none_or(str::is_empty) {
            faults.push(format!("package.json has no {key}"));
        }
    }
    let is_allowed = |b: u8| b.is_ascii_lowercase() || b.is_ascii_digit() || b".-_".contains(&b);
    if !json["name"].as_str().unwrap_or("").bytes().all(is_allowed) {
        faults.push("package.json's name may have only a to z, digits, `.`, `-` and `_`".into());
    }
    let ours = [("version", env!("CARGO_PKG_VERSION")), ("license", env!("CARGO_PKG_LICENSE"))];
    for (key, value) in ours.into_iter().filter(|&(key, value)| json[key] != value) {
        faults.push(format!("package.json's {key} is {}, but the library's is {value}", json[key]));
    }
    let samples = json["samples"].as_array().into_iter().flatten();
    let mut listed = Vec::from_iter(samples.map(|sample| sample["path"].as_str().unwrap_or("")));
    listed.sort_unstable();
    let is_sample =
        |path: &&str| path.strip_prefix("Samples~/").is_some_and(|name| !name.contains(['/', '.']));
    let present = Vec::from_iter(paths.iter().map(String::as_str).filter(is_sample));
    if listed != present {
        faults
            .push(format!("package.json lists the samples {listed:?}, but there are {present:?}"));
    }
    Ok(())
}

fn assemblies(all: &[Definition], paths: &[String], faults: &mut Vec<String>) {
    for (at, own) in all.iter().enumerate() {
        if all[..at].iter().any(|other| other.name == own.name || other.folder == own.folder) {
            faults.push(format!("{} shares its name or folder with another assembly", own.name));
        }
        for name in own.references.iter().filter(|name| !TEST_FRAMEWORK.contains(&name.as_str())) {
            let usable = |other: &&Definition| own.is_for_editor || !other.is_for_editor;
            if !all.iter().filter(usable).any(|other| other.name == *name) {
                faults.push(format!("{} refers to {name}, which it cannot have", own.name));
            }
        }
    }
    for path in paths.iter().filter(|path| path.ends_with(".cs")) {
        if !all.iter().any(|assembly| path.starts_with(&format!("{}/", assembly.folder))) {
            faults.push(format!("{path} is in no assembly, so Unity would not compile it"));
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs::{copy, remove_file, write};

    use super::*;

    /// What the check says of a sound package after `damage`.
    fn verdict(damage: impl FnOnce(&Path) -> std::io::Result<()>) -> String {
        let shell = xshell::Shell::new().unwrap();
        let folder = shell.create_temp_dir().unwrap();
        let manifest = serde_json::json!({
            "name": "a.b", "displayName": "A", "description": "A", "unity": "2022.3",
            "version": env!("CARGO_PKG_VERSION"), "license": env!("CARGO_PKG_LICENSE"),
        });
        let files = [
            ("package.json", &*manifest.to_string()),
            ("Runtime/A.asmdef", r#"{"name": "A"}"#),
            ("Runtime/A.cs", ""),
        ];
        for (path, text) in files {
            shell.write_file(folder.path().join(path), text).unwrap();
        }
        super::super::write_missing_metas(folder.path()).unwrap();
        damage(folder.path()).unwrap();
        package(folder.path()).err().map(|error| error.to_string()).unwrap_or_default()
    }

    #[test]
    fn each_fault_of_a_package_is_named() {
        assert_eq!(verdict(|_| Ok(())), "");
        let twin = |root: &Path| copy(root.join("package.json.meta"), root.join("Runtime.meta"));
        let lonely = r#"{"name": "A", "references": ["B"]}"#;
        let cases = [
            (verdict(|root| remove_file(root.join("Runtime/A.cs.meta"))), "A.cs has no .meta"),
            (verdict(|root| remove_file(root.join("Runtime/A.cs"))), "belongs to nothing"),
            (verdict(|root| write(root.join("Runtime/A.cs.meta"), "guid: 12")), "32 hexadecimal"),
            (verdict(|root| twin(root).map(drop)), "same GUID"),
            (verdict(|root| twin(root).map(drop)), "another kind of asset"),
            (verdict(|root| write(root.join("package.json"), "{}")), "version is null"),
            (verdict(|root| std::fs::create_dir_all(root.join("Samples~/X"))), "lists the samples"),
            (verdict(|root| write(root.join("Runtime/A.asmdef"), lonely)), "refers to B"),
            (verdict(|root| write(root.join("B.cs"), "")), "in no assembly"),
        ];
        for (said, expected) in cases {
            assert!(said.contains(expected), "{said:?} lacks {expected:?}");
        }
    }
}
