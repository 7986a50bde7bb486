//! The C# toolchain: compiles as Unity does, and runs the result on Mono and on .NET.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::{Cmd, cmd};

use crate::build::{Build, LIBRARY_PATH};
use crate::conda::Environment;

const SDK: Environment =
    Environment { name: "dotnet", packages: &["dotnet-sdk=8"], with_dependencies: true };
const MONO: Environment =
    Environment { name: "mono", packages: &["mono=6.12"], with_dependencies: true };

const AS_UNITY: [&str; 8] = [
    "-nologo",
    "-noconfig",
    "-nostdlib",
    "-langversion:9",
    "-unsafe",
    "-warnaserror",
    "-optimize",
    "-debug:portable",
];

const RUNTIME_CONFIG: &str =
    r#"{"runtimeOptions":{"framework":{"name":"Microsoft.NETCore.App","version":"8.0.0"}}}"#;

pub struct Sdk<'a> {
    build: &'a Build,
    root: PathBuf,
}

pub struct Mono<'a> {
    build: &'a Build,
    root: PathBuf,
}

#[derive(Default)]
pub struct Assembly<'a> {
    /// Under `target/csharp`. It ends in `.exe` or `.dll`.
    pub file: &'a str,
    /// Files, and folders to search for them.
    pub sources: &'a [&'a str],
    pub references: &'a [&'a Path],
    /// For the compiler, such as `-define:UNITY_EDITOR`.
    pub flags: &'a [&'a str],
}

impl<'a> Sdk<'a> {
    pub fn find(build: &'a Build, what_needs_it: &str) -> Result<Option<Self>> {
        let folder = SDK.find_or_install(build, what_needs_it)?;
        let inside = if cfg!(windows) { "dotnet" } else { "lib/dotnet" };
        Ok(folder.map(|folder| Self { build, root: folder.join(inside) }))
    }

    pub fn dotnet(&self) -> Cmd<'a> {
        let settings = [
            ("DOTNET_CLI_TELEMETRY_OPTOUT", "1"),
            ("DOTNET_NOLOGO", "1"),
            ("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1"),
            // These programs end before a profile would pay for itself.
            ("DOTNET_TieredPGO", "0"),
            ("MSBUILDDISABLENODEREUSE", "1"),
        ];
        let dotnet = self.build.shell.cmd(self.root.join(format!("dotnet{EXE_SUFFIX}")));
        dotnet.env("DOTNET_ROOT", &self.root).envs(settings).quiet()
    }

    /// C# 9 against .NET Standard 2.1, with warnings as errors.
    pub fn compile(&self, assembly: &Assembly) -> Result<PathBuf> {
        let shell = &self.build.shell;
        let output = self.build.output("csharp")?.join(assembly.file);
        shell.create_dir(output.parent().context("an assembly has no folder")?)?;
        let is_program = assembly.file.ends_with(".exe");
        if is_program {
            shell.write_file(output.with_extension("runtimeconfig.json"), RUNTIME_CONFIG)?;
        }
        let sdk = shell.read_dir(self.root.join("sdk"))?.pop().context("there is no .NET SDK")?;
        let pack = self.root.join("packs/NETStandard.Library.Ref/2.1.0/ref/netstandard2.1");
        let standard = pack.join("netstandard.dll");
        let references = assembly.references.iter().copied().chain([standard.as_path()]);
        let source = |path: &&str| {
            if path.ends_with(".cs") { (*path).to_owned() } else { format!("-recurse:{path}/*.cs") }
        };
        self.dotnet()
            .arg(sdk.join("Roslyn/bincore/csc.dll"))
            .args(AS_UNITY)
            .arg(if is_program { "-target:exe" } else { "-target:library" })
            .arg(format!("-out:{}", output.display()))
            .args(references.map(|path| format!("-reference:{}", path.display())))
            .args(assembly.flags)
            .args(assembly.sources.iter().map(source))
            .run()
            .with_context(|| format!("cannot compile {}", assembly.file))?;
        Ok(output)
    }

    /// The engine-free wrapper. On Windows, `Talus.dll` would be the native library's name too.
    pub fn compile_wrapper(&self) -> Result<PathBuf> {
        let doc =
            format!("-doc:{}", self.build.output("csharp")?.join("Talus.Managed.xml").display());
        let (sources, flags) = (&["bindings/csharp"], &[doc.as_str(), "-nowarn:1591"]);
        self.compile(&Assembly { file: "Talus.Managed.dll", sources, flags, ..Assembly::default() })
    }

    /// The assemblies that a program refers to must lie beside it.
    pub fn run(&self, program: &Path) -> Cmd<'a> {
        with_library(self.build, self.dotnet().arg(program))
    }
}

impl<'a> Mono<'a> {
    pub fn find(build: &'a Build, what_needs_it: &str) -> Result<Option<Self>> {
        Ok(MONO.find_or_install(build, what_needs_it)?.map(|root| Self { build, root }))
    }

    pub fn run(&self, program: &Path) -> Cmd<'a> {
        let mono = self.root.join("bin/mono");
        with_library(self.build, cmd!(self.build.shell, "{mono} --debug {program}").quiet())
    }
}

fn with_library<'a>(build: &Build, command: Cmd<'a>) -> Cmd<'a> {
    command.env(LIBRARY_PATH, build.binaries())
}
