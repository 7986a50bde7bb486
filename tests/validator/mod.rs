//! Khronos's glTF validator, for the tests of the library and of the command.

use std::io::Write;
use std::process::{Command, Stdio};

const NOT_INSTALLED: i32 = 77;

/// What the validator finds wrong with a self-contained glTF. `None` if it is not installed.
pub fn gltf_faults(bytes: &[u8]) -> Option<String> {
    let mut node = Command::new("node");
    node.args(["-e", include_str!("validate.js")]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let report = node.spawn().ok().and_then(|mut child| {
        // The write fails if the script has left early, and the exit code then says why.
        let _ = child.stdin.take()?.write_all(bytes);
        child.wait_with_output().ok()
    });
    let Some(report) = report.filter(|report| report.status.code() != Some(NOT_INSTALLED)) else {
        let advice = "the glTF validator is missing: run `npm install --global gltf-validator`";
        assert!(std::env::var_os("CI").is_none(), "{advice}");
        // Written directly, because the test runner hides what a passing test prints.
        let _ = writeln!(std::io::stderr(), "skipped: {advice}");
        return None;
    };
    let faults = String::from_utf8_lossy(&report.stdout).into_owned();
    assert!(report.status.success() || !faults.is_empty(), "the validator crashed");
    Some(faults)
}

/// Fails on any error or warning.
#[track_caller]
pub fn assert_valid_gltf(bytes: &[u8]) {
    let faults = gltf_faults(bytes).unwrap_or_default();
    assert!(faults.is_empty(), "Khronos's validator says:\n{faults}");
}
