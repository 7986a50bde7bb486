//! Tools that a machine may lack, installed by micromamba under `~/.cache/talus`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use xshell::cmd;

use crate::build::{Build, skip};

pub struct Environment<'a> {
    /// Its folder in the cache.
    pub name: &'a str,
    /// Each is `name` or `name=version`.
    pub packages: &'a [&'a str],
    pub with_dependencies: bool,
}

impl Environment<'_> {
    /// Its folder, installed if need be. Without micromamba, says what is skipped and gives `None`.
    pub fn find_or_install(&self, build: &Build, what_needs_it: &str) -> Result<Option<PathBuf>> {
        let folder = cache()?.join(self.name);
        let records = build.shell.read_dir(folder.join("conda-meta")).unwrap_or_default();
        let is_installed = |package: &&str| {
            let start = package.replace('=', "-");
            let mut names = records.iter().filter_map(|record| record.file_name()?.to_str());
            names.any(|name| name.starts_with(&start))
        };
        if self.packages.iter().all(is_installed) {
            return Ok(Some(folder));
        }
        let list = self.packages.join(", ");
        if cmd!(build.shell, "micromamba --version").quiet().ignore_stdout().run().is_err() {
            let why = format!("it needs {list}, and there is no micromamba to install that");
            return skip(what_needs_it, &why).map(|()| None);
        }
        eprintln!("installing {list} in {}", folder.display());
        let (action, packages) =
            (if records.is_empty() { "create" } else { "install" }, self.packages);
        let only = (!self.with_dependencies).then_some("--no-deps");
        let channel = ["--override-channels", "--channel", "conda-forge"];
        cmd!(
            build.shell,
            "micromamba {action} -qy {channel...} -p {folder} {only...} {packages...}"
        )
        .quiet()
        .run()
        .with_context(|| format!("cannot install {list}"))?;
        Ok(Some(folder))
    }
}

fn cache() -> Result<PathBuf> {
    Ok(std::env::home_dir().context("there is no home folder")?.join(".cache/talus"))
}
