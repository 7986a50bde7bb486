//! Unity's `.meta` files.

const UNLABELLED: &str = "  userData:\n  assetBundleName:\n  assetBundleVariant:\n";

/// A native library, and where Unity is to use it.
pub struct Plugin {
    /// Our name for it.
    pub platform: &'static str,
    pub file: &'static str,
    /// Unity's.
    player: &'static str,
    cpu: &'static str,
    editor_os: Option<&'static str>,
}

type Name = &'static str;

impl Plugin {
    pub const fn desktop(platform: Name, file: Name, player: Name, cpu: Name, os: Name) -> Self {
        Self { platform, file, player, cpu, editor_os: Some(os) }
    }

    pub const fn mobile(platform: Name, file: Name, player: Name, cpu: Name) -> Self {
        Self { platform, file, player, cpu, editor_os: None }
    }

    pub fn meta(&self, path: &str) -> String {
        let entry = |target: &str, enabled: bool, settings: &[(&str, &str)]| {
            let lines = settings.iter().map(|(key, value)| format!("\n        {key}: {value}"));
            let settings =
                if settings.is_empty() { " {}".into() } else { String::from_iter(lines) };
            let enabled = u8::from(enabled);
            format!(
                "  - first:\n      {target}\n    second:\n      enabled: {enabled}\n      settings:{settings}\n"
            )
        };
        let (cpu, os) = (("CPU", self.cpu), ("OS", self.editor_os.unwrap_or("AnyOS")));
        let editor = [cpu, ("DefaultValueInitialized", "true"), os];
        [
            &header(path),
            "PluginImporter:\n  externalObjects: {}\n  serializedVersion: 2\n  iconMap: {}\n",
            "  executionOrder: {}\n  defineConstraints: []\n  isPreloaded: 0\n  isOverridable: 0\n",
            "  isExplicitlyReferenced: 0\n  validateReferences: 1\n  platformData:\n",
            &entry("Any:", false, &[]),
            &entry("Editor: Editor", self.editor_os.is_some(), &editor),
            &entry(self.player, true, &[cpu]),
            UNLABELLED,
        ]
        .concat()
    }
}

/// Unity passes over a folder that ends in `~`. Samples are copied out of theirs with their metas.
pub fn is_needed(path: &str) -> bool {
    !path.ends_with(".meta") && !path.ends_with('~') && !path.starts_with("Documentation~")
}

pub fn plain(path: &str, is_folder: bool) -> String {
    let (importer, settings) = match path.rsplit('.').next() {
        _ if is_folder => ("folderAsset: yes\nDefaultImporter", ""),
        Some("cs") => (
            "MonoImporter",
            "  serializedVersion: 2\n  defaultReferences: []\n  executionOrder: 0\n  icon: {instanceID: 0}\n",
        ),
        Some("asmdef") => ("AssemblyDefinitionImporter", ""),
        _ if path == "package.json" => ("PackageManifestImporter", ""),
        Some("md" | "json" | "txt" | "xml") => ("TextScriptImporter", ""),
        _ => ("DefaultImporter", ""),
    };
    format!("{}{importer}:\n  externalObjects: {{}}\n{settings}{UNLABELLED}", header(path))
}

/// The GUID is FNV-1a of the path, so that a file which is added to each build keeps its own.
fn header(path: &str) -> String {
    const OFFSET: u128 = 0x6c62272e07bb014262b821756295c58d;
    const PRIME: u128 = 1 << 88 | 0x13b;
    let bytes = path.bytes().chain(*b" in the Talus package");
    let guid = bytes.fold(OFFSET, |hash, byte| (hash ^ u128::from(byte)).wrapping_mul(PRIME));
    format!("fileFormatVersion: 2\nguid: {guid:032x}\n")
}
