//! Macros that keep Unreal's code from calling into a delay-loaded library that is missing.

use crate::api::{Api, Kind};

pub fn guards(api: &Api) -> String {
    let mut text =
        "// Written by `cargo xtask generate`. Do not edit.\n\n#pragma once\n\n".to_owned();
    for item in api.items() {
        let (name, Kind::Function(function)) = (&item.name, &item.kind) else { continue };
        if function.returns.named() == Some("Status") {
            text += &format!("#define {name}(...) TalusIfLoaded({name})(__VA_ARGS__)\n");
        }
        if let Some((_, inline)) = item.initialises() {
            text += &format!("#define {inline}() TalusDefIfLoaded({inline})\n");
        }
    }
    text
}
