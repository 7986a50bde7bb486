//! The list of functions that the fuzzer calls, so that no new one can be left out of it.

use crate::api::{Api, Kind, Type};

pub fn functions(api: &Api) -> String {
    let mut text = "// Written by `cargo xtask generate`. Do not edit.\nfunctions! {\n".to_owned();
    for item in api.items() {
        let Kind::Function(function) = &item.kind else { continue };
        if function.returns.named() == Some("Status") {
            let types = function.parameters.iter().map(|parameter| passed_as(api, &parameter.ty));
            text += &format!("    {}({})\n", item.name, Vec::from_iter(types).join(", "));
        }
    }
    text + "}\n"
}

/// A Rust type that is passed in the same way.
fn passed_as(api: &Api, ty: &Type) -> String {
    match api.resolve(ty) {
        Type::Named(name) if name.ends_with("Id") => "u64".to_owned(),
        Type::Named(name) => name.clone(),
        Type::Integer { bytes, .. } => format!("u{}", 8 * bytes),
        Type::Float { bytes } => format!("f{}", 8 * bytes),
        _ => "*mut u8".to_owned(),
    }
}
