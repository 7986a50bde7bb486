//! The raw imports.

use super::names::{camel, is_bool, spell};
use super::{block, file, lines, summary};
use crate::api::{Api, Kind, Member};

const LIBRARY: &str = r#"#if UNITY_IOS && !UNITY_EDITOR
private const string Library = "__Internal";
#else
private const string Library = "talus";
#endif"#;

pub fn imports(api: &Api) -> String {
    let parameter = |member: &Member| {
        // Some platforms pass a struct of one number differently from the number.
        let ty = if is_bool(&member.ty) { api.resolve(&member.ty) } else { &member.ty };
        format!("{} {}", spell(api, ty), camel(&member.name))
    };
    file(&["System.Runtime.InteropServices"], "Talus.Native", |out| {
        summary(out, "The functions of talus.h as they are, for code that can have no classes.");
        block(out, "public static unsafe class Abi", |out| {
            lines(out, LIBRARY);
            for item in api.items() {
                let Kind::Function(function) = &item.kind else { continue };
                let parameters: Vec<_> = function.parameters.iter().map(parameter).collect();
                let (returns, name) = (spell(api, &function.returns), &item.name);
                out.gap();
                out.line("[DllImport(Library, CallingConvention = CallingConvention.Cdecl)]");
                out.declaration(&format!("public static extern {returns} {name}"), &parameters);
            }
        });
    })
}
